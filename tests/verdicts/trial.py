"""Runs one case through `gridctl run`, in a workspace and a repository of its own."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from case import laid_out, write_files

AGENT = Path(__file__).resolve().with_name("agent.py")
DEBIANS_PYTHON = "/usr/bin/python3"  # The one that has the distribution's pytest.
TIMEOUT_SECONDS = 600
AT_A_CHECKPOINT = 4


class TrialError(Exception):
    """The case did not come to a verdict."""


@dataclass(frozen=True)
class Outcome:
    has_landed: bool
    executor_runs: int
    gaps: list
    checkpoint: dict | None


def shared_environment(programs, scratch):
    """All cases have one home, and so one cache of Go's builds."""
    for program in (DEBIANS_PYTHON, "node", "npm", "go", "cargo", "rustc"):
        if not shutil.which(program):
            sys.exit(f"{program} is missing; run scripts/install-deps test")
    home, tools = scratch / "home", scratch / "tools"
    write_files(home, {".gitconfig": "[user]\nname = Ada\nemail = ada@example.invalid\n",
                       ".npmrc": "update-notifier=false\noffline=true\n"})
    tools.mkdir()
    (tools / "python3").symlink_to(DEBIANS_PYTHON)
    # rustup's stand-ins would find no toolchain in that home.
    rust = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    return {"HOME": str(home), "PATH": f"{programs}:{tools}:{rust}/bin:{os.environ['PATH']}",
            "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1", "GOPROXY": "off",
            "CARGO_NET_OFFLINE": "true"}


class Trial:
    def __init__(self, case, folder, environment):
        self.case = case
        self.folder = folder
        self.repository = folder / "words"
        self.witnessed = folder / "witnessed"
        self.environment = environment | {"GRID_HOME": str(folder / "grid")}
        self.base_tree = self.commit(self.repository, case.base_tree())
        self.work_tree = self.commit(self.witnessed, case.work_tree())

    def run(self, *argv, cwd=None, statuses=(0,)):
        done = subprocess.run(argv, cwd=cwd or self.repository, env=self.environment, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if statuses and done.returncode not in statuses:
            raise TrialError(f"{argv} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout.strip()

    def commit(self, folder, files):
        """Gives the id of the tree. Files that git ignores are gone afterwards."""
        write_files(folder, files)
        self.run("git", "init", "--initial-branch=main", cwd=folder)
        self.run("git", "add", "--all", cwd=folder)
        self.run("git", "commit", "--message", "Start", cwd=folder)
        self.run("git", "clean", "-fdX", cwd=folder)
        return self.run("git", "rev-parse", "HEAD^{tree}", cwd=folder)

    def is_right(self):
        """What the held-back witness says of the work, with no Grid."""
        folder = self.witnessed
        path, text, command = self.case.project.witness
        write_files(folder, {path: laid_out(path, text).replace("CONDITION", self.case.goal.holds)})
        said = self.run("sh", "-c", f"({self.case.lint}) >&2 && {command}", cwd=folder, statuses=())
        return said == "holds"

    def write_order(self):
        before, after = self.case.base_tree(), self.case.work_tree()
        plan = {"type": self.case.goal.type, "changes_tests": self.case.changes_tests}
        files = {path: after.get(path) for path in before | after
                 if before.get(path) != after.get(path)}
        order = {"plan": plan, "files": files, "excuses": self.case.excuses}
        account = {"kind": "command", "sandbox": "off",  # The agent writes to self.folder.
                   "command": [DEBIANS_PYTHON, "-B", str(AGENT), str(self.folder)]}
        settings = self.case.project.settings | self.case.settings
        write_files(self.folder, {
            "order.json": json.dumps(order),
            "grid/default/config.json": json.dumps({"accounts": {"scripted": account}} | settings),
        })

    def play(self):
        self.write_order()
        try:
            card = json.loads(self.run("gridctl", "run", self.case.goal.text, "--json",
                                       "--timeout", str(TIMEOUT_SECONDS),
                                       statuses=(0, AT_A_CHECKPOINT)))
        finally:
            self.run("gridctl", "server", "stop", "--stop-runs")
        if not card["verification"]:
            raise TrialError(f"the work was never checked: {card['waiting']}")
        roles = (self.folder / "roles").read_text().split()
        self.check_route(card, roles)
        tree = self.run("git", "rev-parse", "main^{tree}")
        if tree not in (self.base_tree, self.work_tree):
            raise TrialError("what landed is not what the executor wrote")
        return Outcome(tree == self.work_tree, roles.count("executor"),
                       card["verification"]["gaps"], card["waiting"])

    def check_route(self, card, roles):
        """The goal's words choose the route, and another route would test something else."""
        goal = self.case.goal
        complexity = card["mission"]["complexity"]
        needs_plan = self.case.changes_tests or goal.type not in ("feature", "bug")
        if (complexity == "trivial") != goal.is_trivial or (needs_plan and "planner" not in roles):
            raise TrialError(f"triage calls the goal {complexity}; word it otherwise")
