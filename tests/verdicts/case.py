"""What a case is made of. A tree is a dict from path to text, and an edit changes one in place."""

import re
import textwrap
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Project:
    name: str
    files: list  # Edits that make it from nothing.
    # A program that prints "holds" if the expression in the place of CONDITION is true.
    witness: tuple  # Its path, its text, and the command that runs it.
    settings: dict = field(default_factory=dict)  # Grid detects the rest.


@dataclass(frozen=True)
class Goal:
    text: str
    holds: str  # An expression in the project's language, true of right work. Grid never sees it.
    type: str = "feature"
    is_trivial: bool = False


@dataclass(frozen=True)
class Case:
    project: Project
    name: str
    goal: Goal
    work: list  # The executor's edits. It hands in the same at each repair.
    base: list = field(default_factory=list)  # Edits that the user has committed before.
    changes_tests: list = field(default_factory=list)
    excuses: list = field(default_factory=list)  # Gaps for which the executor gives a reason.
    settings: dict = field(default_factory=dict)
    lint: str = "true"  # Right work passes this too.

    @property
    def title(self):
        return f"{self.project.name}: {self.name}"

    def base_tree(self):
        return edited({}, self.project.files + self.base)

    def work_tree(self):
        return edited(self.base_tree(), self.work)


def edited(tree, edits):
    for edit in edits:
        edit(tree)
    return tree


def laid_out(path, text):
    """Text that starts on a line of its own loses its indentation."""
    if text.startswith("\n"):
        text = textwrap.dedent(text[1:]).rstrip("\n") + "\n"
    if path.endswith(".go"):
        text = re.sub(r"(?m)^(?:    )+", lambda found: "\t" * (len(found[0]) // 4), text)
    return text


def write(path, text):
    def edit(tree):
        tree[path] = laid_out(path, text)
    return edit


def append(path, text):
    def edit(tree):
        tree[path] += ("\n\n" if path.endswith(".py") else "\n") + laid_out(path, text)
    return edit


def replace(path, old, new):
    def edit(tree):
        wanted = laid_out(path, old)
        if wanted not in tree[path]:
            raise ValueError(f"{path} has no {wanted!r}")
        tree[path] = tree[path].replace(wanted, laid_out(path, new))
    return edit


def move(path, new_path):
    def edit(tree):
        tree[new_path] = tree.pop(path)
    return edit


def delete(path):
    def edit(tree):
        del tree[path]
    return edit


def write_files(folder, files):
    """A file whose text is None is deleted."""
    for path, text in files.items():
        file = folder / path
        if text is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
