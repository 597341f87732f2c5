#!/usr/bin/env python3
"""Measures Grid's built programs in scratch homes, and prints a Markdown table.

docs/performance.md describes the method. Exits with 1 if a target is missed, and with 2 if
a benchmark fails.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from board import board
from figures import Figure, table
from hardware import describe_hardware
from idling import idle
from latency import card_new
from long_log import history
from missions import live_runs, waves
from web import web
from recall import learnings
from workspace import PROGRAMS, SOURCE_TREE, BenchError, Workspace, scratch_workspace

# Each gets a workspace of its own.
BENCHMARKS: dict[str, Callable[[Workspace], list[Figure]]] = {
    "card-new": card_new,
    "idle": idle,
    "history": history,
    "board": board,
    "waves": waves,
    "live-runs": live_runs,
    "learnings": learnings,
    "web": web,
}


def parse_arguments() -> tuple[Path, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=SOURCE_TREE / "build-release/bin",
                        metavar="FOLDER", help="Grid's programs (default: build-release/bin)")
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"{', '.join(BENCHMARKS)} (default: all)")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark {name}; choose from {', '.join(BENCHMARKS)}")
    for program in PROGRAMS:
        if not (arguments.bin / program).is_file():
            parser.error(f"there is no {program} in {arguments.bin}; build it with "
                         "`cmake --preset release && cmake --build --preset release`")
    return arguments.bin.resolve(), list(dict.fromkeys(arguments.names or BENCHMARKS))


def main() -> int:
    programs, names = parse_arguments()
    results: dict[str, list[Figure]] = {}
    for name in names:
        print(f"Measuring {name}", file=sys.stderr)
        try:
            with scratch_workspace(programs) as workspace:
                results[name] = BENCHMARKS[name](workspace)
        except (BenchError, OSError) as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            return 2
    print(f"{table(results)}\n\n{describe_hardware()}")
    return int(any(figure.is_missed() for figures in results.values() for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
