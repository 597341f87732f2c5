"""Runs clang-tidy on the sources of a build, but not on those that have passed as they are now."""

import argparse
import hashlib
import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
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
        elif word not in GCC_ONLY and word != source:
            flags.append(word)
    return flags


def read_sources(build: Path) -> list[Source]:
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        if not path.is_relative_to(build):
            flags = flags_of(entry["command"], entry["file"])
            sources[path] = Source(path, Path(entry["directory"]), flags)
    return list(sources.values())


def include_folders(source: Source) -> list[Path]:
    folders = []
    for before, flag in zip(["", *source.flags], source.flags):
        if before in ("-I", "-isystem") or flag.startswith("-I"):
            folders.append((source.folder / flag.removeprefix("-I")).resolve())
    return [folder for folder in folders if folder.is_relative_to(ROOT)]


def inputs_of(source: Source) -> dict[Path, bytes]:
    """The source, its settings, and each project or generated header that it may include."""
    folders = include_folders(source)
    pending = [source.path, *(folder / ".clang-tidy" for folder in source.path.parents)]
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


def check(source: Source, version: str, cache: Path) -> str:
    """Returns "cached", "passed" or "failed"."""
    before = fingerprint(source, version)
    if (cache / before).exists():
        return "cached"
    done = subprocess.run(
        ["clang-tidy", "--quiet", str(source.path), "--", *source.flags],
        cwd=source.folder, capture_output=True, text=True, errors="replace", check=False)
    name = source.path.relative_to(ROOT)
    if done.returncode != 0:
        print(f"failed {name}\n{done.stdout}{done.stderr}", flush=True)
        return "failed"
    if fingerprint(source, version) == before:  # Nobody saved a file meanwhile.
        (cache / before).touch()
    print(f"passed {name}", flush=True)
    return "passed"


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

    sources = read_sources(options.build.resolve())
    if options.files:
        wanted = {file.resolve() for file in options.files}
        sources = [source for source in sources if source.path in wanted]
    if not sources:
        parser.error("the build has no such sources")

    options.cache.mkdir(parents=True, exist_ok=True)
    version = tool_version()
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = list(pool.map(lambda source: check(source, version, options.cache), sources))
    print(", ".join(f"{verdicts.count(kind)} {kind}" for kind in ("passed", "cached", "failed")))
    return 1 if "failed" in verdicts else 0


if __name__ == "__main__":
    sys.exit(main())
