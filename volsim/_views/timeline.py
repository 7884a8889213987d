"""Builds a run's lanes over time, which both the plot and the terminal draw."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest

from attrs import Factory, evolve, frozen

from volsim._engine.choices import Departure
from volsim._errors import InputError
from volsim._explain.findings import Finding
from volsim._sim.result import Result
from volsim._views.labels import PodLabels, program_of
from volsim._views.lane_builder import LaneBuilder
from volsim._views.lanes import (
    Key,
    Lane,
    Mark,
    Span,
    Tone,
    in_drawing_order,
    spans_nodes,
    without_idle_counts,
)
from volsim._views.selection import NO_SELECTION, Selection
from volsim_models.api.klog import go_duration
from volsim_models.core.protocol import SECOND

MOST_DELAYS = 4  # that are drawn; a run that was not shrunk has hundreds
_FIRST_NODES = 2  # whose lanes are kept before those of other nodes that no finding names


@frozen
class Timeline:
    """All that is drawn of one run. Times are milliseconds. Any text may be a user's."""

    title: str
    verdict: str
    lanes: list[Lane]
    steps: list[Mark]  # what the operator did
    faults: list[Mark]  # what a search added
    finding: Mark | None  # when the finding began, and its symptom
    causes: list[str]  # its chain, from the symptom to the root
    end: int
    cause_times: list[int | None] = Factory(list)  # for each link, when its record happened
    left_out: int = 0  # how many more lanes there were
    start: int = 0
    has_groups: bool = False  # whether the run has lanes on several nodes, which are then named

    @property
    def root(self) -> Mark | None:
        """When the root cause came about, if it did at one moment."""
        time = self.cause_times[-1] if len(self.cause_times) > 1 else None
        return None if time is None else Mark(time, self.causes[-1])

    def shows(self, time: int) -> bool:
        return self.start <= time <= self.end

    def moments(self) -> set[int]:
        """Returns every time at which something new happens. A repeated failure is not new."""
        times = {self.start, self.end, *(mark.time for mark in self.steps + self.faults)}
        times |= {time for time in self.cause_times if time is not None and self.shows(time)}
        for lane in self.lanes:
            times |= {time for span in lane.spans for time in (span.start, span.end)}
            times |= {mark.time for mark in lane.retries}
            first_failures = {mark.text: mark.time for mark in reversed(lane.failures)}
            times.update(first_failures.values())
        return times


def timeline(result: Result, signature: str = "") -> Timeline:
    """Builds the timeline of a recorded run, with that signature's finding or else the worst."""
    return timelines([result], signature)[0]


def timelines(
    results: Sequence[Result], signature: str = "", selection: Selection = NO_SELECTION
) -> list[Timeline]:
    """Builds timelines to compare. They have the same lanes, in one order, and the same end."""
    builders = [_filled_builder(result) for result in results]
    findings = [shown_finding(result, signature) for result in results]
    last = max(map(_last_moment, results, builders, findings))
    start, end = selection.start or 0, selection.end or last + SECOND
    if start > last:
        raise InputError(
            f"the window begins at {clock_time(start)}, "
            f"but nothing happens in this run after {clock_time(last)}"
        )
    sides = [
        [*_delay_lanes(result), *builder.finish(last + SECOND, finding.causes if finding else ())]
        for result, builder, finding in zip(results, builders, findings, strict=True)
    ]
    end = min(end, last + SECOND)
    has_groups = spans_nodes(lane for lanes in sides for lane in lanes)
    if selection.lanes:
        selection.check_lanes([name for lanes in sides for lane in lanes for name in lane.names])
        sides = [[lane for lane in lanes if selection.includes(lane.names)] for lanes in sides]
    else:
        sides = list(map(without_idle_counts, sides))
    if selection.has_window:
        sides = [_in_window(lanes, start, end) for lanes in sides]
    nodes = [node.name for node in results[0].scenario.cluster.nodes]
    return [
        Timeline(
            title=result.scenario.title,
            verdict=finding.verdict if finding else result.verdict,
            lanes=lanes,
            steps=[mark for mark in _steps(result) if start <= mark.time <= end],
            faults=[mark for mark in _faults(result) if start <= mark.time <= end],
            finding=Mark(finding.since, finding.sentences()[0]) if finding else None,
            causes=finding.sentences() if finding else [],
            cause_times=finding.moments() if finding else [],
            start=start,
            end=end,
            has_groups=has_groups,
        )
        for result, finding, lanes in zip(results, findings, _aligned(sides, nodes), strict=True)
    ]


def shown_finding(result: Result, signature: str) -> Finding | None:
    """Returns the finding with that signature if the run has it, or else the worst."""
    if signature in result.signatures:
        return result.finding(signature)
    return next(iter(result.findings), None)


def longest_delays(result: Result) -> list[Departure]:
    """Returns the few delays of a run that are drawn, in the order in which they began."""
    delays = [each for each in result.departures if each.kind == "delay"]
    longest = nlargest(MOST_DELAYS, delays, key=lambda each: int(each.value))
    return [each for each in delays if each in longest]


