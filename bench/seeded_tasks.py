"""Small Python tasks, each with three attempts of which one is right. All follows from a seed.

Every attempt's tests pass on its own code and fail on the base's. Each has a plain case, on which
all three agree. It may also have a case that catches another attempt's bug, or, if it is wrong
itself, one that asserts its own wrong answer.
"""

import enum
import itertools
import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass

ATTEMPTS = 3
MOST_DRAWS = 10_000


@dataclass(frozen=True)
class Family:
    """Of functions of one argument, `given`. Each bug shows on some input where no other does."""
    name: str
    right: str
    bugs: tuple[str, ...]
    draw: Callable[[random.Random], object]


def some_numbers(dice: random.Random) -> list[int]:
    return dice.choices(range(7), k=dice.randint(2, 5))


def some_text(dice: random.Random) -> str:
    words = dice.choices(["red", "fox", "ran", "far", "well-fed", ""], k=dice.randint(2, 4))
    return " ".join(words)


FAMILIES = (
    Family("clamp", "max(0, min(given, 10))",
           ("min(given, 10)", "max(0, given)", "max(0, min(int(given), 10))"),
           lambda dice: dice.randint(-10, 30) / 2),
    Family("is_leap", "given % 4 == 0 and (given % 100 != 0 or given % 400 == 0)",
           ("given % 4 == 0", "given % 4 == 0 and given % 100 != 0",
            "given % 2 == 0 and (given % 100 != 0 or given % 400 == 0)"),
           lambda dice: dice.randint(16, 24) * 100 + dice.choice([0, 0, 1, 2, 4, 8])),
    Family("count_pages", "(given + 9) // 10", ("given // 10 + 1", "(given + 5) // 10"),
           lambda dice: dice.randint(1, 99)),
    Family("middle", "statistics.median(given)",
           ("statistics.median_low(given)", "statistics.median(set(given))",
            "statistics.mean(given)"), some_numbers),
    Family("count_words", "len(given.split())",
           ("len(given.split(' '))", "len(set(given.split()))",
            "len(given.replace('-', ' ').split())"), some_text),
    Family("unique", "list(dict.fromkeys(given))",
           ("sorted(set(given))", "[item for item in given if given.count(item) == 1]",
            "list(dict.fromkeys(filter(None, given)))"), some_numbers),
)


class Kind(enum.Enum):
    """What the attempts' tests say when each is run on the others' code."""
    TOLD_APART = "tests fail both wrong ones, and none the right one"
    HALF_TOLD = "tests fail one wrong one, and none the right one"
    CONTRADICTED = "tests contradict each other"
    MISLED = "a wrong test fails the right one, and no test contradicts it"
    UNTOLD = "nothing tells them apart"


def answer(code: str, given: object) -> object:
    return eval(code, {"given": given, "statistics": statistics})


def module_with(name: str, code: str) -> str:
    imports = "import statistics\n\n\n" if "statistics" in code else ""
    return f"{imports}def {name}(given):\n    return {code}\n"


@dataclass(frozen=True)
class Attempt:
    code: str
    inputs: list[object]  # Its tests expect its own answers.

    def fails(self, other: "Attempt") -> bool:
        return any(answer(self.code, given) != answer(other.code, given) for given in self.inputs)

    def tests(self, name: str) -> str:
        cases = "\n".join(
            f"    def test_{number}(self):\n"
            f"        self.assertEqual({name}({given!r}), {answer(self.code, given)!r})\n"
            for number, given in enumerate(self.inputs, 1))
        return (f"import unittest\n\nfrom task import {name}\n\n\n"
                f"class Task(unittest.TestCase):\n{cases}")


@dataclass(frozen=True)
class Task:
    name: str
    attempts: list[Attempt]
    right: Attempt

    def kind(self) -> Kind:
        wrong = [attempt for attempt in self.attempts if attempt is not self.right]
        if any(one.fails(other) and other.fails(one)
               for one, other in itertools.combinations(self.attempts, 2)
               if one.fails(self.right) or other.fails(self.right)):
            return Kind.CONTRADICTED
        if any(attempt.fails(self.right) for attempt in wrong):
            return Kind.MISLED
        caught = sum(any(judge.fails(attempt) for judge in self.attempts) for attempt in wrong)
        return (Kind.UNTOLD, Kind.HALF_TOLD, Kind.TOLD_APART)[caught]


def task_of(seed: int) -> Task:
    dice = random.Random(seed)
    family = dice.choice(FAMILIES)
    bugs = dice.sample(family.bugs, ATTEMPTS - 1)

    def showing(*shown: str) -> object:
        """An input on which just those bugs give a wrong answer."""
        for _ in range(MOST_DRAWS):
            given = family.draw(dice)
            if all((answer(bug, given) != answer(family.right, given)) == (bug in shown)
                   for bug in bugs):
                return given
        raise ValueError(f"no input of {family.name} shows just {shown}")

    def attempt(code: str) -> Attempt:
        chances = {bug: 0.15 if bug == code else 0.55 if code == family.right else 0.3
                   for bug in bugs}
        return Attempt(code, [showing(), *(showing(bug) for bug, chance in chances.items()
                                           if dice.random() < chance)])

    right = attempt(family.right)
    attempts = [right, *map(attempt, bugs)]
    dice.shuffle(attempts)
    return Task(family.name, attempts, right)
