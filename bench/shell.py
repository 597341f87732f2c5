"""Running and timing programs in one directory, with only the variables that they are given."""

import contextlib
import os
import shlex
import shutil
import subprocess
import time
from pathlib import Path


class BenchError(Exception):
    """What was to be measured did not happen."""


class Shell:
    def __init__(self, directory: Path, environment: dict[str, str]) -> None:
        self.directory = directory
        self.environment = environment

    def run(self, *argv: str) -> str:
        done = subprocess.run(argv, cwd=self.directory, env=self.environment, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode != 0:
            raise BenchError(f"`{shlex.join(argv)}` exited with {done.returncode}:\n"
                             f"{done.stdout}{done.stderr}")
        return done.stdout

    def time(self, *argv: str) -> float:
        """The milliseconds from the spawn until the process has been reaped. Drops its output."""
        program = shutil.which(argv[0], path=self.environment["PATH"]) or argv[0]
        # posix_spawn takes no directory.
        with contextlib.chdir(self.directory), open(os.memfd_create("errors")) as errors:
            streams = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                       (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                       (os.POSIX_SPAWN_DUP2, errors.fileno(), 2)]
            start = time.perf_counter()
            pid = os.posix_spawn(program, argv, self.environment, file_actions=streams)
            _, status = os.waitpid(pid, 0)
            took = time.perf_counter() - start
            if status != 0:
                errors.seek(0)
                raise BenchError(f"`{shlex.join(argv)}` exited with "
                                 f"{os.waitstatus_to_exitcode(status)}:\n{errors.read()}")
        return took * 1000

    def start(self, *argv: str, log: Path) -> "subprocess.Popen[bytes]":
        """The caller ends it."""
        with open(log, "wb") as output:
            return subprocess.Popen(argv, cwd=self.directory, env=self.environment,
                                    stdin=subprocess.DEVNULL, stdout=output, stderr=output)
