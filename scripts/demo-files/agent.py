"""The demo's scripted agent, which knows one job: adding slugify to the sample blog.

It is also an example of a `command` account. Grid starts it in the card's worktree with the prompt
on standard input and the role in GRID_ROLE. Standard error is its activity, and standard output
its report.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

SOLUTION = Path(__file__).resolve().parent / "solution"

# Each truth of the plan, with the Python that shows it.
TRUTHS = {
    "A title becomes lower-case words joined by hyphens":
        "from slug import slugify; assert slugify('Ready, Set: GO') == 'ready-set-go'",
    "Accents are dropped":
        "from slug import slugify; assert slugify('Déjà vu') == 'deja-vu'",
    "A post's URL ends in the slug of its title":
        "from posts import Post; assert Post(3, 'Big News').url() == '/posts/3/big-news'",
}


def say(activity: str) -> None:
    print(activity, file=sys.stderr, flush=True)


def grid_block(content: object) -> str:
    return f"```grid\n{json.dumps(content, indent=2)}\n```"


def write_function() -> None:
    shutil.copyfile(SOLUTION / "slug.py", "slug.py")


def wire_in() -> None:
    posts = Path("posts.py")
    code = posts.read_text()
    if "slugify" not in code:
        code = code.replace("import dataclass\n", "import dataclass\n\nfrom slug import slugify\n")
        code = code.replace('{self.number}"', '{self.number}/{slugify(self.title)}".rstrip("/")')
        posts.write_text(code)


def add_tests() -> None:
    shutil.copyfile(SOLUTION / "test_slug.py", "test_slug.py")


# The title, the file, the command with which Grid checks it, and the work.
TASKS = [
    ("Write slugify", "slug.py", "python3 -c 'from slug import slugify'", write_function),
    ("Put the slug into each post's URL", "posts.py", "python3 -m unittest test_posts", wire_in),
    ("Cover it with tests", "test_slug.py", "python3 -m unittest test_slug", add_tests),
]


def plan() -> str:
    checkboxes = "\n".join(f"- [ ] {title}" for title, *_ in TASKS)
    block = grid_block({
        "type": "feature",
        "files": [file for _, file, *_ in TASKS],
        "tasks": [{"title": title, "files": [file], "verify": verify}
                  for title, file, verify, _ in TASKS],
        "must_haves": {
            "truths": list(TRUTHS),
            "artifacts": [{"path": "slug.py", "min_lines": 5, "exports": ["slugify"]}],
            "key_links": [{"from": "posts.py", "to": "slug.py", "pattern": r"slugify\("}],
        },
        "cost_usd": 0,
    })
    return f"""## Plan
A post's URL holds only its number. Add `slugify` in a module of its own, and use it in `Post.url`.
(A script wrote this plan, not a model.)

## Tasks
{checkboxes}

## Related
`posts.py` builds the URLs.

{block}"""


def execute() -> str:
    for number, (title, _, _, work) in enumerate(TASKS, start=1):
        say(title)
        work()
        tick = ["gridctl", "card", "tick", os.environ["GRID_CARD"], str(number)]
        subprocess.run(tick, stdout=subprocess.DEVNULL, check=True)
    return f"""## Review
### Summary
A post's URL now ends in a slug of its title.
### Changes
`slug.py` holds `slugify`, `Post.url` calls it, and `test_slug.py` covers both.
### How to verify
Run `python3 -m unittest`.
### Risks
A post's URL now changes when its title does.

{grid_block({"cost_usd": 0})}"""


def holds(truth: str) -> bool:
    say(f"Checking: {truth}")
    check = [sys.executable, "-B", "-c", TRUTHS[truth]]
    return subprocess.run(check, stdout=sys.stderr, check=False).returncode == 0


def verify() -> str:
    results = {truth: holds(truth) for truth in TRUTHS}
    lines = [f"- {truth}: {'holds' if held else 'FAILS'}" for truth, held in results.items()]
    verdict = "pass" if all(results.values()) else "fail"
    block = grid_block({"verdict": verdict, "cost_usd": 0})
    return "\n".join(["## Verification", *lines, "", block])


def main() -> int:
    sys.stdin.read()  # A model would work from this prompt.
    role = os.environ["GRID_ROLE"]
    act = {"planner": plan, "executor": execute, "verifier": verify}.get(role)
    if act is None:
        say(f"The demo's script has no part for a {role}")
        return 1
    say(f"Scripted {role}: no model takes part")
    print(act())
    return 0


if __name__ == "__main__":
    sys.exit(main())
