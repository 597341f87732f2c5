"""A peer's server, as a child of the benchmark."""

import abc
import time
from typing import Self

from shell import BenchError, Shell

PATIENCE_SECONDS = 120
POLL_SECONDS = 0.005


class Server(abc.ABC):
    """Runs within a `with` block."""

    def __init__(self, shell: Shell, *argv: str) -> None:
        self.shell = shell
        self.argv = argv
        self.log = shell.directory / "server.log"

    @abc.abstractmethod
    def answers(self) -> bool:
        """Asks once, cheaply."""

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> float:
        """The milliseconds from the spawn until its first answer."""
        start = time.perf_counter()
        self.process = self.shell.start(*self.argv, log=self.log)
        while not self.answers():
            if self.process.poll() is not None or time.perf_counter() - start > PATIENCE_SECONDS:
                self.kill()
                raise BenchError(f"{self.argv[0]} did not answer:\n{self.log.read_text()}")
            time.sleep(POLL_SECONDS)
        return (time.perf_counter() - start) * 1000

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
