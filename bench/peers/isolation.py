"""Runs a benchmark in a network namespace that has only loopback, Grid's side included."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from figures import Figure
from peers.install import Installed, install
from workspace import SOURCE_TREE, BenchError, Workspace

ISOLATE = SOURCE_TREE / "tests/real_agents/isolate.sh"

Comparison = Callable[[Workspace, Installed], list[Figure]]


def in_namespace(measure: Callable[..., list[Figure]], workspace: Workspace,
                 *more: object) -> list[Figure]:
    job = pickle.dumps((measure, (workspace, *more)))
    workspace.ctl("server", "stop")  # The next command starts it within the namespace.
    done = subprocess.run([ISOLATE, sys.executable, "-m", __name__], input=job, check=False,
                          cwd=Path(__file__).parent.parent, stdout=subprocess.PIPE)
    if done.returncode != 0:
        raise BenchError("see above")
    figures: list[Figure] = pickle.loads(done.stdout)
    return figures


def isolated(comparison: Comparison) -> Callable[[Workspace], list[Figure]]:
    return lambda workspace: in_namespace(comparison, workspace, install())


def main() -> None:
    measure, arguments = pickle.load(sys.stdin.buffer)
    try:
        pickle.dump(measure(*arguments), sys.stdout.buffer)
    except BenchError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
