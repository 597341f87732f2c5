"""What Grid adds to a mission's own work, and what many live runs cost.

`waves` compares one pipeline with mission-files/by-hand.sh, which runs the same agents and tests,
makes the same worktrees, commits and merges, and must land the same files. With instant agents the
ratio shows Grid's own work. It calls git about 60 times for each card, to the script's 12, to check
the work, keep the user's files safe and survive a crash, and it syncs what the script does not.
The proof is off, since the script has none.

In `live-runs`, memory is the proportional set size of the daemon and all supervisors, for each run.
The load is their user and system time. The agents count in neither. One thread waits for all output
through inotify; if the system has no watch left, runs are polled, which costs more.
"""

import json
import os
import subprocess
import time
from pathlib import Path

from figures import Figure, Target
from hardware import mebibytes, proc_fields
from workspace import BenchError, Workspace, scratch_workspace

SCRIPTS = Path(__file__).resolve().parent / "mission-files"
WAVES = 3
WIDTH = 10
PARALLEL = 4
AGENT_SECONDS = 1
LIVE_RUNS = 200
WINDOW_SECONDS = 60


def use_agent(workspace: Workspace, seconds: int, max_agents: int) -> list[str]:
    command = ["sh", str(SCRIPTS / "agent.sh"), str(seconds), str(workspace.home / "plan")]
    account = {"kind": "command", "command": command, "sandbox": "off"}
    # This agent writes no tests. In the file, a build that lacks a key only warns of it.
    settings = {"accounts": {"scripted": account}, "max_agents": max_agents, "proof": "off"}
    (workspace.folder / "config.json").write_text(json.dumps(settings))
    return command


def write_plan(workspace: Workspace, waves: int, width: int) -> None:
    subcards = [{"key": f"p{wave}-{place}", "title": f"p{wave}-{place}", "tasks": ["Write it"],
                 "blocked_by": [f"p{wave - 1}-{place}"] if wave > 1 else []}
                for wave in range(1, waves + 1) for place in range(1, width + 1)]
    (workspace.home / "plan").write_text(json.dumps({"subcards": subcards}))


def run_pipeline(workspace: Workspace, goal: str, *flags: str) -> float:
    return workspace.time_ctl("run", goal, "--route=pipeline", "--as-is", "--skip-scout", *flags)


def time_waves(programs: Path, seconds: int) -> tuple[float, float]:
    """By Grid and by the script. In a new workspace, where no results of tests are known."""
    with scratch_workspace(programs) as workspace:
        write_plan(workspace, WAVES, WIDTH)
        workspace.ctl("config", "set", "parallel_tests", "true")
        test = json.loads(workspace.ctl("init", "--json"))["test_command"]
        start = workspace.run("git", "rev-parse", "HEAD").strip()
        agent = use_agent(workspace, seconds, PARALLEL)
        by_grid = run_pipeline(workspace, f"Write thirty parts in {seconds} s each") / 1000
        landed = workspace.run("git", "rev-parse", "HEAD^{tree}")
        workspace.run("git", "reset", "--hard", start)

        began = time.perf_counter()
        workspace.run("bash", str(SCRIPTS / "by-hand.sh"), str(workspace.home / "trees"),
                      str(WAVES), str(WIDTH), str(PARALLEL), test, *agent)
        by_hand = time.perf_counter() - began
        if workspace.run("git", "rev-parse", "HEAD^{tree}") != landed:
            raise BenchError("the script and Grid did not land the same files")
        return by_grid, by_hand


def waves(workspace: Workspace) -> list[Figure]:
    figures = []
    for seconds, limit in ((AGENT_SECONDS, 1.25), (0, 1.0)):
        agents = f"agents that take {seconds} s"
        by_grid, by_hand = time_waves(workspace.programs, seconds)
        figures += [Figure(f"Grid, {agents}", by_grid, "s"),
                    Figure(f"the shell script, {agents}", by_hand, "s"),
                    Figure(f"Grid over the script, {agents}", by_grid / by_hand, "times",
                           Target(limit))]
        if workspace.other_build:
            by_other, by_hand = time_waves(workspace.other_build, seconds)
            figures += [Figure(f"the other build, {agents}", by_other, "s"),
                        Figure(f"that over the script, {agents}", by_other / by_hand, "times")]
    return figures


def supervisors(workspace: Workspace) -> list[Path]:
    found = subprocess.run(["pgrep", "--full", f"^grid-supervisor {workspace.folder}"], text=True,
                           capture_output=True, check=False)
    return [Path("/proc") / pid for pid in found.stdout.split()]


def cpu_seconds(processes: list[Path]) -> float:
    """With that of the children that they have waited for."""
    ticks = sum(int(field) for process in processes
                for field in (process / "stat").read_text().rpartition(")")[2].split()[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def await_live_runs(workspace: Workspace, count: int, seconds: int) -> None:
    deadline = time.monotonic() + seconds
    while json.loads(workspace.ctl("server", "status", "--json"))["live_runs"] != count:
        if time.monotonic() > deadline:
            raise BenchError(f"there never were {count} live runs")
        time.sleep(1)


def live_runs(workspace: Workspace) -> list[Figure]:
    write_plan(workspace, 1, LIVE_RUNS)
    use_agent(workspace, 0, LIVE_RUNS)
    (workspace.home / "plan.hold").touch()
    run_pipeline(workspace, "Write two hundred parts", "--detach")
    await_live_runs(workspace, LIVE_RUNS, 300)
    time.sleep(5)

    processes = [Path("/proc") / str(workspace.daemon_pid()), *supervisors(workspace)]
    if len(processes) <= LIVE_RUNS:
        raise BenchError(f"only {len(processes) - 1} supervisors were found")
    before = cpu_seconds(processes)
    time.sleep(WINDOW_SECONDS)
    load = (cpu_seconds(processes) - before) / WINDOW_SECONDS * 100
    memory = sum(mebibytes(proc_fields(process / "smaps_rollup")["Pss"]) for process in processes)
    return [Figure(f"memory for each of {LIVE_RUNS} live runs", memory / LIVE_RUNS, "MiB",
                   Target(2, is_strict=True)),
            Figure("share of one core, for them all", load, "%", Target(5, is_strict=True))]
