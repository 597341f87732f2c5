"""How long `digest` takes on 10,000 cards that have all had runs.

The closed cards are missions, grown as in long_log.py, and each has a cost. The others have had a
real planner's run, and wait for approval of its plan. A night is the time in which the last
missions closed. Commands are timed from spawn to exit, and their output is dropped.
"""

import json

from figures import Figure, Target, percentile
from long_log import grow
from scale import await_rest
from workspace import BenchError, Workspace

CLOSED = 9_900
WAITING = 100
IN_A_NIGHT = 500
EVENTS_OF_A_MISSION = 104
SAMPLES = 15
PLAN = "## Plan\nAdd it.\n\n## Tasks\n- [ ] Write it\n\n## Related\nNone.\n"


def leave_cards_waiting(workspace: Workspace) -> None:
    planner = ["sh", "-c", 'cat >/dev/null; printf %s "$0"', PLAN]
    workspace.ctl("config", "set", "accounts.scripted.command", json.dumps(planner))
    for number in range(WAITING):
        workspace.ctl("card", "new", f"Plan feature {number}", "--type", "feature",
                      "--difficulty", "normal", "--stage", "prepare")
    await_rest(workspace)


def start_of(workspace: Workspace, card: int) -> str:
    """The event that filed it."""
    filed = workspace.ctl("log", str(card), "--type", "card.filed", "--json")
    return str(json.loads(filed)["seq"])


def median(workspace: Workspace, *flags: str) -> float:
    return percentile([workspace.time_ctl("digest", *flags) for _ in range(SAMPLES)], 50)


def digest(workspace: Workspace) -> list[Figure]:
    grow(workspace, CLOSED * EVENTS_OF_A_MISSION)
    leave_cards_waiting(workspace)
    everything = json.loads(workspace.ctl("digest", "--json"))
    closed = len(everything["done"])
    if closed < IN_A_NIGHT or len(everything["waiting"]) != WAITING:
        raise BenchError("the digest does not have the cards that were made for it")
    night = start_of(workspace, closed - IN_A_NIGHT + 1)
    return [Figure("cards", closed + WAITING),
            Figure("`digest` with nothing new, median", median(workspace), "ms", Target(100)),
            Figure(f"after {IN_A_NIGHT} cards have closed, median",
                   median(workspace, "--since", night), "ms", Target(100)),
            Figure("since before the first card, median", median(workspace, "--since", "1"), "ms")]
