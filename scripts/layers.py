"""Fails if a source uses what its folder may not. docs/architecture.md has the layers."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
MAY_USE: dict[str, set[str]] = {
    "events": set(),
    "rules": {"events"},
    "store": {"events", "rocksdb"},
    "replay": {"events", "rules", "store"},
    "effects": {"events", "rules"},
    "actors": {"events", "rules", "store", "replay", "effects", "caf"},
    "server": {"events", "rules", "store", "replay", "effects", "actors"},
    "cli": {"events"},
}
# It uses only events/.
PLATFORM = "effects/platform/"
# Of the folders that may not use effects/, the one file that may use that part of it.
PLATFORM_CLIENT = "cli/client/daemon.cpp"
# The folders of rules/, the lowest first. "" is the files at its top.
RULES_LAYERS = ["capture", "proof", "state", "policy", "transitions", "stages", "queries",
                "commands", ""]
LAYERED = {*MAY_USE, "caf", "rocksdb", "tests", "bench"}

# Rules are pure. They get only headers that are listed here, or a schema's values.
PURE_HEADER = re.compile(r"""
    events/schema/\w+\.hpp | events/(evidence|evidence_lists|note|refusals)\.hpp
    | events/support/(error|limits|text|value)\.hpp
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
# What only Linux has: its headers, the calls that other headers declare, and paths under /proc.
LINUX_ONLY = re.compile(r"""
    <( linux/\w+ | malloc | sched | sys/(epoll|eventfd|inotify|mount|pidfd|prctl|sendfile|signalfd
                                         |statfs|syscall|timerfd|vfs|xattr) )\.h>
    | (?<![\w.>])( close_range | copy_file_range | memfd_create | renameat2 | setns | syscall
                   | unshare )(?=\()
    | \b( O_PATH | O_TMPFILE | SO_PEERCRED )\b
    | "/proc/
""", re.VERBOSE)
COMMENT_OR_LITERAL = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'""")


def layer_of(parts: Sequence[str]) -> str:
    return parts[1] if len(parts) > 2 else ""


def is_at_or_below(layer: str, other: str) -> bool:
    return other in RULES_LAYERS and layer in RULES_LAYERS[:RULES_LAYERS.index(other) + 1]


def may_include(path: Path, name: str) -> bool:
    folder, parts = path.parts[0], name.split("/")
    if "." in parts or ".." in parts:  # It would hide which folder is meant.
        return False
    if folder == parts[0] == "rules":
        return is_at_or_below(layer_of(parts), layer_of(path.parts))
    if folder == "rules":
        return PURE_HEADER.fullmatch(name) is not None
    if name.startswith(PLATFORM) and str(path).startswith((PLATFORM, PLATFORM_CLIENT)):
        return True
    if str(path).startswith(PLATFORM):
        return parts[0] not in LAYERED - {"events"}
    return parts[0] not in LAYERED - MAY_USE[folder] - {folder}


def complaints_about(path: Path) -> list[str]:
    """`path` is from the root of the repository."""
    folder = path.parts[0]
    if folder not in MAY_USE:
        return []
    text = path.read_text()
    complaints = [f"{path}: {folder}/ may not include {name}"
                  for name in INCLUDE.findall(text) if not may_include(path, name)]
    if folder == "rules":
        complaints += [f"{path}: rules/ may not use {found[0]}"
                       for found in IMPURE_NAME.finditer(COMMENT_OR_LITERAL.sub(" ", text))]
    if not str(path).startswith(PLATFORM):
        complaints += [f"{path}: only {PLATFORM} may use {found[0]}"
                       for found in LINUX_ONLY.finditer(text)]
    return complaints


def main() -> int:
    complaints = [line for name in sys.argv[1:] for line in complaints_about(Path(name))]
    for line in complaints:
        print(line)
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
