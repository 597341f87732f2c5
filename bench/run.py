#!/usr/bin/env python3
"""Measures Grid's built programs in scratch homes, and prints a Markdown table.

Each benchmark's docstring gives its method, and docs/performance.md the main figures. Exits with 1
if a target is missed, and with 2 if a benchmark fails. commits.py, which needs a repository to
replay, is a program of its own.

To add a benchmark, write a function from a Workspace to a list of Figures, and name it in
BENCHMARKS.
"""

import argparse
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path

from board import board
from choosing import attempts
from figures import Figure, table
from hardware import describe_hardware
from idling import idle
from latency import card_new
from long_log import history
from missions import live_runs, waves
from morning import digest
from peers.isolation import isolated
from peers.recovery import recovery
from peers.trackers import trackers
from peers.writes import writes
from polling import pull_requests
from reading_results import test_results
from recall import learnings
from reviewing import review
from runners import remote_runs, runner_bundle, runner_card
from sandboxing import sandbox
from scale import scale
from waiting import together, warm_card, warm_tree
from web import web
from workspace import PROGRAMS, SOURCE_TREE, BenchError, Workspace, scratch_workspace

# Each gets a workspace of its own.
BENCHMARKS: dict[str, Callable[[Workspace], list[Figure]]] = {
    "card-new": card_new,
    "idle": idle,
    "history": history,
    "board": board,
    "digest": digest,
    "scale": scale,
    "waves": waves,
    "together": together,
    "warm-card": warm_card,
    "warm-tree": warm_tree,
    "attempts": attempts,
    "live-runs": live_runs,
    "remote-runs": remote_runs,
    "runner-bundle": runner_bundle,
    "pull-requests": pull_requests,
    "sandbox": sandbox,
    "learnings": learnings,
    "test-results": test_results,
    "web": web,
    "review": review,
}
# These install the programs that they compare Grid with, so they run only when asked for.
PEERS = {
    "trackers": isolated(trackers),
    "writes": isolated(writes),
    "recovery": isolated(recovery),
}
IN_A_CLUSTER = {"runner-card": runner_card}
ALL = BENCHMARKS | PEERS | IN_A_CLUSTER
CHOICES = (f"{', '.join(BENCHMARKS)} (default: all of those); {', '.join(IN_A_CLUSTER)}; "
           f"{', '.join(PEERS)} (peers: all of those)")


def parse_arguments() -> tuple[Path, Path | None, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=SOURCE_TREE / "build-release/bin",
                        metavar="FOLDER", help="Grid's programs (default: build-release/bin)")
    parser.add_argument("--beside", type=Path, metavar="FOLDER",
                        help="another build's programs, which waves, together, warm-card and "
                             "warm-tree then measure too")
    parser.add_argument("names", nargs="*", metavar="NAME", help=CHOICES)
    arguments = parser.parse_args()
    names: list[str] = []
    for name in arguments.names or BENCHMARKS:
        if name not in (*ALL, "peers"):
            parser.error(f"there is no benchmark {name}; choose from {CHOICES}")
        names += PEERS if name == "peers" else [name]
    builds = [arguments.bin, arguments.beside] if arguments.beside else [arguments.bin]
    for folder, program in product(builds, PROGRAMS):
        if not (folder / program).is_file():
            parser.error(f"there is no {program} in {folder}; build it with "
                         "`cmake --preset release && cmake --build --preset release`")
    other_build = arguments.beside.resolve() if arguments.beside else None
    return arguments.bin.resolve(), other_build, list(dict.fromkeys(names))


def main() -> int:
    programs, other_build, names = parse_arguments()
    results: dict[str, list[Figure]] = {}
    failed = False
    for name in names:
        print(f"Measuring {name}", file=sys.stderr)
        try:
            with scratch_workspace(programs, other_build) as workspace:
                results[name] = ALL[name](workspace)
        except (BenchError, OSError) as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            failed = True
    print(f"{table(results)}\n\n{describe_hardware()}")
    if failed:
        return 2
    return int(any(figure.is_missed() for figures in results.values() for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
