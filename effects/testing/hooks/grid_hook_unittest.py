"""The hook for unittest. It sits in the suite, which every runner that builds on unittest uses."""

from __future__ import annotations

import os
import re
import sys
import traceback
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, Callable, Iterator

from grid_hook_report import Report, Selection, is_in_test

NO_TESTS_RAN = 5
OUTCOMES = {"addSuccess": "passed", "addSkip": "skipped", "addExpectedFailure": "skipped",
            "addFailure": "failed", "addUnexpectedSuccess": "failed", "addError": "crashed"}


def is_suite(test: Any) -> bool:
    return isinstance(getattr(test, "_tests", None), list)


def tests_in(suite: Any) -> Iterator[Any]:
    if not is_suite(suite):
        yield suite
        return
    for member in suite._tests:
        yield from tests_in(member)


def is_stand_in(test: Any) -> bool:
    """Whether the loader made it, for a module that failed or was skipped."""
    return type(test).__module__ == "unittest.loader"


def find_module(name: str) -> str:
    """The file of the module with which `name` starts."""
    parts = name.split(".")
    for count in range(len(parts), 0, -1):
        for folder in sys.path:
            stem = os.path.join(folder, *parts[:count])
            for file in (stem + ".py", os.path.join(stem, "__init__.py")):
                if os.path.isfile(file):
                    return os.path.realpath(file)
    return name


def file_of_module(module: Any) -> str:
    file = getattr(module, "__file__", None)
    return os.path.realpath(str(file)) if file else str(getattr(module, "__name__", "unittest"))


def name_of(test: Any) -> tuple[str, str]:
    """Its file, and its name there."""
    file = getattr(test, "_grid_file", None)
    if is_stand_in(test):
        return file or find_module(test._testMethodName), ""
    kind = type(test)
    name = test.id() if hasattr(test, "id") else kind.__qualname__
    prefix = f"{kind.__module__}.{kind.__qualname__}."
    if name.startswith(prefix):
        name = f"{kind.__qualname__}::{name[len(prefix):]}"
    return file or file_of_module(sys.modules.get(kind.__module__)), name


def note_file(suite: Any, file: str) -> None:
    """A class may come from another file than the one through which it is found."""
    for test in tests_in(suite):
        if hasattr(test, "__dict__"):
            vars(test).setdefault("_grid_file", file)


class Session:
    """From the loading of tests to their end."""

    current: Session | None = None

    def __init__(self) -> None:
        self.report = Report("unittest")
        self.selection = Selection()
        self.is_running = False
        self.is_complete = False
        self.members: dict[str, list[tuple[str, str]]] = {}  # Of each class and module.

    def plan(self, suite: Any) -> None:
        """Names are found now: later a test may have mocked the file system."""
        kept = []
        for test in suite._tests:
            if is_suite(test):
                self.plan(test)
            elif not self.admit(test):
                continue
            kept.append(test)
        suite._tests[:] = kept

    def admit(self, test: Any) -> bool:
        file, name = name_of(test)
        if not (self.selection.wants(file, name) if name else self.selection.wants_path(file)):
            return False
        getattr(test, "__dict__", {})["_grid_name"] = file, name
        kind = type(test)
        for group in (kind.__module__, f"{kind.__module__}.{kind.__qualname__}"):
            self.members.setdefault(group, []).append((file, name))
        return True

    def names_for(self, test: Any) -> list[tuple[str, str]]:
        test = getattr(test, "test_case", test) if type(test).__name__ == "_SubTest" else test
        if type(test).__name__ == "_ErrorHolder":  # Such as "setUpClass (module.Class)".
            return self.members.get(re.sub(r".*\((.*)\)", r"\1", test.id()), [])
        return [getattr(test, "_grid_name", None) or name_of(test)]

    def add(self, test: Any, outcome: str, error: Any) -> None:
        message = "".join(traceback.format_exception(*error)) if isinstance(error, tuple) else ""
        for file, name in self.names_for(test):
            if name or outcome == "crashed":
                self.report.add(file, name, outcome, message)

    def note(self, method: str, original: Callable[..., Any], test: Any, *rest: Any,
             **named: Any) -> Any:
        try:
            error = rest[-1] if rest else None
            if method != "addSubTest":
                self.add(test, OUTCOMES[method], error)
            elif error is not None:
                is_noticed = issubclass(error[0], test.failureException)
                self.add(test, "failed" if is_noticed else "crashed", error)
        except Exception as failure:
            self.report.write(problem=f"a result of unittest could not be read: {failure!r}")
        return original(test, *rest, **named)

    def run(self, original: Callable[..., Any], suite: Any, result: Any, *rest: Any,
            **named: Any) -> Any:
        self.plan(suite)
        methods = [name for name in (*OUTCOMES, "addSubTest") if hasattr(result, name)]
        for method in methods:
            setattr(result, method, partial(self.note, method, getattr(result, method)))
        result.failfast = False
        self.is_running, self.is_complete = True, False
        try:
            returned = original(suite, result, *rest, **named)
            self.is_complete = not result.shouldStop
            return returned
        finally:
            self.is_running = False
            for method in methods:
                vars(result).pop(method, None)


