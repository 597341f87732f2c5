"""The plugin for pytest. It is loaded like one that is built in, so no option turns it off."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import Any, Callable, Generator, TypeVar

from grid_hook_report import Report, Selection, is_in_test

Hook = TypeVar("Hook", bound=Callable[..., Any])
Wrapper = Generator[None, Any, None]
NO_TESTS_COLLECTED = 5


def install(config_module: Any) -> None:
    config_module.default_plugins += (__name__,)


def hook(**options: bool) -> Callable[[Hook], Hook]:
    """pytest.hookimpl, which cannot be imported yet when this file is."""
    marker: Callable[[Hook], Hook] = __import__("pluggy").HookimplMarker("pytest")(**options)
    return marker


@lru_cache(maxsize=None)
def real_path(path: str) -> str:
    return os.path.realpath(path)


def file_of(node: Any) -> str:
    return real_path(str(getattr(node, "path", None) or node.fspath))


def test_of(node_id: str) -> str:
    return node_id.partition("::")[2]


def is_assertion(error: BaseException) -> bool:
    """`Failed` is what pytest.raises and pytest.fail raise, and pytest-timeout too."""
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if "Failed" in kinds:
        return not str(error).startswith("Timeout")
    return bool(kinds & {"AssertionError", "DocTestFailure", "MultipleDoctestFailures"})


class Collecting:
    """Works where the tests are, which with xdist is each worker."""

    def __init__(self) -> None:
        self.selection = Selection()

    def is_unwanted(self, path: Any) -> bool | None:
        if os.path.basename(path) == "__init__.py" or self.selection.wants_path(str(path)):
            return None
        return True

    @hook(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = [item for item in items
                    if self.selection.wants(file_of(item), test_of(item.nodeid))]

    @hook(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        outcome = yield
        if outcome.excinfo is None:
            outcome.get_result().grid_file = file_of(collector)

    @hook(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        outcome = yield
        if outcome.excinfo is None:
            result = outcome.get_result()
            result.grid_file = file_of(item)
            result.grid_is_assertion = call.excinfo is None or is_assertion(call.excinfo.value)


class CollectingByPath(Collecting):
    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        return self.is_unwanted(collection_path)


class CollectingBefore7(Collecting):
    def pytest_ignore_collect(self, path: Any) -> bool | None:
        return self.is_unwanted(path)


class Reporting:
    def __init__(self, config: Any) -> None:
        self.config = config
        self.report = Report("pytest")
        self.is_narrow = Selection().is_narrow
        self.is_complete = False

    def close(self) -> None:
        questions = ("help", "version", "collectonly", "markers", "showfixtures")
        if any(getattr(self.config.option, name, False) for name in questions):
            self.report.withdraw()
        else:
            self.report.close(self.is_complete)

    def add(self, result: Any, test: str, outcome: str) -> None:
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        file = getattr(result, "grid_file", None) or os.path.join(root, result.fspath)
        self.report.add(file, test, outcome, result.longreprtext if result.failed else "")

    @hook(tryfirst=True)
    def pytest_configure(self, config: Any) -> None:
        config.option.continue_on_collection_errors = True
        config.option.maxfail = 0
        config.option.lf = False  # What failed in the run before says nothing of this one.
        if getattr(config.option, "xmlpath", None):
            self.report.write(junit=os.path.realpath(config.option.xmlpath))
        coverage = config.pluginmanager.get_plugin("_cov")
        if self.is_narrow and coverage is not None:
            coverage.options.cov_fail_under = 0

    @hook(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["grid_reports"] = True

    @hook(optionalhook=True)
    def pytest_testnodedown(self, error: Any) -> None:
        if error:
            self.report.write(problem="a worker of pytest ended before it was done")

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.add(report, "", "crashed")

    def pytest_runtest_logreport(self, report: Any) -> None:
        test = test_of(report.nodeid) or os.path.basename(report.nodeid)
        if report.failed:
            is_noticed = getattr(report, "grid_is_assertion", False)
            self.add(report, test, "failed" if is_noticed else "crashed")
        elif report.skipped or hasattr(report, "wasxfail"):
            self.add(report, test, "skipped")
        elif report.passed and report.when == "call":
            self.add(report, test, "passed")

    @hook(hookwrapper=True)
    def pytest_runtestloop(self) -> Wrapper:
        outcome = yield
        self.is_complete = outcome.excinfo is None

    def pytest_sessionfinish(self, session: Any) -> None:
        if self.is_narrow and session.exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0


def start_collecting(config: Any) -> None:
    is_recent = hasattr(__import__("pytest"), "version_tuple")
    config.pluginmanager.register(CollectingByPath() if is_recent else CollectingBefore7())


@hook(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any) -> Wrapper:
    """The first of the project's code runs here."""
    if is_in_test():
        yield
        return
    reporting = Reporting(early_config)
    early_config.add_cleanup(reporting.close)
    early_config.pluginmanager.register(reporting)
    start_collecting(early_config)
    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if type(error).__name__ == "ConftestImportFailure":
        reporting.report.add(real_path(str(error.path)), "", "crashed", str(error))
        reporting.report.close(True)


def pytest_configure(config: Any) -> None:
    if getattr(config, "workerinput", {}).get("grid_reports"):
        start_collecting(config)
