"""Leaves out Windows nodes and what runs on them, since only Linux nodes are modelled."""

from collections.abc import Iterator

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.kinds import is_read, pod_in
from volsim._scenario.reading.manifests import name_of
from volsim._scenario.reading.mentions import names_in, words_in
from volsim._scenario.reading.placements import read_placement
from volsim_models.api.placement import Selector, matches

_OS_LABELS = ("kubernetes.io/os", "beta.kubernetes.io/os")


def without_windows(documents: list[Value], notes: Notes) -> list[Value]:
    return _without_daemon_sets(_without_nodes(documents, notes), notes)


def _without_nodes(documents: list[Value], notes: Notes) -> list[Value]:
    """Keeps all if the Scenario names any of them, or if no other node or pod would be left."""
    given = [each for each in documents if each.peek("kind") == "Node" and is_read(each)]
    nodes = [name_of(each) for each in given if _runs_windows(each["metadata"])]
    if len(nodes) in (0, len(given)):
        return documents
    skipped = _on_nodes(documents, set(nodes))
    names = set(map(name_of, skipped))
    headers = (each["spec"] for each in documents if each.peek("kind") == "Scenario")
    words = {word for spec in headers for word in words_in(spec)}
    is_named = any(word in names or word.rpartition("-")[0] in names for word in words)
    ids = set(map(id, skipped))
    kept = [each for each in documents if id(each) not in ids]
    if is_named or not any(map(_makes_pods, kept)):
        return documents
    makers = [f"{e['kind'].text().lower()}/{name_of(e)}" for e in skipped if _makes_pods(e)]
    others = f" with {some_of(makers)}" if makers else ""
    notes.assume(f"that Windows nodes play no part, so volsim skips {some_of(nodes)}{others}")
    return kept


def _on_nodes(documents: list[Value], nodes: set[str]) -> list[Value]:
    """Returns those nodes, the pods that are for them, and the owners of such pods alone."""
    makers = [each for each in documents if _makes_pods(each) and is_read(each)]
    found = {id(e) for e in makers if str(e.peek("spec", "nodeName")) in nodes or _shuns_linux(e)}
    pods = [each for each in makers if each.peek("kind") == "Pod"]
    owners = {owner for each in pods if id(each) in found for owner in _owners(each)}
    owners -= {owner for each in pods if id(each) not in found for owner in _owners(each)}
    for each in makers:
        is_set = each.peek("kind") == "ReplicaSet"
        if owners & {_key(each, each["metadata"], each), *(_owners(each) if is_set else ())}:
            found.add(id(each))
    machines = (each for each in documents if each.peek("kind") in ("Node", "CSINode"))
    found |= {id(each) for each in machines if str(each.peek("metadata", "name")) in nodes}
    return [each for each in documents if id(each) in found]


def _owners(document: Value) -> Iterator[tuple[str, ...]]:
    """Yields its owners, and the Deployment after which a pod's ReplicaSet may be named."""
    for reference in document["metadata"]["ownerReferences"].items():
        yield (key := _key(reference, reference, document))
        if key[0] == "ReplicaSet":
            yield "Deployment", key[1].rpartition("-")[0], key[2]


def _key(typed: Value, named: Value, placed: Value) -> tuple[str, ...]:
    parts = typed.peek("kind"), named.peek("name"), placed.peek("metadata", "namespace")
    return tuple(map(str, parts))


def _runs_windows(node: Value) -> bool:
    return any(node.peek("labels", key) == "windows" for key in _OS_LABELS)


def _without_daemon_sets(documents: list[Value], notes: Notes) -> list[Value]:
    """Keeps any that a step names, and all if a node runs Windows or nothing else makes pods."""
    headers = [each["spec"] for each in documents if each.peek("kind") == "Scenario"]
    nodes = [each["metadata"] for each in documents if each.peek("kind") == "Node"]
    nodes += [node for spec in headers for node in spec["nodes"].items()]
    if any(map(_runs_windows, nodes)):
        return documents
    named = {name for spec in headers for name in names_in(spec)}
    given = (each for each in documents if each.peek("kind") == "DaemonSet" and is_read(each))
    idle = {id(e): name_of(e) for e in given if _shuns_linux(e) and name_of(e) not in named}
    kept = [each for each in documents if id(each) not in idle]
    if not idle or not any(map(_makes_pods, kept)):
        return documents
    sets = some_of([f"daemonset/{name}" for name in idle.values()])
    notes.assume(f"that no node runs Windows, so volsim skips {sets}")
    return kept


def _makes_pods(document: Value) -> bool:
    return document.peek("kind") == "Pod" or bool(document.peek("spec", "template"))


def _shuns_linux(document: Value) -> bool:
    terms = read_placement(pod_in(document)["spec"], {}, "", Notes()).node_terms
    return bool(terms) and not any(map(_admits_linux, terms))


def _admits_linux(term: Selector) -> bool:
    on_os = tuple(each for each in term if each.key in _OS_LABELS)
    return matches(on_os, dict.fromkeys(_OS_LABELS, "linux"))
