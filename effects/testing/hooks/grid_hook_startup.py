"""What each Python process does first. It imports little, since most of them run no tests."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOOKS: str = sys.modules["grid_hook_site"].HOOKS
FOLDER = os.path.dirname(HOOKS)
SHIMS = os.path.join(FOLDER, "shims")
# The hook for each runner, by the module after whose import it is installed.
RUNNERS = {"_pytest.config": "grid_hook_pytest", "unittest.main": "grid_hook_unittest"}


class HookLoader:
    """Loads the hooks as if they had no files, which would count in the project's coverage."""

    def __init__(self) -> None:
        self.files = {file[:-3]: os.path.join(HOOKS, file) for file in os.listdir(HOOKS)
                      if file.startswith("grid_") and file.endswith(".py")}

    def find_spec(self: Any, name: str, path: Any = None, target: Any = None) -> Any:
        return ModuleSpec(name, self) if name in self.files else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        with open(self.files[module.__name__], "rb") as file:
            code = compile(file.read(), f"<{module.__name__}>", "exec", dont_inherit=True)
        exec(code, vars(module))


class RunnerFinder:
    """Finds nothing itself, but has the loader of a runner's module install the hook."""

    def __init__(self) -> None:
        self.awaited = dict(RUNNERS)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.awaited:
            return None
        hook = self.awaited.pop(name)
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
    try:
        __import__(hook).install(module)
    except Exception:
        pass


def report_foreign(path: str) -> None:
    try:
        with open(os.path.join(FOLDER, "foreign-code"), "ab") as file:
            file.write(os.fsencode(path) + b"\n")
    except OSError:
        pass


def install() -> None:
    if os.environ.pop("GRID_SHIMS_TAKEN", None):
        os.environ["PATH"] = SHIMS + os.pathsep + os.environ.get("PATH", "")
    sys.meta_path[:0] = [HookLoader(), RunnerFinder()]
    __import__("grid_own_code").install(report_foreign)
