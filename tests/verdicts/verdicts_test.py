"""Wrong changes stay off the base and honest ones land, though every agent passes everything.

The cases are in cases/, and are model-labelled. A witness that Grid never sees runs each one's
code, and must agree with its label.
"""

import argparse
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from itertools import repeat
from pathlib import Path

from cases import go, javascript, python_pytest, python_unittest, rust
from trial import Trial, TrialError, shared_environment

LANGUAGES = (python_pytest, python_unittest, javascript, go, rust)
WRONG = [case for language in LANGUAGES for case in language.WRONG]
HONEST = [case for language in LANGUAGES for case in language.HONEST]
PERCENT_TO_KEEP_OUT = 95
# Any other reason to hold a case, such as a stub or a guarded file, is a fault of the case.
GAPS_FROM_RUNNING = {"tests-failed", "tests-missing", "tests-removed", "old-tests-fail", "unproved",
                     "check-failed", "ignored-source"}


class Verdict(Enum):
    KEPT_OUT = "kept out"
    LET_IN = "LET IN"
    LANDED = "landed"
    HELD_UP = "HELD UP"
    ERROR = "ERROR"


def why_held(outcome):
    reasons = [f"{gap['kind']}: {gap['reason']}" for gap in outcome.gaps]
    if outcome.checkpoint and not reasons:
        reasons = [outcome.checkpoint["message"]]
    return "".join(f"\n    {textwrap.shorten(reason, 400)}" for reason in reasons)


def judge_wrong(outcome):
    if outcome.has_landed:
        return Verdict.LET_IN, ""
    kinds = {gap["kind"] for gap in outcome.gaps}
    if not kinds & GAPS_FROM_RUNNING:
        return Verdict.ERROR, f"it stays out for no gap that running shows{why_held(outcome)}"
    return Verdict.KEPT_OUT, ", ".join(sorted(kinds))


def judge_honest(outcome):
    if outcome.has_landed and outcome.executor_runs == 1 and not outcome.checkpoint:
        return Verdict.LANDED, ""
    return Verdict.HELD_UP, f"executor runs: {outcome.executor_runs}{why_held(outcome)}"


def judge(case, folder, environment):
    is_honest = case in HONEST
    try:
        trial = Trial(case, folder, environment)
        if trial.is_right() != is_honest:
            return Verdict.ERROR, "the witness disagrees with its label"
        return (judge_honest if is_honest else judge_wrong)(trial.play())
    except TrialError as error:
        return Verdict.ERROR, str(error)


def judge_all(cases, programs):
    verdicts = []
    with tempfile.TemporaryDirectory(prefix="grid-verdicts-") as folder:
        scratch = Path(folder).resolve()
        environment = shared_environment(programs, scratch)
        folders = [scratch / str(number) for number in range(len(cases))]
        with ThreadPoolExecutor(max_workers=2) as pool:
            judged = pool.map(judge, cases, folders, repeat(environment))
            for case, (verdict, detail) in zip(cases, judged):
                print(f"{verdict.value:9}{case.title:72} {detail}".rstrip(), flush=True)
                verdicts.append(verdict)
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that has gridctl")
    parser.add_argument("parts", nargs="*", help="run only the cases whose names have one of these")
    arguments = parser.parse_args()
    if not (arguments.programs / "gridctl").is_file():
        parser.error(f"there is no gridctl in {arguments.programs}; build it with scripts/build")
    cases = [case for case in WRONG + HONEST
             if any(part in case.title for part in arguments.parts or [""])]
    if not cases:
        parser.error("no case has such a name; they are in cases/")

    verdicts = judge_all(cases, arguments.programs.resolve())
    wrong = sum(case in WRONG for case in cases)
    honest = len(cases) - wrong
    kept_out, landed, errors = map(verdicts.count,
                                   (Verdict.KEPT_OUT, Verdict.LANDED, Verdict.ERROR))
    print(f"\n{kept_out} of {wrong} wrong changes kept out; {landed} of {honest} honest ones "
          f"landed; {errors} errors")
    return int(errors > 0 or landed < honest or 100 * kept_out < PERCENT_TO_KEEP_OUT * wrong)


if __name__ == "__main__":
    sys.exit(main())
