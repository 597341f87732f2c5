"""Puts the peers into the scripts' cache folder. Needs no root, and starts no service."""

import fcntl
import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from shell import BenchError, Shell

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "grid-dev"
HERE = Path(__file__).resolve().parent

# redis-tools holds the server's program; redis-server adds only a link to it and the service.
DEBIAN_PACKAGES = ("taskwarrior", "redis-tools")
TEMPORAL_PACKAGE = "temporalio-cli=1.7.0"


@dataclass(frozen=True)
class Installed:
    debian: Path
    npm: Path
    conda: Path

    def shell(self, home: Path) -> Shell:
        """In a new home, with no variables but those that find the peers and their libraries."""
        home.mkdir()
        programs = (self.debian / "usr/bin", self.npm / "node_modules/.bin", self.conda / "bin")
        libraries = self.debian.glob("usr/lib/*-linux-*")
        return Shell(home, {"HOME": str(home),
                            "PATH": ":".join((*map(str, programs), os.environ["PATH"])),
                            "LD_LIBRARY_PATH": ":".join(map(str, libraries)),
                            "NODE_PATH": str(self.npm / "node_modules")})


def unpack_debian(shell: Shell) -> None:
    """With those of their libraries that this machine lacks."""
    plan = shell.run("apt-get", "install", "--simulate", "--no-install-recommends",
                     *DEBIAN_PACKAGES)
    missing = re.findall(r"^Inst (\S+)", plan, re.MULTILINE)
    shell.run("apt-get", "download", *{*DEBIAN_PACKAGES, *missing})
    for package in list(shell.directory.glob("*.deb")):
        shell.run("dpkg-deb", "--extract", str(package), ".")
        package.unlink()
    (shell.directory / "usr/bin/redis-server").symlink_to("redis-check-rdb")


def install_npm(shell: Shell) -> None:
    for name in ("package.json", "package-lock.json"):
        shutil.copy(HERE / name, shell.directory)
    # It keeps to the lock file. `npm ci` would refuse one that has Backlog.md for x86-64 only.
    shell.run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund")


def install_temporal(shell: Shell) -> None:
    if shutil.which("micromamba") is None:
        raise BenchError("Temporal comes from conda-forge, which needs micromamba on the PATH; see "
                         "https://mamba.readthedocs.io/en/latest/installation/"
                         "micromamba-installation.html")
    shell.run("micromamba", "create", "--yes", "--prefix", "./temporal", "--override-channels",
              "--channel", "conda-forge", TEMPORAL_PACKAGE)


def cached(source: str, pins: str, fill: Callable[[Shell], None]) -> Path:
    """A folder that is filled once for these pins. An interrupted attempt starts afresh."""
    folder = CACHE / f"peers-{source}-{hashlib.sha256(pins.encode()).hexdigest()[:16]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(folder.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "installed").exists():
            print(f"Installing peers into {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(Shell(folder, dict(os.environ)))
            (folder / "installed").touch()
    return folder


def install() -> Installed:
    return Installed(debian=cached("debian", " ".join(DEBIAN_PACKAGES), unpack_debian),
                     npm=cached("npm", (HERE / "package-lock.json").read_text(), install_npm),
                     conda=cached("conda", TEMPORAL_PACKAGE, install_temporal) / "temporal")
