"""A scratch clone of the user's repository, and what its commits change."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from shell import BenchError, Shell

# These rules are the benchmark's own, so that a mistake in Grid's shows as a disagreement.
TEST_FILE = re.compile(r"(^|/)(tests?|specs?|__tests__|__snapshots__|testdata|fixtures)/"
                       r"|(^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$|[._](test|spec)\.\w+$")
CODE_FILE = re.compile(r"\.(py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|c|cc|cpp|h|hpp)$")
CHORE = re.compile(r"^\W*(chore|docs?|style|build|ci|tests?|perf|v?\d+\.\d+)\b"
                   r"|\b(refactor\w*|clean\w*|simplif\w+|renam\w+|typos?|lint\w*|\w*fmt|comments?"
                   r"|\w*doc(s|strings?|umentation)?|readme|bump\w*|release|unused)\b", re.I)

# No submodule or hook may reach a network, and nothing of the caller's git applies.
GIT_CONFIG = """\
[user]
name = Grid Bench
email = bench@example.invalid
[protocol]
allow = never
[protocol "file"]
allow = always
"""


@dataclass(frozen=True)
class Commit:
    id: str
    parent: str
    subject: str
    sources: list[str]
    tests: list[str]
    existing_tests: list[str]  # Those of `tests` that the parent has.

    def sounds_like_a_chore(self) -> bool:
        return CHORE.search(self.subject) is not None


def scratch_environment(home: Path) -> dict[str, str]:
    home.mkdir()
    (home / ".gitconfig").write_text(GIT_CONFIG)
    return {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        # rustup would look for its toolchains in the scratch home.
        "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
    }


class Clone(Shell):
    """It has no remote, so Grid delivers by a local merge."""

    def __init__(self, origin: Path, directory: Path, environment: dict[str, str]) -> None:
        directory.mkdir()
        super().__init__(directory, environment)
        self.git("clone", "--quiet", "--shared", "--no-checkout", "--", str(origin), ".")
        self.git("remote", "remove", "origin")

    def git(self, *arguments: str) -> str:
        return self.run("git", "--literal-pathspecs", *arguments).removesuffix("\n")

    def tree_of(self, revision: str) -> str:
        return self.git("rev-parse", f"{revision}^{{tree}}")

    def text_of(self, revision: str, path: str) -> str:
        """Empty for a file that is not there, or is no text."""
        try:
            return self.git("show", f"{revision}:{path}")
        except (BenchError, UnicodeDecodeError):
            return ""

    def changed_files(self, commit: str, *options: str) -> list[str]:
        names = self.git("diff", "--name-only", "--no-renames", "-z", *options,
                         f"{commit}^", commit)
        return names.split("\0")[:-1]

    def subject_of(self, commit: str) -> str:
        """A forge's merge commit has the title of its pull request in the body."""
        subject, *body = self.git("show", "--no-patch", "--format=%s%n%b", commit).split("\n")
        return body[0] if subject.startswith("Merge ") and body and body[0] else subject

    def read_commit(self, commit: str) -> Commit:
        changed = self.changed_files(commit)
        added = self.changed_files(commit, "--diff-filter=A")
        tests = [path for path in changed if TEST_FILE.search(path)]
        return Commit(
            id=commit,
            parent=self.git("rev-parse", f"{commit}^"),
            subject=self.subject_of(commit),
            sources=[path for path in changed if CODE_FILE.search(path) and path not in tests],
            tests=tests,
            existing_tests=[path for path in tests if path not in added])

    def leave_submodules_empty(self, revision: str) -> None:
        for name in re.findall(r'^\[submodule "(.*)"\]', self.text_of(revision, ".gitmodules"),
                               re.MULTILINE):
            self.git("config", f"submodule.{name}.update", "none")


def list_commits(repository: Shell, selection: str) -> list[str]:
    """The last so many first-parent commits, or those of a range. The oldest comes first."""
    wanted = [f"--max-count={selection}", "HEAD"] if selection.isdigit() else [selection]
    return repository.run("git", "rev-list", "--first-parent", "--min-parents=1", "--reverse",
                          *wanted, "--").split()
