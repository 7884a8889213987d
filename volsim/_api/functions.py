"""Load, run, explore, replay and check. Bad input raises InputError."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from attrs import evolve

from volsim._api.inputs import Fault, Property, Scenario, Schedule
from volsim._api.results import Check, File, Result, Search
from volsim._errors import InputError
from volsim._scenario import scenario as scenarios
from volsim._scenario.faults import FAULTS
from volsim._scenario.fix_files import read_overrides
from volsim._scenario.reading.document import Value, read_documents
from volsim._scenario.reading.sources import read_text
from volsim._search import explore as searches
from volsim._search import schedule as schedules
from volsim._search.counterexample import load_counterexample, read_counterexample
from volsim._search.defaults import CHECK_RUNS, EXPLORE_RUNS
from volsim._search.departures import Departure, schedule_of
from volsim._sim import runs as runs_once
from volsim._tools.check import check as checks

T = TypeVar("T")
Fix = File | int  # a Python file, a shipped fix's name, or the number of an upstream PR


def load(
    *sources: File,
    kubernetes: str | None = None,
    fixes: Iterable[Fix] = (),
    reverts: Iterable[int] = (),
    drivers: Iterable[File] = (),
) -> Scenario:
    """One scenario, from files, folders or a shipped experiment's name."""
    if not sources:
        raise InputError("load() needs a file, a folder or an experiment's name")
    overrides = _overrides(kubernetes, fixes, reverts, drivers)
    return Scenario(scenarios.load(_texts(sources), overrides))


def loads(
    text: str,
    *,
    kubernetes: str | None = None,
    fixes: Iterable[Fix] = (),
    reverts: Iterable[int] = (),
    drivers: Iterable[File] = (),
) -> Scenario:
    """One scenario, from YAML."""
    overrides = _overrides(kubernetes, fixes, reverts, drivers)
    return Scenario(scenarios.build(read_text(text, "<text>"), "text", "<text>", overrides))


def run(
    scenario: Scenario | File,
    schedule: Schedule | Iterable[Departure] | None = None,
    *,
    faults: Iterable[Fault] = (),
    fixes: Iterable[Fix] = (),
    properties: Iterable[Property] = (),
) -> Result:
    """Makes one run: the typical one, unless a schedule, an ordering or faults are given."""
    checked, inner = prepared(scenario, fixes, properties), _schedule(schedule or ())
    if faults := list(faults):
        if not all(isinstance(each, Fault) for each in faults):
            raise InputError("faults: give each as volsim.Fault(kind, when); explore takes kinds")
        kinds = tuple(dict.fromkeys(fault.kind for fault in faults))
        plan = runs_once.run(checked, schedules.RandomChooser(inner), recording=False).plan
        chances = Counter(
            kind for point in runs_once.survey(checked, plan, kinds) for kind in point.faults
        )
        places = [(round(each.when * max(0, chances[each.kind] - 1)), each.kind) for each in faults]
        inner = evolve(inner, faults=tuple(places))
        checked = evolve(checked, fault_kinds=kinds, most_faults=len(faults))
    elif struck := [each for each in inner.plan.values() if isinstance(each, str)]:
        checked = evolve(checked, fault_kinds=tuple(dict.fromkeys(struck)), most_faults=len(struck))
    chooser = None if inner == schedules.Schedule() else schedules.RandomChooser(inner)
    return Result(runs_once.run(checked, chooser, recording=False))


def _schedule(given: Schedule | Iterable[Departure]) -> schedules.Schedule:
    if isinstance(given, Schedule):
        return schedules.Schedule(given.seed, given.density, given.slow_sites)
    ordering = list(given)
    for each in ordering:
        if not isinstance(each, Departure):
            raise InputError(f"an ordering is made of volsim.Departure, and not of {each!r:.60}")
        if isinstance(each.choice, str):
            Value(each.choice, repr(each), 0).one_of(FAULTS, "fault")
        elif not (isinstance(each.choice, int) and each.choice >= 0):
            raise InputError(f"{each}: the choice is a whole number from 0, or a kind of fault")
    return schedule_of(ordering)


