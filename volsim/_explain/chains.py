"""From a symptom to its root causes, along the wait-for graph."""

from collections.abc import Sequence
from itertools import pairwise

from volsim._explain.findings import Finding, Rule
from volsim._explain.obstacles import obstacles
from volsim_models.core.causes.attachments import ForcedAfterTimeout
from volsim_models.core.causes.base import Cause, Causes, Thing, names_of
from volsim_models.core.causes.symptoms import Deadlock, Unexplained
from volsim_models.world.cluster import Cluster

_SYMPTOM = object()  # the node of the graph at which each chain starts


def explain(cluster: Cluster, *symptom: Cause, in_progress: bool = False) -> list[Causes]:
    """One chain for each root cause. The last link of the symptom says what it waits for.

    With `in_progress`, the run has not come to rest, so a chain may end in work that is under way.
    """
    chains = [_with_origin(cluster, chain) for chain in _paths(cluster, symptom)]
    return [
        chain if chain[-1].explains or (in_progress and len(chain) > 1) else (*chain, Unexplained())
        for chain in chains
    ]


def findings_for(
    cluster: Cluster, verdict: str, rule: Rule, subject: str, since: int, *symptom: Cause
) -> list[Finding]:
    """One finding for each kind of root cause."""
    by_kind: dict[str, Finding] = {}
    # A forced detach is its own explanation, whatever work it has cut in on.
    is_forced = any(isinstance(cause, ForcedAfterTimeout) for cause in symptom)
    for chain in explain(cluster, *symptom, in_progress=is_forced):
        if is_forced and (chain[-1].waits_for or not chain[-1].explains):  # work is under way
            chain += cluster.hosts[names_of(symptom, Thing.NODE)[0]].why_behind()
        by_kind.setdefault(chain[-1].kind, Finding(verdict, rule.value, subject, since, chain))
    return list(by_kind.values())


def _paths(cluster: Cluster, symptom: Causes) -> list[Causes]:
    """The shortest path to each sink of the graph, or else the path around a cycle."""
    import networkx  # slow to import, and a run without findings never needs it

    graph: networkx.DiGraph[object] = networkx.DiGraph()
    unvisited: list[tuple[object, Sequence[Causes]]] = [(_SYMPTOM, [symptom])]
    roots: list[object] = []
    loose_ends: list[object] = []  # they wait for something that is not blocked
    while unvisited:
        node, blocked_by = unvisited.pop(0)
        for causes in blocked_by:
            goal = causes[-1].waits_for if causes else None
            onward = obstacles(cluster, goal) if goal else ()
            target: object = goal
            if not onward:
                target = object()
                is_root = causes and causes[-1].explains and not goal
                (roots if is_root else loose_ends).append(target)
            elif target not in graph:
                unvisited.append((target, onward))
            graph.add_edge(node, target, causes=causes)

    def along(path: list[object]) -> Causes:
        return tuple(cause for edge in pairwise(path) for cause in graph.edges[edge]["causes"])

    if roots or loose_ends:
        paths = [along(networkx.shortest_path(graph, _SYMPTOM, end)) for end in roots or loose_ends]
        return paths if roots else [max(paths, key=lambda path: path[-1].explains)]
    cycle = [edge[0] for edge in networkx.find_cycle(graph, _SYMPTOM)]
    path = networkx.shortest_path(graph, _SYMPTOM, cycle[0]) + cycle[1:] + cycle[:1]
    return [(*along(path), Deadlock())]


def _with_origin(cluster: Cluster, chain: Causes) -> Causes:
    """The chain, with the note on what brought its last link about."""
    *links, last = chain
    if last.explains or not last.note:
        return *links, cluster.notes.with_origin(last)
    return *chain, *cluster.notes.read(*last.note)
