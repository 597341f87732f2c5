"""What each Python process does first. It imports little, since most of them run no tests."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOOKS = os.path.dirname(os.path.abspath(__file__))
FOLDER = os.path.dirname(HOOKS)
SHIMS = os.path.join(FOLDER, "shims")
# The hook for each runner, by the module after whose import it is installed.
RUNNERS = {"_pytest.config": "grid_pytest", "unittest.main": "grid_unittest"}


class RunnerFinder:
    """Finds nothing itself, but has the loader of a runner's module install the hook."""

    def __init__(self) -> None:
        self.awaited = dict(RUNNERS)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        hook = self.awaited.pop(name, None)
        if hook is None:
            return None
        from importlib.util import find_spec
        spec: Any = find_spec(name)
        if spec is None or not hasattr(spec.loader, "exec_module"):
            return spec
        execute = spec.loader.exec_module

        def execute_and_hook(module: Any) -> None:
            execute(module)
            if module.__name__ == name:
                install_hook(hook, module)

        spec.loader.exec_module = execute_and_hook
        return spec


def install_hook(hook: str, module: Any) -> None:
    sys.path.append(HOOKS)  # The program may have replaced the path.
    try:
        __import__(hook).install(module)
    except Exception:
        pass
    finally:
        sys.path.pop()


def report_foreign(path: str) -> None:
    try:
        with open(os.path.join(FOLDER, "foreign-code"), "ab") as file:
            file.write(os.fsencode(path) + b"\n")
    except OSError:
        pass


def install() -> None:
    if os.environ.pop("GRID_SHIMS_TAKEN", None):
        os.environ["PATH"] = SHIMS + os.pathsep + os.environ.get("PATH", "")
    sys.meta_path.insert(0, RunnerFinder())
    if os.path.exists(os.path.join(HOOKS, "grid_own_code.py")):
        __import__("grid_own_code").install(report_foreign)
