"""Fails if a source uses what its folder may not. docs/architecture.md has the layers."""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
MAY_USE: dict[str, set[str]] = {
    "events": set(),
    "rules": {"events"},
    "store": {"events", "rocksdb"},
    "replay": {"events", "rules", "store"},
    "effects": {"events", "rules"},
    "actors": {"events", "rules", "store", "replay", "effects", "caf"},
    "cli": {"events"},
}
LAYERED = {*MAY_USE, "caf", "rocksdb", "tests", "bench"}

# Rules are pure. They get only headers that are listed here, or their own, or a schema's values.
PURE_HEADER = re.compile(r"""
    rules/.+ | events/schema/\w+\.hpp | events/(error|evidence|limits|note|text|value)\.hpp
    | fmt/core\.h | algorithm | array | atomic | bit | bitset | charconv | chrono | cmath | cstddef
    | cstdint | deque | functional | initializer_list | iterator | limits | list | map | memory
    | mutex | numeric | optional | set | span | stdexcept | string | string_view | tuple
    | type_traits | unordered_map | unordered_set | utility | variant | vector
""", re.VERBOSE)
# What even those headers let through: the clock, the environment, chance, files and processes.
IMPURE_NAME = re.compile(r"""
    \b( \w+_clock::now | current_zone | (secure_)?getenv | environ | random_device | this_thread )\b
    | (?<![\w.>])( s?rand(om)? | [dlm]rand48 | clock_gettime | fopen | popen | system | f?printf
                   | print )(?=\()
    | (?<!\w)(std)?::(time|clock)(?=\()
""", re.VERBOSE)
COMMENT_OR_LITERAL = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'""")


def may_include(folder: str, name: str) -> bool:
    parts = name.split("/")
    if "." in parts or ".." in parts:  # It would hide which folder is meant.
        return False
    if folder == "rules":
        return PURE_HEADER.fullmatch(name) is not None
    return parts[0] not in LAYERED - MAY_USE[folder] - {folder}


def complaints_about(path: Path) -> list[str]:
    """`path` is from the root of the repository."""
    folder = path.parts[0]
    if folder not in MAY_USE:
        return []
    text = path.read_text()
    complaints = [f"{path}: {folder}/ may not include {name}"
                  for name in INCLUDE.findall(text) if not may_include(folder, name)]
    if folder == "rules":
        complaints += [f"{path}: rules/ may not use {found[0]}"
                       for found in IMPURE_NAME.finditer(COMMENT_OR_LITERAL.sub(" ", text))]
    return complaints


def main() -> int:
    complaints = [line for name in sys.argv[1:] for line in complaints_about(Path(name))]
    for line in complaints:
        print(line)
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
