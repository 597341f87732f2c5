"""A scratch home with the demo's repository and its scripted agent."""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

SOURCE_TREE = Path(__file__).resolve().parent.parent
DEMO = SOURCE_TREE / "scripts/demo-files"
PROGRAMS = ("gridctl", "gridd", "grid-supervisor")


class BenchError(Exception):
    """What was to be measured did not happen."""


class Workspace:
    def __init__(self, programs: Path, home: Path) -> None:
        self.home = home
        self.folder = home / ".grid/default"
        self.repository = home / "blog"
        self.gridctl = str(programs / "gridctl")
        # Nothing from the caller's shell may point Grid or git at real work.
        self.environment = {
            "HOME": str(home),
            "PATH": f"{programs}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def set_up(self) -> None:
        shutil.copytree(DEMO / "sample", self.repository, dirs_exist_ok=True)
        self.run("git", "init", "--initial-branch=main")
        self.run("git", "config", "user.name", "Grid Bench")
        self.run("git", "config", "user.email", "bench@example.invalid")
        self.run("git", "add", "--all")
        self.run("git", "commit", "--message", "Start a small blog")

        account = {"kind": "command", "command": [sys.executable, str(DEMO / "agent.py")],
                   "sandbox": "off"}
        self.folder.mkdir(parents=True)
        (self.folder / "config.json").write_text(json.dumps({"accounts": {"scripted": account}}))
        self.ctl("init")

    def run(self, *argv: str) -> str:
        done = subprocess.run(argv, cwd=self.repository, env=self.environment, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode != 0:
            raise BenchError(f"`{shlex.join(argv)}` exited with {done.returncode}:\n"
                             f"{done.stdout}{done.stderr}")
        return done.stdout

    def ctl(self, *arguments: str) -> str:
        return self.run(self.gridctl, *arguments)

    def time_ctl(self, *arguments: str) -> float:
        """The milliseconds from the spawn of a gridctl until it has been reaped."""
        argv = [self.gridctl, *arguments]
        quiet = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                 (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        with contextlib.chdir(self.repository):  # posix_spawn takes no folder.
            start = time.perf_counter()
            pid = os.posix_spawn(self.gridctl, argv, self.environment, file_actions=quiet)
            _, status = os.waitpid(pid, 0)
            took = time.perf_counter() - start
        if status != 0:
            code = os.waitstatus_to_exitcode(status)
            raise BenchError(f"`{shlex.join(argv)}` exited with {code}")
        return took * 1000

    def daemon_pid(self) -> int:
        status = json.loads(self.ctl("server", "status", "--json"))
        if not status["running"]:
            raise BenchError("the daemon is not running")
        return int(status["pid"])


@contextlib.contextmanager
def scratch_workspace(programs: Path) -> Iterator[Workspace]:
    """With its project registered and its daemon running. Both are gone afterwards."""
    with tempfile.TemporaryDirectory(prefix="grid-bench-") as home:
        workspace = Workspace(programs, Path(home).resolve())
        workspace.repository.mkdir()
        try:
            workspace.set_up()
            yield workspace
        finally:
            workspace.ctl("server", "stop", "--stop-runs")
