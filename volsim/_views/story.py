"""A counterexample as a short story: what was done, what was slow, and what overtook it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from volsim._engine.choices import PARTICULARS, Chooser, Departure
from volsim._search.nearby import without
from volsim._sim.result import Result
from volsim._sim.runs import quiet_run, run, survey
from volsim._views.happenings import happening
from volsim_models.api.klog import go_duration
from volsim_models.core.causes.base import name_in
from volsim_models.core.protocol import WATCH
from volsim_models.csi.requests import Method

MOST_ANALYSED = 8  # departures; each takes a few more runs to explain
MOST_STEPS = 6
_REQUESTS = ("get", "create", "update", "patch", "delete")
_CSI_FAULTS = {
    "csi-error": "fails, and has no effect",
    "csi-timeout": "does its work, but answers DeadlineExceeded",
    "csi-late": "does its work only after its caller has given up",
}


class Line(NamedTuple):
    time: int
    text: str


def story(result: Result, signature: str = "") -> list[Line]:
    """`result` was recorded. The story ends in that signature's finding, or else in the worst."""
    finding = result.finding(signature) if signature else next(iter(result.findings), None)
    analyse = len(result.departures) <= MOST_ANALYSED and not result.is_too_long_to_replay
    lines = list(departure_lines(result, finding.signature() if finding and analyse else ""))
    last = finding.since if finding and finding.verdict == "unsafe" else result.ended
    steps = [
        each for each in result.steps if each.step.acts and not each.error and each.time <= last
    ]
    lines += [
        Line(each.time, f"the scenario's step: {each.step.brief()}") for each in steps[-MOST_STEPS:]
    ]
    lines.sort(key=lambda line: line.time)
    if finding:
        moment = max([finding.since, *(line.time for line in lines if finding.verdict != "unsafe")])
        lines.append(Line(moment, finding.sentences()[0]))
    return lines


def count_departures(result: Result) -> str:
    """How far it is from the typical run. A fault with its particulars counts as one."""
    count = sum(each.kind not in PARTICULARS for each in result.departures)
    return f"{count or 'no'} departure{'s' * (count != 1)} from the typical run"


def departure_lines(result: Result, signature: str) -> Iterator[Line]:
    strikes = iter(result.strikes)
    for each in result.departures:
        actor, subject, site, _ = each.label
        if site.endswith(".strike"):
            where = f'{actor} is at "{site.removesuffix(".strike")}" for {subject}'
            yield Line(each.time, f"as {where}, {next(strikes).story} ({each.value})")
        elif not each.spread:
            yield Line(each.time, told(each))
        elif each.kind not in PARTICULARS:
            effect = _effect(result, each, signature) if signature else ""
            yield Line(each.time, told(each) + effect)


def told(departure: Departure) -> str:
    """A delay, an order, or the fault of one call."""
    _, (actor, subject, site, _), value, spread = departure
    if not spread:
        call, what = site.removesuffix(".fault"), _CSI_FAULTS.get(str(value))
        text = (
            f"{call} for {subject} {what}" if what else f"{_slow_step(actor, subject, call)} fails"
        )
        return f"{text} ({value})"
    if spread.kind == "order":
        return f"{actor} starts {site} at item {int(value) + 1}"
    took, typical = go_duration(int(value)), go_duration(spread.typical)
    if site == "phase":
        return f"the {subject} loop of {actor} first ticks after {took}, not {typical}"
    usually = f"not {typical}" if spread.typical else "not an instant"
    return f"{_slow_step(actor, subject, site)} takes {took}, {usually}"


def _slow_step(actor: str, subject: str, site: str) -> str:
    verb, _, kind = site.partition(" ")
    if verb == "watch":
        return f"the news of {kind} {subject} on its way to {actor}"
    if verb in _REQUESTS and kind:
        return f"the request of {actor} to {verb} {kind} {subject}"
    if site in list(Method):
        return f"{site} for {subject}"
    if actor == "operator":
        return "the scenario's next step" if site == "wait" else f"the scenario's {site}"
    whose = f"pod {name_in(subject)}" if subject.startswith("<") else subject
    return f'"{site}" in {actor} for {whose}'


def _effect(result: Result, departure: Departure, signature: str) -> str:
    """For a delay, the last thing that has to happen during it. Else the first two that swap."""
    began, label, value, spread = departure
    happened = _happenings(result)
    if spread and spread.kind == "delay":
        end = began + int(value)
        during = [(time, text) for (text, _), time in happened.items() if began <= time < end]
        during = sorted(during + _pauses(result, departure), key=itemgetter(0))

        def is_enough(moment: tuple[int, str]) -> bool:
            shorter = {**result.plan, label: min(moment[0] + 1, end) - began}
            return signature in quiet_run(result.scenario, shorter).signatures

        if (index := bisect_left(during, True, key=is_enough)) < len(during):
            time, text = during[index]
            margin = f"overtakes it by {_gap(end - time)}" if time < end else "just overtakes it"
            return f"; this {margin}: {text}"
    usual = _happenings(run(result.scenario, Chooser(without(result.plan, label))))
    for first, second in zip(happened, usual, strict=False):
        if first != second:
            gap = happened[second] - happened[first] if second in happened else 0
            by = f" by {_gap(gap)}" if gap else ""
            return f'; so "{first[0]}" overtakes "{second[0]}"{by}'
    return ""


def _pauses(result: Result, delay: Departure) -> list[tuple[int, str]]:
    """Where no record marks what overtook a step, another task's point in the code does."""
    end = delay.time + int(delay.value)
    return [
        (time, f"{_slow_step(*label[:3])} is reached")
        for time, label, spread, _ in survey(result.scenario, result.plan)
        if spread and spread.kind == "delay" and spread is not WATCH
        if delay.time <= time <= end and label != delay.label
        if time < end or label[:2] != delay.label[:2]
    ]


def _gap(duration: int) -> str:
    return go_duration(duration if duration < 1000 else round(duration, -2))


def _happenings(result: Result) -> dict[tuple[str, int], int]:
    """The time of each, by its text and how often that has come up before."""
    seen, times = Counter[str](), {}
    for entry in result.trace:
        if text := happening(entry.record):
            times[text, seen[text]] = entry.time
            seen[text] += 1
    return times
