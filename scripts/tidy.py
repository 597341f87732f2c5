"""Runs clang-tidy on the sources of a build, but not on those that have passed as they are now."""

import argparse
import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
FINDING = re.compile(r"^(\S+):\d+:\d+: error:", re.MULTILINE)
# Clang cannot read GCC's precompiled headers, and warnings are the compiler's business.
GCC_ONLY = {"-fpch-preprocess", "-Winvalid-pch", "-Werror", "-c"}


@dataclass(frozen=True)
class Source:
    path: Path
    folder: Path
    flags: list[str]


def flags_of(command: str, source: str) -> list[str]:
    """The flags of a compile command, without its launcher, compiler, input and output."""
    words = shlex.split(command)
    rest = iter(words[next(i for i, word in enumerate(words) if word.startswith("-")):])
    flags = []
    for word in rest:
        if word in ("-o", "-include"):
            argument = next(rest)
            if word == "-include" and "cmake_pch" not in argument:
                flags += [word, argument]
        elif word == "--param":
            next(rest)
        elif word not in GCC_ONLY and word != source and not word.startswith("--param="):
            flags.append(word)
    return flags


def read_units(build: Path) -> list[list[Source]]:
    """The project's own sources, as they are compiled together."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        paths = [Path(entry["file"])]
        if paths[0].parent.name == "Unity":
            paths = [Path(name.decode()) for name in INCLUDE.findall(paths[0].read_bytes())]
        flags = flags_of(entry["command"], entry["file"])
        units.append([Source(path.resolve(), Path(entry["directory"]), flags)
                      for path in paths if not path.resolve().is_relative_to(build)])
    return [unit for unit in units if unit]


def include_folders(source: Source) -> list[Path]:
    folders = []
    for before, flag in zip(["", *source.flags], source.flags):
        if before in ("-I", "-isystem") or flag.startswith("-I"):
            folders.append((source.folder / flag.removeprefix("-I")).resolve())
    return [folder for folder in folders if folder.is_relative_to(ROOT)]


def inputs_of(source: Source) -> dict[Path, bytes]:
    """The source, its settings, and each project or generated header that it may include."""
    folders = include_folders(source)
    pending = [source.path, ROOT / ".clang-tidy"]
    found: dict[Path, bytes] = {}
    while pending:
        path = pending.pop().resolve()
        if path in found or not path.is_relative_to(ROOT) or not path.is_file():
            continue
        found[path] = path.read_bytes()
        for name in INCLUDE.findall(found[path]):
            pending += [folder / name.decode() for folder in (path.parent, *folders)]
    return found


def fingerprint(source: Source, version: str) -> str:
    """Covers all that decides the verdict, and not where the clone lies."""
    flags = [flag.replace(str(ROOT), "") for flag in source.flags]
    inputs = {
        str(path.relative_to(ROOT)): hashlib.sha256(content).hexdigest()
        for path, content in inputs_of(source).items()
    }
    facts = [version, flags, str(source.path.relative_to(ROOT)), inputs]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def run_tidy(batch: list[Source]) -> str:
    """Returns the complaints. Most of the time goes on headers, so a batch is read as one file."""
    places = [(source.path, number, line) for source in batch
              for number, line in enumerate(source.path.read_text().split("\n"), start=1)]
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", prefix="tidy-") as joined:
        joined.write("\n".join(line for _, _, line in places))
        joined.flush()
        done = subprocess.run(
            ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", joined.name, "--",
             *batch[0].flags],
            cwd=batch[0].folder, capture_output=True, text=True, errors="replace", check=False)

    def true_place(match: re.Match[str]) -> str:
        path, number, _ = places[int(match[1]) - 1]
        return f"{path}:{number}"

    if done.returncode == 0:
        return ""
    complaints = done.stdout or done.stderr or f"clang-tidy exited with {done.returncode}"
    return re.sub(re.escape(joined.name) + r":(\d+)", true_place, complaints)


def check(batch: list[Source], version: str, cache: Path) -> bool:
    before = [fingerprint(source, version) for source in batch]
    complaints = run_tidy(batch)
    blamed_files = set(FINDING.findall(complaints))
    is_explained = bool(blamed_files) and blamed_files <= {str(source.path) for source in batch}
    for source, mark in zip(batch, before):
        has_passed = not complaints or (is_explained and str(source.path) not in blamed_files)
        if has_passed and fingerprint(source, version) == mark:  # Nobody saved it meanwhile.
            (cache / mark).touch()
    names = " ".join(str(source.path.relative_to(ROOT)) for source in batch)
    print(f"failed {names}\n{complaints}" if complaints else f"passed {names}", flush=True)
    return not complaints


def tool_version() -> str:
    """Without the line that names this machine's processor."""
    lines = subprocess.check_output(["clang-tidy", "--version"], text=True).splitlines()
    return "".join(line for line in lines if "version" in line)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="only these sources")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--cache", type=Path, required=True, help="where passes are noted")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    wanted = {file.resolve() for file in options.files}
    units = [[source for source in unit if not wanted or source.path in wanted]
             for unit in read_units(options.build.resolve())]
    if not any(units):
        parser.error("the build has no such sources")

    options.cache.mkdir(parents=True, exist_ok=True)
    version = tool_version()
    due = [[one for one in unit if not (options.cache / fingerprint(one, version)).exists()]
           for unit in units]
    print(f"{sum(map(len, due))} of {sum(map(len, units))} sources have not passed yet", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        passes = pool.map(lambda batch: check(batch, version, options.cache), filter(None, due))
        return 0 if all(list(passes)) else 1


if __name__ == "__main__":
    sys.exit(main())
