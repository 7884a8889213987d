"""Reads selectors, affinity, taints and tolerations."""

from volsim._scenario.reading.document import Value
from volsim_models.api.placement import (
    EFFECTS,
    NODE_NAME,
    OPERATORS,
    NodeTerms,
    Placement,
    PodTerm,
    Requirement,
    Selector,
    Taint,
    Toleration,
)
from volsim_models.core.protocol import SECOND

_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def read_selector(selector: Value) -> Selector:
    """A label selector."""
    return _equalities(selector["matchLabels"]) + _requirements(selector["matchExpressions"])


def read_node_terms(required: Value) -> NodeTerms:
    return tuple(
        _requirements(term["matchExpressions"])
        + tuple(each._replace(key=NODE_NAME) for each in _requirements(term["matchFields"]))
        for term in required["nodeSelectorTerms"].items()
    )


def read_taint(item: Value) -> Taint:
    effect = item["effect"].one_of(EFFECTS, "effect", "NoExecute")
    return Taint(item["key"].text(), effect, item["value"].text(""))


def read_placement(spec: Value) -> Placement:
    """Preferences are skipped: they only weigh the nodes that a pod may have anyway."""
    affinity, selector = spec["affinity"], _equalities(spec["nodeSelector"])
    for label in spec["nodeSelector"].mapping().values():
        label.text("")  # a template here would match no node
    terms = read_node_terms(affinity["nodeAffinity"][_REQUIRED])
    return Placement(
        tuple(selector + term for term in terms) or ((selector,) if selector else ()),
        tuple(map(_read_toleration, spec["tolerations"].items())),
        tuple(map(_read_pod_term, affinity["podAffinity"][_REQUIRED].items())),
        tuple(map(_read_pod_term, affinity["podAntiAffinity"][_REQUIRED].items())),
    )


def _equalities(labels: Value) -> Selector:
    return tuple(Requirement(key, "In", (value,)) for key, value in labels.text_mapping().items())


def _requirements(items: Value) -> Selector:
    return tuple(
        Requirement(
            each["key"].text(),
            each["operator"].one_of(OPERATORS, "operator"),
            each["values"].texts(),
        )
        for each in items.items()
    )


def _read_toleration(item: Value) -> Toleration:
    exists = item["operator"].one_of(("Equal", "Exists"), "operator", "") == "Exists"
    seconds = item["tolerationSeconds"]
    return Toleration(
        item["key"].text(""),
        item["effect"].one_of(EFFECTS, "effect", ""),
        None if exists else item["value"].text(""),
        max(0, seconds.number(least=-(10**9))) * SECOND if seconds else None,
    )


def _read_pod_term(item: Value) -> PodTerm:
    return PodTerm(read_selector(item["labelSelector"]), item["topologyKey"].text())
