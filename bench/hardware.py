"""The machine that the figures belong to."""

import os
import platform
import tempfile
from pathlib import Path


def proc_fields(path: Path) -> dict[str, str]:
    """The `name: value` lines of a file in /proc."""
    pairs = (line.partition(":") for line in path.read_text().splitlines())
    return {name.strip(): value.strip() for name, _, value in pairs}


def mebibytes(field: str) -> float:
    """Of a value such as `2048 kB`."""
    return int(field.split()[0]) / 1024


def file_system_of(folder: Path) -> str:
    mounts = (line.split() for line in Path("/proc/self/mounts").read_text().splitlines())
    kinds = {Path(point): kind for _, point, kind, *_ in mounts}
    return next((kinds[place] for place in (folder, *folder.parents) if place in kinds), "unknown")


def describe_hardware() -> str:
    processor = proc_fields(Path("/proc/cpuinfo")).get("model name", platform.machine())
    memory = mebibytes(proc_fields(Path("/proc/meminfo"))["MemTotal"]) / 1024
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    file_system = file_system_of(Path(tempfile.gettempdir()).resolve())
    return (f"Hardware: {processor}, {len(os.sched_getaffinity(0))} CPUs, {memory:.1f} GiB; "
            f"{system}, Linux {platform.release()}, {file_system}. "
            f"Load average at the end: {os.getloadavg()[0]:.2f}.")
