"""One invocation's report, as formats/hook_lines.cpp reads it, and the tests that it is to run."""

from __future__ import annotations

import os
# By name, so that a test that mocks these modules does not reach the report.
from json import dumps, load
from os import getpid, write

from grid_hook_startup import FOLDER, SHIMS

IN_TEST = "GRID_IN_TEST"
MESSAGE_CHARACTERS = 2000


def is_in_test() -> bool:
    """Whether another runner is at work, here or in a process above."""
    return IN_TEST in os.environ or Report.is_open


class Report:
    is_open = False

    def __init__(self, runner: str) -> None:
        self.path = os.path.join(FOLDER, "reports", "lines." + os.urandom(8).hex())
        self.process = getpid()
        self.file = -1
        try:
            self.file = os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        except OSError:
            pass
        Report.is_open = True
        os.environ[IN_TEST] = "1"
        if "PATH" in os.environ:
            os.environ["PATH"] = os.environ["PATH"].replace(SHIMS + os.pathsep, "")
        self.write(start=runner)

    def write(self, **fields: str) -> None:
        if getpid() != self.process:  # A test has forked.
            return
        try:
            write(self.file, dumps(fields, ensure_ascii=False).encode("utf-8", "replace") + b"\n")
        except OSError:
            pass

    def add(self, file: str, test: str, outcome: str, message: str = "") -> None:
        self.write(suite=file, case=test, outcome=outcome, message=message[-MESSAGE_CHARACTERS:])

    def close(self, is_complete: bool) -> None:
        if is_complete:
            self.write(end="")
        Report.is_open = False
        os.environ.pop(IN_TEST, None)

    def withdraw(self) -> None:
        """The runner was only asked for help or a list."""
        self.close(False)
        try:
            os.remove(self.path)
        except OSError:
            pass


class Selection:
    def __init__(self) -> None:
        self.tests: dict[str, set[str]] = {}
        try:
            with open(os.path.join(FOLDER, "selection", "tests.json"), encoding="utf-8") as file:
                self.tests = {path: set(names) for path, names in load(file).items()}
        except (OSError, ValueError):
            pass
        self.is_narrow = bool(self.tests)

    def wants_path(self, path: str) -> bool:
        """Whether it is a file that has to be loaded, or a folder with one."""
        path = os.path.realpath(path)
        return (not self.is_narrow or path in self.tests
                or any(file.startswith(path + os.sep) for file in self.tests))

    def wants(self, file: str, test: str) -> bool:
        if not self.is_narrow:
            return True
        names = self.tests.get(file)
        return names is not None and (not names or test in names)
