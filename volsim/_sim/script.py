"""Performs a scenario's steps, one after another, as a shell script would."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import define

from volsim._engine.engine import Entry
from volsim._explain.chains import explain
from volsim._observe import state
from volsim._observe.pods import PodHistory
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps import Reference, Step
from volsim._sim.node_steps import NodeSteps
from volsim._sim.switches import Switches
from volsim_models.api.objects import ApiObject, DaemonSet, Node, Pod, Workload
from volsim_models.api.placement import Taint
from volsim_models.api.server import NotFoundError
from volsim_models.core.errors import Cause, Failure
from volsim_models.core.protocol import (
    MINUTE,
    REQUEST,
    SECOND,
    Pause,
    Signal,
    Sleep,
    Spread,
    Steps,
    Until,
)
from volsim_models.core.records import Event, LogLine
from volsim_models.csi.calls import Injection
from volsim_models.world.cluster import Cluster

REACTION = Spread(50, 50, 3 * SECOND)  # from a wait's end to the next step
AFTER_APPLY = 200  # time for a new object to be seen


class TimedOutError(Failure):
    pass


class FalseAssertionError(Failure):
    pass


@define(eq=False)
class Performed:
    step: Step
    time: int
    error: Failure | None = None


class Operator:
    def __init__(
        self,
        scenario: Scenario,
        cluster: Cluster,
        pod_history: PodHistory,
        switches: Switches,
        trace: list[Entry],
    ) -> None:
        self._scenario, self._cluster, self._pod_history, self._trace = (
            scenario,
            cluster,
            pod_history,
            trace,
        )
        self._actor, self._api = cluster.actor, cluster.api
        self._on_nodes = NodeSteps(cluster, pod_history, switches)
        self.performed: list[Performed] = []
        self.checkpoints: dict[str, Any] = {}
        self.done = False
        self.trace_length: int | None = None  # when the last step ended

    def perform_all(self) -> Steps[None]:
        steps = self._scenario.steps
        yield from self._default_steps() if steps is None else self._perform(steps)
        self._checkpoint("end")
        self.done, self.trace_length = True, len(self._trace)

    def perform_more(self, steps: tuple[Step, ...]) -> None:
        """After the scenario's own."""

        def perform() -> Steps[None]:
            yield from self._perform(steps)
            self.done = True

        self.done = False
        self._actor.start("steps", perform())

    def _perform(self, steps: tuple[Step, ...]) -> Steps[None]:
        previous = 0
        for step in steps:
            self._previous_began, previous = previous, self._actor.now
            self.performed.append(performed := Performed(step, self._actor.now))
            self._actor.record(performed)
            method = getattr(self, f"_{step.verb}", None) or getattr(self._on_nodes, step.verb)
            try:
                yield from method(**step.arguments) or ()
            except Failure as error:
                performed.error = error

    def _default_steps(self) -> Steps[None]:
        """Wait for the pods to run, then delete them. One that does not run is left as it is."""
        lives = self._pod_history.lives
        waited: set[str] = set()
        yield Sleep(2 * SECOND)
        while fresh := [life for uid, life in lives.items() if uid not in waited]:
            waited.update(life.pod.uid for life in fresh)
            yield from self._perform(
                tuple(_wait_step(life.pod.name, "Running", life.pod.uid) for life in fresh)
            )
            yield Sleep(SECOND)
        unstarted = [
            life.pod for life in lives.values() if life.started is None and life.gone is None
        ]
        in_the_way = [each for pod in unstarted for each in self._in_the_way_of(pod)]
        kept = {uid for pod in unstarted + in_the_way for uid in self._lineage(pod)}
        going = [
            life.pod for life in lives.values() if not kept.intersection(self._lineage(life.pod))
        ]
        for item in list(self._api.everything()):
            if isinstance(item, Pod | Workload) and not item.owner and item.uid not in kept:
                yield from self._perform(
                    (Step("delete", {"reference": item}, f"{item.kind}/{item.name}"),)
                )
        yield from self._perform(tuple(_wait_step(pod.name, "Gone", pod.uid) for pod in going))

    def _in_the_way_of(self, pod: Pod) -> list[Pod]:
        """The pods that it waits for, without which there would be nothing left to diagnose."""
        chains = explain(self._cluster, Cause("", waits_for=("start", pod.uid)))
        abouts = [cause.about for chain in chains for cause in chain]
        return [each for each in self._api.all(Pod) if ("pod", each.uid) in abouts]

    def _lineage(self, item: ApiObject | None) -> list[str]:
        if item is None:
            return []
        return [item.uid, *self._lineage(self._api.by_uid.get(item.owner))]

    def _find(self, reference: Reference | ApiObject) -> ApiObject:
        if isinstance(reference, ApiObject):
            return reference
        kind, name = reference
        if kind == Pod.kind and name in self._pod_history.newest:
            return self._pod_history.newest[name].pod
        for item in self._api.everything():
            if (item.kind, item.name) == reference:
                return item
        raise Failure(f'there is no {kind} "{name}" at this point')

    def _until(self, reached: Callable[[], bool], changed: Signal, timeout: int) -> Steps[None]:
        if reached():
            return
        deadline = self._actor.now + timeout
        while not reached():
            if not (yield Until(changed, deadline - self._actor.now)):
                raise TimedOutError("timed out")
        yield Pause("wait", REACTION)

    # The steps that act on the API server or on the run itself

    def _apply(self, reference: Reference, index: int | None = None) -> Steps[None]:
        yield Pause("apply", REQUEST)
        items = self._scenario.objects if index is None else [self._scenario.patched[index]]
        self._api.create(next(item for item in items if (item.kind, item.name) == reference))
        yield Sleep(AFTER_APPLY)

    def _patch(self, reference: Reference, changes: dict[str, Any], index: int = 0) -> Steps[None]:
        yield Pause("patch", REQUEST)
        item = self._find(reference)
        if "template" in changes and isinstance(
            completed := self._scenario.patched[index], Workload
        ):
            changes = changes | {"template": completed.template}
        if isinstance(item, Node) and "labels" in changes:
            merged = ((item.labels or {}) | changes["labels"]).items()
            labels = {key: value for key, value in merged if value is not None}
            changes = changes | {"labels": None if item.labels is None else labels}
        self._api.patch(item, **changes)

    def _delete(self, reference: Reference | ApiObject, force: bool = False) -> Steps[None]:
        if isinstance(reference, tuple) and reference[0] == Pod.kind:
            known = self._pod_history.newest
            yield from self._until(
                lambda: reference[1] in known, self._pod_history.changed, 5 * SECOND
            )
        yield Pause("delete", REQUEST)
        self._api.delete(self._find(reference), 0 if force else None)

    def _taint(self, node: str, taint: Taint) -> Steps[None]:
        yield Pause("taint", REQUEST)
        item = self._api.get(Node, ("", node))
        self._api.patch(item, taints=tuple(dict.fromkeys((*item.taints, taint))))

    def _drain(self, node: str) -> Steps[None]:
        """kubectl drain --ignore-daemonsets --force, without the wait for the pods to go."""
        yield Pause("cordon", REQUEST)
        self._api.patch(self._api.get(Node, ("", node)), unschedulable=True)
        for pod in [each for each in self._api.all(Pod) if each.node == node]:
            if not isinstance(self._api.by_uid.get(pod.owner), DaemonSet):
                yield Pause("evict", REQUEST)
                with suppress(NotFoundError):
                    self._api.delete(pod)

    def _wait(
        self, timeout: int, pod: str = "", status: str = "", call: str = "", uid: str = ""
    ) -> Steps[None]:
        pod_history, journal, since = self._pod_history, self._cluster.journal, self._previous_began

        def called() -> bool:
            return any(each.method == call and each.arrived >= since for each in journal.calls)

        def reached() -> bool:
            if not uid:
                return pod_history.status(pod) == status
            life = pod_history.lives[uid]
            return life.gone is not None or (status == "Running" and life.started is not None)

        yield from self._until(
            *((called, journal.arrived) if call else (reached, pod_history.changed)), timeout
        )

    def _sleep(self, duration: int) -> Steps[None]:
        yield Sleep(duration)

    def _checkpoint(self, name: str) -> None:
        if self._actor.recording:
            self.checkpoints[name] = state.checkpoint(self._cluster, self._pod_history)

    def _inject(self, **injection: Any) -> None:
        self._cluster.journal.injections.append(Injection(**injection))

    def _heal(self, method: str) -> None:
        injections = self._cluster.journal.injections
        injections[:] = [each for each in injections if each.method != method]

    def _parallel(self, branches: tuple[tuple[Step, ...], ...]) -> Steps[None]:
        unfinished, finished = len(branches), Signal()

        def branch(steps: tuple[Step, ...]) -> Steps[None]:
            nonlocal unfinished
            yield Pause("parallel")
            yield from self._perform(steps)
            unfinished -= 1
            finished.fire()

        for number, steps in enumerate(branches, 1):
            self._actor.start(f"branch {number}", branch(steps))
        while unfinished:
            yield Until(finished)

    def _assert(self, pod: str = "", status: str = "", can_use: str = "", **text: str) -> None:
        if status and self._pod_history.status(pod) != status:
            raise FalseAssertionError(f"it is {self._pod_history.status(pod) or 'not there'}")
        try:
            why = can_use and self._on_nodes.why_unusable(pod, can_use)
        except Failure as error:  # it does not even run
            why = error.message
        if why:
            raise FalseAssertionError(why)
        for what, wanted in text.items() if self._actor.recording else ():
            kind = Event if what == "event" else LogLine
            records = [entry.record for entry in self._trace if isinstance(entry.record, kind)]
            if not any(
                wanted in f"{getattr(each, 'reason', '')}: {each.message}" for each in records
            ):
                raise FalseAssertionError(
                    f"no {'event' if kind is Event else 'log line'} has said that"
                )

    def _note(self) -> None:
        pass


def _wait_step(name: str, status: str, uid: str) -> Step:
    written = {"pod": name, "status": status}
    return Step("wait", {**written, "uid": uid, "timeout": 2 * MINUTE}, written)