def explore(
    scenario: Scenario | File,
    *,
    faults: Iterable[str] | None = None,
    fixes: Iterable[Fix] = (),
    properties: Iterable[Property] = (),
    runs: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    bound: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Search:
    """Searches delays, orders and faults. With a `bound`, it tries every plan up to that size."""
    checked = prepared(scenario, fixes, properties)
    if faults is not None:
        checked = scenarios.with_faults(checked, read_overrides(faults=_texts(faults)).faults or ())
    usual = None if bound else EXPLORE_RUNS
    with searches.budget_for(usual, runs, seconds, seed, jobs, scheduler) as budget:
        search = searches.explore(checked, budget, bound)
    if search.interrupted:
        raise KeyboardInterrupt
    return Search(search)


def replay(
    counterexample: File | Mapping[str, Any],
    *,
    kubernetes: str | None = None,
    fixes: Iterable[Fix] = (),
    drivers: Iterable[File] = (),
    properties: Iterable[Property] = (),
) -> Result:
    """A saved counterexample, or its JSON. Give it the Python files and properties that it had."""
    overrides = _overrides(kubernetes, fixes, (), drivers)
    if isinstance(counterexample, Mapping):
        documents = read_documents(json.dumps(dict(counterexample)).encode(), "<counterexample>")
        saved = read_counterexample(documents, "<counterexample>", overrides)
    else:
        saved = load_counterexample(os.fspath(counterexample), overrides)
    checked = evolve(saved.scenario, properties=_own(properties))
    return Result(runs_once.quiet_run(checked, saved.plan))


def check(
    fix: Fix,
    *scenarios: Scenario | File,
    kubernetes: str | None = None,
    faults: Iterable[str] | None = None,
    drivers: Iterable[File] = (),
    properties: Iterable[Property] = (),
    runs: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    fixes: Iterable[Fix] = (),
    strict: bool = False,
) -> Check:
    """Says whether a fix cures those scenarios, or the ones that it names, and what else it breaks.

    `fixes` and `drivers` are there on both sides. It uses every core, unless it is given `jobs`, or
    properties, which may not be able to leave this process.
    """
    if (own := _own(properties)) and jobs is None:
        jobs = 1
    sources = [
        each._checked if isinstance(each, Scenario) else os.fspath(each) for each in scenarios
    ]
    overrides, (name,) = _overrides(kubernetes, fixes, (), drivers, faults), _texts([fix])
    with searches.budget_for(CHECK_RUNS, runs, seconds, seed, jobs, scheduler) as budget:
        done = checks.check(checks.read_fix(name), sources, overrides, budget, own, strict)
    if done.interrupted:
        raise KeyboardInterrupt
    return Check(done)


def _texts(items: Iterable[Fix]) -> list[str]:
    """Returns the items as strings. A lone string, number or path counts as a list of one."""
    listed = [items] if isinstance(items, str | int | os.PathLike) else items
    return [str(each) if isinstance(each, int) else os.fspath(each) for each in listed]


def _overrides(
    kubernetes: str | None,
    fixes: Iterable[Fix],
    reverts: Iterable[int],
    drivers: Iterable[File],
    faults: Iterable[str] | None = None,
) -> scenarios.Overrides:
    if not isinstance(kubernetes, str | None):
        raise InputError(f'kubernetes={kubernetes!r}: give it as text, so that "1.20" is not 1.2')
    kinds = None if faults is None else _texts(faults)
    return read_overrides(kubernetes, _texts(fixes), _texts(reverts), kinds, _texts(drivers))


def _own(properties: Iterable[Property]) -> tuple[scenarios.Property, ...]:
    listed = list(properties)
    if not all(isinstance(each, Property) for each in listed):
        raise InputError("properties: wrap each function in volsim.always or volsim.eventually")
    return tuple(each._own for each in listed)


def prepared(
    scenario: Scenario | File, fixes: Iterable[Fix], properties: Iterable[Property]
) -> scenarios.Scenario:
    if not isinstance(scenario, Scenario | str | os.PathLike):
        raise InputError(f"expected a Scenario or one path, but found {scenario!r:.60}")
    checked = (scenario if isinstance(scenario, Scenario) else load(scenario))._checked
    given = read_overrides(fixes=_texts(fixes))
    fixed = scenarios.with_fixes(checked, given.fixes, given.patches)
    return evolve(fixed, properties=_own(properties))