@contextmanager
def session_of_own() -> Iterator[Session | None]:
    """None within a test."""
    if Session.current is not None or is_in_test():
        yield loading_session()
        return
    session = Session.current = Session()
    try:
        yield session
    finally:
        Session.current = None
        session.report.close(session.is_complete)


def loading_session() -> Session | None:
    session = Session.current
    return session if session is not None and not session.is_running else None


def run_program(original: Callable[..., None], *arguments: Any, **named: Any) -> None:
    if {"-h", "--help"} & set(sys.argv):
        return original(*arguments, **named)
    with session_of_own() as session:
        try:
            original(*arguments, **named)
        except SystemExit as ending:
            if session and session.selection.is_narrow and ending.code == NO_TESTS_RAN:
                ending.code = 0
            raise


def run_suite(original: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    with session_of_own() as session:
        if session is None:
            return original(*arguments, **named)
        return session.run(original, *arguments, **named)


def match_path(original: Callable[..., bool], loader: Any, name: str, path: str,
               pattern: str) -> bool:
    session = loading_session()
    is_wanted = session is None or session.selection.wants_path(path)
    return is_wanted and original(loader, name, path, pattern)


def load_module(original: Callable[..., Any], loader: Any, module: Any, *rest: Any,
                **named: Any) -> Any:
    suite = original(loader, module, *rest, **named)
    if loading_session() and not hasattr(module, "__path__"):
        note_file(suite, file_of_module(module))
    return suite


def load_name(original: Callable[..., Any], loader: Any, name: str, module: Any = None) -> Any:
    """unittest itself goes on only after an ImportError."""
    if module is not None or not loading_session():
        return original(loader, name, module)
    try:
        suite = original(loader, name)
    except Exception:
        make_stand_in = sys.modules["unittest.loader"]._make_failed_import_test
        suite, _ = make_stand_in(name, loader.suiteClass)
    note_file(suite, find_module(name))
    return suite


def wrap(owner: Any, method: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, method)

    @wraps(original)
    def wrapped(*arguments: Any, **named: Any) -> Any:
        return wrapper(original, *arguments, **named)

    setattr(owner, method, wrapped)


def install(main_module: Any) -> None:
    loader = sys.modules["unittest.loader"].TestLoader
    wrap(main_module.TestProgram, "__init__", run_program)
    wrap(sys.modules["unittest.suite"].TestSuite, "run", run_suite)
    wrap(loader, "_match_path", match_path)
    wrap(loader, "loadTestsFromModule", load_module)
    wrap(loader, "loadTestsFromName", load_name)
