"""Fails if a source includes what its folder may not use. docs/architecture.md has the layers."""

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
# Rules are pure, so they have no use for files, threads or chance.
IMPURE = {"events/files.hpp", "events/home.hpp", "filesystem", "fstream", "iostream", "random",
          "thread", "unistd.h"}


def complaints_about(path: Path) -> list[str]:
    folder = path.parts[0]
    if folder not in MAY_USE:
        return []
    forbidden = LAYERED - MAY_USE[folder] - {folder}
    return [f"{path}: {folder}/ may not include {name}"
            for name in INCLUDE.findall(path.read_text())
            if name.split("/")[0] in forbidden or (folder == "rules" and name in IMPURE)]


def main() -> int:
    complaints = [line for name in sys.argv[1:] for line in complaints_about(Path(name))]
    for line in complaints:
        print(line)
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
