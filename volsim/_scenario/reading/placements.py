"""Reads what decides a pod's node: selectors, affinity, spread, taints, ports and requests."""

from collections import Counter

from attrs import evolve

from volsim._errors import InputError
from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.pod_metadata import JOB_NAME_LABEL, labels_added_to
from volsim._scenario.reading.templates import is_template
from volsim_models.api.objects import ApiObject, pod_spec_of, with_pod_spec
from volsim_models.api.placement import (
    EFFECTS,
    NAMESPACE_NAME,
    NODE_NAME,
    OPERATORS,
    HostPort,
    NodeTerms,
    Placement,
    PodTerm,
    Requirement,
    Selector,
    SpreadConstraint,
    Taint,
    Toleration,
)
from volsim_models.core.protocol import SECOND
from volsim_models.core.releases import Change, Release

_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
_NO_NODE = (Requirement(NODE_NAME, "In", ()),)
_REVISION_LABELS = {"pod-template-hash", "controller-revision-hash"}
# Controllers add these to pods, and the model's pods lack them.
_ADDED_LABELS = {
    key
    for kind in ("deployment", "statefulset", "daemonset", "job")
    for key in labels_added_to(kind)
} - {JOB_NAME_LABEL}


def read_selector(selector: Value) -> Selector:
    """Reads a label selector."""
    return equalities(selector["matchLabels"]) + _requirements(selector["matchExpressions"])


def equalities(labels: Value) -> Selector:
    return tuple(Requirement(key, "In", (value,)) for key, value in labels.text_mapping().items())


def read_node_terms(required: Value) -> NodeTerms:
    return tuple(map(_read_node_term, required["nodeSelectorTerms"].items()))


def read_taint(item: Value) -> Taint:
    effect = item["effect"].one_of(EFFECTS, "effect", "NoExecute")
    return Taint(item["key"].text(), effect, item["value"].text(""))


def read_placement(spec: Value, labels: dict[str, str], owner: str, notes: Notes) -> Placement:
    affinity, selector = spec["affinity"], equalities(spec["nodeSelector"])
    for label in spec["nodeSelector"].mapping().values():
        label.text("")  # a template here would match no node
    nodes, near, apart = (affinity[k] for k in ("nodeAffinity", "podAffinity", "podAntiAffinity"))
    terms = read_node_terms(nodes[_REQUIRED])

    def pod_term(item: Value) -> PodTerm:
        return _read_pod_term(item, labels, owner, notes)

    spread = spec["topologySpreadConstraints"].items()
    return Placement(
        node_terms=tuple(selector + term for term in terms) or ((selector,) if selector else ()),
        tolerations=tuple(map(_read_toleration, spec["tolerations"].items())),
        affinity=tuple(map(pod_term, near[_REQUIRED].items())),
        anti_affinity=tuple(map(pod_term, apart[_REQUIRED].items())),
        preferred_nodes=tuple(
            (each["weight"].number(1), _read_node_term(each["preference"]))
            for each in nodes[_PREFERRED].items()
        ),
        preferred_pods=tuple(
            (sign * each["weight"].number(1), pod_term(each["podAffinityTerm"]))
            for sign, rules in ((1, near), (-1, apart))
            for each in rules[_PREFERRED].items()
        ),
        spread=tuple(_read_spread(each, pod_term(each)) for each in spread),
        host_ports=_read_host_ports(spec, spec["containers"].items()),
        sidecar_ports=_read_sidecar_ports(spec, owner, notes),
        requests=_read_requests(spec, notes),
        priority_class=spec["priorityClassName"].verbatim(""),
        priority=spec["priority"].number(0, -(2**31), 2**31),
        preempts=spec["preemptionPolicy"].text("") != "Never",
    )


def with_sidecar_ports(item: ApiObject, release: Release) -> ApiObject:
    """Adds the host ports of its pods' sidecars to their own, if the release counts them."""
    spec = pod_spec_of(item)
    if not (spec and spec.placement.sidecar_ports and Change.SIDECAR_HOST_PORTS in release):
        return item
    ports = spec.placement.sidecar_ports + spec.placement.host_ports
    return with_pod_spec(item, evolve(spec, placement=evolve(spec.placement, host_ports=ports)))


def is_on_host_network(spec: Value) -> bool:
    return spec["hostNetwork"].is_true()


def read_amounts(amounts: Value) -> dict[str, float]:
    """Reads quantities by resource, and leaves out those that are templates."""
    pairs = () if is_template(amounts.content) else amounts.mapping().items()
    return {name: each.quantity() for name, each in pairs if not is_template(each.content)}


