"""Why the scheduler or a workload's controller does not place or replace a pod."""

from volsim_models.core.causes.attachments import WHERE_ATTACHED
from volsim_models.core.causes.base import Cause, Fact, Link, Mend, Wait, kubectl
from volsim_models.core.causes.components import NODES
from volsim_models.core.goals import Goal, NodeReady, TerminatePod

DESCRIBE = kubectl("describe pod POD", "its FailedScheduling event gives this reason")


class Unschedulable(Wait):
    kind = "unschedulable"
    sentence = "the scheduler cannot place it"


class OtherNodesRefused(Wait):
    kind = "other-nodes"
    sentence = "some nodes are ruled out, as {reason.text}"
    reason: Cause


class NoNode(Fact):
    kind = "no-node"
    sentence = "there is no node"
    check = NODES


class NodeCordoned(Fact):
    kind = "node-cordoned"
    sentence = "{node} is cordoned"
    check = DESCRIBE
    mends = (Mend.UNCORDON,)
    node: str


class NodeTainted(Fact):
    kind = "node-tainted"
    sentence = "{node} has the taint {key}, which the pod does not tolerate"
    check = DESCRIBE
    mends = (Mend.REMOVE_TAINT,)
    node: str
    key: str


class NodeNotReady(Fact):
    kind = "node-not-ready"
    sentence = "{node} is not ready"
    check = NODES
    node: str

    @property
    def waits_for(self) -> Goal:
        return NodeReady(self.node)


class NodeSelectorMismatch(Fact):
    kind = "node-selector"
    sentence = "{node} does not match its nodeSelector or node affinity"
    check = DESCRIBE
    node: str


class VolumeAffinityMismatch(Fact):
    kind = "volume-affinity"
    sentence = "{node} does not match the node affinity of {volume}"
    check = DESCRIBE
    node: str
    volume: str


class ZoneLabelMismatch(VolumeAffinityMismatch):
    sentence = "{volume} has the label {key}={value}, and {node} has not"
    key: str
    value: str


class HostnameTakenForName(VolumeAffinityMismatch):
    sentence = (
        "the scheduler takes the hostnames in the node affinity of {volume} for names of nodes, "
        "and {node} has another name than its label kubernetes.io/hostname"
    )


class PodAffinityUnmet(Fact):
    kind = "pod-affinity"
    sentence = "no pod that it must be near is near {node}"
    check = DESCRIBE
    node: str


class NoPodMeetsAllTerms(PodAffinityUnmet):
    sentence = "no one pod near {node} meets all the terms of its pod affinity"


class TopologyKeyMissing(PodAffinityUnmet):
    sentence = "{node} lacks the label {key}, which is the topologyKey of its pod affinity"
    key: str


class PodAntiAffinity(Fact):
    kind = "pod-anti-affinity"
    sentence = "anti-affinity keeps it off {node}, away from pod {pod}"
    check = DESCRIBE
    node: str
    pod: str

    @property
    def waits_for(self) -> Goal:
        return TerminatePod(self.pod)


class HostPortTaken(Fact):
    kind = "host-port"
    sentence = "pod {pod} on {node} has the host port {port}"
    check = DESCRIBE
    pod: str
    node: str
    port: int

    @property
    def waits_for(self) -> Goal:
        return TerminatePod(self.pod)


class InsufficientResource(Fact):
    kind = "insufficient-resource"
    sentence = "{node} has too little room for it: insufficient {resource}"
    check = DESCRIBE
    node: str
    resource: str


class SpreadUnmet(Fact):
    kind = "topology-spread"
    sentence = "on {node} it would break its spread constraint on {key}"
    check = DESCRIBE
    node: str
    key: str


class DiskConflict(Fact):
    kind = "disk-conflict"
    sentence = "pod {pod} on {node} has the disk {name}"
    check = DESCRIBE
    pod: str
    node: str
    name: str

    @property
    def waits_for(self) -> Goal:
        return TerminatePod(self.pod)


class SinglePodClaim(Fact):
    kind = "single-pod-volume"
    sentence = 'its claim "{claim}" is ReadWriteOncePod, and pod {pod} has it'
    check = DESCRIBE
    claim: str
    pod: str

    @property
    def waits_for(self) -> Goal:
        return TerminatePod(self.pod)


class RejectedByKubelet(Link):
    kind = "rejected-by-kubelet"
    sentence = "the kubelet has failed it, with the reason {reason}"
    reason: str


class AttachLimit(Fact):
    kind = "attach-limit"
    sentence = "{node} has reached its limit of {limit} for volumes of {driver}"
    check = kubectl("get csinode NODE -o yaml", "its allocatable count is used up")
    node: str
    limit: int
    driver: str


class RollingUpdate(Cause):
    kind = "rolling-update"
    sentence = "a RollingUpdate, unlike Recreate, deletes the old pod only once a new one is ready"
    check = WHERE_ATTACHED
    mends = (Mend.USE_RECREATE,)
    namespace: str
    deployment: str
