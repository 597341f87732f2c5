"""What 100 open pull requests cost while nothing happens to them.

The real `gh` asks tests/remotes/forge_server.py, in a network namespace that has only loopback.
Each pull request has a passed check and an approval. GitHub counts every request but a 304.

All of Grid's waits here are multiples of `forge_poll_seconds`, so that is shortened, and an hour is
the 60 polls that it has by default. Polls are counted at the forge and not by the clock, so a slow
machine does not flatter the figures. The measuring starts once the gaps between full looks have
stopped growing. The CPU time is the daemon's and its children's. It lacks the TLS handshake that
each `gh` makes with the real GitHub.
"""

import json
import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from figures import Figure, Target
from missions import use_agent
from peers.isolation import in_namespace
from workspace import SOURCE_TREE, BenchError, Workspace

FORGE_SERVER = SOURCE_TREE / "tests/remotes/forge_server.py"
REMOTE = "https://github.localhost/ada/shop.git"
PULL_REQUESTS = 100
POLL_SECONDS = 0.5
POLLS_AN_HOUR = 60
POLLS_TO_SETTLE = 135  # The gaps double from 1 to 64 before they stay at 120.
HOURS = 2
PATIENCE_SECONDS = 1800
POLL = re.compile(r"/pulls\?.*sort=updated")
FULL_LOOK = re.compile(r"/pulls/\d+ ")


def await_that(what: str, holds: Callable[[], bool], pause: float = 0.1) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise BenchError(f"gave up waiting for {what}")
        time.sleep(pause)


def prepare_answers(forge: Path) -> None:
    answers: dict[str, object] = {
        "check-runs": {"check_runs": [{"id": 1, "name": "tests", "conclusion": "success"}]},
        "reviews": [{"id": 1, "state": "APPROVED", "user": {"login": "bo"}, "body": ""}]}
    # Otherwise the stand-in shows all as changed whenever one is opened.
    answers |= {str(number + 1): {"updated_at": "2026-01-01T00:00:00Z"}
                for number in range(PULL_REQUESTS)}
    for name, answer in answers.items():
        (forge / f"{name}.json").write_text(json.dumps(answer))


def use_forge(workspace: Workspace, origin: Path, port: str) -> None:
    workspace.run("git", "remote", "add", "origin", REMOTE)
    workspace.run("git", "config", f"url.{origin}.insteadOf", REMOTE)
    workspace.run("git", "fetch", "origin")
    # gh speaks plain HTTP to github.localhost.
    workspace.environment |= {"HTTP_PROXY": f"http://127.0.0.1:{port}", "GH_TOKEN": "dummy-token"}
    use_agent(workspace, 0, 4)
    workspace.ctl("init", "--delivery", "pr")
    workspace.ctl("config", "set", "forge_poll_seconds", str(POLL_SECONDS))


def count_watched(workspace: Workspace) -> int:
    cards = json.loads(workspace.ctl("card", "list", "--json"))
    for card in cards:
        if card["waiting"]:
            raise BenchError(f"card {card['id']} stopped: {card['waiting']['message']}")
    return sum(bool(card["pull_request"] and card["pull_request"]["approved_by"]) for card in cards)


def requests_to(forge: Path) -> list[str]:
    return (forge / "requests").read_text().split("\n")[:-1]


def count(pattern: re.Pattern[str], requests: list[str]) -> int:
    return sum(pattern.search(request) is not None for request in requests)


def await_polls(forge: Path, more: int) -> None:
    wanted = count(POLL, requests_to(forge)) + more
    await_that("Grid to poll", lambda: count(POLL, requests_to(forge)) >= wanted, 0.2)


def own_and_childrens_seconds(pid: int) -> tuple[float, float]:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    user, system, *childrens = (int(field) / os.sysconf("SC_CLK_TCK") for field in fields)
    return user + system, sum(childrens)


def watch(workspace: Workspace, forge: Path) -> list[Figure]:
    for number in range(PULL_REQUESTS):
        workspace.ctl("quick", f"part{number}", "--detach")
    await_that("the pull requests", lambda: count_watched(workspace) == PULL_REQUESTS, 2)
    daemon = workspace.daemon_pid()
    await_polls(forge, POLLS_TO_SETTLE)

    earlier, before = len(requests_to(forge)), own_and_childrens_seconds(daemon)
    await_polls(forge, HOURS * POLLS_AN_HOUR)
    requests, after = requests_to(forge)[earlier:], own_and_childrens_seconds(daemon)
    if count_watched(workspace) != PULL_REQUESTS:
        raise BenchError("Grid did not go on watching them all")

    hours = count(POLL, requests) / POLLS_AN_HOUR
    counted = sum(not request.endswith(" 304") for request in requests)
    own, childrens = ((end - start) / hours for start, end in zip(before, after))
    return [Figure(f"counted requests an hour, for {PULL_REQUESTS} pull requests", counted / hours,
                   target=Target(1000, is_strict=True)),
            Figure("all requests an hour, with those answered by 304", len(requests) / hours),
            Figure("full looks an hour", count(FULL_LOOK, requests) / hours),
            Figure("the daemon's CPU time in an hour", own, "s"),
            Figure("that of `gh` and its other children", childrens, "s"),
            Figure("share of one core, for both", (own + childrens) / 3600 * 100, "%",
                   Target(1, is_strict=True))]


def beside_a_forge(workspace: Workspace) -> list[Figure]:
    forge, origin = workspace.home / "forge", workspace.home / "origin.git"
    forge.mkdir()
    prepare_answers(forge)
    workspace.run("git", "clone", "--bare", ".", str(origin))
    server = workspace.start(sys.executable, str(FORGE_SERVER), str(forge), str(origin),
                             log=forge / "server.log")
    try:
        await_that("the forge", lambda: (forge / "port").exists() or server.poll() is not None)
        use_forge(workspace, origin, (forge / "port").read_text())
        return watch(workspace, forge)
    finally:
        server.terminate()
        server.wait()


def pull_requests(workspace: Workspace) -> list[Figure]:
    if shutil.which("gh") is None:
        raise BenchError("it needs gh; `scripts/install-deps test` installs it")
    return in_namespace(beside_a_forge, workspace)
