"""Taskwarrior 2.6, with a board written straight into its data files."""

import json
import time
import uuid

from peers.cards import Card, Standing, Status
from peers.tracker import Argv, ListingTracker
from shell import Shell


def uuid_of(number: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))


def data_line(card: Card) -> str:
    now = str(int(time.time()))
    fields = {f"annotation_{now}": card.body, "description": card.title, "entry": now,
              "modified": now, "status": "pending", "uuid": uuid_of(card.number)}
    if card.status is Status.STARTED:
        fields["start"] = now
    if card.status is Status.DONE:
        fields |= {"status": "completed", "end": now}
    if card.blocker is not None:
        fields |= {"depends": uuid_of(card.blocker), f"dep_{uuid_of(card.blocker)}": "x"}
    pairs = (f'{name}:"{value}"' for name, value in sorted(fields.items()))
    return f"[{' '.join(pairs)}]\n"


def status_of(task: dict[str, object]) -> Status:
    if task["status"] == "completed":
        return Status.DONE
    return Status.STARTED if "start" in task else Status.TO_DO


class Taskwarrior(ListingTracker):
    def __init__(self, name: str, shell: Shell, cards: list[Card]) -> None:
        super().__init__(name, shell)
        pending = [card for card in cards if card.status is not Status.DONE]
        completed = [card for card in cards if card.status is Status.DONE]
        data = shell.directory / ".task"
        data.mkdir()
        (data / "pending.data").write_text("".join(map(data_line, pending)))
        (data / "completed.data").write_text("".join(map(data_line, completed)))
        (shell.directory / ".taskrc").touch()
        # A task's id is its line among the pending ones.
        self.ids = {card.number: str(line) for line, card in enumerate(pending, start=1)}

    def new(self, card: Card) -> Argv:
        return "task", "add", card.title  # A body would take a second command.

    def move(self, card: Card) -> Argv:
        return "task", self.ids[card.number], "start"

    def show(self, card: Card) -> Argv:
        return "task", self.ids[card.number], "information"

    def list_all(self) -> Argv:
        return "task", "export"

    def search(self, text: str) -> Argv:
        return "task", f"/{text}/", "export"

    def standings(self) -> dict[str, Standing]:
        return {task["description"]: Standing(status_of(task), "depends" in task)
                for task in json.loads(self.shell.run(*self.list_all()))}
