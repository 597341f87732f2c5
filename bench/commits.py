#!/usr/bin/env python3
"""Replays a local repository's commits through Grid, and prints how its checks judged them.

docs/performance.md describes the method. Exits with 1 if a target is missed, and with 2 if
a replay fails.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from figures import table
from replays.claims import judge
from replays.clone import Clone, Commit, list_commits, scratch_environment
from replays.player import Json, Player
from replays.rates import doubts_about, figures_of
from replays.reference import Commands, Facts, Reference
from shell import BenchError, Shell
from workspace import PROGRAMS, SOURCE_TREE


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)

    subject = argparse.ArgumentParser(add_help=False)
    subject.add_argument("repository", type=Path, help="a local repository, which is only read")
    subject.add_argument("--test", required=True, metavar="COMMAND", help="runs its tests")
    subject.add_argument("--setup", metavar="COMMAND", help="makes a fresh tree usable")
    subject.add_argument("--check", action="append", default=[], metavar="COMMAND",
                         help="one of Grid's check_commands (default: none)")
    subject.add_argument("--commits", default="50", metavar="COUNT|RANGE",
                         help="the last so many, or such as v1..v2 (default: 50)")
    subject.add_argument("--cache", type=Path, metavar="FOLDER",
                         default=Path.home() / ".cache/grid-dev/commits",
                         help="keeps the runs made without Grid (default: %(default)s)")
    actions.add_parser("prepare", parents=[subject], help="only make the runs that need no Grid")

    replay = actions.add_parser("replay", parents=[subject], help="replay, and print the rates")
    replay.add_argument("--out", type=Path, required=True, metavar="FILE",
                        help="gains a JSON line for each commit that it lacks")
    replay.add_argument("--bin", type=Path, default=SOURCE_TREE / "build-release/bin",
                        metavar="FOLDER", help="Grid's programs (default: build-release/bin)")
    replay.add_argument("--declare-tests", action="store_true",
                        help="the plan lists the existing test files that a commit changes")

    rates = actions.add_parser("rates", help="print the rates of earlier replays together")
    rates.add_argument("files", type=Path, nargs="+", metavar="FILE")
    return parser.parse_args()


def read_records(file: Path) -> list[Json]:
    try:
        return [json.loads(line) for line in file.read_text().splitlines()]
    except json.JSONDecodeError as error:
        raise BenchError(f"{file} has a line that is no JSON ({error}); delete it") from error


def plan_for(commit: Commit, facts: Facts, declares_tests: bool) -> Json:
    is_chore = commit.sounds_like_a_chore() and not facts.has_failing_first_test
    return {"type": "chore" if is_chore else "feature",
            "changes_tests": commit.existing_tests if declares_tests else []}


def replay_commit(commit: Commit, reference: Reference, player: Player,
                  declares_tests: bool) -> Json:
    facts = reference.facts_of(commit)
    plan = plan_for(commit, facts, declares_tests)
    play = player.play(commit, plan)
    gaps = [gap | {"claim": judge(gap, commit, facts, reference.clone)} for gap in play.gaps]
    return {"commit": commit.id, "subject": commit.subject, "declares_tests": declares_tests,
            "plan": plan, "facts": asdict(facts), **asdict(play), "gaps": gaps}


def replay_all(arguments: argparse.Namespace, commits: list[Commit], reference: Reference,
               clone: Clone) -> None:
    for program in PROGRAMS:
        if not (arguments.bin / program).is_file():
            raise BenchError(f"there is no {program} in {arguments.bin}; give its folder as --bin")
    arguments.out.touch()
    earlier = read_records(arguments.out)
    if any(record["declares_tests"] != arguments.declare_tests for record in earlier):
        raise BenchError(f"{arguments.out} differs in --declare-tests; give another --out")
    done = {record["commit"] for record in earlier}

    player = Player(arguments.bin.resolve(), clone, reference.commands)
    try:
        for commit in (commit for commit in commits if commit.id not in done):
            record = replay_commit(commit, reference, player, arguments.declare_tests)
            with arguments.out.open("a") as out:
                out.write(json.dumps(record) + "\n")
            kinds = " ".join(sorted({gap["kind"] for gap in record["gaps"]}))
            show_progress(commit, f"{record['seconds']:.1f} s, {kinds or 'no gap'}")
    finally:
        player.stop()


def prepare_all(commits: list[Commit], reference: Reference) -> None:
    for commit in commits:
        facts = reference.facts_of(commit)
        show_progress(commit, ", ".join(name for name, holds in asdict(facts).items() if holds))


def show_progress(commit: Commit, outcome: str) -> None:
    print(f"{commit.id[:10]} {commit.subject[:50]:50} {outcome}", file=sys.stderr)


def work_on_repository(arguments: argparse.Namespace, scratch: Path) -> None:
    origin = arguments.repository.resolve()
    if not origin.is_dir():
        raise BenchError(f"{arguments.repository} is no folder; clone the repository first")
    environment = scratch_environment(scratch / "home")
    names = list_commits(Shell(origin, environment), arguments.commits)
    if not names:
        raise BenchError(f"--commits {arguments.commits} selects no commit that has a parent")

    reference = Reference(Clone(origin, scratch / "reference", environment),
                          Commands(arguments.test, arguments.setup, arguments.check),
                          arguments.cache)
    commits = [reference.clone.read_commit(name) for name in names]
    if arguments.action == "prepare":
        prepare_all(commits, reference)
    else:
        replay_all(arguments, commits, reference, Clone(origin, scratch / "project", environment))


def print_rates(files: list[Path]) -> int:
    records = [record for file in files for record in read_records(file)]
    results = figures_of(records)
    print(table(results))
    for record in records:
        for doubt in doubts_about(record):
            print(f"\n{doubt}")
    return int(any(figure.is_missed() for figures in results.values() for figure in figures))


def main() -> int:
    arguments = parse_arguments()
    try:
        if arguments.action == "rates":
            return print_rates(arguments.files)
        with tempfile.TemporaryDirectory(prefix="grid-bench-") as scratch:
            work_on_repository(arguments, Path(scratch).resolve())
        return print_rates([arguments.out]) if arguments.action == "replay" else 0
    except (BenchError, OSError) as error:
        print(f"commits failed: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
