"""What two audited runs show that a fix has broken, though no property has."""

from collections import Counter
from collections.abc import Iterator

from volsim._observe.conduct import Conduct
from volsim._sim.result import Result
from volsim._tools.check.comparison import Difference, broken
from volsim._tools.check.costs import MARGIN
from volsim_models.core.causes.base import name_in

_FAILURES_ARE_TOLD = "a failure has its Warning event"
_WARNINGS_ARE_TRUE = "a run in which nothing fails has no Warning event"


def new_lapses(before: Result, after: Result) -> dict[str, Difference]:
    """Compares two runs that differ only by the fix, if they have the same findings."""
    if before.signatures != after.signatures:
        return {}
    found = [
        each
        for compare in (_lapses_of_conduct, _things_withheld, _changed_warnings)
        for each in compare(before, after)
    ]
    return {each.what: each for each in reversed(found)}


def _lapses_of_conduct(before: Result, after: Result) -> Iterator[Difference]:
    # Each release leaves files after some failures, so those count only after the same attempts.
    excused = () if before.effort.has_same_attempts(after.effort) else (Conduct.TIDIES_UP,)
    for rule, lapse in after.lapses.items():
        if rule not in (*before.lapses, *excused):
            yield broken(rule, lapse.details, before, after, lapse.time)


def _things_withheld(before: Result, after: Result) -> Iterator[Difference]:
    """After the same attempts one start or call that lacks a thing counts, and else only all."""
    is_alike = before.effort.has_same_attempts(after.effort)
    for recipient, new in after.handovers.items():
        given = new.always if is_alike else new.ever
        if (old := before.handovers.get(recipient)) and (lost := old.always - given):
            what = f"{recipient.kind} is given less"
            yield Difference(what, f"{recipient.name} lacks {min(lost)}", before, after, new.time)


def _changed_warnings(before: Result, after: Result) -> Iterator[Difference]:
    """Yields each Warning that a failure has lost, or that a run with no failure has gained.

    One whose reason has merely changed does not count, nor do runs with different attempts.
    """
    old, new = before.effort, after.effort
    if not old.has_same_attempts(new):
        return
    had, has = (Counter(uid for uid, _ in each.warned) for each in (old, new))
    if old.failures:
        for (uid, reason), time in old.warned.items():
            is_lost = has[uid] < had[uid] and (uid, reason) not in new.warned
            if is_lost and any(abs(failure - time) <= MARGIN for failure in new.failures):
                yield broken(
                    _FAILURES_ARE_TOLD, f"{name_in(uid)} lacks {reason}", before, after, time
                )
    if not (old.failures or old.warned):
        for (uid, reason), time in new.warned.items():
            yield broken(_WARNINGS_ARE_TRUE, f"{name_in(uid)} gets {reason}", before, after, time)
