"""Backlog.md, with a board written straight into its Markdown files."""

from pathlib import Path

from peers.cards import Card, Standing, Status
from peers.tracker import Argv, Tracker
from shell import Shell

STATUS_NAMES = {Status.TO_DO: "To Do", Status.STARTED: "In Progress", Status.DONE: "Done"}
TASK = """\
---
id: TASK-{card.number}
title: {card.title}
status: {status}
assignee: []
created_date: '2026-01-01 12:00'
labels: []
dependencies: [{blocker}]
ordinal: {card.number}000
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
{card.body}
<!-- SECTION:DESCRIPTION:END -->
"""


def write_task(tasks: Path, card: Card) -> None:
    blocker = "" if card.blocker is None else f"TASK-{card.blocker}"
    file = tasks / f"task-{card.number} - {card.title.replace(' ', '-')}.md"
    file.write_text(TASK.format(card=card, status=STATUS_NAMES[card.status], blocker=blocker))


def read_task(file: Path) -> tuple[str, Standing]:
    front_matter = file.read_text().split("---\n")[1]
    pairs = (line.partition(":") for line in front_matter.splitlines())
    fields = {name: value.strip() for name, _, value in pairs}
    status = next(status for status, name in STATUS_NAMES.items() if name == fields["status"])
    return fields["title"], Standing(status, fields["dependencies"] != "[]")


class Backlog(Tracker):
    def __init__(self, shell: Shell, cards: list[Card]) -> None:
        super().__init__("Backlog.md", shell)
        shell.run("git", "init")
        # At its quickest: it looks at no other branch and no remote.
        shell.run("backlog", "init", "bench", "--defaults", "--integration-mode", "none",
                  "--check-branches", "false", "--include-remote", "false")
        self.folder = shell.directory / "backlog"
        for card in cards:
            write_task(self.folder / "tasks", card)

    def new(self, card: Card) -> Argv:
        return "backlog", "task", "create", card.title, "--description", card.body

    def move(self, card: Card) -> Argv:
        return "backlog", "task", "edit", str(card.number), "--status", STATUS_NAMES[Status.STARTED]

    def show(self, card: Card) -> Argv:
        return "backlog", "task", "view", str(card.number), "--plain"

    def standings(self) -> dict[str, Standing]:
        return dict(map(read_task, (self.folder / "tasks").iterdir()))
