"""The finalizers of claims and volumes."""

import re

CLAIM_PROTECTION = "kubernetes.io/pvc-protection"
VOLUME_PROTECTION = "kubernetes.io/pv-protection"
RECLAIM_PROTECTION = "external-provisioner.volume.kubernetes.io/finalizer"
CLONING_PROTECTION = "provisioner.storage.kubernetes.io/cloning-protection"
OF_AN_ATTACHER = "external-attacher/"  # and then the driver's name


def attachers_finalizer(driver: str) -> str:
    return OF_AN_ATTACHER + re.sub("[^a-zA-Z0-9-]", "-", driver)


def without(finalizers: tuple[str, ...], finalizer: str) -> tuple[str, ...]:
    return tuple(each for each in finalizers if each != finalizer)
