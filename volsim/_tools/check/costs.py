"""Whether a run takes markedly longer with a fix, or makes many more calls and errors."""

from collections.abc import Iterator
from random import Random

from volsim._observe.effort import Milestone, Progress, Span
from volsim._scenario.steps.control import NoteStep, SleepStep
from volsim._scenario.steps.failures import ComponentStep, StartStep, StopStep
from volsim._search.nearby import faults_of
from volsim._search.schedule import RandomChooser, Schedule
from volsim._sim.result import Result
from volsim._sim.runs import run
from volsim._tools.check.comparison import Comparison, Difference
from volsim_models.api.klog import go_duration
from volsim_models.core.protocol import SECOND

# A time is marked if it exceeds the other by a margin and by a factor. Where attempts have failed,
# a small shift can cost one more back-off, so the margin grows up to the longest of those.
MARGIN, WIDEST_MARGIN, TIME_FACTOR = 9 * SECOND, 150 * SECOND, 1.25
MARGIN_AFTER_FAULT = 45 * SECOND  # which may cost a pod's sync, and a report of the node
WAIT_FACTOR = 2  # for a time that includes failed attempts
COUNT_FACTOR, COUNT_MARGIN = 2, 4
TROUBLED_COUNT_FACTOR, TROUBLED_COUNT_MARGIN = 3, 20
WRITE_MARGIN = 6  # which leaves room for a finalizer that a few syncs put on and take off
# A shift can also miss a loop's tick, so a cost counts only if it holds under other timings too.
TIMINGS, MOST_EXCEPTIONS, DENSITY = 9, 2, 0.002


def slowdowns(before: Result, after: Result) -> dict[str, Difference]:
    """Compares two runs that differ only by the fix. One with a finding is no yardstick."""
    if before.findings or after.findings or faults_of(before) != faults_of(after):
        return {}
    if _has_long_strike(after):  # whatever a small shift puts behind it waits that long
        return {}
    found = [
        each
        for compare in (_longer_times, _longer_waits, _missed_starts, _higher_counts, _more_writes)
        for each in compare(before, after)
    ]
    return {what: Difference(what, figures, before, after) for what, figures in reversed(found)}


def is_ahead(before: Result, after: Result, time: int) -> bool:
    """Says whether, by that time, a pod has started or gone markedly sooner with the fix."""
    for milestone, span in after.effort.spans.items():
        if milestone.progress is not Progress.DISK_DETACHES and span.ended <= time:
            usual = before.effort.spans.get(milestone)
            if not usual or usual.ended - span.ended > MARGIN:
                return True
    return False


def holds_under_other_timings(found: Difference, compare: Comparison, seed: int) -> bool:
    def timed(like: Result, timing: int) -> Result:
        schedule = Schedule(timing, DENSITY, plan=faults_of(like))
        return run(like.scenario, RandomChooser(schedule), recording=False)

    random, exceptions = Random(seed), 0
    for timing in (random.getrandbits(32) for _ in range(TIMINGS)):
        pair = timed(found.before, timing), timed(found.after, timing)
        exceptions += found.what not in compare(*pair)
        if exceptions > MOST_EXCEPTIONS:
            return False
    return True


def _has_long_strike(result: Result) -> bool:
    steps = (step for strike in result.strikes for step in strike.steps)
    return any(isinstance(each, SleepStep) and each.duration > WIDEST_MARGIN for each in steps)


def _longer_times(before: Result, after: Result) -> Iterator[tuple[str, str]]:
    for milestone, late in after.effort.spans.items():
        early = before.effort.spans.get(milestone)
        if not early or _is_in_outage(before, early.ended) != _is_in_outage(after, late.ended):
            continue
        due = late.began + early.ended - early.began
        # Attempts that begin to fail only once it is overdue follow from its lateness.
        has_failed = any(late.began <= time <= due + MARGIN for time in after.effort.failures)
        usual = _undisturbed_time(before, early, before.effort.failures if has_failed else [])
        taken = _undisturbed_time(after, late, after.effort.failures if has_failed else [])
        margin = max(_margin(before, early), _margin(after, late))
        if min(taken - usual, late.ended - due) > margin and taken > TIME_FACTOR * usual:
            yield milestone.progress.value, _figures(taken, usual, milestone.subject)


