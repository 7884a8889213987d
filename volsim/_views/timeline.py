"""A run as lanes over time, which both the plot and the terminal draw."""

from collections import Counter
from typing import Self

from attrs import Factory, evolve, frozen

from volsim._sim.result import Result
from volsim._views.lanes import KINDS, Lane, LaneBuilder, Mark
from volsim_models.core.protocol import SECOND


@frozen
class Timeline:
    """Times are milliseconds. Every text may come from the user's files."""

    title: str
    verdict: str
    lanes: list[Lane]
    steps: list[Mark]  # what the operator did
    faults: list[Mark]  # what a search added
    finding: Mark | None  # when the worst finding began, and its symptom
    causes: list[str]  # its chain, from the symptom to the root
    end: int
    cause_times: list[int | None] = Factory(list)  # for each link, when its record happened
    left_out: int = 0  # how many more lanes there were

    @property
    def root(self) -> Mark | None:
        """When the root cause came about, if it did at one moment."""
        time = self.cause_times[-1] if len(self.cause_times) > 1 else None
        return None if time is None else Mark(time, self.causes[-1])

    def moments(self) -> list[int]:
        """Every time at which something new happens, in order. A repeated failure is not new."""
        times = {0, self.end, *(mark.time for mark in self.steps + self.faults)}
        times |= {mark.time for mark in (self.finding, self.root) if mark}
        for lane in self.lanes:
            times |= {time for span in lane.spans for time in span[:2]}
            times |= {mark.time for mark in lane.retries}
            firsts = {(mark.text, mark.is_root): mark.time for mark in reversed(lane.failures)}
            times.update(firsts.values())
        return sorted(times)

    def narrowed(self, most: int) -> Self:
        kept = set(ranked(self.lanes)[:most])
        lanes = [lane for lane in self.lanes if lane in kept]
        return evolve(self, lanes=lanes, left_out=self.left_out + len(self.lanes) - len(lanes))


def ranked(lanes: list[Lane]) -> list[Lane]:
    """The chain's lanes, then the other lanes of its pods, then some of each kind."""
    involved = {lane.pod for lane in lanes if lane.is_cause and lane.pod}
    seen: Counter[str] = Counter()
    ranks = {}
    for lane in lanes:
        seen[lane.kind] += 1
        ranks[lane] = not lane.is_cause, lane.pod not in involved, seen[lane.kind]
    return sorted(lanes, key=ranks.__getitem__)


def clock_time(time: int) -> str:
    """Such as 0.25s, 16.1s or 6m20s."""
    if time < 100 * SECOND:
        return f"{round(time / SECOND, 2 if time < 10 * SECOND else 1):g}s"
    minutes, rest = divmod(round(time / SECOND), 60)
    return f"{minutes}m{rest:02}s" if minutes < 100 else f"{minutes // 60}h{minutes % 60:02}m"


def with_time(sentence: str, time: int | None) -> str:
    """A link of a chain, and when its record happened."""
    return sentence if time is None else f"{sentence} (at {clock_time(time)})"


def timeline(result: Result) -> Timeline:
    worst = result.findings[0] if result.findings else None
    finding = Mark(worst.since, worst.sentences()[0]) if worst else None
    times = worst.moments() if worst else []
    causes = worst.causes if worst else ()
    builder = LaneBuilder(len(result.scenario.cluster.nodes) > 1, causes[-1] if causes else None)
    for entry in result.trace:
        builder.add(entry.time, entry.record)
    steps, faults = _steps(result), _faults(result)
    marks = [*steps, *faults, *([finding] if finding else [])]
    end = max([builder.last_change, *filter(None, times), *(mark.time for mark in marks)]) + SECOND
    for key, lane in builder.lanes.items():
        lane.is_cause = key.is_named_in(causes)
        lane.become(end)
    lanes = [lane for lane in builder.lanes.values() if lane.spans or lane.failures]
    return Timeline(
        title=result.scenario.title,
        verdict=result.verdict,
        lanes=sorted(lanes, key=lambda lane: KINDS.index(lane.kind)),
        steps=steps,
        faults=faults,
        finding=finding,
        causes=worst.sentences() if worst else [],
        cause_times=times,
        end=end,
    )


def _steps(result: Result) -> list[Mark]:
    active = (each for each in result.steps if each.step.acts)
    return sorted((Mark(each.time, each.step.brief()) for each in active), key=lambda m: m.time)


def _faults(result: Result) -> list[Mark]:
    marks = []
    for each in (each for each in result.departures if not each.spread):
        site, _, how = each.label.site.rpartition(".")
        marks.append(
            Mark(each.time, f"fault: {each.value}" + (f" on {site}" if how == "fault" else ""))
        )
    return marks
