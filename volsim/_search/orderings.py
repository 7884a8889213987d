"""Delays and faults as Hypothesis's own data, so that its shrinker and database work on them."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import Random
from typing import Any, TypeVar

import hypothesis
from hypothesis import strategies as st

from volsim._engine.choices import Point, by_site
from volsim._scenario.scenario import Scenario
from volsim._search.departures import Departure, Ordering
from volsim._sim.faults import OUTAGES
from volsim._sim.runs import survey
from volsim_models.core.protocol import SECOND, Spread

T = TypeVar("T")
Sites = list[list[Point]]  # the visits of each, so that a busy site is drawn no more often

DELAYS = (20, 50, 100, 200, 500, SECOND, 3 * SECOND, 10 * SECOND, 30 * SECOND)
MOST_DELAYS = 24  # in one list
PROBES = 2  # runs with a fault, for the choices that the typical run does not come upon
BYTES_FOR_A_DRAW = 2048

# A departure is drawn as a few bytes, which is quicker than a draw for each field.
_DELAY, _FAULT = st.binary(min_size=4, max_size=4), st.binary(min_size=6, max_size=6)


def orderings(scenario: Scenario, typical: Sequence[Point]) -> st.SearchStrategy[Ordering]:
    """Draws faults, and then delays. `typical` has the choices of the typical run.

    Each departure is one element of a list, so that the shrinker can drop it and keep the rest.
    """
    points = _with_choices_after_faults(scenario, typical)
    sites = by_site(each for each in points if each.spread and _values(each.spread))
    chances = {
        kind: found
        for kind in scenario.fault_kinds
        if (found := by_site(each for each in points if kind in each.faults))
    }

    def ordering(drawn: tuple[list[bytes], list[list[bytes]]]) -> Ordering:
        faults = (_fault(chances, each) for each in drawn[0])
        return *faults, *(_delay(sites, each) for group in drawn[1] for each in group)

    faults = st.lists(_FAULT, max_size=scenario.most_faults if chances else 0)
    # Lists of lists give some runs a few delays, and others dozens.
    delays = st.lists(st.lists(_DELAY, max_size=MOST_DELAYS), max_size=12 if sites else 0)
    return st.tuples(faults, delays).map(ordering)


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


def _pick(options: Sequence[T], drawn: bytes) -> T:
    """Gives the option that the bytes stand for. Smaller bytes give an earlier one."""
    return options[int.from_bytes(drawn) * len(options) >> 8 * len(drawn)]


@cache
def _values(spread: Spread) -> list[int]:
    """Gives the values other than the typical one that a choice may be given, mildest first."""
    typical, least, most, kind = spread
    if kind == "delay":
        return [each for each in DELAYS if typical < each < most] + [most]
    if kind == "timing":
        return [least + (most - least) * quarter // 4 for quarter in range(5)]
    return list(range(least + 1, most + 1)) if kind == "order" else []


def _delay(sites: Sites, drawn: bytes) -> Departure:
    """Gives another value for one visit of a site."""
    point = _pick(_pick(sites, drawn[:2]), drawn[2:3])
    assert point.spread
    return Departure(*point.label, _pick(_values(point.spread), drawn[3:]))


def _fault(chances: dict[str, Sites], drawn: bytes) -> Departure:
    """Gives a fault of one kind at one visit of a site, with its target and its length."""
    kind = _pick(list(chances), drawn[:1])
    visits = _pick(chances[kind], drawn[1:3])
    targets = max(1, *(each.faults[kind][0] for each in visits))
    lasts = any(each.faults[kind][1] for each in visits)
    return Departure(
        *_pick(visits, drawn[3:4]).label,
        kind,
        _pick(range(targets), drawn[4:5]),
        _pick([None, *OUTAGES[1:]], drawn[5:]) if lasts else None,
    )
