"""Whether a node suits a pod or a volume, by the labels and taints of a dump."""

from volsim._tools.objects import Item


def selects(selector: Item, labels: dict[str, str]) -> bool:
    """Whether a node selector, whose terms are alternatives, takes a node with these labels."""
    terms = selector.each("nodeSelectorTerms")
    return not terms or any(
        all(_holds(each, labels) for each in term.each("matchExpressions")) for term in terms
    )


def _holds(expression: Item, labels: dict[str, str]) -> bool:
    value, values = labels.get(expression.text("key")), expression.texts("values")
    outcomes = {
        "In": value in values,
        "NotIn": value not in values,
        "Exists": value is not None,
        "DoesNotExist": value is None,
    }
    return outcomes.get(expression.text("operator"), True)


def demands(selector: Item) -> dict[str, list[str]]:
    """Returns the values that a selector of one term allows for each key."""
    terms = selector.each("nodeSelectorTerms")
    expressions = terms[0].each("matchExpressions") if len(terms) == 1 else []
    return {e.text("key"): e.texts("values") for e in expressions if e.text("operator") == "In"}


def obstacle(pod_spec: Item, node: Item) -> str:
    """Says what keeps such a pod off the node, to follow the node's name, or returns nothing."""
    for taint in node.each("spec", "taints"):
        is_hard = taint.text("effect") != "PreferNoSchedule"
        if is_hard and not any(_tolerates(each, taint) for each in pod_spec.each("tolerations")):
            return f"has the taint {taint.text('key')}, which it does not tolerate"
    required = "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"
    is_selected = pod_spec.mapping("nodeSelector").items() <= node.labels.items()
    if not (is_selected and selects(pod_spec.at(*required), node.labels)):
        return "does not match its nodeSelector or node affinity"
    return ""


def _tolerates(toleration: Item, taint: Item) -> bool:
    return (
        toleration.text("effect") in ("", taint.text("effect"))
        and toleration.text("key") in ("", taint.text("key"))
        and (
            toleration.text("operator") == "Exists"
            or toleration.text("value") == taint.text("value")
        )
    )
