"""Has Python import the project from the tree under test, wherever else it is installed."""

from __future__ import annotations

import _thread
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

# By name, so that a test which mocks one of them sees no calls from here.
from os.path import basename, dirname, exists, isabs, isdir, isfile, join, normpath, realpath

TYPE_CHECKING = False  # Every process loads this file, and typing is slow to import.
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Callable, Sequence

PACKAGE_FOLDERS = ("site-packages", "dist-packages", "node_modules", "__pypackages__")
SOURCE_FOLDERS = ("src", "", "lib", "python")
VERSION_MODULES = ("_version", "version", "__version__", "_scm_version")


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def text_of(*parts: str) -> str:
    try:
        with open(join(*parts), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


class Places:
    """Tells the project's files in other checkouts from all others."""

    def __init__(self, tree: str, checkouts: list[str]) -> None:
        self.tree = tree
        self.checkouts = checkouts
        self.copies: list[tuple[str, str]] = []  # Installed packages, each with its source.
        self.stray_copies: list[str] = []  # Those whose source the tree does not show.

    def twin_of(self, path: str) -> str | None:
        """The same place in the tree, if `path` is of the project in another checkout."""
        real = realpath(path)
        holders = [root for root in [self.tree, *self.checkouts] if is_within(real, root)]
        root = max(holders, key=len, default=self.tree)
        if root == self.tree or self._is_installed(real, root):
            return None
        return self.tree + real[len(root):]

    def is_foreign(self, path: str) -> bool:
        is_stray = any(is_within(path, copy) for copy in self.stray_copies)
        return is_stray or self.twin_of(path) is not None

    def originals_of(self, folder: str) -> list[str]:
        """Where a package of the tree would have been imported from."""
        pairs = [*self.copies, *((checkout, self.tree) for checkout in self.checkouts)]
        return [other + folder[len(own):] for other, own in pairs if is_within(folder, own)]

    def _is_installed(self, path: str, root: str) -> bool:
        if dirname(path) == join(sys.prefix, "bin"):
            return True
        folder = root
        for name in path[len(root):].split(os.sep)[1:]:
            folder = join(folder, name)
            marks = (join(folder, mark) for mark in ("pyvenv.cfg", "conda-meta"))
            if name in PACKAGE_FOLDERS or any(map(exists, marks)):
                return True
            if name.startswith(".") and not exists(self.tree + folder[len(root):]):
                return True  # Some tool's own folder.
        return False


def normal_name(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


def project_name(folder: str) -> str:
    for manifest in ("pyproject.toml", "setup.cfg", "setup.py"):
        for line in text_of(folder, manifest).replace("(", "\n").splitlines():
            key, equals, value = line.partition("=")
            if equals and key.strip() == "name":
                return normal_name(value.split(",")[0].split("#")[0].strip(" \t\"')"))
    return ""


def projects_by_name(tree: str) -> dict[str, str]:
    """The tree's own project, and those of the folders on the way to where this process runs."""
    try:
        folder = os.getcwd()
    except OSError:
        folder = tree
    projects = {project_name(tree): tree}
    while folder != tree and is_within(folder, tree):
        projects.setdefault(project_name(folder), folder)
        folder = dirname(folder)
    return projects


def origin_of(record: str) -> tuple[str, bool]:
    """The folder that a distribution was installed from, if any, and whether it is editable."""
    text = text_of(record, "direct_url.json")
    if "file://" not in text:
        return "", False
    import json
    from urllib.parse import unquote, urlsplit

    try:
        origin = json.loads(text)
        folder = join(unquote(urlsplit(origin["url"]).path), origin.get("subdirectory", ""))
        return realpath(folder), bool(origin["dir_info"].get("editable"))
    except (ValueError, LookupError, TypeError, AttributeError):
        return "", False


def modules_of(record: str) -> set[str]:
    """A distribution's files and folders at the top of site-packages that hold Python source."""
    files = (line.split(",")[0] for line in text_of(record, "RECORD").splitlines())
    tops = {file.split("/")[0] for file in files if file.endswith(".py")}
    return {top for top in tops if not top.startswith(("..", "__editable__"))}


def prefer_source(places: Places, record: str, project: str, is_trees_own: bool) -> None:
    """Puts the project's source ahead of an installed copy."""
    site = dirname(record)
    for module in sorted(modules_of(record)):
        roots = (normpath(join(project, name)) for name in SOURCE_FOLDERS)
        root = next((root for root in roots if exists(join(root, module))), None)
        if root is None:
            if not is_trees_own:
                places.stray_copies.append(join(site, module))
            continue
        places.copies.append((join(site, module), join(root, module)))
        if root not in sys.path[: sys.path.index(site)]:
            sys.path.insert(sys.path.index(site), root)


def survey_installed(places: Places) -> None:
    """Finds the distributions that are this project, by their origin or by their name."""
    own_projects = projects_by_name(places.tree)
    sites = [site for site in sys.path if site.endswith(PACKAGE_FOLDERS) and isdir(site)]
    for site in sites:
        for entry in os.listdir(site):
            if not entry.endswith(".dist-info"):
                continue
            record = join(site, entry)
            origin, is_editable = origin_of(record)
            is_trees_own = is_within(origin, places.tree)
            project = origin if is_trees_own else origin and places.twin_of(origin)
            if not project:
                project = own_projects.get(normal_name(entry.split("-")[0]))
                inner = (project or "")[len(places.tree):]
                if project and is_editable and origin.endswith(inner):
                    # A checkout that Grid does not know of.
                    places.checkouts.append(origin[: len(origin) - len(inner)])
            if project and not is_editable:
                prefer_source(places, record, project, is_trees_own)


def move_search_path(places: Places) -> None:
    for index, entry in enumerate(list(sys.path)):
        twin = places.twin_of(entry) if isabs(entry) else None
        if not twin or not exists(twin):
            continue
        sys.path[index] = twin
        if isdir(entry) and any(name.endswith(".egg-info") for name in os.listdir(entry)):
            sys.path.append(entry)  # For the project's version and entry points.
    # An editable install of setuptools lists the packages that it knew, and the work may add one.
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            for package in getattr(module, "MAPPING", {}).values():
                twin = places.twin_of(dirname(package))
                if twin and twin not in sys.path:
                    sys.path.append(twin)


class OwnCodeFinder:
    """Asks the other finders, and moves what they find in another checkout into the tree."""

    def __init__(self, places: Places, report: Callable[[str], None]) -> None:
        self.places = places
        self.report = report
        self.under_way: set[tuple[int, str]] = set()  # Another finder may ask all others too.

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        search = (_thread.get_ident(), name)
        if search in self.under_way:
            return None
        self.under_way.add(search)
        try:
            spec = self._ask_others(name, path, target)
        finally:
            self.under_way.discard(search)
        return self._moved(spec) if spec else self._left_by_a_build(name, path or [])

    def _ask_others(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None
    ) -> ModuleSpec | None:
        for finder in list(sys.meta_path):
            if finder is not self and hasattr(finder, "find_spec"):
                spec = finder.find_spec(name, path, target)
                if spec is not None:
                    return spec
        return None

    def _moved(self, spec: ModuleSpec) -> ModuleSpec:
        if not spec.has_location or not spec.origin:
            return self._moved_namespace(spec)
        twin = self.places.twin_of(spec.origin)
        if twin is None:
            return spec
        if exists(twin):
            from importlib.util import spec_from_file_location

            return spec_from_file_location(spec.name, twin) or spec
        if spec.name.rpartition(".")[2] in VERSION_MODULES:
            return spec
        root = dirname(twin[: -len("/__init__.py")] if spec.parent == spec.name else twin)
        if twin.endswith(".py") and isdir(root):
            raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
        self.report(spec.origin)
        return spec

    def _moved_namespace(self, spec: ModuleSpec) -> ModuleSpec:
        folders = list(spec.submodule_search_locations or [])
        moved = [isabs(one) and self.places.twin_of(one) or one for one in folders]
        if moved != folders:
            spec.submodule_search_locations = moved
        return spec

    def _left_by_a_build(self, name: str, path: Sequence[str]) -> ModuleSpec | None:
        """A package in the tree lacks what installing it makes: its version, and extensions."""
        originals = [other for folder in path for other in self.places.originals_of(folder)]
        spec = PathFinder.find_spec(name, originals) if originals else None
        if spec is None or spec.origin is None:
            return None
        if name.rpartition(".")[2] in VERSION_MODULES:
            return spec
        if spec.origin.endswith(".py"):
            return spec if self._is_generated_here(spec.origin) else None
        if not is_within(spec.origin, self.places.tree):
            self.report(spec.origin)
        return spec

    def _is_generated_here(self, file: str) -> bool:
        return is_within(file, self.places.tree) and "generated" in text_of(file)[:500].lower()


def install(report_foreign: Callable[[str], None]) -> None:
    """Calls `report_foreign` once with each file of the project that runs from elsewhere."""
    tree = os.environ.get("GRID_OWN_TREE")
    if not tree:
        return
    places = Places(tree, os.environ.get("GRID_OTHER_CHECKOUTS", "").splitlines())
    reported: set[str] = set()

    def report(file: str) -> None:
        if file not in reported:
            reported.add(file)
            report_foreign(realpath(file))

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "exec":
            return
        file = getattr(arguments[0], "co_filename", "")
        is_version = basename(file)[: -len(".py")] in VERSION_MODULES
        if not is_version and isfile(file) and places.is_foreign(file):
            report(file)

    survey_installed(places)
    move_search_path(places)
    sys.meta_path.insert(0, OwnCodeFinder(places, report))
    sys.addaudithook(watch)
