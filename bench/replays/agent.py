"""A `command` agent that makes one given commit. Usage: agent.py ORDER

ORDER is a JSON file with the `commit`, and the `plan` that the planner hands in.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

PLAN = "## Plan\nMake the change.\n\n## Tasks\n- [ ] Make it\n\n## Related\nNone."
REVIEW = ("## Review\n### Summary\nMade the change.\n### Changes\nSee the diff.\n"
          "### How to verify\nRun the tests.\n### Risks\nNone.")
REPORTS: dict[str, tuple[str, object]] = {
    "upscaler": ("## Directive\nMake the change.", {}),
    "reviewer": ("## Findings\nNone.", {"findings": []}),
    "verifier": ("## Verification\nIt holds.", {"verdict": "pass"}),
}
# Only the first check is measured. This stops the card without another.
NO_REPAIR = {"ask": {"question": "Who repairs this?", "kind": "human-action", "class": "external"}}


def execute(commit: str, marker: Path) -> tuple[str, object]:
    if marker.exists():
        return "", NO_REPAIR
    marker.touch()
    subprocess.run(["git", "read-tree", "-u", "--reset", commit], check=True)
    return REVIEW, {}


def main() -> None:
    sys.stdin.buffer.read()
    order_file = Path(sys.argv[1])
    order = json.loads(order_file.read_text())
    role = os.environ["GRID_ROLE"]
    if role == "executor":
        marker = order_file.with_name(f"executed-{os.environ['GRID_CARD']}")
        report, block = execute(order["commit"], marker)
    elif role == "planner":
        report, block = PLAN, order["plan"]
    else:
        report, block = REPORTS.get(role, ("## Summary\nNothing to add.", {}))
    print(f"{report}\n\n```grid\n{json.dumps(block)}\n```")


if __name__ == "__main__":
    main()
