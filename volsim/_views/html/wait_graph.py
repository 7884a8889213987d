"""Reads the wait-for graph at one moment, starting from what is wanted but not yet so."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from attrs import asdict

from volsim._explain.obstacles import obstacles
from volsim._views.html.beliefs import CONTROLLER
from volsim._views.html.mount_tree import about_path
from volsim._views.html.rows import About, Belief, Obstacle, Row, Rows, WaitRow
from volsim._views.html.scope import Scope
from volsim._views.labels import PodLabels, short_paths
from volsim_models.core.causes.base import Cause
from volsim_models.core.goals import Detach, Goal, PodGoal, StartPod, TerminatePod, Unmount, Unstage
from volsim_models.world.cluster import Cluster

MOST_OBSTACLES = 8  # of one goal


def about_goal(goal: Goal, labels: PodLabels) -> About:
    if isinstance(goal, Unmount):
        return about_path(goal.mount, labels)
    return About(labels.name(getattr(goal, "pod", "")), getattr(goal, "volume", ""))


def _sentence(goal: Goal, labels: PodLabels) -> str:
    words = asdict(goal)  # type: ignore[arg-type]
    if isinstance(goal, PodGoal):
        words["pod"] = labels.label(goal.pod)
    elif isinstance(goal, Unmount):
        words["mount"] = short_paths(goal.mount)
    return goal.sentence.format_map(words)


def wanted(scope: Scope, state: Iterable[Row]) -> Iterator[Goal]:
    for uid, pod in scope.live.items():
        if pod.deleting or not (pod.status.ready or pod.status.finished):
            yield TerminatePod(uid) if pod.deleting else StartPod(uid)
    for row in state:
        if isinstance(row, Belief) and not row.desired and not row.about.pod:
            goal = Detach if row.component == CONTROLLER else Unstage
            yield goal(row.node, row.about.volume)


def wait_rows(
    cluster: Cluster, labels: PodLabels, goals: Iterable[Goal], seen: list[Cause]
) -> Rows:
    """Returns a row for each goal that is blocked, and adds the causes in them to `seen`."""
    blocks = cache(partial(obstacles, cluster))
    rows, unvisited = Rows(), list(goals)
    while unvisited:
        text = _sentence(goal := unvisited.pop(), labels)
        if ("waits", text) not in rows and (chains := [each for each in blocks(goal) if each]):
            found = []
            for causes in chains[:MOST_OBSTACLES]:
                target = causes[-1].waits_for
                onward = [target] if target and any(blocks(target)) else []
                reasons = tuple(cause.worded(labels.names) for cause in causes)
                found.append(Obstacle(reasons, _sentence(onward[0], labels) if onward else ""))
                unvisited += onward
                seen += causes
            if more := len(chains) - len(found):
                found.append(Obstacle((f"and {more} more",), ""))
            rows["waits", text] = WaitRow(about_goal(goal, labels), text, tuple(found))
    return rows
