"""Reads the wait-for graph at one moment, starting from what is wanted but not yet so."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from attrs import asdict

from volsim._explain.obstacles import obstacles
from volsim._views.html.beliefs import CONTROLLER
from volsim._views.html.mount_tree import about_path, short_path
from volsim._views.html.rows import About, Belief, Obstacle, Row, Rows, WaitRow
from volsim._views.html.scope import Scope
from volsim_models.core.causes.base import Cause, name_in
from volsim_models.core.goals import Detach, Goal, PodGoal, StartPod, TerminatePod, Unmount, Unstage
from volsim_models.world.cluster import Cluster

MOST_OBSTACLES = 8  # of one goal


def describe(goal: Goal) -> tuple[About, str]:
    """Returns what a goal concerns, and its sentence."""
    words = asdict(goal)  # type: ignore[arg-type]
    about = About(name_in(words.get("pod", "")), words.get("volume", ""))
    if isinstance(goal, PodGoal):
        words["pod"] = goal.pod.strip("<>")
    elif isinstance(goal, Unmount):
        about, words["mount"] = about_path(goal.mount), short_path(goal.mount)
    return about, goal.sentence.format_map(words)


def wanted(scope: Scope, state: Iterable[Row]) -> Iterator[Goal]:
    for uid, pod in scope.live.items():
        if pod.deleting or not (pod.status.ready or pod.status.finished):
            yield TerminatePod(uid) if pod.deleting else StartPod(uid)
    for row in state:
        if isinstance(row, Belief) and not row.desired and not row.about.pod:
            goal = Detach if row.component == CONTROLLER else Unstage
            yield goal(row.node, row.about.volume)


def wait_rows(cluster: Cluster, goals: Iterable[Goal], seen: list[Cause]) -> Rows:
    """Returns a row for each goal that is blocked, and adds the causes in them to `seen`."""
    blocks = cache(partial(obstacles, cluster))
    rows, unvisited = Rows(), list(goals)
    while unvisited:
        about, text = describe(goal := unvisited.pop())
        if ("waits", text) not in rows and (chains := [each for each in blocks(goal) if each]):
            found = []
            for causes in chains[:MOST_OBSTACLES]:
                target = causes[-1].waits_for
                onward = [target] if target and any(blocks(target)) else []
                reasons = tuple(cause.text for cause in causes)
                found.append(Obstacle(reasons, describe(onward[0])[1] if onward else ""))
                unvisited += onward
                seen += causes
            if more := len(chains) - len(found):
                found.append(Obstacle((f"and {more} more",), ""))
            rows["waits", text] = WaitRow(about, text, tuple(found))
    return rows
