"""The names that steps may use: those of the manifests, and of what the run will make."""

import re
from collections import defaultdict

from volsim._scenario.reading.document import Value
from volsim._scenario.references import Reference
from volsim._text import did_you_mean
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    Deployment,
    PersistentVolume,
    Pod,
    ReplicaSet,
    Secret,
    StatefulSet,
    Workload,
    pod_spec_of,
)
from volsim_models.api.specs import ClaimSource, CsiSource, RemoteSource, name_for

_MOST_EXAMPLES = 100  # of one workload's pods


class Names:
    def __init__(self, objects: list[ApiObject]) -> None:
        self._objects = objects
        # Each has the namespaces in which it is found. In a pattern, # is a pod's number.
        self._exact: dict[Reference, set[str]] = defaultdict(set)
        self._patterns: dict[Reference, set[str]] = defaultdict(set)
        self.inline_volumes: set[str] = set()  # written in a pod, with a server or a disk
        for item in objects:
            self._add(item)

    def check(self, reference: Reference, value: Value) -> None:
        kind, name = reference
        namespace, slash, bare = name.rpartition("/")
        namespaces = self._namespaces(kind, bare)
        if slash:
            namespaces &= {namespace}
        if not namespaces:
            value.fail(f'there is no {kind} "{name}"{did_you_mean(name, self._examples(kind))}')
        if len(namespaces) > 1:
            first, second, *_ = sorted(namespaces)
            text = f'the namespaces {first} and {second} both have a {kind} "{name}"'
            value.fail(f"{text}; say which, as in {first}/{name}")

    def _add(self, item: ApiObject) -> None:
        exact, patterns, space = self._exact, self._patterns, item.namespace
        exact[item.kind, item.name].add(space)
        if isinstance(item, Claim) and item.volume:
            exact[PersistentVolume.kind, item.volume].add("")
        if isinstance(item, PersistentVolume) and isinstance(item.source, CsiSource):
            for namespace, name in filter(None, item.source.secrets):
                exact[Secret.kind, name].add(namespace)
        if isinstance(item, Workload):
            patterns[Pod.kind, f"{item.name}-#"].add(space)
        templates = [claim.name for claim in getattr(item, "claim_templates", ())]
        for name in templates:
            patterns[Claim.kind, f"{name}-{item.name}-#"].add(space)
        if not (spec := pod_spec_of(item)):
            return
        for each in spec.projections:
            exact[each.kind, each.name].add(space)
        for outer, source in spec.all_volumes.items():
            if isinstance(source, RemoteSource):
                self.inline_volumes.add(name_for(source, outer))
            elif isinstance(source, ClaimSource) and source.template:
                exact[Claim.kind, f"{item.name}-{outer}"].add(space)
                patterns[Claim.kind, f"{item.name}-#-{outer}"].add(space)
            elif isinstance(source, ClaimSource):
                exact[Claim.kind, source.claim].add(space)

    def _namespaces(self, kind: str, name: str) -> set[str]:
        found = set(self._exact.get((kind, name), ()))
        for number in re.finditer(r"(?<=-)\d+(?=-|$)", name[:300]):
            pattern = f"{name[: number.start()]}#{name[number.end() :]}"
            found.update(self._patterns.get((kind, pattern), ()))
        if kind == ReplicaSet.kind:
            found.update(self._exact.get((Deployment.kind, name.rpartition("-")[0]), ()))
        if kind == PersistentVolume.kind and not found and name.startswith("pvc-"):
            claim = name.removeprefix("pvc-")
            claims = claim, re.sub(r"-\d+$", "", claim)  # a later volume for a name has a number
            return {""} if any(self._namespaces(Claim.kind, each) for each in claims) else set()
        return found

    def _examples(self, kind: str) -> list[str]:
        """Returns the names in the manifests, and those of what each workload makes first."""
        known = [item.name for item in self._objects if item.kind == kind]
        for item in (each for each in self._objects if isinstance(each, Workload)):
            first = item.first_ordinal if isinstance(item, StatefulSet) else 1
            for number in range(first, first + min(max(item.replicas, 1), _MOST_EXAMPLES)):
                if kind == Pod.kind:
                    known.append(f"{item.name}-{number}")
                elif kind == Claim.kind and isinstance(item, StatefulSet):
                    known += [each.name for each in item.claims_for(number)]
        return list(dict.fromkeys(known))
