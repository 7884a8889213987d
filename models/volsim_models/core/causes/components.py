"""Causes that lie in a component that is down, or was."""

from volsim_models.core.causes.base import Cause, Link, Mend, kubectl, on_node

NODES = kubectl(
    "get nodes", "the node is NotReady or has gone; `systemctl status kubelet` on it tells why"
)
KUBELET_STARTED = on_node(
    "systemctl show kubelet -p ActiveEnterTimestamp", "the kubelet started after the pod did"
)


class NodeOff(Cause):
    kind = "node-off"
    sentence = "{node} is powered off"
    check = NODES
    node: str


class NodePartitioned(Cause):
    kind = "node-partitioned"
    sentence = "{node} cannot reach the API server"
    check = NODES
    node: str


class KubeletDown(Cause):
    kind = "kubelet-down"
    sentence = "the kubelet on {node} is down"
    check = NODES
    node: str


class JustBack(Link):
    kind = "just-back"
    sentence = "the kubelet on {node} has only just come back from an outage"
    node: str


class NodeSilent(Cause):
    kind = "node-silent"
    sentence = "{node} has stopped renewing its lease"
    check = NODES
    node: str


class NodeDeleted(Cause):
    kind = "node-deleted"
    sentence = "the Node object of {node} was deleted, and its kubelet registers only at start"
    check = NODES
    node: str


class KubeletRestarted(Cause):
    kind = "kubelet-restarted"
    sentence = "the kubelet on {node} was stopped, and lost its desired and actual state"
    check = KUBELET_STARTED
    node: str


class NodeRebooted(KubeletRestarted):
    kind = "node-rebooted"
    sentence = "{node} lost power, and its kubelet lost its desired and actual state"
    check = on_node("uptime -s", "the node booted after the pod started")


class ControllerManagerDown(Cause):
    kind = "controller-down"
    sentence = "the controller manager is down"
    check = kubectl("get pods -n kube-system -l component=kube-controller-manager", "none is ready")
    mends = (Mend.START_CONTROLLER_MANAGER,)


class ControllerManagerRestarted(Cause):
    kind = "controller-restarted"
    sentence = "the controller manager was stopped, and lost its actual state"


class AttacherDown(Cause):
    kind = "attacher-down"
    sentence = "the attacher is down"
    check = kubectl(
        "get pods -A | grep -i -e csi -e attacher", "the driver's controller pod is not ready"
    )
    mends = (Mend.START_ATTACHER,)


class NodePluginDown(Cause):
    kind = "driver-down"
    sentence = "the driver's node plugin on {node} is down"
    check = kubectl(
        "get csinode NODE -o yaml; kubectl get pods -A -o wide --field-selector spec.nodeName=NODE",
        "the driver is not listed, or its pod on the node is not ready",
    )
    mends = (Mend.RESTART_NODE_PLUGIN,)
    node: str


class DriverNotRegistered(NodePluginDown):
    sentence = "the driver has not registered with the kubelet on {node}"


class DriverDied(Cause):
    kind = "driver-down"
    sentence = "the driver died during {method}"
    check = NodePluginDown.check
    mends = (Mend.RESTART_NODE_PLUGIN,)
    method: str


class ApiServerUnreachable(Cause):
    kind = "node-partitioned"
    sentence = "the API server cannot be reached"
    check = NODES


class RequestFailed(Cause):
    kind = "api-error"
    sentence = "a request to {request} fails"
    request: str


class WriteConflict(Cause):
    kind = "conflict"
    sentence = "a write from an outdated copy was refused, and is made again"
