"""Whether a harm that a run shows with a fix has come with that fix.

A harm is a broken property. Its signature also names a root cause, which a fix may change while the
harm stays the same.
"""

from enum import Enum
from random import Random
from typing import NamedTuple

from volsim._explain.findings import Rule
from volsim._scenario.scenario import Scenario
from volsim._search.nearby import faults_of, runs_nearby
from volsim._search.schedule import RandomChooser, Schedule
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, run
from volsim._tools.check.comparison import smallest
from volsim._tools.check.races import is_late_work
from volsim_models.core.causes.symptoms import LimitReached

# A harm is far likelier if, of so many runs with random timing, it shows in at least so many with
# the fix, and in at most a sixth as many without.
SAMPLE, LEAST_HITS, FACTOR = 30, 12, 6
FIRST_LOOK, LEAST_HITS_AT_FIRST = 8, 2  # so that a rare harm is given up early
DENSITIES = (0.02, 0.05, 0.1)
ENDLESS_FACTOR = 10  # times the events of the same run without the fix


class Standing(Enum):
    """How a harm that shows with the fix stands without it."""

    NEW = ""
    LIKELIER = "far likelier with the fix"
    FAULTLESS = "with the fix, it needs no fault"
    KNOWN = "it shows without the fix too"


class Judgement(NamedTuple):
    standing: Standing
    shown: Result  # with the fix; as small as it was made
    without: Result | None  # a run that shows the same harm without the fix


def property_of(signature: str) -> str:
    return signature.rpartition("/")[0]


def same_harm(result: Result, signature: str) -> str:
    """Returns the signature under which the run breaks the same property, if it does.

    A call that is out of order is a part of a detach under a live filesystem with the same root.
    """
    as_detach = signature.replace(Rule.CSI_ORDER, Rule.NO_DETACH_UNDER_FILESYSTEM)
    for each in (signature, as_detach):
        if each in result.signatures:
            return each
    wanted = property_of(signature)
    return next((each.signature() for each in result.findings if each.property == wanted), "")


def judge(
    base: Scenario, shown: Result, signature: str, seed: int, known: Result | None = None
) -> Judgement:
    """Looks for the harm without the fix. `known` is a run that is already known to show it."""
    without = _nearby(base, shown, signature, seed)
    if not without and (smaller := smallest(shown, signature)) is not shown:
        shown, without = smaller, _nearby(base, smaller, signature, seed)
    if not without and known and faults_of(known) and not faults_of(shown):
        return Judgement(Standing.FAULTLESS, shown, known)
    if not (without := without or known):
        return Judgement(Standing.NEW, shown, None)
    may_be_likelier = without.plan != shown.plan and not is_late_work(shown.finding(signature))
    if may_be_likelier and _is_far_likelier(shown, without, signature, seed):
        return Judgement(Standing.LIKELIER, smallest(shown, signature), without)
    return Judgement(Standing.KNOWN, shown, without)


def never_rests(after: Result, before: Result) -> bool:
    """Says whether the run with the fix was cut short by a limit that the other is far from."""
    is_cut_short = any(isinstance(each.root(), LimitReached) for each in after.findings)
    return is_cut_short and after.events > ENDLESS_FACTOR * before.events


def is_rare_race(base: Scenario, shown: Result, signature: str, seed: int) -> bool:
    """Says whether the harm needs a delay or an order, and random timing seldom gives it one."""
    if shown.plan == faults_of(shown):
        return False
    return not _is_far_likelier(shown, quiet_run(base, shown.plan), signature, seed)


def needs_fault_out_of_reach(base: Scenario, shown: Result) -> bool:
    """Says whether a fault strikes a call that the same run without the fix never makes."""
    return bool(faults_of(shown).keys() - quiet_run(base, shown.plan).plan.keys())


def _nearby(base: Scenario, shown: Result, signature: str, seed: int) -> Result | None:
    runs = runs_nearby(base, shown, seed)
    return next((each for each in runs if same_harm(each, signature)), None)


def _is_far_likelier(shown: Result, without: Result, signature: str, seed: int) -> bool:
    """Samples both sides, each with the faults that bring the harm about there."""
    random = Random(seed)
    timings = [(random.getrandbits(32), random.choice(DENSITIES)) for _ in range(SAMPLE)]

    def hits(like: Result, some: list[tuple[int, float]]) -> int:
        choosers = (RandomChooser(Schedule(*each, plan=faults_of(like))) for each in some)
        runs = (run(like.scenario, chooser, recording=False) for chooser in choosers)
        return sum(bool(same_harm(each, signature)) for each in runs)

    if (with_fix := hits(shown, timings[:FIRST_LOOK])) < LEAST_HITS_AT_FIRST:
        return False
    with_fix += hits(shown, timings[FIRST_LOOK:])
    return with_fix >= LEAST_HITS and FACTOR * hits(without, timings) <= with_fix
