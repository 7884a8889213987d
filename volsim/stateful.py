"""A Hypothesis state machine that does to a live cluster what operators and failures do."""

import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any, ClassVar, TypeVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from volsim._api import InputError, Property, Result, Scenario, Simulation
from volsim._api.functions import Fix, prepared
from volsim._api.results import File
from volsim._scenario.references import references_to
from volsim._sim.runs import survey
from volsim_models.api.objects import ApiObject, pod_spec_of
from volsim_models.core import layout
from volsim_models.csi.requests import MOUNTING_METHODS, Method

__all__ = ["ClusterMachine"]

T = TypeVar("T")

_INDEX = st.integers(0, 63)  # into whatever there is at that moment; it wraps around
_PARTS = st.sampled_from(("kubelet", "kubelet", "driver", "controller"))
_WAITS = "100ms", "1s", "5s", "15s", "1m", "3m", "7m"
_DELAYS = "200ms", "3s", "10s"
_FAILURES: tuple[dict[str, Any], ...] = (
    {"code": "Internal", "times": 1},
    {"code": "Internal", "times": 8},
    {"code": "DeadlineExceeded", "effect": True, "times": 1},
    {"code": "DeadlineExceeded", "effect": True, "times": 8},
    {"delay": "10s", "times": 1},
)


