"""Leaves out the DaemonSets for Windows, which many clusters of Linux nodes have."""

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.kinds import is_read
from volsim._scenario.reading.manifests import name_of
from volsim._scenario.reading.mentions import names_in
from volsim._scenario.reading.placements import read_placement
from volsim_models.api.placement import Selector, matches

_OS_LABELS = ("kubernetes.io/os", "beta.kubernetes.io/os")


def without_windows_daemon_sets(documents: list[Value], notes: Notes) -> list[Value]:
    """Keeps any that a step names, and all if a node runs Windows or nothing else makes pods."""
    headers = [each["spec"] for each in documents if each.peek("kind") == "Scenario"]
    nodes = [each["metadata"] for each in documents if each.peek("kind") == "Node"]
    nodes += [node for spec in headers for node in spec["nodes"].items()]
    if any(node.peek("labels", key) == "windows" for node in nodes for key in _OS_LABELS):
        return documents
    named = {name for spec in headers for name in names_in(spec)}
    idle = {id(e): name_of(e) for e in documents if _shuns_linux(e) and name_of(e) not in named}
    kept = [each for each in documents if id(each) not in idle]
    if not idle or not any(map(_makes_pods, kept)):
        return documents
    sets = some_of([f"daemonset/{name}" for name in idle.values()])
    notes.assume(f"that no node runs Windows, so volsim skips {sets}")
    return kept


def _makes_pods(document: Value) -> bool:
    return document.peek("kind") == "Pod" or bool(document.peek("spec", "template"))


def _shuns_linux(document: Value) -> bool:
    if document.peek("kind") != "DaemonSet" or not is_read(document):
        return False
    terms = read_placement(document["spec"]["template"]["spec"], {}, "", Notes()).node_terms
    return bool(terms) and not any(map(_admits_linux, terms))


def _admits_linux(term: Selector) -> bool:
    on_os = tuple(each for each in term if each.key in _OS_LABELS)
    return matches(on_os, dict.fromkeys(_OS_LABELS, "linux"))
