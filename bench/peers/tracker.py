"""What the comparison asks of a tracker."""

import abc

from peers.cards import Card, Standing
from shell import Shell

Argv = tuple[str, ...]


class Tracker(abc.ABC):
    """One that holds a board. `new`, `move` and `show` give the command line, and run nothing."""

    def __init__(self, name: str, shell: Shell) -> None:
        self.name = name
        self.shell = shell

    @abc.abstractmethod
    def new(self, card: Card) -> Argv: ...

    @abc.abstractmethod
    def move(self, card: Card) -> Argv:
        """From to do to started."""

    @abc.abstractmethod
    def show(self, card: Card) -> Argv: ...

    @abc.abstractmethod
    def standings(self) -> dict[str, Standing]:
        """Of every card that it holds now, by title."""


class ListingTracker(Tracker):
    """One that also prints JSON lists."""

    @abc.abstractmethod
    def list_all(self) -> Argv: ...

    @abc.abstractmethod
    def search(self, text: str) -> Argv:
        """Among all cards, the finished ones too."""
