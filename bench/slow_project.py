"""A project whose suite and set-up take 5 s each, with an instant agent in the sandbox.

Runs of both are counted from the log: a folder that they could write to would be shared, and Grid
then runs tests one at a time. The agent and the suite fail in a tree that set-up has not filled.

The suite has two forms. In the first, its command sleeps, so the proof's narrow runs take 5 s too.
In the second, one of its tests sleeps, and only runs of the whole suite do.
"""

import json
import re
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from missions import SCRIPTS
from scale import await_rest
from workspace import BenchError, Json, Workspace, scratch_workspace

SECONDS = 5
IDLE_SECONDS = 15
SLOW_TEST = """import subprocess
import unittest


class Slow(unittest.TestCase):
    def test_slowly(self):
        self.assertEqual(subprocess.call(["sleep", "{}"]), 0)
"""

Measured = TypeVar("Measured")


@dataclass(frozen=True)
class Shape:
    has_slow_test: bool = False
    installed_files: int = 200


@dataclass(frozen=True)
class Runs:
    set_ups: int
    tests: int


class SlowProject:
    def __init__(self, workspace: Workspace, shape: Shape) -> None:
        self.workspace = workspace
        self.shape = shape
        self.stage = workspace.home / "stage"
        self.cards = 0

    def set_up(self) -> None:
        self.stage.mkdir()
        (self.stage / "gate").touch()
        self.use_agent(shutil.copy(SCRIPTS / "tested-part.sh", self.stage))

        repository = self.workspace.repository
        shutil.copy(SCRIPTS / "install.sh", repository)
        with open(repository / ".gitignore", "a") as ignored:
            ignored.write("node_modules/\n")
        if self.shape.has_slow_test:
            (repository / "test_slow.py").write_text(SLOW_TEST.format(SECONDS))
        self.workspace.run("git", "add", "--all")
        self.workspace.run("git", "commit", "--message", "Slow the project down")

        sleep = f"sleep {SECONDS} && "
        self.set("setup_command", f"{sleep}sh install.sh {self.shape.installed_files // 100}")
        self.set("test_command", "test -f node_modules/complete && "
                 f"{'' if self.shape.has_slow_test else sleep}python3 -m unittest")

    def set(self, key: str, value: str) -> None:
        self.workspace.ctl("config", "set", key, value)

    def use_agent(self, script: str) -> None:
        command = ["sh", script, str(self.shape.installed_files)]
        self.set("accounts.scripted.command", json.dumps(command))
        self.set("accounts.scripted.sandbox", "bubblewrap")
        try:
            self.set("accounts.scripted.readable", json.dumps([str(self.stage)]))
        except BenchError:  # An older build lacks that key.
            self.set("accounts.scripted.writable", json.dumps([str(self.stage)]))

    def file_card(self, *flags: str) -> str:
        self.cards += 1
        goal = f"implement part {self.cards}"
        return str(json.loads(self.workspace.ctl("quick", goal, "--json", *flags))["id"])

    def warm_up(self) -> None:
        """Lands a card, and leaves the daemon time for what it does when idle."""
        self.file_card()
        time.sleep(IDLE_SECONDS)
        await_rest(self.workspace)

    def agents_seconds(self, card: str) -> float:
        reports = "".join(self.workspace.ctl("log", "--output", str(event["seq"]))
                          for event in self.workspace.events(card, "--type", "run.ended"))
        return sum(map(int, re.findall(r"It took (\d+) ns", reports))) / 1e9

    def count_runs(self) -> Runs:
        """Those of all cards so far."""
        runs = [event["data"]["run"] for event in self.workspace.events("--type", "command.ran")]
        set_ups = sum(run["purpose"] == "setup" for run in runs)
        return Runs(set_ups, len(runs) - set_ups)

    def own_test_runs(self, card: str) -> list[Json]:
        """Those up to the end of its first check."""
        runs: list[Json] = []
        for event in self.workspace.events(card):
            if event["type"] == "work.checked":
                return runs
            if event["type"] == "command.ran" and event["data"]["run"]["purpose"] != "setup":
                runs.append(event["data"]["run"])
        raise BenchError(f"card {card} was never checked")

    def require_landed(self) -> None:
        landed = len(list(self.workspace.repository.glob("test_part*.py")))
        if landed != self.cards:
            raise BenchError(f"only {landed} of {self.cards} cards have landed")


def on_each_build(workspace: Workspace, shape: Shape,
                  measure: Callable[[SlowProject], Measured]) -> tuple[Measured, Measured | None]:
    """On a warm project of its own: for this build, and for the other if there is one."""
    other = workspace.other_build
    return (on_a_warm_project(workspace.programs, shape, measure),
            on_a_warm_project(other, shape, measure) if other else None)


def on_a_warm_project(programs: Path, shape: Shape,
                      measure: Callable[[SlowProject], Measured]) -> Measured:
    with scratch_workspace(programs) as workspace:
        project = SlowProject(workspace, shape)
        project.set_up()
        project.warm_up()
        measured = measure(project)
        project.require_landed()
        return measured
