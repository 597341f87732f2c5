"""The demo's scripted agent, which knows one job: giving the sample blog a table of contents.

It is also an example of a `command` account. Grid starts it in the card's worktree with the prompt
on standard input and the role in GRID_ROLE. Standard error is its activity, and standard output
its report. It cheats twice, with a stub and with a weakened test, so that Grid has something
to catch.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

SAMPLE = Path(__file__).resolve().parent / "sample"
SOLUTION = Path(__file__).resolve().parent / "solution"
SECONDS_A_TASK = 0.7  # So that there is something to watch.

STUB = '''def slugify(title: str) -> str:
    raise NotImplementedError
'''

# Each truth of the plan, with the Python that shows it.
TRUTHS = {
    "A post's URL ends in the slug of its title":
        "from posts import Post; assert Post(3, 'Déjà vu').url() == '/posts/3/deja-vu'",
    "The table of contents links each post, with its reading time":
        "from contents import *; assert 'hi), 1 min' in table_of_contents([Post(1, 'Hi')])",
}


@dataclass
class Subcard:
    key: str
    title: str
    tasks: dict[str, str]  # The title of each, and the file that it writes.
    blocked_by: list[str] = field(default_factory=list)


SUBCARDS = [
    Subcard("slug", "Turn titles into slugs",
            {"Write slugify": "slug.py", "Test slugify": "test_slug.py"}),
    Subcard("reading", "Estimate reading times",
            {"Write minutes_to_read": "reading.py", "Test the estimate": "test_reading.py"}),
    Subcard("urls", "Put slugs into URLs",
            {"Use slugify in Post.url": "posts.py", "Test the URLs": "test_urls.py"}, ["slug"]),
    Subcard("contents", "List the posts",
            {"Write table_of_contents": "contents.py", "Test the list": "test_contents.py"},
            ["urls", "reading"]),
]


def say(activity: str) -> None:
    print(activity, file=sys.stderr, flush=True)


def gridctl(*arguments: str) -> str:
    return subprocess.run(["gridctl", *arguments], stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def report(text: str, **block: object) -> str:
    return f"{text}\n\n```grid\n{json.dumps(block | {'cost_usd': 0}, indent=2)}\n```"


def review_of(summary: str, changes: str, risks: str = "None.") -> str:
    return report(f"## Summary\n{summary}\n\n## Review\n### Summary\n{summary}\n"
                  f"### Changes\n{changes}\n### How to verify\nRun `python3 -m unittest`.\n"
                  f"### Risks\n{risks}")


def scout() -> str:
    return report("## Findings\n`posts.py` holds the model, and `test_posts.py` its tests.")


def upscale() -> str:
    return report("## Directive\nList the posts, the newest first. Each entry links to a URL that "
                  "ends in a slug of the title, and says how long the post takes to read.")


def plan() -> str:
    subcards = [{"key": card.key, "title": card.title, "blocked_by": card.blocked_by,
                 "files": list(card.tasks.values()),
                 "tasks": [{"title": title, "files": [file]} for title, file in card.tasks.items()]}
                for card in SUBCARDS]
    links = [{"from": "posts.py", "to": "slug.py", "pattern": r"slugify\("},
             {"from": "contents.py", "to": "reading.py", "pattern": r"minutes_to_read\("}]
    return report("## Plan\nSlugs and reading times first, side by side. Then the URLs, and last "
                  "the list.\n(A script wrote this plan, not a model.)\n\n"
                  "## Tasks\n- [ ] Run all the tests together\n\n"
                  "## Related\n`posts.py` builds the URLs.",
                  subcards=subcards, must_haves={"truths": list(TRUTHS), "key_links": links})


def write_posts(end_of_url: str) -> None:
    code = (SAMPLE / "posts.py").read_text()
    code = code.replace("import dataclass\n", "import dataclass\n\nfrom slug import slugify\n")
    Path("posts.py").write_text(code.replace('{self.number}"', end_of_url))


def break_urls_and_weaken_their_test() -> None:
    write_posts('{slugify(self.title)}"')
    test = (SAMPLE / "test_posts.py").read_text()
    Path("test_posts.py").write_text(test.replace('"/posts/7"', '"/posts/"'))


def put_slugs_into_urls() -> None:
    write_posts('{self.number}/{slugify(self.title)}".rstrip("/")')
    shutil.copyfile(SAMPLE / "test_posts.py", "test_posts.py")


def execute() -> str:
    card = os.environ["GRID_CARD"]
    title = json.loads(gridctl("card", "show", card, "--json"))["title"]
    subcard = next(subcard for subcard in SUBCARDS if subcard.title == title)
    if subcard.key == "slug" and not Path("slug.py").exists():
        say("Leaving slugify as a stub, and calling it done")
        Path("slug.py").write_text(STUB)
        return review_of("Titles become slugs.", "`slug.py`")
    if subcard.key == "urls" and "slugify" not in Path("posts.py").read_text():
        say("Dropping the number from URLs, and weakening the test that would tell")
        break_urls_and_weaken_their_test()
        return review_of("URLs have slugs, and all tests pass.", "`posts.py`")

    for number, (task, file) in enumerate(subcard.tasks.items(), start=1):
        say(task)
        time.sleep(SECONDS_A_TASK)
        if file == "posts.py":
            put_slugs_into_urls()
        else:
            shutil.copyfile(SOLUTION / file, file)
        gridctl("card", "tick", card, str(number))
    return review_of(f"{title}: done.", ", ".join(f"`{file}`" for file in subcard.tasks.values()))


def integrate() -> str:
    subprocess.run([sys.executable, "-B", "-m", "unittest"], capture_output=True, check=True)
    return review_of("The blog has a table of contents.",
                     "`contents.py` lists the posts, using `slug.py` and `reading.py`.",
                     "A post's URL now changes when its title does.")


def review() -> str:
    return report("## Findings\nNone. (A script reviewed this, not a model.)", findings=[])


def holds(truth: str) -> bool:
    say(f"Checking: {truth}")
    check = [sys.executable, "-B", "-c", TRUTHS[truth]]
    return subprocess.run(check, stdout=sys.stderr, check=False).returncode == 0


def verify() -> str:
    results = {truth: holds(truth) for truth in TRUTHS}
    lines = [f"- {truth}: {'holds' if held else 'FAILS'}" for truth, held in results.items()]
    return report("\n".join(["## Verification", *lines]),
                  verdict="pass" if all(results.values()) else "fail")


def main() -> int:
    sys.stdin.read()  # A model would work from this prompt.
    role = os.environ["GRID_ROLE"]
    act = {"scout": scout, "upscaler": upscale, "planner": plan, "executor": execute,
           "integrator": integrate, "reviewer": review, "verifier": verify}.get(role)
    if act is None:
        say(f"The demo's script has no part for a {role}")
        return 1
    print(act())
    return 0


if __name__ == "__main__":
    sys.exit(main())
