"""What a Scenario's steps act on."""

from attrs import Factory, define

from volsim._scenario.references import Reference, references_to
from volsim_models.api.objects import ApiObject, Node, Pod


@define
class Reach:
    written: set[Reference] = Factory(set)  # applied or patched
    applied: set[Reference] = Factory(set)
    deleted: set[Reference] = Factory(set)
    stopped: set[Reference] = Factory(set)  # the pods and the nodes in which something is stopped
    drained: set[str] = Factory(set)  # by `drain` or by a NoExecute taint
    cut_off: set[str] = Factory(set)  # the nodes whose link to the API server is stopped

    def writes(self, item: ApiObject) -> bool:
        return not self.written.isdisjoint(_references(item))

    def applies(self, item: ApiObject) -> bool:
        return not self.applied.isdisjoint(_references(item))

    def removes(self, item: ApiObject) -> bool:
        """Says whether a step deletes the object or its node, or may evict it."""
        is_evicted = isinstance(item, Pod) and item.node in self.drained and not item.stays_in_drain
        return is_evicted or not self.deleted.isdisjoint(_with_node(item))

    def touches(self, item: ApiObject) -> bool:
        """Says whether a step acts on the object or on its node."""
        references = _with_node(item)
        is_spared = self.written.isdisjoint(references) and self.stopped.isdisjoint(references)
        return self.removes(item) or not is_spared

    def names(self, item: ApiObject) -> bool:
        return self.writes(item) or not self.deleted.isdisjoint(_references(item))


def _references(item: ApiObject) -> list[Reference]:
    alias = item.alias if isinstance(item, Pod) else ""
    others = [(item.kind, alias), (item.kind, f"{item.namespace}/{alias}")] if alias else []
    return [*references_to(item), *others]


def _with_node(item: ApiObject) -> list[Reference]:
    node = item.node if isinstance(item, Pod) else ""
    return [*_references(item), *([(Node.kind, node)] if node else [])]
