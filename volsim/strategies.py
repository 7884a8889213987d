"""Hypothesis strategies, for `volsim.run` under your own `@given`. Each shrinks to the plainest."""

from collections.abc import Iterable

from attrs import asdict
from hypothesis import reject
from hypothesis import strategies as st

from volsim._api import Departure, Fault, InputError, Scenario, Schedule
from volsim._api.functions import prepared
from volsim._api.results import File
from volsim._scenario.faults import FAULTS
from volsim._scenario.fix_files import read_overrides
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.versions import read_version
from volsim._scenario.scenario import from_data, with_faults
from volsim._search import orderings as drawn
from volsim._search.portfolio import DENSITIES, SLOW_SHARES
from volsim._sim.runs import survey
from volsim._tools.check.workloads.manifests import documents_of
from volsim._tools.check.workloads.simple import OPTIONS, SimpleWorkload

__all__ = ["faults", "orderings", "schedules", "workloads"]


def orderings(
    scenario: Scenario | File, faults: Iterable[str] = ()
) -> st.SearchStrategy[tuple[Departure, ...]]:
    """Draws delays and faults for `volsim.run(scenario, ordering)`, and shrinks to few of them.

    `faults` are the kinds to draw; with none given, they are those that the scenario allows.
    """
    checked = prepared(scenario, (), ())
    if kinds := [faults] if isinstance(faults, str) else list(faults):
        checked = with_faults(checked, [Value(kind, "faults", 0) for kind in kinds])
    return drawn.orderings(checked, survey(checked, {}, checked.fault_kinds))


def workloads(
    kubernetes: str | None = None, *, troubled: bool = True
) -> st.SearchStrategy[Scenario]:
    """One volume, one workload, one way to end, and if `troubled`, one thing that goes wrong."""
    overrides = read_overrides(kubernetes)
    read_version(overrides.kubernetes or Value(None, "", 0))

    def scenario(workload: SimpleWorkload) -> Scenario:
        plain = asdict(SimpleWorkload())
        traits = [
            f"{key}={value}" for key, value in asdict(workload).items() if value != plain[key]
        ]
        try:
            checked = from_data(documents_of(workload.in_full()), "generated", overrides)
        except InputError:  # the release lacks something that it needs
            reject()
        return Scenario(checked, f": {', '.join(traits) or 'a pod with a disk'}")

    options = OPTIONS if troubled else OPTIONS | {"trouble": ("none",)}
    fields = {name: st.sampled_from(values) for name, values in options.items()}
    return st.builds(SimpleWorkload, **fields).map(scenario)


def faults(kinds: Iterable[str] = FAULTS, *, most: int = 1) -> st.SearchStrategy[list[Fault]]:
    """Up to `most` faults of those kinds."""
    known = [Value(kind, "kinds", 0).one_of(FAULTS, "fault") for kind in kinds]
    when = st.integers(0, 99).map(lambda step: step / 99)
    return st.lists(st.builds(Fault, st.sampled_from(known), when), max_size=most if known else 0)


def schedules() -> st.SearchStrategy[Schedule]:
    """Delays and orders."""
    density, slow_sites = (st.sampled_from((0, *each)) for each in (DENSITIES, SLOW_SHARES))
    return st.builds(Schedule, st.integers(0, 2**32), density, slow_sites)
