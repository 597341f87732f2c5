"""What a benchmark returns, and how that is printed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    limit: float
    is_strict: bool = False
    is_floor: bool = False

    def is_met_by(self, value: float) -> bool:
        if self.is_floor:
            return value >= self.limit
        return value < self.limit if self.is_strict else value <= self.limit

    def __str__(self) -> str:
        if self.is_floor:
            return f"at least {self.limit:g}"
        return f"{'under' if self.is_strict else 'at most'} {self.limit:g}"


def at_least(limit: float | None) -> Target | None:
    return None if limit is None else Target(limit, is_floor=True)


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str = ""  # A count has none.
    target: Target | None = None

    def is_missed(self) -> bool:
        return self.target is not None and not self.target.is_met_by(self.value)

    def cells(self) -> list[str]:
        measured = f"{self.value:.2f} {self.unit}" if self.unit else f"{self.value:.0f}"
        if self.target is None:
            return [self.what, measured, "", ""]
        target = f"{self.target} {self.unit}".rstrip()
        return [self.what, measured, target, "**missed**" if self.is_missed() else "met"]


def percentile(samples: list[float], percent: int) -> float:
    """By nearest rank, so it is always one of the samples."""
    return sorted(samples)[math.ceil(len(samples) * percent / 100) - 1]


def medians(rounds: Sequence[tuple[float, ...]]) -> list[float]:
    """Of the first sample of each round, of the second, and so on."""
    return [percentile(list(samples), 50) for samples in zip(*rounds)]


def table(results: dict[str, list[Figure]]) -> str:
    rows = [["Benchmark", "Figure", "Measured", "Target", "Result"],
            ["---", "---", "---:", "---", "---"]]
    for name, figures in results.items():
        rows += [[f"`{name}`", *figure.cells()] for figure in figures]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
