"""The wait-for graph at one moment, from whatever is wanted but not yet so."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from volsim._explain.chains import obstacles
from volsim._views.html.beliefs import CONTROLLER
from volsim._views.html.mount_tree import about_path, short_path
from volsim._views.html.rows import About, Belief, Obstacle, Row, Rows, WaitRow
from volsim._views.html.scope import Scope
from volsim_models.api.objects import name_in
from volsim_models.core.errors import Goal
from volsim_models.world.cluster import Cluster

MOST_OBSTACLES = 8  # of one goal
_OF_POD = {
    "start": "pod {0} starts",
    "go": "pod {0} goes",
    "sweep": "the directory of pod {0} is removed",
    "place": "pod {0} gets a node",
    "set up": "{1} is mounted for pod {0}",
    "tear down": "{1} is unmounted for pod {0}",
}
_OF_VOLUME = {
    "unstage": "{1} is unstaged on {0}",
    "close": "the last reference to {1} on {0} goes",
    "release": "the kubelet on {0} lets go of {1}",
    "attach": "{1} is attached to {0}",
    "detach": "{1} is detached from {0}",
    "attacher": "the attacher acts on {1} for {0}",
}


def describe(goal: Goal) -> tuple[About, str]:
    match goal:
        case verb, uid, *volume if verb in _OF_POD:
            return About(name_in(uid), *volume), _OF_POD[verb].format(uid[1:-1], *volume)
        case verb, node, name if verb in _OF_VOLUME:
            return About("", name), _OF_VOLUME[verb].format(node, name)
        case "ready", node:
            return About(), f"the kubelet on {node} reports again"
        case "bind", _, claim:
            return About(), f"claim {claim} is bound"
        case "answer", name:
            return About("", name), f"the server of {name} answers"
        case "unmount", node, path:
            return about_path(path), f"{short_path(path)} is unmounted on {node}"
    return About(), " ".join(goal)


def wanted(scope: Scope, state: Iterable[Row]) -> Iterator[Goal]:
    for uid, pod in scope.live.items():
        if pod.deleting or not (pod.status.ready or pod.status.finished):
            yield "go" if pod.deleting else "start", uid
    for row in state:
        if isinstance(row, Belief) and not row.desired and not row.about.pod:
            yield "detach" if row.keeper == CONTROLLER else "unstage", row.node, row.about.volume


def wait_rows(cluster: Cluster, goals: Iterable[Goal]) -> Rows:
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
                found.append(Obstacle(reasons, describe(target)[1] if onward else ""))
                unvisited += onward
            if more := len(chains) - len(found):
                found.append(Obstacle((f"and {more} more",), ""))
            rows["waits", text] = WaitRow(about, text, tuple(found))
    return rows
