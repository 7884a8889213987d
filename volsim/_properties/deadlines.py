"""Pods that start or terminate late. Each is explained by what held it up at its deadline."""

from collections.abc import Iterator
from functools import partial

from volsim._explain.chains import explain
from volsim._explain.findings import Finding, Rule
from volsim._explain.obstacles import obstacles
from volsim._observe.pods import PodHistory
from volsim_models.api.klog import go_duration
from volsim_models.api.objects import ApiObject, Pod
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.symptoms import (
    CannotStart,
    SlowToStart,
    SlowToTerminate,
    StartNotBlocked,
    StuckTerminating,
    TerminationNotBlocked,
)
from volsim_models.core.goals import PodGoal, StartPod, TerminatePod
from volsim_models.core.protocol import Purpose
from volsim_models.world.cluster import Cluster


class Deadlines:
    def __init__(self, cluster: Cluster, pods: PodHistory, deadline: int | None) -> None:
        self._cluster, self._pods, self._deadline = cluster, pods, deadline or 0
        self._held_up: dict[PodGoal, Causes] = {}
        if deadline is not None:
            cluster.api.observers.append(self._observe)

    def findings(self) -> Iterator[Finding]:
        deadline = self._deadline
        for goal, causes in self._held_up.items():
            began, ended = self._span(goal)
            if began is not None and ended is not None and ended - began > deadline:
                slow = SlowToStart if isinstance(goal, StartPod) else SlowToTerminate
                symptom = slow(goal.pod, go_duration(ended - began), go_duration(deadline))
                subject = f"pod/{self._pods.name_of(self._pods.lives[goal.pod].pod)}"
                chain = symptom, *causes
                rule = Rule.PODS_MEET_DEADLINE.value
                yield Finding("slow", rule, subject, began + deadline, chain)

    def _observe(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if not isinstance(new, Pod):
            return
        goal = TerminatePod(new.uid) if new.deleting else StartPod(new.uid)
        if goal not in self._held_up:
            self._held_up[goal] = ()
            self._cluster.actor.after(self._deadline, partial(self._look, goal), Purpose.REPEAT)

    def _look(self, goal: PodGoal) -> None:
        _, ended = self._span(goal)
        if ended is None:
            self._held_up[goal] = self._what_holds_up(goal)

    def _what_holds_up(self, goal: PodGoal) -> Causes:
        starting = isinstance(goal, StartPod)
        if not obstacles(self._cluster, goal):
            return (StartNotBlocked() if starting else TerminationNotBlocked(),)
        symptom = CannotStart(goal.pod) if starting else StuckTerminating(goal.pod)
        return explain(self._cluster, symptom, in_progress=True)[0][1:]

    def _span(self, goal: PodGoal) -> tuple[int | None, int | None]:
        """When the pod began to work towards the goal, and when it reached it."""
        life = self._pods.lives[goal.pod]
        if isinstance(goal, StartPod):
            return life.created, life.started
        return life.deleted, life.gone
