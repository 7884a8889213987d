"""Pods that start or go late. Each is explained by what held it up when its time ran out."""

from collections.abc import Iterator
from functools import partial

from volsim._explain.chains import explain
from volsim._explain.findings import Finding
from volsim._observe.pods import PodHistory, PodLife
from volsim_models.api.klog import go_duration
from volsim_models.api.objects import ApiObject, Pod
from volsim_models.core.errors import Cause, Causes, Goal
from volsim_models.core.protocol import Purpose
from volsim_models.world.cluster import Cluster


class Deadlines:
    def __init__(self, cluster: Cluster, pod_history: PodHistory, deadline: int | None) -> None:
        self._cluster, self._pod_history, self._deadline = cluster, pod_history, deadline or 0
        self._held_up: dict[Goal, Causes] = {}
        if deadline is not None:
            cluster.api.observers.append(self._observe)

    def findings(self) -> Iterator[Finding]:
        deadline = self._deadline
        for (verb, uid), causes in self._held_up.items():
            life = self._pod_history.lives[uid]
            began, ended = _span(life, verb)
            if began is not None and ended is not None and ended - began > deadline:
                took = f"pod {life.pod.name} took {go_duration(ended - began)} to {verb}"
                text = f"{took}, and the deadline is {go_duration(deadline)}"
                chain = Cause(text, f"slow-to-{verb}", ("pod", uid)), *causes
                subject = f"pod/{life.pod.name}"
                yield Finding("slow", "pods-meet-deadline", subject, began + deadline, chain)

    def _observe(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if not isinstance(new, Pod):
            return
        if (goal := ("go" if new.deleting else "start", new.uid)) not in self._held_up:
            self._held_up[goal] = ()
            self._cluster.actor.after(self._deadline, partial(self._look, goal), Purpose.REPEAT)

    def _look(self, goal: Goal) -> None:
        verb, uid = goal
        if _span(self._pod_history.lives[uid], verb)[1] is None:
            self._held_up[goal] = explain(self._cluster, Cause("", "", (), goal))[0][1:]


def _span(life: PodLife, verb: str) -> tuple[int | None, int | None]:
    return (life.created, life.started) if verb == "start" else (life.deleted, life.gone)
