"""The review screen of a large change, in Chromium.

A scripted executor edits every fifth line of 300 Python files of 100 lines, and Grid runs the
project's 10,000 unittest tests on that. There is no GPU. Drawing starts at the navigation, with
nothing loaded, and ends when a frame has been painted with the tests' groups, the head of each
file, the first lines and the buttons. Other lines are drawn as one nears them, which a jump times.
"""

import json
from pathlib import Path

from figures import Figure, Target, percentile
from morning import PLAN
from workspace import BenchError, Workspace

FILES = 300
TESTS = 10_000
FUNCTIONS_IN_A_FILE = 20
REPORT = ("## Review\n### Summary\nRounded.\n### Changes\nAll prices.\n"
          "### How to verify\nRun the tests.\n### Risks\nNone.\n")
AGENT = """cat >/dev/null
if [ "$GRID_ROLE" = planner ]; then printf %s "$0"; exit; fi
sed -i 's/return total \\(.*\\)/return round(total \\1, 2)/' prices/*.py
printf %s "$1"
"""


def module() -> str:
    return "".join(f"def price_{number}(items: list[float]) -> float:\n"
                   f"    total = sum(items)  # Before tax.\n    return total * 1.{number}\n\n\n"
                   for number in range(FUNCTIONS_IN_A_FILE))


def suite() -> str:
    cases = "".join(f"    def test_the_price_of_basket_{number}(self):\n"
                    f"        self.assertEqual(sum([{number}]), {number})\n\n"
                    for number in range(TESTS))
    return f"import unittest\n\n\nclass Prices(unittest.TestCase):\n{cases}"


def card_in_review(workspace: Workspace) -> str:
    (workspace.repository / "prices").mkdir()
    for number in range(FILES):
        (workspace.repository / f"prices/region_{number:03}.py").write_text(module())
    (workspace.repository / "test_prices.py").write_text(suite())
    workspace.run("git", "add", "--all")
    workspace.run("git", "commit", "--message", "Add prices")
    workspace.ctl("config", "set", "proof", "off")
    workspace.ctl("config", "set", "test_command", "python3 -B -m unittest test_prices")
    agent = ["sh", "-c", AGENT, PLAN, REPORT]
    workspace.ctl("config", "set", "accounts.scripted.command", json.dumps(agent))
    filed = workspace.ctl("card", "new", "Round all prices", "--type", "feature", "--difficulty",
                          "normal", "--stage", "prepare", "--skip-plan-approval", "--json")
    card = str(json.loads(filed)["id"])
    workspace.run("sh", "-c", 'gridctl wait "$0" || [ $? = 4 ]', card)
    return card


def review(workspace: Workspace) -> list[Figure]:
    card = card_in_review(workspace)
    seen = json.loads(workspace.run("node", str(Path(__file__).with_name("web.mjs")), card))
    if (seen["files"], seen["tests"]) != (FILES, TESTS):
        raise BenchError(f"the page has {seen['files']} files and {seen['tests']} tests")
    return [Figure(f"{FILES} files and {TESTS:,} tests are drawn, median",
                   percentile(seen["drawn"], 50), "ms", Target(1000)),
            Figure("a jump to a far file, median", percentile(seen["jump"], 50), "ms")]
