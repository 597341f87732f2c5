"""How often the right one of three attempts lands, over the tasks of seeded_tasks.py.

The reviewer names no choice and the verifier passes everything, so only the tests can decide. Tasks
are sorted by what their tests say, which is worked out without Grid. Several workspaces share the
tasks, and each takes one at a time, on a base that has only that task's function.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from figures import Figure, at_least
from missions import SCRIPTS
from seeded_tasks import ATTEMPTS, Kind, Task, module_with, task_of
from workspace import BenchError, Workspace, scratch_workspace

TASKS = 100
WORKSPACES = 3
PATIENCE_SECONDS = 600
CLOSED_UNDONE, AT_A_CHECKPOINT = 1, 4  # Exit statuses of `gridctl quick`.


@dataclass(frozen=True)
class Outcome:
    kind: Kind
    has_landed: bool
    is_right: bool


def lay_out(workspace: Workspace, task: Task) -> None:
    for place, attempt in enumerate(task.attempts, 1):
        folder = workspace.home / "attempts" / str(place)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "task.py").write_text(module_with(task.name, attempt.code))
        (folder / "test_task.py").write_text(attempt.tests(task.name))
    (workspace.repository / "task.py").write_text(module_with(task.name, "None"))
    (workspace.repository / "test_task.py").unlink(missing_ok=True)
    workspace.run("git", "add", "--all")
    workspace.run("git", "commit", "--allow-empty", "--message", f"Ask for {task.name}")


def run_card(workspace: Workspace, goal: str) -> None:
    """One that stops for a person is rejected."""
    done = subprocess.run([workspace.gridctl, "quick", goal, f"--attempts={ATTEMPTS}", "--json",
                           f"--timeout={PATIENCE_SECONDS}"],
                          cwd=workspace.directory, env=workspace.environment, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode not in (0, CLOSED_UNDONE, AT_A_CHECKPOINT) or not done.stdout:
        raise BenchError(f"`gridctl quick` exited with {done.returncode}:\n"
                         f"{done.stdout}{done.stderr}")
    card = json.loads(done.stdout)
    if len(card.get("attempts", [])) != ATTEMPTS:
        raise BenchError(f"no card with {ATTEMPTS} attempts was filed:\n{done.stdout}")
    if done.returncode == AT_A_CHECKPOINT:
        workspace.ctl("reject", str(card["id"]))


def play(workspace: Workspace, seed: int) -> Outcome:
    task = task_of(seed)
    lay_out(workspace, task)
    run_card(workspace, f"implement {task.name} for task {seed}")
    landed = workspace.run("git", "show", "main:task.py")
    outcome = Outcome(task.kind(), has_landed=landed != module_with(task.name, "None"),
                      is_right=landed == module_with(task.name, task.right.code))
    if outcome.kind is Kind.TOLD_APART and not outcome.is_right:
        print(f"The right attempt did not land for seed {seed}", file=sys.stderr)
    return outcome


def play_all(programs: Path, seeds: range) -> list[Outcome]:
    with scratch_workspace(programs) as workspace:
        account = {"kind": "command", "sandbox": "off",
                   "command": ["sh", str(SCRIPTS / "attempt.sh"), str(workspace.home / "attempts")]}
        settings = {"accounts": {"scripted": account}, "max_runs_per_day": 100 * TASKS}
        (workspace.folder / "config.json").write_text(json.dumps(settings))
        workspace.ctl("config", "set", "parallel_tests", "true")
        return [play(workspace, seed) for seed in seeds]


def attempts(workspace: Workspace) -> list[Figure]:
    shares = [range(first, TASKS + 1, WORKSPACES) for first in range(1, WORKSPACES + 1)]
    with ThreadPoolExecutor(WORKSPACES) as pool:
        played = pool.map(partial(play_all, workspace.programs), shares)
        outcomes = [outcome for share in played for outcome in share]
    figures = []
    for kind in Kind:
        rights = [outcome.is_right for outcome in outcomes if outcome.kind is kind]
        figures += [Figure(f"tasks where {kind.value}", len(rights)),
                    Figure("of those, the right one landed", sum(rights),
                           target=at_least(len(rights) if kind is Kind.TOLD_APART else None))]
    return figures + [Figure("tasks where none landed",
                             sum(not outcome.has_landed for outcome in outcomes))]
