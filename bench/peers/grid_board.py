"""Grid as a tracker, with a board imported from Backlog.md's files."""

import json
from pathlib import Path

from long_log import await_card_files
from peers.cards import Card, Standing, Status
from peers.tracker import Argv, ListingTracker
from workspace import Workspace

STATUSES = {"inbox": Status.TO_DO, "prepare": Status.STARTED, "closed": Status.DONE}


class GridBoard(ListingTracker):
    def __init__(self, workspace: Workspace, cards: list[Card], backlog: Path) -> None:
        super().__init__("Grid", workspace)
        workspace.ctl("config", "set", "max_agents", "0")
        workspace.ctl("import", "backlog", str(backlog))
        self.ids = {card["title"]: str(card["id"])
                    for card in json.loads(workspace.run(*self.list_all()))}
        for card in cards:
            if card.status is Status.STARTED:  # An import starts nothing.
                workspace.run(*self.move(card))
        await_card_files(workspace)

    def new(self, card: Card) -> Argv:
        return "gridctl", "card", "new", card.title, "--body", card.body

    def move(self, card: Card) -> Argv:
        return "gridctl", "card", "move", self.ids[card.title], "prepare"

    def show(self, card: Card) -> Argv:
        return "gridctl", "card", "show", self.ids[card.title]

    def list_all(self) -> Argv:
        return "gridctl", "card", "list", "--all", "--json"

    def search(self, text: str) -> Argv:
        return *self.list_all(), "--search", text

    def standings(self) -> dict[str, Standing]:
        return {card["title"]: Standing(STATUSES[card["stage"]], card["blocked"])
                for card in json.loads(self.shell.run(*self.list_all()))}
