"""Tells a counterexample in a few lines: what was done, what was slow, and what overtook it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from volsim._engine.choices import PARTICULARS, Chooser, Departure, Label
from volsim._explain.findings import Finding
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import NoteStep
from volsim._scenario.steps.failures import ComponentStep, InjectStep
from volsim._search.nearby import without
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, run, survey
from volsim._text import plural
from volsim._views.happenings import happening
from volsim_models.api.klog import go_duration
from volsim_models.core.causes.base import name_in
from volsim_models.core.protocol import SECOND, WATCH
from volsim_models.csi.requests import Method

MOST_ANALYSED = 8  # departures; each takes a few more runs to explain
MOST_STEPS, MOST_EARLIER_TROUBLES = 6, 4
_REQUESTS = ("get", "create", "update", "patch", "delete")
_CSI_FAULTS = {
    "csi-error": "fails, and has no effect",
    "csi-timeout": "does its work, but answers DeadlineExceeded",
    "csi-late": "does its work only after its caller has given up",
}


class Line(NamedTuple):
    time: int
    text: str


class _Occurrence(NamedTuple):
    """Identifies a change in the cluster, so that it can be found in another run too."""

    text: str
    repeat: int  # how often the same text has come before


def story(result: Result, signature: str = "") -> list[Line]:
    """Lists the departures and the last steps of a recorded run, in order of time.

    The last line is the finding with that signature, or else the worst.
    """
    finding = result.finding(signature) if signature else next(iter(result.findings), None)
    can_analyse = len(result.departures) <= MOST_ANALYSED and not result.is_too_long_to_replay
    analysed = finding.signature() if finding and can_analyse else ""
    lines = [*departure_lines(result, analysed), *_step_lines(result, finding)]
    lines.sort(key=lambda line: line.time)
    if finding:
        time = finding.since
        if lines and finding.verdict != "unsafe":  # it is how the run ends, and so comes last
            time = max(time, lines[-1].time, *filter(None, finding.moments()))
        lines.append(Line(time, finding.sentences()[0]))
    return lines


def _step_lines(result: Result, finding: Finding | None) -> list[Line]:
    """Lists the last steps that changed something, and the last troubles before those.

    Those after an unsafe moment do not count.
    """
    end = finding.since if finding and finding.verdict == "unsafe" else result.ended
    acts = [each for each in result.steps if each.step.acts and not each.error and each.time <= end]
    earlier, last = acts[:-MOST_STEPS], acts[-MOST_STEPS:]
    troubles = [each for each in earlier if isinstance(each.step, InjectStep | ComponentStep)]
    told = troubles[-MOST_EARLIER_TROUBLES:] + last
    lines = [Line(each.time, _describe_step(each.step)) for each in told]
    if untold := [each for each in earlier if each not in told]:
        first, others = untold[0], len(untold) - 1
        rest = f" (and {others} more that this story leaves out)" if others else ""
        lines.insert(0, Line(first.time, _describe_step(first.step) + rest))
    return lines


def _describe_step(step: Step) -> str:
    """An injection is given in full, since its code or its delay is what matters."""
    if isinstance(step, NoteStep):
        return f"the scenario's note: {step.text}"
    return f"the scenario's step: {step if isinstance(step, InjectStep) else step.brief()}"


def count_departures(result: Result) -> str:
    """Says how far a run is from the typical one. A fault, its target and its length are one."""
    count = sum(each.kind not in PARTICULARS for each in result.departures)
    return f"{count or 'no'} {plural('departure', count)} from the typical run"


def departure_lines(result: Result, signature: str) -> Iterator[Line]:
    """Describes each departure. Given a signature, it adds what each does to cause that finding."""
    strikes = iter(result.strikes)
    for each in result.departures:
        actor, subject, site, _ = each.label
        if site.endswith(".strike"):  # a fault that hits a component, and not one call
            where = f'{actor} is at "{site.removesuffix(".strike")}" for {subject}'
            yield Line(each.time, f"as {where}, {next(strikes).story} ({each.value})")
        elif not each.spread:
            yield Line(each.time, describe_departure(each))
        elif each.kind not in PARTICULARS:
            effect = _effect(result, each, signature) if signature else ""
            yield Line(each.time, describe_departure(each) + effect)


def describe_departure(departure: Departure) -> str:
    """Describes a delay, a changed order, or the fault of one call."""
    _, label, value, spread = departure
    if not spread:
        return f"{_describe_failed_call(label, str(value))} ({value})"
    if spread.kind == "order":
        return f"{label.actor} starts {label.site} at item {int(value) + 1}"
    took, typical = go_duration(int(value)), go_duration(spread.typical)
    if label.site == "phase":
        return f"the {label.subject} loop of {label.actor} first ticks after {took}, not {typical}"
    usually = typical if spread.typical else "an instant"
    return f"{_describe_pause(label)} takes {took}, not {usually}"


def _describe_failed_call(label: Label, fault: str) -> str:
    call = label.site.removesuffix(".fault")
    if fault in _CSI_FAULTS:
        return f"{call} for {label.subject} {_CSI_FAULTS[fault]}"
    return f"{_describe_pause(label._replace(site=call))} fails"


def _describe_pause(label: Label) -> str:
    """Names what a label stands for: a watch event, a request, a CSI call or a line of code."""
    actor, subject, site, _ = label
    verb, _, kind = site.partition(" ")
    if verb == "watch":
        return f"the news of {kind} {subject} on its way to {actor}"
    if verb in _REQUESTS and kind:
        return f"the request of {actor} to {verb} {kind} {subject}"
    if site in list(Method):
        return f"{site} for {subject}"
    if actor == "operator":
        return "the scenario's next step" if site == "wait" else f"the scenario's {site}"
    is_pod_uid = subject.startswith("<")
    whose = f"pod {name_in(subject)}" if is_pod_uid else subject
    return f'"{site}" in {actor} for {whose}'


def _effect(result: Result, departure: Departure, signature: str) -> str:
    """Returns the end of a departure's line, which says what it changes; or nothing."""
    if departure.kind == "delay" and (overtaker := _overtaker(result, departure, signature)):
        lead = departure.time + int(departure.value) - overtaker.time
        overtakes = f"overtakes it by {_rounded(lead)}" if lead > 0 else "just overtakes it"
        return f"; this {overtakes}: {overtaker.text}"
    return _first_swap(result, departure)


