"""Turns a scenario and a plan into a scenario alone, with steps that a real cluster can take."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from attrs import evolve

from volsim._engine.choices import PARTICULARS, Chooser, Departure, Plan
from volsim._json import Json
from volsim._observe.pods import StatusChange
from volsim._scenario.faults import WORLD_FAULTS
from volsim._scenario.scenario import Scenario, header_for, rebuilt
from volsim._scenario.steps.control import WaitStep
from volsim._search.schedule import RandomChooser, Schedule
from volsim._sim.context import REACTION
from volsim._sim.result import Result
from volsim._sim.runs import run
from volsim_models.api.klog import go_duration
from volsim_models.core.protocol import COMMAND, MINUTE, SECOND
from volsim_models.core.records import Transition
from volsim_models.csi.calls import LATENESS, Call
from volsim_models.csi.requests import Method
from volsim_models.volume.csi_plugin import CSI_TIMEOUT

CLEARANCE = 30 * SECOND  # between the last change and the last checkpoint, as real times vary
HOLD = 20 * SECOND  # for which a call that times out may keep its caller waiting
UPSET_RUNS, UPSET_DENSITY = 30, 0.1
LONGEST_WAIT = 10 * MINUTE
_WORK = {"attach": Method.CONTROLLER_PUBLISH, "detach": Method.CONTROLLER_UNPUBLISH}  # by pause


class Staged(NamedTuple):
    result: Result  # the model's run of it
    unstaged: list[Departure]  # those that no step can bring about
    lost: list[str]  # the plan's signatures that do not show without those
    steadiness: float  # the share of runs with small delays that show the finding


def stage(scenario: Scenario, plan: Plan) -> Staged:
    """Turns the plan into steps, and picks the steps that small delays upset least."""
    planned = run(scenario, Chooser(plan))
    wanted = [each for each in planned.signatures if each == scenario.known_signature]
    wanted = wanted or planned.signatures[:1]
    holds = (0, HOLD) if "csi-timeout" in plan.values() else (0,)
    tried = [_steps_for(planned, hold) for hold in holds]
    steadiness = [_steadiness(_with_steps(scenario, each), wanted) if plan else 1 for each in tried]
    steps = tried[steadiness.index(max(steadiness))]
    result = run(_with_steps(scenario, steps))
    if (wait := _still_changing(result)) > 0:
        result = run(_with_steps(scenario, [*steps, {"sleep": f"{wait // SECOND + 1}s"}]))
    unstaged = [each for each in planned.departures if not (_method(each) or _is_strike(each))]
    lost = [each for each in wanted if each not in result.signatures]
    return Staged(result, unstaged, lost, max(steadiness))


def _steps_for(planned: Result, hold: int) -> list[Json]:
    written = planned.scenario.written_spec.get("steps")
    if written is None:
        written = _default_steps(planned)
    if branches := list(_strikes(planned)):
        written = [{"parallel": [written, *branches]}]
    return [*_injections(planned, hold), *written]


def _default_steps(planned: Result) -> list[Json]:
    """Writes out what the model does without steps, with a checkpoint before the first delete."""
    steps = [each.step for each in planned.steps]
    waits = [each.data for each in takewhile(lambda step: isinstance(step, WaitStep), steps)]
    return [
        {"sleep": "2s"},
        *waits,
        *([] if planned.departures else [{"checkpoint": "running"}]),
        *(each.data for each in steps[len(waits) :]),
    ]


def _steadiness(scenario: Scenario, wanted: list[str]) -> float:
    """Returns the share of runs with small delays that show the finding; 0 if no typical does."""
    upsets = (RandomChooser(Schedule(seed, UPSET_DENSITY)) for seed in range(UPSET_RUNS))
    runs = (run(scenario, each, recording=False) for each in (Chooser({}), *upsets))
    typical, *others = (set(wanted) <= set(each.signatures) for each in runs)
    return (1 + sum(others)) / (1 + UPSET_RUNS) if typical else 0


def _with_steps(scenario: Scenario, steps: list[Json]) -> Scenario:
    """Returns the scenario with these steps, and with no faults allowed."""
    spec = {k: v for k, v in scenario.written_spec.items() if k not in ("faults", "expect")}
    spec["steps"] = steps
    if scenario.deferred:
        spec["deferred"] = sorted("/".join(each) for each in scenario.deferred)
    again = rebuilt(scenario, [header_for(spec, scenario.name), *scenario.manifests])
    return evolve(again, most_faults=0, fault_kinds=())


def _method(departure: Departure) -> str:
    """Returns the CSI call's name if this departure is the driver's doing, or else nothing."""
    site, _, aspect = departure.label.site.partition(".")
    method = _WORK.get(site, site)
    by_driver = departure.label.actor.startswith("driver/") and aspect in ("", "fault", "lateness")
    return str(method) if method in list(Method) and by_driver else ""


def _is_strike(departure: Departure) -> bool:
    return departure.value in WORLD_FAULTS or departure.kind in PARTICULARS


def _injections(result: Result, hold: int) -> Iterator[Json]:
    """Yields an `inject` for each call up to the last that departs, as they are used in turn."""
    calls = [entry.record for entry in result.trace if isinstance(entry.record, Call)]
    by_call: dict[Call, list[Departure]] = defaultdict(list)
    for each in filter(_method, result.departures):
        alike = [c for c in calls if (c.method, c.subject) == (_method(each), each.label.subject)]
        by_call[[call for call in alike if call.arrived <= each.time][-1]].append(each)
    for method, volume in dict.fromkeys((call.method, call.volume) for call in by_call):
        alike = [call for call in calls if (call.method, call.volume) == (method, volume)]
        for call in alike[: 1 + max(map(alike.index, by_call.keys() & alike))]:
            where = {"call": method.value, "volume": volume, "times": 1}
            yield {"inject": where | _effect(by_call.get(call, []), hold)}


def _effect(by_call: list[Departure], hold: int) -> Json:
    kinds = [each.value for each in by_call if not each.spread]
    delay = sum(int(each.value) for each in by_call if each.spread)
    if "csi-timeout" in kinds:
        delay = max(delay, hold)
    if "csi-late" in kinds:
        chosen = any(each.label.site.endswith(".lateness") for each in by_call)
        delay += CSI_TIMEOUT + (0 if chosen else LATENESS.typical)
    effect: Json = {"delay": go_duration(delay)} if delay else {}
    if "csi-timeout" in kinds:
        return effect | {"code": "DeadlineExceeded", "effect": True}
    return effect | ({"code": "Internal"} if "csi-error" in kinds else {})


def _strikes(result: Result) -> Iterator[list[Json]]:
    """Yields the steps of each fault, timed from the last call that was the first of its kind."""
    firsts: dict[str, int] = {}
    for time, _, record, _ in result.trace:
        if isinstance(record, Call):
            firsts.setdefault(record.method.value, time)
    for strike in result.strikes:
        before = [(time, method) for method, time in firsts.items() if time <= strike.time]
        since, method = max(before, default=(0, ""))
        timeout = go_duration(since + 2 * MINUTE)
        anchor: list[Json] = [{"wait": {"call": method, "timeout": timeout}}] if method else []
        lag = COMMAND.typical + (REACTION.typical if anchor else 0)
        yield [
            *anchor,
            {"sleep": go_duration(max(0, strike.time - since - lag))},
            *(step.data for step in strike.steps),
        ]


def _still_changing(result: Result) -> int:
    """Returns how long the last checkpoint must wait, to come well after the last change."""
    ended: int = round(result.checkpoints.get("end", {"t": 0})["t"] * SECOND)
    moments = [
        time
        for time, _, record, _ in result.trace
        if time <= ended + LONGEST_WAIT and _is_change(record)
    ]
    return max(moments, default=0) + CLEARANCE - ended


def _is_change(record: object) -> bool:
    if isinstance(record, Transition):
        return record.before != record.after and record.lifecycle not in (
            "operation",
            "subPath bind",
        )
    return isinstance(record, StatusChange) and record.status in ("Running", "Gone")
