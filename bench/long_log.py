"""Folding, restarting, time travel and exporting on a log of a million events.

grid-bench-log grows the log by playing whole missions through the real rules, with made-up agents
and commits and 20 heartbeats a run. The fold is timed inside that program, from the first event
with no snapshot. A restart is `gridctl card show` with no daemon running, after one start has made
the snapshots. `--at` is timed from spawn to exit at seeded random points. The export is written to
/dev/null by a fresh daemon, and its memory is the sum of both processes' VmHWM.
"""

import json
import os
import random
import statistics
import subprocess
import time
from pathlib import Path

from figures import Figure, Target, percentile
from workspace import BenchError, Workspace

EVENTS = 1_000_000
POINTS = 40
SETTLING_SECONDS = 12  # RocksDB is still compacting what was written so fast.


def stop(workspace: Workspace) -> None:
    workspace.ctl("server", "stop")


def log_tool(workspace: Workspace, verb: str, *arguments: str) -> str:
    tool = str(Path(workspace.gridctl).with_name("grid-bench-log"))
    return workspace.run(tool, verb, str(workspace.folder / "log"), *arguments)


def grow(workspace: Workspace, events: int = EVENTS) -> None:
    """As if a daemon had run along, and the missions' views had been cleaned away since."""
    workspace.ctl("config", "set", "max_runs_per_day", str(EVENTS))
    workspace.ctl("budget", "unlimited", "--daily")
    stop(workspace)
    last = int(log_tool(workspace, "grow", str(events)))
    (workspace.folder / "daemon/notifications.cursor").write_text(f"{last}\n")
    (workspace.folder / "daemon/views.cursor").write_text(f"{last} {time.time() * 1000:.0f}\n")


def fold(workspace: Workspace) -> Figure:
    stop(workspace)
    folds = [log_tool(workspace, "fold").split() for _ in range(3)]
    rate = statistics.median(int(events) / float(seconds) for events, seconds in folds)
    return Figure("fold from zero, events a second", rate, target=Target(500_000, is_floor=True))


def await_card_files(workspace: Workspace) -> int:
    """The first start writes them all. Returns how many cards there are."""
    cards = json.loads(workspace.ctl("card", "list", "--all", "--json"))
    deadline = time.monotonic() + 120
    for card in cards:
        while not Path(card["path"]).exists():
            if time.monotonic() > deadline:
                raise BenchError("the card files were not written")
            time.sleep(0.1)
    return len(cards)


def restart(workspace: Workspace) -> Figure:
    samples = []
    for _ in range(7):
        stop(workspace)
        samples.append(workspace.time_ctl("card", "show", "1"))
        time.sleep(1)
    return Figure("restart to first answer, median", statistics.median(samples), "ms", Target(300))


def travel(workspace: Workspace, cards: int) -> list[Figure]:
    chance = random.Random(1)
    shows, lists = [], []
    for _ in range(POINTS):
        seq = chance.randrange(EVENTS // 100, EVENTS)
        card = chance.randrange(1, seq * cards // EVENTS - 2)
        shows.append(workspace.time_ctl("card", "show", str(card), "--at", str(seq)))
        lists.append(workspace.time_ctl("card", "list", "--at", str(seq)))
    return [
        Figure("`card show --at`, median", percentile(shows, 50), "ms"),
        Figure("`card show --at`, slowest", max(shows), "ms", Target(20)),
        Figure("`card list --at`, median", percentile(lists, 50), "ms"),
        Figure("`card list --at`, slowest", max(lists), "ms", Target(300)),
    ]


def peak_mib(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM:")) / 1024


def export(workspace: Workspace) -> list[Figure]:
    stop(workspace)
    workspace.ctl("server", "start")
    start = time.perf_counter()
    client_peak = 0.0
    with open(os.devnull, "wb") as nowhere, subprocess.Popen(
            [workspace.gridctl, "audit", "export", "--format", "jsonl"], stdout=nowhere,
            cwd=workspace.repository, env=workspace.environment) as client:
        while client.poll() is None:
            client_peak = peak_mib(client.pid)
            try:
                client.wait(0.5)
            except subprocess.TimeoutExpired:
                continue
    if client.returncode != 0:
        raise BenchError(f"the export exited with {client.returncode}")
    return [
        Figure("export as JSON Lines", time.perf_counter() - start, "s"),
        Figure("peak memory of the export, daemon and client together",
               peak_mib(workspace.daemon_pid()) + client_peak, "MiB", Target(100, is_strict=True)),
    ]


def history(workspace: Workspace) -> list[Figure]:
    grow(workspace)
    cards = await_card_files(workspace)
    time.sleep(SETTLING_SECONDS)
    return [Figure("cards", cards), fold(workspace), restart(workspace),
            *travel(workspace, cards), *export(workspace)]