def _overtaker(result: Result, delay: Departure, signature: str) -> Line | None:
    """Finds the last thing that must happen during a delay, for the finding to show.

    It bisects what happens during the delay, and replays with the delay ending just after each.
    """
    start, end = delay.time, delay.time + int(delay.value)
    changes = [
        Line(time, occurrence.text)
        for occurrence, time in _occurrences(result).items()
        if start <= time < end
    ]
    candidates = sorted(changes + _pauses_during(result, delay), key=lambda line: line.time)

    def is_long_enough(candidate: Line) -> bool:
        shorter = min(candidate.time + 1, end) - start
        plan = {**result.plan, delay.label: shorter}
        return signature in quiet_run(result.scenario, plan).signatures

    index = bisect_left(candidates, True, key=is_long_enough)
    return candidates[index] if index < len(candidates) else None


def _pauses_during(result: Result, delay: Departure) -> list[Line]:
    """Lists the pauses that other tasks reach during a delay, since not all leave a record."""
    end = delay.time + int(delay.value)
    lines = []
    for time, label, spread, _ in survey(result.scenario, result.plan):
        is_pause = spread and spread.kind == "delay" and spread is not WATCH
        is_same_task = (label.actor, label.subject) == (delay.label.actor, delay.label.subject)
        is_during = delay.time <= time < end or (time == end and not is_same_task)
        if is_pause and is_during and label != delay.label:
            lines.append(Line(time, f"{_describe_pause(label)} is reached"))
    return lines


def _first_swap(result: Result, departure: Departure) -> str:
    """Names the first two changes that come in another order than without the departure."""
    times = _occurrences(result)
    usual_run = run(result.scenario, Chooser(without(result.plan, departure.label)))
    for actual, usual in zip(times, _occurrences(usual_run), strict=False):
        if actual != usual:
            lead = times[usual] - times[actual] if usual in times else 0
            by = f" by {_rounded(lead)}" if lead else ""
            return f'; so "{actual.text}" overtakes "{usual.text}"{by}'
    return ""


def _rounded(duration: int) -> str:
    """Formats a duration. From one second on, it is rounded to tenths."""
    return go_duration(duration if duration < SECOND else round(duration, -2))


def _occurrences(result: Result) -> dict[_Occurrence, int]:
    """Returns each change in the cluster with its time, in order."""
    seen = Counter[str]()
    times = {}
    for entry in result.trace:
        if text := happening(entry.record):
            times[_Occurrence(text, seen[text])] = entry.time
            seen[text] += 1
    return times
