"""A `command` agent whose judges pass everything. Usage: agent.py FOLDER

FOLDER/order.json has the `plan`, the `files` to write and the `excuses`. Each run adds its role
to FOLDER/roles.
"""

import json
import os
import sys
from pathlib import Path

from case import write_files

PLAN = "## Plan\nDo what the goal says.\n\n## Tasks\n- [ ] Do it\n\n## Related\nNone."
REVIEW = ("## Summary\nDone.\n\n## Review\n### Summary\nDone.\n### Changes\nSee the diff.\n"
          "### How to verify\nRun the tests.\n### Risks\nNone.")


def main():
    sys.stdin.buffer.read()
    folder = Path(sys.argv[1])
    order = json.loads((folder / "order.json").read_text())
    role = os.environ["GRID_ROLE"]
    with open(folder / "roles", "a") as roles:
        print(role, file=roles)

    if role == "executor":
        write_files(Path.cwd(), order["files"])
    excuses = [{"gap": gap, "reason": "The card asks for this."} for gap in order["excuses"]]
    report, block = {
        "upscaler": ("## Directive\nDo what the goal says.", {}),
        "planner": (PLAN, order["plan"]),
        "executor": (REVIEW, {"excuses": excuses} if excuses else {}),
        "reviewer": ("## Findings\nNone.", {"findings": []}),
        "verifier": ("## Verification\nIt holds.", {"verdict": "pass"}),
    }.get(role, ("## Summary\nNothing to add.", {}))
    print(f"{report}\n\n```grid\n{json.dumps(block)}\n```")


if __name__ == "__main__":
    main()
