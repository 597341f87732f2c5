"""How long cards wait for a suite and a set-up of 5 s each; see slow_project.py.

In `together`, the executors wait at a gate until all have done their work, and the clock runs from
its opening until every card has landed. `max_agents` is raised only to gather them there. A card's
own runs of the test command are those of its first check.

In `warm-card`, `gridctl quick` is timed from spawn to exit. The test runs that the proof needs are
those of the card's first check, by their times in the log.

In `warm-tree`, the time is that of the step that makes a card's worktree ready, from the log. The
card needs further trees, which show in its time outside of agents and tests.
"""

import fcntl
import time
from dataclasses import dataclass
from datetime import datetime

from figures import Figure, Target, at_least
from missions import SCRIPTS
from slow_project import Shape, SlowProject, on_a_warm_project, on_each_build
from workspace import BenchError, Workspace

CARDS = 16
INSTALLED_FILES = 30_000
PATIENCE_SECONDS = 1800
SLOW_COMMAND = Shape()
SLOW_TEST = Shape(has_slow_test=True)


@dataclass(frozen=True)
class Crowd:
    seconds: float
    further_suites: int


@dataclass(frozen=True)
class Card:
    seconds: float  # Less its agents' time.
    proof_seconds: float
    ready_seconds: float
    set_ups: int


def gather(project: SlowProject) -> list[str]:
    def count_launched() -> int:
        return len(project.workspace.events("--type", "run.launched"))

    project.set("max_agents", str(CARDS))
    expected = count_launched() + CARDS
    cards = [project.file_card("--detach") for _ in range(CARDS)]
    deadline = time.monotonic() + PATIENCE_SECONDS
    while count_launched() < expected:
        if time.monotonic() > deadline:
            raise BenchError("the executors did not all start")
        time.sleep(1)
    project.set("max_agents", "null")
    time.sleep(2)  # For the last one to reach the gate.
    return cards


def land_together(project: SlowProject) -> Crowd:
    earlier = project.count_runs().tests
    with open(project.stage / "gate") as gate:
        fcntl.flock(gate, fcntl.LOCK_EX)
        cards = gather(project)
        opened = time.time()
    for card in cards:
        project.workspace.ctl("wait", card, "--timeout", str(PATIENCE_SECONDS))
    landings = project.workspace.events("--type", "work.delivered")
    own = sum(len(project.own_test_runs(card)) for card in cards)
    return Crowd(time_of(landings[-1]["time"]) - opened, project.count_runs().tests - earlier - own)


def time_of(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def together(workspace: Workspace) -> list[Figure]:
    ours, theirs = on_each_build(workspace, SLOW_COMMAND, land_together)
    narrow = on_a_warm_project(workspace.programs, SLOW_TEST, land_together)
    figures = [Figure(f"until {CARDS} cards have landed", ours.seconds, "s"),
               Figure("suite runs beyond the cards' own", ours.further_suites, target=Target(4)),
               Figure("the time if the 5 s are in one test", narrow.seconds, "s")]
    if theirs is None:
        return figures
    return figures + [
        Figure("the other build's time", theirs.seconds, "s"),
        Figure("its suite runs beyond the cards' own", theirs.further_suites),
        Figure("faster than the other build", theirs.seconds / ours.seconds, "times", at_least(5))]


def land_one(project: SlowProject) -> Card:
    earlier = project.count_runs().set_ups
    began = time.perf_counter()
    card = project.file_card()
    seconds = time.perf_counter() - began
    set_ups = project.count_runs().set_ups - earlier
    started, ended, *_ = (time_of(event["time"])
                          for event in project.workspace.events(card, "--type", "step")
                          if event["data"]["kind"] == "ready")
    return Card(seconds - project.agents_seconds(card),
                sum(run["took_seconds"] for run in project.own_test_runs(card)),
                ended - started, set_ups)


def warm_card(workspace: Workspace) -> list[Figure]:
    figures = []
    for where, shape in (("5 s in the command", SLOW_COMMAND), ("5 s in one test", SLOW_TEST)):
        ours, theirs = on_each_build(workspace, shape, land_one)
        figures += [Figure(f"{where}: a card, less its agents' time", ours.seconds, "s"),
                    Figure("the test runs of its proof", ours.proof_seconds, "s"),
                    Figure("the card over those", ours.seconds / ours.proof_seconds, "times",
                           Target(1.3)),
                    Figure("runs of set-up", ours.set_ups, target=Target(0))]
        if theirs is not None:
            figures += [Figure("the other build's card", theirs.seconds, "s"),
                        Figure("its runs of set-up", theirs.set_ups),
                        Figure("faster than the other build", theirs.seconds / ours.seconds,
                               "times")]
    return figures


def time_copy(workspace: Workspace) -> float:
    workspace.run("sh", str(SCRIPTS / "install.sh"), str(INSTALLED_FILES // 100))
    return workspace.time("cp", "-a", "node_modules", str(workspace.home / "copy")) / 1000


def warm_tree(workspace: Workspace) -> list[Figure]:
    copy = time_copy(workspace)
    shape = Shape(has_slow_test=True, installed_files=INSTALLED_FILES)
    ours, theirs = on_each_build(workspace, shape, land_one)
    figures = [Figure(f"`cp -a` of {INSTALLED_FILES:,} files", copy, "s"),
               Figure("until a tree with them is ready", ours.ready_seconds, "s",
                      Target(max(1, round(copy / 5, 2)), is_strict=True)),
               Figure("the whole card, less its agents and tests",
                      ours.seconds - ours.proof_seconds, "s")]
    if theirs is None:
        return figures
    return figures + [
        Figure("until the other build's tree is ready", theirs.ready_seconds, "s"),
        Figure("faster than the other build", theirs.ready_seconds / ours.ready_seconds, "times")]
