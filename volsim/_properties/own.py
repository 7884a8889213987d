"""Users' own properties."""

from collections.abc import Sequence

from volsim._engine.engine import Engine
from volsim._explain.findings import Finding
from volsim._fixes.patch import IN_PROPERTY
from volsim._observe.pods import PodHistory
from volsim._properties.state import State, current_state
from volsim._scenario.scenario import Property
from volsim_models.core.causes.symptoms import PropertyBroken, PropertyNeverHolds
from volsim_models.core.records import Event, LogLine
from volsim_models.world.cluster import Cluster


class OwnProperties:
    def __init__(
        self,
        cluster: Cluster,
        pod_history: PodHistory,
        properties: Sequence[Property],
        engine: Engine,
    ) -> None:
        self._trace, self._entries_seen = engine.trace, 0
        self._cluster, self._pod_history, self._properties = cluster, pod_history, properties
        self._unbroken = [each for each in properties if each.always]
        self._found: list[Finding] = []
        if self._unbroken:
            cluster.api.observers.append(self._check)
            cluster.cloud.observers.append(self._check)
            cluster.journal.observers.append(self._check)
            engine.after_event.append(self._check_if_logged)
            for host in cluster.hosts.values():
                host.kernel.mounts_changed.listeners.append(self._check)

    def findings(self, at_rest: bool) -> list[Finding]:
        due = [each for each in self._properties if at_rest and not each.always]
        return self._found + [
            self._finding(each)
            for each in due
            if not _holds(each, current_state(self._cluster, self._pod_history, self._trace))
        ]

    def _check_if_logged(self) -> None:
        entries, self._entries_seen = self._trace[self._entries_seen :], len(self._trace)
        if any(isinstance(each.record, LogLine | Event) for each in entries):
            self._check()

    def _check(self, *_: object) -> None:
        if self._unbroken:
            state = current_state(self._cluster, self._pod_history, self._trace)
            for broken in [each for each in self._unbroken if not _holds(each, state)]:
                self._unbroken.remove(broken)
                self._found.append(self._finding(broken))

    def _finding(self, broken: Property) -> Finding:
        verdict = "unsafe" if broken.always else "stuck"
        cause = PropertyBroken(broken.name) if broken.always else PropertyNeverHolds(broken.name)
        return Finding(verdict, broken.name, "cluster", self._cluster.actor.now, (cause,))


def _holds(own: Property, state: State) -> bool:
    try:
        return bool(own.holds(state))
    except Exception as error:
        error.add_note(f"{IN_PROPERTY} {own.name}, at {state.time} s")
        raise