def _read_node_term(term: Value) -> Selector:
    """Reads one term of a node selector. An empty one matches no node."""
    fields = tuple(each._replace(key=NODE_NAME) for each in _requirements(term["matchFields"]))
    return _requirements(term["matchExpressions"]) + fields or _NO_NODE


def _requirements(items: Value) -> Selector:
    return tuple(
        Requirement(
            each["key"].text(),
            each["operator"].one_of(OPERATORS, "operator"),
            tuple(value.verbatim("") for value in each["values"].items()),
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


def _read_pod_term(item: Value, labels: dict[str, str], owner: str, notes: Notes) -> PodTerm:
    """Reads an affinity term or a spread constraint's. `labels` are those of its own pod."""
    selector, same_revision = read_selector(item["labelSelector"]), None
    for each in selector:
        if each.key in _ADDED_LABELS and each.key not in labels:
            notes.leave_out(f"the label {each.key}, by which {owner} selects pods")
    for field, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")):
        for key in item[field].texts():
            if key in labels:
                selector += (Requirement(key, operator, (labels[key],)),)
            elif key in _REVISION_LABELS:
                same_revision = operator == "In"
            elif key in labels_added_to(owner.partition("/")[0]) - {JOB_NAME_LABEL}:
                notes.leave_out(f"the label {key}, by which {owner} selects pods")
    namespaces = read_selector(item["namespaceSelector"]) if item["namespaceSelector"] else None
    if any(each.key != NAMESPACE_NAME for each in namespaces or ()):
        notes.leave_out(f"the labels of namespaces, by which {owner} selects pods")
    return PodTerm(
        selector if item["labelSelector"] else None,
        item["topologyKey"].text(),
        item["namespaces"].texts(),
        namespaces,
        same_revision,
    )


def _read_spread(item: Value, term: PodTerm) -> SpreadConstraint:
    policies, actions = ("Honor", "Ignore"), ("DoNotSchedule", "ScheduleAnyway")
    return SpreadConstraint(
        term,
        item["maxSkew"].number(1, least=1),
        item["whenUnsatisfiable"].one_of(actions, "action", actions[0]) == actions[0],
        item["minDomains"].number(1, least=1),
        item["nodeAffinityPolicy"].one_of(policies, "policy", "Honor") == "Honor",
        item["nodeTaintsPolicy"].one_of(policies, "policy", "Ignore") == "Honor",
    )


def _read_host_ports(spec: Value, containers: list[Value]) -> tuple[HostPort, ...]:
    """On the host's network, every port of a container is a host port."""
    on_host = is_on_host_network(spec)
    found = []
    for container in containers:
        if is_template(container.peek("ports")):
            continue
        for port in container["ports"].items():
            if is_template(port.content):
                continue
            number = port["containerPort"] if on_host else port["hostPort"]
            if number and number.number(most=65535):
                address = port["hostIP"].text("")
                protocol = port["protocol"].text("TCP")
                found.append(
                    HostPort(number.number(), protocol, "" if address == "0.0.0.0" else address)
                )
    return tuple(found)


def _read_sidecar_ports(spec: Value, owner: str, notes: Notes) -> tuple[HostPort, ...]:
    sidecars = [e for e in spec["initContainers"].items() if e.peek("restartPolicy") == "Always"]
    try:
        return _read_host_ports(spec, sidecars)
    except InputError as error:  # released versions opened such files
        notes.assume(f"that the sidecars of {owner} need no host port ({error})")
        return ()


def _read_requests(spec: Value, notes: Notes) -> tuple[tuple[str, float], ...]:
    """Adds up the requests as the scheduler does. Init containers run one at a time."""

    def requests_of(holder: Value) -> Counter[str]:
        resources = holder["resources"]
        if not resources or is_template(resources.content):
            return Counter()
        limits = read_amounts(resources["limits"])
        if "ephemeral-storage" in limits or "memory" in limits:
            notes.assume("that containers stay within their limits")
        return Counter(limits | read_amounts(resources["requests"]))

    running, starting = Counter[str](), Counter[str]()
    for container in spec["initContainers"].items():
        if container.peek("restartPolicy") == "Always":
            running += requests_of(container)
        else:
            starting |= running + requests_of(container)
    for container in spec["containers"].items():
        running += requests_of(container)
    total = Counter(dict(running | starting) | dict(requests_of(spec)))
    return tuple((total + Counter(read_amounts(spec["overhead"]))).items())