def narrowed(sides: Sequence[Timeline], most: int) -> list[Timeline]:
    """Keeps the same few lanes of each of the timelines: those that matter most to any."""
    rankings = [ranked(side.lanes) for side in sides]
    keys = [lane.key for equals in zip(*rankings, strict=True) for lane in equals]
    kept = set(list(dict.fromkeys(keys))[:most])
    return [
        evolve(
            side,
            lanes=[lane for lane in side.lanes if lane.key in kept],
            left_out=side.left_out + len(side.lanes) - len(kept),
        )
        for side in sides
    ]


def ranked(lanes: list[Lane]) -> list[Lane]:
    """Sorts lanes by how much they matter, from those on the chain to those of other nodes."""
    pods = {lane.pod for lane in lanes if lane.is_cause and lane.pod}
    nodes = {lane.node for lane in lanes if lane.is_cause}
    nodes.update(list(dict.fromkeys(lane.node for lane in lanes if lane.node))[:_FIRST_NODES])
    seen = Counter[tuple[str, str]]()

    def rank(lane: Lane) -> tuple[bool | int, ...]:
        seen[lane.kind, lane.node] += 1
        return (
            not lane.is_cause,
            not (lane.is_held or lane.kind in ("outage", "delay")),
            lane.kind != "references",
            lane.pod not in pods,
            lane.node not in nodes,
            seen[lane.kind, lane.node],
        )

    return sorted(lanes, key=rank)


def clock_time(time: int) -> str:
    """Formats a time for a reader, such as 0.25s, 16.1s or 6m20s."""
    if time < 100 * SECOND:
        return f"{round(time / SECOND, 2 if time < 10 * SECOND else 1):g}s"
    minutes, rest = divmod(round(time / SECOND), 60)
    return f"{minutes}m{rest:02}s" if minutes < 100 else f"{minutes // 60}h{minutes % 60:02}m"


def with_time(sentence: str, time: int | None) -> str:
    """Adds to a link of a chain when its record happened."""
    return sentence if time is None else f"{sentence} (at {clock_time(time)})"


def _filled_builder(result: Result) -> LaneBuilder:
    builder = LaneBuilder(result, PodLabels(result.trace))
    for entry in result.trace:
        builder.add(entry.time, entry.record)
    return builder


def _last_moment(result: Result, builder: LaneBuilder, finding: Finding | None) -> int:
    marks = (mark.time for mark in _steps(result) + _faults(result))
    delays = (each.time + int(each.value) for each in longest_delays(result))
    links = filter(None, finding.moments() if finding else ())
    return max([builder.last_change, *marks, *delays, *links])


def _aligned(sides: list[list[Lane]], nodes: list[str]) -> list[list[Lane]]:
    """Gives each side the lanes of all. One that its own run lacks is empty."""
    every = in_drawing_order({lane.key: lane for lanes in sides for lane in lanes}.values(), nodes)
    aligned = []
    for lanes in sides:
        own = {lane.key: lane for lane in lanes}
        aligned.append([own.get(e.key) or Lane(e.key, e.label, e.pod, e.volume) for e in every])
    return aligned


def _in_window(lanes: list[Lane], start: int, end: int) -> list[Lane]:
    parts = (_cut(lane, start, end) for lane in lanes)
    return [each for each in parts if each]


def _cut(lane: Lane, start: int, end: int) -> Lane | None:
    """Returns the part of a lane that lies in a window, if anything does."""
    spans = [
        span._replace(start=max(span.start, start), end=min(span.end, end))
        for span in lane.spans
        if span.start < end and span.end > start
    ]
    failures = [mark for mark in lane.failures if start <= mark.time <= end]
    retries = [mark for mark in lane.retries if start <= mark.time <= end]
    if not (spans or failures):
        return None
    return evolve(lane, spans=spans, failures=failures, retries=retries)


def _delay_lanes(result: Result) -> list[Lane]:
    lanes = []
    for time, label, value, _ in longest_delays(result):
        program, node = program_of(label.actor)
        span = Span(time, time + int(value), "delayed", Tone.DELAYED)
        text = f"{program}: {label.site} takes {go_duration(int(value))}"
        lanes.append(Lane(Key("delay", repr(label), node), text, spans=[span]))
    return lanes


def _steps(result: Result) -> list[Mark]:
    active = (each for each in result.steps if each.step.acts)
    return sorted((Mark(each.time, each.step.brief()) for each in active), key=lambda m: m.time)


def _faults(result: Result) -> list[Mark]:
    marks = []
    for each in result.departures:
        if not each.spread:
            site, _, how = each.label.site.rpartition(".")
            on_call = f" on {site}" if how == "fault" else ""
            marks.append(Mark(each.time, f"fault: {each.value}{on_call}"))
    return marks
