"""Redis, which appends each write to its log and syncs before it replies."""

import csv
import re
import socket

from peers.server import Server
from shell import BenchError, Shell

PORT = 6379
STREAM = "events"
ENTRY = "x" * 256


class Redis(Server):
    def __init__(self, shell: Shell) -> None:
        # The log stays a list of commands: no snapshot stands before it or replaces it.
        super().__init__(shell, "redis-server", "--bind", "127.0.0.1", "--port", str(PORT),
                         "--appendonly", "yes", "--appendfsync", "always", "--save", "",
                         "--aof-use-rdb-preamble", "no", "--auto-aof-rewrite-percentage", "0")

    def answers(self) -> bool:
        try:
            with socket.create_connection(("127.0.0.1", PORT)) as connection:
                connection.sendall(b"PING\r\n")
                return connection.recv(64).startswith(b"+PONG")
        except ConnectionError:
            return False

    def entries(self) -> int:
        return int(self.shell.run("redis-cli", "-p", str(PORT), "XLEN", STREAM))

    def append(self, entries: int, clients: int, pipeline: int = 1) -> float:
        """Returns the entries a second."""
        before = self.entries()
        report = self.shell.run("redis-benchmark", "-p", str(PORT), "--csv", "-n", str(entries),
                                "-c", str(clients), "-P", str(pipeline),
                                "XADD", STREAM, "*", "event", ENTRY)
        if (added := self.entries() - before) < entries:
            raise BenchError(f"Redis was sent {entries} entries, but holds {added} more")
        return float(next(csv.DictReader(report.splitlines()))["rps"])

    def reload(self) -> float:
        """Kills and starts it. Returns the entries that it loaded a second, by its own clock."""
        entries = self.entries()
        self.kill()
        self.start()
        loaded = re.search(r"DB loaded from append only file: (\S+) seconds", self.log.read_text())
        if loaded is None or self.entries() != entries:
            raise BenchError(f"Redis did not load its {entries} entries:\n{self.log.read_text()}")
        return entries / float(loaded[1])