def _longer_waits(before: Result, after: Result) -> Iterator[tuple[str, str]]:
    """Compares how long a pod waits until the next step, which may delete it or free its volume."""
    unstarted = after.effort.unstarted.items()
    spans = after.effort.spans | {Milestone(Progress.POD_STARTS, uid): s for uid, s in unstarted}
    for milestone, (began, ended) in spans.items():
        waited = Span(began, min([ended, *(time for time in _acts(after) if time > began)]))
        early = before.effort.spans.get(milestone)
        if not early or milestone.progress is Progress.DISK_DETACHES:
            continue
        usual, taken = early.ended - early.began, waited.ended - waited.began
        is_marked = taken - usual > max(_margin(before, early), _margin(after, waited))
        if is_marked and taken > WAIT_FACTOR * usual and not _is_in_outage(after, waited.ended):
            yield milestone.progress.value, f"at least {_figures(taken, usual, milestone.subject)}"


def _missed_starts(before: Result, after: Result) -> Iterator[tuple[str, str]]:
    """Finds a pod that was deleted unstarted, long after its last trouble had ended."""
    if after.effort.injected:  # a fix may use up the injected failures more slowly
        return
    for uid, (began, deleted) in after.effort.unstarted.items():
        early = before.effort.spans.get(Milestone(Progress.POD_STARTS, uid))
        if early and not _is_in_outage(after, deleted):
            usual = _undisturbed_time(before, early, [])
            before_deletion = Span(began, deleted - SECOND)  # whose own step is no trouble
            taken = _undisturbed_time(after, before_deletion, [])
            if taken - usual > WIDEST_MARGIN:
                yield Progress.POD_STARTS.value, f"at least {_figures(taken, usual, uid)}"


def _figures(taken: int, usual: int, subject: str) -> str:
    return f"{_rounded(taken)} in place of {_rounded(usual)} for {subject.strip('<>')}"


def _rounded(duration: int) -> str:
    return go_duration(round(duration / SECOND) * SECOND)


def _undisturbed_time(result: Result, span: Span, failures: list[int]) -> int:
    """Returns how long it took after the last step or failure that may have held it up."""
    earlier = (time for time in (*_acts(result), *failures) if time < span.ended)
    return span.ended - max([span.began, *earlier])


def _acts(result: Result) -> list[int]:
    """Gives the times of the steps that do more than wait, look or comment."""
    steps = result.steps
    return [each.time for each in steps if each.step.acts and not isinstance(each.step, NoteStep)]


def _margin(result: Result, span: Span) -> int:
    outages = (each.time for each in result.steps if isinstance(each.step, ComponentStep))
    if result.strikes or any(span.began - WIDEST_MARGIN <= t <= span.ended for t in outages):
        return WIDEST_MARGIN
    failures = [time for time in result.effort.failures if time <= span.ended]
    failing = failures[-1] - failures[0] if failures else 0
    least = MARGIN_AFTER_FAULT if faults_of(result) else MARGIN
    return min(least + 2 * failing, WIDEST_MARGIN)


def _is_in_outage(result: Result, time: int) -> bool:
    steps = [each.step for each in result.steps if each.time <= time]
    stops = sum(isinstance(each, StopStep) for each in steps)
    return stops > sum(isinstance(each, StartStep) for each in steps)


def _higher_counts(before: Result, after: Result) -> Iterator[tuple[str, str]]:
    old, new = before.effort, after.effort
    counts = {
        "more attempts fail": (len(old.failures), len(new.failures)),
        "more requests reach the API server": (old.requests.total(), new.requests.total()),
        **{f"more calls of {name.value}": (old.calls[name], n) for name, n in new.calls.items()},
    }
    has_outage = any(isinstance(each.step, ComponentStep) for each in before.steps)
    is_troubled = old.failures or has_outage or faults_of(before)
    factor = TROUBLED_COUNT_FACTOR if is_troubled else COUNT_FACTOR
    margin = TROUBLED_COUNT_MARGIN if is_troubled else COUNT_MARGIN
    for what, (usual, count) in counts.items():
        if count > factor * usual + margin:
            yield what, f"{count:,} in place of {usual:,}"


def _more_writes(before: Result, after: Result) -> Iterator[tuple[str, str]]:
    """Looks at each kind of write, since a flood of one is lost among the reads of many retries."""
    old, new = before.effort, after.effort
    if not old.has_same_attempts(new):
        return
    for request, usual in old.requests.items():
        count = new.requests[request]
        if (
            request.startswith(("patch ", "update "))
            and count > COUNT_FACTOR * usual + WRITE_MARGIN
        ):
            yield f"more requests to {request}", f"{count:,} in place of {usual:,}"
