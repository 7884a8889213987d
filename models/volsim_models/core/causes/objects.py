"""Causes that lie in API objects: one is missing, or a claim cannot be bound."""

from volsim_models.core.causes.base import Cause, Fact, Link, Mend, Routine, Wait, kubectl
from volsim_models.core.causes.components import NODES
from volsim_models.core.goals import BindClaim, Goal

OBJECTS = kubectl(
    "get secrets,configmaps,pvc,storageclasses -n NAMESPACE",
    "the object is missing, Pending or Terminating",
)


class MissingObject(Fact):
    kind = "missing-object"
    sentence = 'there is no {object_kind} "{name}"'
    check = OBJECTS
    mends = (Mend.CREATE_OBJECT,)
    object_kind: str
    namespace: str
    name: str


class MissingSecret(MissingObject):
    kind = "missing-secret"


class MissingConfigMap(MissingObject):
    kind = "missing-configmap"


class MissingEndpoints(MissingObject):
    kind = "missing-endpoints"


class MissingClaim(MissingObject):
    kind = "missing-persistentvolumeclaim"


class MissingVolume(MissingObject):
    kind = "missing-persistentvolume"


class MissingNode(MissingObject):
    kind = "missing-node"
    check = NODES


class MissingStorageClass(MissingObject):
    kind = "missing-storageclass"
    sentence = 'no volume fits it, and there is no storageclass "{name}"'


class ObjectDeleted(Cause):
    kind = "object-deleted"
    sentence = "it was deleted"


class PodDeleted(Link):
    kind = "pod-deleted"
    sentence = "pod {pod} was deleted"
    pod: str


class PodForceDeleted(PodDeleted):
    kind = "pod-force-deleted"
    sentence = "pod {pod} was force-deleted"


class MissingKey(Fact):
    kind = "missing-key"
    sentence = '{object_kind} "{name}" has no key "{key}"'
    check = OBJECTS
    mends = (Mend.ADD_KEY,)
    object_kind: str
    namespace: str
    name: str
    key: str


class ImmutableCopyKept(Cause):
    kind = "immutable-copy-kept"
    sentence = (
        'the kubelet on {node} keeps an earlier immutable {object_kind} "{name}", which has no key '
        '"{key}", for as long as any of its pods names it'
    )
    check = OBJECTS
    node: str
    object_kind: str
    name: str
    key: str


class ClaimDeleted(Cause):
    kind = "claim-deleted"
    sentence = 'its claim "{claim}" is being deleted'
    check = OBJECTS
    claim: str


class StaleClaimAwaited(Cause):
    kind = "stale-claim"
    sentence = (
        'its claim "{claim}" still belonged to a pod that had been scaled down, and nothing has '
        "woken the controller since"
    )
    check = OBJECTS
    claim: str


class ClaimUnbound(Wait):
    kind = "unbound-claim"
    sentence = 'its claim "{claim}" is not bound'
    check = OBJECTS
    namespace: str
    claim: str

    @property
    def waits_for(self) -> Goal:
        return BindClaim(self.namespace, self.claim)


class SchedulerBypassed(ClaimUnbound):
    sentence = 'its nodeName bypassed the scheduler, and its claim "{claim}" is not bound'


class ClaimNotMadeYet(Routine):
    sentence = 'its claim "{claim}" has not been made yet'
    namespace: str
    claim: str

    @property
    def waits_for(self) -> Goal:
        return BindClaim(self.namespace, self.claim)


class ClaimNotOwned(Fact):
    kind = "claim-not-owned"
    sentence = 'the claim "{claim}" belongs to something else'
    claim: str


class ClaimAwaitsScheduler(Fact):
    kind = "claim-awaits-scheduler"
    sentence = "its class binds it only once the scheduler has picked a node for a pod"


class VolumeReleased(Fact):
    kind = "released-volume"
    sentence = "{volume} is Released: its claimRef names an earlier claim of that name"
    check = kubectl("get pv {volume}", "its STATUS is Released")
    mends = (Mend.CLEAR_CLAIM_REF,)
    volume: str


class NoVolumeFits(Fact):
    kind = "unbindable-claim"
    sentence = "no volume fits it, and nothing provisions one"
    check = OBJECTS


class FittingVolumeTaken(NoVolumeFits):
    sentence = (
        '{taken} would fit it, but is bound to the claim "{other}", which asks for less, and '
        "nothing provisions another"
    )
    taken: str
    other: str


class NoProvisionerPlugin(Fact):
    kind = "no-provisioner-plugin"
    sentence = 'its class "{name}" names the provisioner {plugin}, which this release does not have'
    check = kubectl("describe pvc -n NAMESPACE", "an event says that no volume plugin matched")
    name: str
    plugin: str


class AccessModeRefused(Fact):
    kind = "access-mode-refused"
    sentence = "{driver} makes no filesystem volume that is {mode}"
    check = kubectl("describe pvc -n NAMESPACE", "a ProvisioningFailed event names the access mode")
    driver: str
    mode: str


class StaticModeRefused(AccessModeRefused):
    sentence = "{driver} serves no filesystem volume that is {mode}"
    check = kubectl("get pv", "the volume has that access mode")


class EmptyVolumeForReaders(AccessModeRefused):
    sentence = "{driver} makes a volume that is {mode} only as a copy of another or of a snapshot"


class SharedDiskRefused(Fact):
    kind = "access-mode-refused"
    sentence = "{driver} makes no raw disk for several nodes {condition}"
    check = AccessModeRefused.check
    driver: str
    condition: str


class AccessModesClash(Fact):
    kind = "access-modes-clash"
    sentence = "{volume} is both ReadWriteOnce and ReadOnlyMany, and CSI has no mode for that"
    check = kubectl("get pv {volume}", "its ACCESS MODES are RWO,ROX")
    volume: str


class NamedVolumeUnfit(NoVolumeFits):
    sentence = 'the volume "{volume}" that it names does not fit it: {reason}'
    volume: str
    reason: str


class NamedVolumeTaken(NoVolumeFits):
    sentence = 'the claimRef of the volume "{volume}" that it names is for {claim}'
    volume: str
    claim: str


class NamedVolumeMissing(MissingObject):
    kind = "unbindable-claim"
    sentence = 'the volume "{name}" that it names does not exist'


class NoVolumeOnNode(NoVolumeFits):
    sentence = 'no volume on {node} fits its claim "{claim}"'
    node: str
    claim: str


_MISSING = {
    "secret": MissingSecret,
    "configmap": MissingConfigMap,
    "endpoints": MissingEndpoints,
    "persistentvolumeclaim": MissingClaim,
    "persistentvolume": MissingVolume,
    "node": MissingNode,
}


def missing(object_kind: str, namespace: str, name: str) -> MissingObject:
    """Returns the cause for a missing object of that kind."""
    return _MISSING.get(object_kind, MissingObject)(object_kind, namespace, name)
