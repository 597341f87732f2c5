"""What it costs to run a card elsewhere.

`runner-card` needs the cluster of tests/workers/one-node.sh, and is started through that. The other
two use mission-files/like-podman.sh in place of a real transport. In `remote-runs`, the daemon,
the supervisors and the couriers are counted as in `live-runs`, and the workers' processes are not.
"""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from figures import Figure, Target, medians
from hardware import mebibytes, proc_fields
from missions import SCRIPTS, WINDOW_SECONDS, await_live_runs, cpu_seconds, supervisors
from workspace import BenchError, Json, Workspace

ROUNDS = 5
FILES = 50_000
REMOTE_RUNS = 1000
PATIENCE_SECONDS = 1800


def use_runner(workspace: Workspace, runner: Json, subcards: int = 0) -> None:
    agent = ["sh", "-c", (SCRIPTS / "far-agent.sh").read_text(), "sh", str(subcards)]
    settings = {"accounts": {"scripted": {"kind": "command", "command": agent}}, "proof": "off",
                "max_agents": REMOTE_RUNS, "max_runs_per_day": 2 * REMOTE_RUNS,
                "runners": {"far": runner | {"image": "localhost/box:1", "cpus": 0.5}}}
    (workspace.folder / "config.json").write_text(json.dumps(settings))
    workspace.ctl("init", "--test", "true")


def simulated(workspace: Workspace) -> Json:
    return {"kind": "container",
            "command": ["bash", str(SCRIPTS / "like-podman.sh"), str(workspace.home / "containers"),
                        str(workspace.programs)]}


def time_card(workspace: Workspace, runner: str) -> float:
    goal = f"fix typo {time.monotonic_ns()}"
    return workspace.time_ctl("quick", goal, "--runner", runner) / 1000


def runner_card(workspace: Workspace) -> list[Figure]:
    if "CLUSTER_STATE" not in os.environ:
        raise BenchError("start this through tests/workers/one-node.sh")
    kubectl = [os.environ["KUBECTL"], "--kubeconfig", os.environ["KUBECONFIG"]]
    use_runner(workspace, {"kind": "kubernetes", "command": kubectl})
    time_card(workspace, "far")
    here, there = medians([(time_card(workspace, "local"), time_card(workspace, "far"))
                           for _ in range(ROUNDS)])
    return [Figure("a card here", here, "s"), Figure("on a warm node", there, "s"),
            Figure("more than here", there - here, "s", Target(10, is_strict=True))]


def note_bundles(workspace: Workspace) -> Path:
    """Has git write the size of each bundle that it makes to the file that is returned."""
    sizes = workspace.home / "bundles"
    wrapper = workspace.home / "bin/git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\n{shutil.which("git")} "$@" || exit\n'
                       f'[ "$1 $2" != "bundle create" ] || wc -c <"$4" >>{sizes}\n')
    wrapper.chmod(0o755)
    workspace.environment["PATH"] = f"{wrapper.parent}:{workspace.environment['PATH']}"
    return sizes


def runner_bundle(workspace: Workspace) -> list[Figure]:
    for number in range(FILES):
        file = workspace.repository / f"files/{number // 250}/{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(os.urandom(100).hex())
    workspace.run("git", "add", "--all")
    workspace.run("git", "-c", "gc.auto=0", "commit", "--quiet", "--message", "Add many files")
    workspace.run("git", "gc", "--quiet")
    sizes = note_bundles(workspace)
    use_runner(workspace, simulated(workspace))
    workspace.ctl("config", "set", "runner", "far")
    time_card(workspace, "far")

    change = len(workspace.run("git", "diff", "HEAD~1", "HEAD")) / 1024
    bundles = sorted(int(line) / 1024 for line in sizes.read_text().split())
    later = [size for size in bundles if size < bundles[-1] / 2]
    if len(bundles) - len(later) > 2 or not later:  # Each of the two parts gets one in full.
        raise BenchError(f"the bundles had these sizes in KiB: {bundles}")
    return [Figure(f"the first bundle of {FILES} files", bundles[-1], "KiB"),
            Figure("the change, as a diff", change, "KiB"),
            Figure("the largest later bundle", later[-1], "KiB", Target(change))]


def couriers_of(parents: list[Path]) -> list[Path]:
    found = subprocess.run(["pgrep", "--parent", ",".join(parent.name for parent in parents)],
                           text=True, capture_output=True, check=False)
    return [Path("/proc") / pid for pid in found.stdout.split()]


def remote_runs(workspace: Workspace) -> list[Figure]:
    use_runner(workspace, simulated(workspace), REMOTE_RUNS)
    workspace.ctl("run", "Write many parts", "--route=pipeline", "--as-is", "--skip-scout",
                  "--runner=far", "--detach")
    await_live_runs(workspace, REMOTE_RUNS, PATIENCE_SECONDS)
    time.sleep(60)

    parents = supervisors(workspace)
    if len(parents) != REMOTE_RUNS:
        raise BenchError(f"{len(parents)} supervisors were found")
    processes = [Path("/proc") / str(workspace.daemon_pid()), *parents, *couriers_of(parents)]
    before = cpu_seconds(processes)
    time.sleep(WINDOW_SECONDS)
    load = (cpu_seconds(processes) - before) / WINDOW_SECONDS * 100
    memory = sum(mebibytes(proc_fields(process / "smaps_rollup")["Pss"]) for process in processes)
    # So many take longer to end than `server stop` waits.
    workspace.ctl("stop", "1")
    await_live_runs(workspace, 0, PATIENCE_SECONDS)
    return [Figure(f"memory for {REMOTE_RUNS} live runs", memory, "MiB",
                   Target(1024, is_strict=True)),
            Figure("share of one core, for them all", load, "%", Target(50, is_strict=True))]
