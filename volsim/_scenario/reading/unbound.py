"""The claims that have yet to get a volume, and the given volumes that wait for a claim."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from attrs import evolve

from volsim._scenario.reading.assumed_nodes import pods_to_make
from volsim_models.api.binding import VolumeIndex
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    PersistentVolume,
    StatefulSet,
    pod_spec_of,
)

_NAMED_FOR_A_UID = re.compile(r"pvc-[0-9a-f]{8}-")


def was_provisioned(volume: PersistentVolume) -> bool:
    return bool(volume.provisioned_by or _NAMED_FOR_A_UID.match(volume.name))


class Unbound:
    """Groups those claims and volumes by class. A template counts as the claims made from it."""

    def __init__(self, objects: Sequence[ApiObject], default_class: str) -> None:
        claims = {claim.key: claim for item in objects for claim in _claims_made_by(item)}
        claims |= {each.key: each for each in objects if isinstance(each, Claim)}
        waiting = {key: claim for key, claim in claims.items() if not claim.volume}
        self.claims: dict[str, list[Claim]] = defaultdict(list)  # by class
        for claim in waiting.values():
            name = default_class if claim.storage_class is None else claim.storage_class
            self.claims[name].append(claim)
        taken = {claim.volume for claim in claims.values()}
        self._volumes: dict[str, list[PersistentVolume]] = defaultdict(list)  # by class
        for volume in (each for each in objects if isinstance(each, PersistentVolume)):
            if volume.name not in taken and (volume.claim is None or volume.claim in waiting):
                self._volumes[volume.storage_class].append(volume)
        # The static volumes of a class for which no claim asks.
        self.strays = [
            volume
            for name, volumes in self._volumes.items()
            for volume in volumes
            if name not in self.claims and not (was_provisioned(volume) or volume.claim)
        ]

    def has_too_few_volumes(self, class_name: str) -> bool:
        """Says whether the class's claims outnumber its volumes, and each volume fits some claim.

        A static volume of a class for which no claim asks counts as one of this class.
        """
        claims, volumes = self.claims.get(class_name, []), self._volumes.get(class_name, [])
        are_fewer = len(volumes) + len(self.strays) < len(claims)
        return are_fewer and all(_suits_any(each, claims) for each in volumes)

    def has_enough_volumes(self, class_name: str) -> bool:
        """Says whether the class has as many volumes that fit some claim as it has claims."""
        claims, volumes = self.claims.get(class_name, []), self._volumes.get(class_name, [])
        return 0 < len(claims) <= sum(_suits_any(each, claims) for each in volumes)


def _suits_any(volume: PersistentVolume, claims: Sequence[Claim]) -> bool:
    index = VolumeIndex([volume])
    return any(map(index.best_match, claims))


def _claims_made_by(item: ApiObject) -> Iterator[Claim]:
    """Yields the claims that controllers make from its templates."""
    if isinstance(item, StatefulSet):
        for ordinal in item.ordinals:
            yield from item.claims_for(ordinal)
    if spec := pod_spec_of(item):
        for outer, template in spec.ephemeral.items():
            for copy in range(pods_to_make(item)):
                yield evolve(template, name=f"{item.name}-{copy}-{outer}", namespace=item.namespace)
