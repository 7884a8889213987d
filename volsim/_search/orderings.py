"""Delays and faults as Hypothesis's own data, so that its shrinker and database work on them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from random import Random
from typing import Any, TypeVar

import hypothesis
from hypothesis import strategies as st

from volsim._engine.choices import Label, Point
from volsim._scenario.scenario import Scenario
from volsim._search.departures import Departure, Ordering
from volsim._sim.faults import OUTAGES
from volsim._sim.runs import survey
from volsim_models.core.protocol import SECOND, Spread

T = TypeVar("T")

DELAYS = (20, 50, 100, 200, 500, SECOND, 3 * SECOND, 10 * SECOND, 30 * SECOND)
MOST_DELAYS = 24  # in one list
PROBES = 2  # runs with a fault, for the choices that the typical run does not come upon
# Hypothesis draws larger numbers partly from the constants of whichever modules are imported.
MOST_OPTIONS = 90
BYTES_FOR_A_DRAW = 2048


def orderings(scenario: Scenario, typical: Sequence[Point]) -> st.SearchStrategy[Ordering]:
    """Draws faults, and then delays. `typical` has the choices of the typical run.

    Each departure is one element of a list, so that the shrinker can drop it and keep the rest.
    """
    points = _with_choices_after_faults(scenario, typical)
    numeric = [each for each in points if each.spread and _values(each.spread)]
    # Lists of lists give some runs a few delays, and others dozens.
    delays = st.lists(st.lists(_numeric_departures(numeric), max_size=MOST_DELAYS), max_size=12)
    kinds = [kind for kind in scenario.fault_kinds if any(kind in each.faults for each in points)]
    one_fault = st.one_of([_faults(kind, points) for kind in kinds])
    faults = st.lists(one_fault, max_size=scenario.most_faults) if kinds else st.just([])
    return st.tuples(faults, delays if numeric else st.just([])).map(_joined)


def drawer(strategy: st.SearchStrategy[T]) -> Callable[[Random], T | None]:
    """Gives a function that draws from the strategy with seeded bytes, or None if they run out.

    It goes through Hypothesis's entry for fuzzers, which touches neither the user's Hypothesis
    home nor their profile, and works inside a test of theirs.
    """
    drawn: list[T] = []

    def keep(value: T) -> None:
        drawn.append(value)

    def as_test() -> Any:
        settings = hypothesis.settings(
            database=None, deadline=None, verbosity=hypothesis.Verbosity.quiet
        )
        return settings(hypothesis.given(strategy)(keep)).hypothesis.fuzz_one_input  # type: ignore[attr-defined]

    if hypothesis.currently_in_test_context():  # there, `given` refuses to make another test
        with ThreadPoolExecutor(1) as elsewhere:
            fuzz = elsewhere.submit(as_test).result()
    else:
        fuzz = as_test()

    def draw(random: Random) -> T | None:
        fuzz(random.randbytes(BYTES_FOR_A_DRAW))
        return drawn.pop() if drawn else None

    return draw


def _joined(lists: tuple[list[Departure], list[list[Departure]]]) -> Ordering:
    faults, delays = lists
    return *faults, *chain.from_iterable(delays)


def _with_choices_after_faults(scenario: Scenario, typical: Sequence[Point]) -> list[Point]:
    """Adds the choices that come up only in a retry or after a restart."""
    points = {each.label: each for each in typical}
    random = Random(0)
    for kind in random.sample(scenario.fault_kinds, min(PROBES, len(scenario.fault_kinds))):
        if chances := [each.label for each in typical if kind in each.faults]:
            plan = {chances[len(chances) // 2]: kind}
            for point in survey(scenario, plan, scenario.fault_kinds):
                points.setdefault(point.label, point)
    return list(points.values())


def _some_of(options: Collection[T]) -> st.SearchStrategy[T]:
    """Draws one of the options. Of very many, it keeps to an evenly spread sample."""
    step = -(-len(options) // MOST_OPTIONS)
    return st.sampled_from(list(options)[::step])


def _by_site(points: Iterable[Point]) -> list[list[Point]]:
    """Groups the points, so that a site with many visits is drawn no more often than another."""
    sites: dict[tuple[str, str], list[Point]] = {}
    for point in points:
        sites.setdefault((point.label.actor, point.label.site), []).append(point)
    return list(sites.values())


def _one_site_of(sites: list[st.SearchStrategy[T]]) -> st.SearchStrategy[T]:
    if len(sites) <= MOST_OPTIONS:
        return st.sampled_from(sites).flatmap(_itself)
    groups = -(-len(sites) // MOST_OPTIONS)
    return _one_site_of([_one_site_of(sites[first::groups]) for first in range(groups)])


def _itself(strategy: st.SearchStrategy[T]) -> st.SearchStrategy[T]:
    return strategy


def _values(spread: Spread) -> list[int]:
    """Gives the values other than the typical one that a choice may be given, mildest first."""
    typical, least, most, kind = spread
    if kind == "delay":
        return [each for each in DELAYS if typical < each < most] + [most]
    if kind == "timing":
        return [least + (most - least) * quarter // 4 for quarter in range(5)]
    return list(range(least + 1, most + 1)[:MOST_OPTIONS]) if kind == "order" else []


def _numeric_departures(points: list[Point]) -> st.SearchStrategy[Departure]:
    """Draws another value for one visit of a site."""

    def at_site(visits: list[Point]) -> st.SearchStrategy[Departure]:
        first = visits[0]
        assert first.spread
        labels = _some_of([each.label for each in visits])
        return st.tuples(labels, st.sampled_from(_values(first.spread))).map(_departure)

    return _one_site_of([at_site(visits) for visits in _by_site(points)])


def _faults(kind: str, points: list[Point]) -> st.SearchStrategy[Departure]:
    def at_site(visits: list[Point]) -> st.SearchStrategy[Departure]:
        targets = max(each.faults[kind][0] for each in visits)
        lasts = any(each.faults[kind][1] for each in visits)
        return st.tuples(
            _some_of([each.label for each in visits]),
            st.just(kind),
            _some_of(range(max(1, targets))),
            st.sampled_from([None, *OUTAGES[1:]] if lasts else [None]),
        ).map(_departure)

    chances = (each for each in points if kind in each.faults)
    return _one_site_of([at_site(visits) for visits in _by_site(chances)])


def _departure(drawn: tuple[Label, Any, *tuple[Any, ...]]) -> Departure:
    label, *rest = drawn
    return Departure(*label, *rest)
