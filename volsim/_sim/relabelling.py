"""What a patch of an object's labels changes in the model."""

from volsim._json import Json
from volsim._scenario.scenario import Scenario
from volsim_models.api.objects import ApiObject, Node, PersistentVolume, Pod, pod_spec_of
from volsim_models.core.errors import Failure


def relabelled(scenario: Scenario, item: ApiObject, patch: dict[str, str | None] | None) -> Json:
    """Returns the object's changes. A pod has none: only labels that nothing reads may change."""
    assert isinstance(item, Node | PersistentVolume | Pod)
    before = item.spec.labels if isinstance(item, Pod) else item.labels
    if before is None:
        raise Failure(f"{item.name} matches every selector; list `nodes` in the Scenario")
    merged = {} if patch is None else before | patch
    after = {key: value for key, value in merged.items() if value is not None}
    if not isinstance(item, Pod):
        return {"labels": after}
    read = _selected_keys(scenario) | (before.keys() if item.owner else set())
    for key in sorted(read):
        if before.get(key) != after.get(key):
            raise Failure(f"a change of a pod's label {key} is not modelled, as it may be selected")
    return {}


def _selected_keys(scenario: Scenario) -> set[str]:
    """Returns the labels by which pods are drawn together or kept apart."""
    specs = filter(None, map(pod_spec_of, (*scenario.objects, *scenario.patched)))
    return {
        requirement.key
        for each in (spec.placement for spec in specs)
        for term in (
            *each.affinity,
            *each.anti_affinity,
            *(term for _, term in each.preferred_pods),
            *(constraint.term for constraint in each.spread),
        )
        for requirement in term.selector or ()
    }
