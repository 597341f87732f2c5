"""A scratch home with the demo's repository and its scripted agent."""

import contextlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from shell import BenchError as BenchError
from shell import Shell

SOURCE_TREE = Path(__file__).resolve().parent.parent
DEMO = SOURCE_TREE / "scripts/demo-files"
PROGRAMS = ("gridctl", "gridd", "grid-supervisor")

Json = dict[str, Any]


class Workspace(Shell):
    def __init__(self, programs: Path, home: Path, other_build: Path | None = None) -> None:
        self.programs = programs
        self.other_build = other_build
        self.home = home
        self.folder = home / ".grid/default"
        self.repository = home / "blog"
        self.gridctl = str(programs / "gridctl")
        # Nothing from the caller's shell may point Grid or git at real work.
        super().__init__(self.repository, {
            "HOME": str(home),
            "PATH": f"{programs}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "GIT_CONFIG_NOSYSTEM": "1",
        })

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

    def ctl(self, *arguments: str) -> str:
        return self.run(self.gridctl, *arguments)

    def time_ctl(self, *arguments: str) -> float:
        return self.time(self.gridctl, *arguments)

    def events(self, *selection: str) -> list[Json]:
        lines = self.ctl("log", *selection, "--json").split("\n")
        return [json.loads(line) for line in lines if line]

    def daemon_pid(self) -> int:
        status = json.loads(self.ctl("server", "status", "--json"))
        if not status["running"]:
            raise BenchError("the daemon is not running")
        return int(status["pid"])


def remove_files(folder: str) -> None:
    """Many at once: where the disk is told of each freed block, a file takes milliseconds."""
    files = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    with ThreadPoolExecutor(max_workers=32) as pool:
        pool.map(os.unlink, files)


@contextlib.contextmanager
def scratch_workspace(programs: Path, other_build: Path | None = None) -> Iterator[Workspace]:
    """With its project registered and its daemon running. Both are gone afterwards."""
    with tempfile.TemporaryDirectory(prefix="grid-bench-") as home:
        workspace = Workspace(programs, Path(home).resolve(), other_build)
        workspace.repository.mkdir()
        try:
            workspace.set_up()
            yield workspace
        finally:
            workspace.ctl("server", "stop", "--stop-runs")
            remove_files(home)
