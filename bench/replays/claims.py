"""Whether a gap is a true statement, as far as git and the test command can tell."""

import re
from enum import StrEnum

from replays.clone import Clone, Commit
from replays.player import Json
from replays.reference import Facts

TEST_DEFINITIONS = (
    r"\bdef (test\w*)",
    r"\bfunc ((?:Test|Example|Fuzz)\w*)",
    r"#\[test\]\s+fn (\w+)",
    r"@Test\s+(?:public )?void (\w+)",
    r"""\b(?:it|test)\(\s*['"`](.+?)['"`]\s*,""",
)


class Claim(StrEnum):
    TRUE = "true"
    FALSE = "false"
    TO_READ = "to read"


def judge(gap: Json, commit: Commit, facts: Facts, clone: Clone) -> Claim:
    match gap["kind"]:
        case "tests-failed":
            return Claim.FALSE if facts.passes else Claim.TRUE
        case "old-tests-fail":
            return judge_old_tests(facts)
        case "unproved":
            # Where the tests do fail without the source, the gap speaks of mutants or of
            # single tests.
            is_unneeded = commit.sources and facts.passes_on_old_source
            return Claim.TRUE if is_unneeded else Claim.TO_READ
        case "tests-missing" | "tests-removed":
            return judge_lost_tests(gap["reason"], commit, clone)
        case "empty-diff":
            return Claim.FALSE if clone.changed_files(commit.id) else Claim.TRUE
    return Claim.TO_READ


def judge_old_tests(facts: Facts) -> Claim:
    if facts.passes_old_tests:
        return Claim.FALSE
    return Claim.TRUE if facts.parent_passes else Claim.TO_READ


def judge_lost_tests(reason: str, commit: Commit, clone: Clone) -> Claim:
    """True if it names tests that the commit deletes, and none that it keeps."""
    files = commit.tests + commit.sources
    before = tests_defined(clone, commit.parent, files)
    after = tests_defined(clone, commit.id, files)
    named = {name for name in before | after
             if re.search(rf"(?<!\w){re.escape(name)}(?!\w|\.\w)", reason)}
    return Claim.TRUE if named and named.isdisjoint(after) else Claim.TO_READ


def tests_defined(clone: Clone, revision: str, files: list[str]) -> set[str]:
    texts = [clone.text_of(revision, path) for path in files]
    return {name for text in texts for pattern in TEST_DEFINITIONS
            for name in re.findall(pattern, text)}
