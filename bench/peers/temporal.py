"""Temporal's dev server, on SQLite with a sync for each commit."""

import json
import urllib.request
from pathlib import Path
from typing import Any

from peers.server import Server
from shell import Shell

PORT = 7233
HTTP_PORT = 7243
CLIENT = Path(__file__).with_name("signals.cjs")


class Temporal(Server):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "temporal", "server", "start-dev", "--headless",
                         "--ip", "127.0.0.1", "--port", str(PORT), "--http-port", str(HTTP_PORT),
                         "--db-filename", "temporal.db", "--sqlite-pragma", "journal_mode=WAL",
                         "--sqlite-pragma", "synchronous=FULL")

    def call(self, path: str, body: object = None) -> Any:
        """By its HTTP API, which spares the start of a client. A body makes it a POST."""
        url = f"http://127.0.0.1:{HTTP_PORT}/api/v1/namespaces/default{path}"
        data = None if body is None else json.dumps(body).encode()
        with urllib.request.urlopen(url, data, timeout=60) as response:
            return json.load(response)

    def answers(self) -> bool:
        """About its namespace, which is the first thing that it can read from its store."""
        try:
            self.call("")
        except OSError:
            return False
        return True

    def start_workflow(self, name: str) -> None:
        self.call(f"/workflows/{name}",
                  {"workflowType": {"name": "card"}, "taskQueue": {"name": "unserved"}})

    def describe_workflow(self, name: str) -> None:
        """Fails unless it has it."""
        self.call(f"/workflows/{name}")

    def signal(self, clients: int, seconds: int) -> float:
        """Returns the signals a second."""
        report = self.shell.run("node", str(CLIENT), f"127.0.0.1:{PORT}", str(clients),
                                str(seconds))
        signals, took = report.split()
        return int(signals) / float(took)
