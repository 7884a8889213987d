"""The objects that the input has, those that it lists as missing, and those assumed so far."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

from volsim._scenario.notes import Notes, some_of
from volsim._scenario.references import Reference
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    ConfigMap,
    PersistentVolume,
    Secret,
    pod_spec_of,
)
from volsim_models.api.specs import (
    ClaimSource,
    GlusterfsSource,
    Source,
)

_LIKENESS = 0.75  # of two names, for one to be taken as a slip for the other
_MOST_COMPARED = 50  # unused objects of one kind in a namespace


class KnownObjects:
    def __init__(
        self,
        objects: list[ApiObject],
        patched: list[ApiObject],
        missing: set[Reference],
        notes: Notes,
    ) -> None:
        self.objects, self._missing, self._notes = list(objects), missing, notes
        self._keys = {(item.kind, *item.key) for item in objects}
        self._homes: dict[tuple[str, str], list[str]] = {}  # the namespaces that have each name
        for item in objects:
            self._homes.setdefault((item.kind, item.name), []).append(item.namespace)
        # These three are of the input alone.
        self.volumes = [item for item in objects if isinstance(item, PersistentVolume)]
        self.pod_specs = [
            (i.namespace, spec) for i in objects + patched if (spec := pod_spec_of(i))
        ]
        self.namespaces = dict.fromkeys(namespace for namespace, _ in self.pod_specs)
        self._unused = self._unused_names()

    def _unused_names(self) -> dict[tuple[str, str], list[str]]:
        """Returns the claims, Secrets and ConfigMaps that no pod names, by kind and namespace."""
        used = set[tuple[str, str, str]]()
        for namespace, spec in self.pod_specs:
            used.update((Claim.kind, namespace, name) for name in spec.claims)
            used.update((each.kind, namespace, each.name) for each in spec.projections)
            used.update((kind, namespace, name) for kind, name in spec.variable_sources)
        unused: dict[tuple[str, str], list[str]] = {}
        for item in self.objects:
            if isinstance(item, Claim | Secret | ConfigMap) and (item.kind, *item.key) not in used:
                unused.setdefault((item.kind, item.namespace), []).append(item.name)
        return unused

    def sources(self) -> Iterable[tuple[str, Source]]:
        """Yields the input's volume sources, each with a namespace in which it is used."""
        for namespace, spec in self.pod_specs:
            sources = spec.volumes.values()
            yield from ((namespace, each) for each in sources if not isinstance(each, ClaimSource))
        for volume in self.volumes:
            # Only Endpoints are looked up in the namespace of the pod.
            everywhere = isinstance(volume.source, GlusterfsSource)
            for namespace in islice(self.namespaces, None if everywhere else 1):
                yield namespace, volume.source

    def lacks(self, kind: type[ApiObject], namespace: str, name: str) -> bool:
        """Says whether the object is neither there nor listed as missing."""
        given = (kind.kind, namespace, name) in self._keys
        return not given and not self.is_missing(kind.kind, namespace, name)

    def is_named(self, kind: str, name: str) -> bool:
        """Says whether the input has such an object in any namespace, or lists it as missing."""
        missing = ((each, full.rpartition("/")[2]) for each, full in self._missing)
        return (kind, name) in (*((key[0], key[2]) for key in self._keys), *missing)

    def is_missing(self, kind: str, namespace: str, name: str) -> bool:
        return not self._missing.isdisjoint({(kind, name), (kind, f"{namespace}/{name}")})

    def add(self, item: ApiObject) -> None:
        self.objects.append(item)
        self._keys.add((item.kind, *item.key))

    def assume(self, item: ApiObject, detail: str = "") -> None:
        """Adds the object, and tells the user."""
        self.add(item)
        self.note_assumed(item.kind, item.namespace, item.name, detail)

    def note_assumed(self, kind: str, namespace: str, name: str, detail: str = "") -> None:
        others = self._homes.get((kind, name))
        where = f" in {namespace}" if namespace and (others or len(self.namespaces) > 1) else ""
        though = f", though the input has one in {some_of(others)}" if others else ""
        unused = self._unused.get((kind, namespace), [])[:_MOST_COMPARED]
        if not others and (close := get_close_matches(name, unused, 1, _LIKENESS)):
            though = f", though the input has {close[0]}, which no pod names"
        self._notes.assume(f"{kind}/{name}{where}{detail}{though}")
