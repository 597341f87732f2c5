"""The board that every tracker is given."""

import enum
from dataclasses import dataclass

from board import PROSE, SUBJECTS

BODY_BYTES = 350


class Status(enum.Enum):
    TO_DO = enum.auto()
    STARTED = enum.auto()
    DONE = enum.auto()


@dataclass(frozen=True)
class Standing:
    """What a tracker must know of a card."""

    status: Status
    is_blocked: bool = False


@dataclass(frozen=True)
class Card:
    number: int
    status: Status = Status.TO_DO
    blocker: int | None = None

    @property
    def subject(self) -> str:
        return SUBJECTS[self.number % len(SUBJECTS)]

    @property
    def title(self) -> str:
        return f"Validate the {self.subject} of shop {self.number}"

    @property
    def file(self) -> str:
        """Only this card's body names it."""
        return f"{self.subject}_{self.number}.py"

    @property
    def body(self) -> str:
        return f"See src/{self.file} first. {' '.join(PROSE.split())}"[:BODY_BYTES - 1] + "."

    @property
    def standing(self) -> Standing:
        return Standing(self.status, self.blocker is not None)


def sample_board(size: int) -> list[Card]:
    """Of every ten cards six are to do, one is started and three are done. One waits."""
    statuses = [Status.TO_DO] * 6 + [Status.STARTED] + [Status.DONE] * 3
    return [Card(number, statuses[(number - 1) % 10], number - 1 if number % 10 == 2 else None)
            for number in range(1, size + 1)]