class ClusterMachine(RuleBasedStateMachine):
    """A subclass sets `scenario`, and may add rules and invariants that use `self.simulation`.

    Safety is the invariant. At the end each holder exits and the cluster settles, and then nothing
    may be stuck or leaked. A failure prints a Scenario that `volsim run` replays.
    """

    scenario: ClassVar[Scenario | File]
    fixes: ClassVar[Iterable[Fix]] = ()
    properties: ClassVar[Iterable[Property]] = ()
    known: ClassVar[Collection[str]] = ()  # signatures that do not fail the test
    _known_sites: ClassVar[list[str]]

    def __init__(self) -> None:
        super().__init__()
        if not hasattr(self, "scenario"):
            raise InputError(f"{type(self).__name__}: set `scenario` in your ClusterMachine")
        checked = prepared(self.scenario, self.fixes, self.properties)
        self.simulation = Simulation(Scenario(checked), properties=self.properties)
        self._workloads = [each for each in checked.objects if pod_spec_of(each)]
        self._holders: list[str] = []
        self._has_failed = False

    @initialize(wait=st.sampled_from(("20s", "0s")))
    def start(self, wait: str) -> None:
        """Lets the pods start, or goes on at once."""
        self.simulation.advance(wait)

    @rule(which=_INDEX, wait=st.sampled_from(("20s", "0s")))
    def apply(self, which: int, wait: str) -> None:
        """Creates a pod or a workload of the scenario that is not there."""
        api = self.simulation._live.cluster.api
        absent = [each for each in self._workloads if not api.find(type(each), each.key)]
        if absent:
            self.simulation.do({"apply": self._reference(_picked(absent, which))})
            self.simulation.advance(wait)

    @rule(which=_INDEX, force=st.booleans(), wait=st.sampled_from(_WAITS[:4]))
    def delete(self, which: int, force: bool, wait: str) -> None:
        """Deletes a pod, and waits a moment."""
        if pods := sorted(self.simulation.state.pods):
            name = f"pod/{_picked(pods, which)}"
            self.simulation.do({"delete": {"object": name, "force": True} if force else name})
            self.simulation.advance(wait)

    @rule(which=_INDEX, part=_PARTS)
    def restart(self, which: int, part: str) -> None:
        """Restarts a kubelet, a node plugin or the controller manager."""
        node = _picked(sorted(self.simulation.state.nodes), which)
        component = "controller-manager" if part == "controller" else f"{part}/{node}"
        self.simulation.do({"restart": component})

    @precondition(lambda self: self.simulation._live.cluster.cloud.drivers)
    @rule(which=_INDEX, failure=st.sampled_from(_FAILURES))
    def inject(self, which: int, failure: dict[str, Any]) -> None:
        """Makes a driver fail a call some times, or answer it late."""
        self.simulation.do({"inject": {"call": _picked(self._calls(), which), **failure}})

    @precondition(lambda self: self.simulation._live.cluster.cloud.drivers)
    @rule(call=_INDEX, which=_INDEX, part=_PARTS)
    def restart_while_a_call_fails(self, call: int, which: int, part: str) -> None:
        """Deletes a pod, and restarts a component between two attempts of a call that follows."""
        self.apply(which, "20s")
        if pods := sorted(self.simulation.state.pods):
            name = _picked([each for each in self._calls() if Method(each).undoes], call)
            self.simulation.do({"inject": {"call": name, **_FAILURES[0]}})
            self.simulation.do({"delete": f"pod/{_picked(pods, which)}"})
            self.simulation.do({"wait": {"call": name, "timeout": "1m"}})
            self.restart(which, part)

    @rule(which=_INDEX)
    def hold_a_file(self, which: int) -> None:
        """Starts a process on a node that keeps one of a pod's mounts busy."""
        nodes = self.simulation.state.nodes
        mounts = [(node, path) for node in nodes for path in nodes[node].mounts]
        if of_pods := [(node, path) for node, path in mounts if layout.pod_volume_of(path)]:
            (node, path), name = _picked(of_pods, which), f"holder-{len(self._holders) + 1}"
            if not self.simulation.do({"open": {"as": name, "node": node, "path": path}}):
                self._holders.append(name)

    @rule(which=st.integers(0, 255), duration=st.sampled_from(_DELAYS))
    def delay_a_site(self, which: int, duration: str) -> None:
        """Makes one pause in a component's code take longer the next time."""
        site = _picked(self._sites(), which)
        self.simulation.do({"delay": {"site": site, "duration": duration, "times": 1}})

    @rule(duration=st.sampled_from(_WAITS))
    def advance(self, duration: str) -> None:
        """Lets time pass."""
        self.simulation.advance(duration)

    @invariant()
    def is_safe(self) -> None:
        """Fails if a safety property, or one of your own that must always hold, is broken."""
        self._judge(self.simulation.so_far())

    def teardown(self) -> None:
        """Settles the cluster, and fails if anything is unsafe, stuck or leaked."""
        if self._has_failed or sys.exc_info()[0]:
            return
        for name in self._holders:
            self.simulation.do({"close": name})
        self._judge(self.simulation.settle())

    def _judge(self, result: Result) -> None:
        for finding in result.findings:
            if finding.signature not in self.known:
                self._has_failed = True
                chain = "\n  because ".join(finding.cause)
                at_rest = ", ".join(self.simulation.settle().signatures)
                raise AssertionError(
                    f"{finding.signature}: {chain}\nAt rest, the run has: {at_rest}.\n"
                    f"This scenario replays it:\n---\n{self.simulation.scenario.to_yaml()}"
                )

    def _calls(self) -> list[str]:
        drivers = self.simulation._live.cluster.cloud.drivers.values()
        return [each.value for each in MOUNTING_METHODS if any(map(each.is_served_by, drivers))]

    def _reference(self, item: ApiObject) -> str:
        plain, qualified = references_to(item)
        is_shared = sum(plain in references_to(each) for each in self._workloads) > 1
        return "/".join(qualified if is_shared else plain)

    def _sites(self) -> list[str]:
        """Gives the sites of the pauses in the scenario's typical run, found once for a class."""
        if "_known_sites" not in vars(type(self)):
            points = survey(prepared(self.scenario, self.fixes, ()), {})
            pauses = (each for each in points if each.spread and each.spread.kind == "delay")
            sites = {each.label.site for each in pauses if each.label.actor != "operator"}
            type(self)._known_sites = sorted(sites)
        return self._known_sites


def _picked(options: Sequence[T], index: int) -> T:
    return options[index % len(options)]
