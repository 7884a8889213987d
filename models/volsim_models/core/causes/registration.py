"""Causes in how a node and a driver's node plugin are set up, and in its registration."""

from volsim_models.core.causes.base import Cause, Fact, Link, Mend, Wait, kubectl, on_node
from volsim_models.core.causes.scheduling import AttachLimit
from volsim_models.core.goals import Goal, RegisterDriver, StartPod
from volsim_models.core.topics import NoteKey, Topic

_PLUGIN_PODS = "get pods -A -o wide --field-selector spec.nodeName=NODE"
_PLUGIN_MOUNTS = "get daemonsets -A -o yaml | grep -e 'path: ' -e mountPath -e mountPropagation"


class NotInCsiNode(Wait):
    kind = "not-in-csinode"
    sentence = "the CSINode of {node} does not list {driver}"
    node: str
    driver: str

    @property
    def waits_for(self) -> Goal:
        return RegisterDriver(self.node, self.driver)


class Unregistered(Link):
    kind = "not-registered"
    sentence = "{driver} is not registered with the kubelet on {node}"
    node: str
    driver: str


class RegistrarDown(Cause):
    kind = "registrar-down"
    sentence = "the registrar on {node} was stopped, and removed its socket"
    check = on_node("ls /var/lib/kubelet/plugins_registry", "it has no socket of the driver")
    mends = (Mend.START_REGISTRAR,)
    node: str


class NodeInfoFails(Cause):
    kind = "node-info-fails"
    sentence = "the driver answers NodeGetInfo with {code}"
    check = on_node("journalctl -u kubelet | grep 'RegisterPlugin error'", "it has the error")
    mends = (Mend.MEND_DRIVER,)
    code: str


class RegistrationNotRetried(Cause):
    kind = "socket-tried-once"
    sentence = "the kubelet tries each socket only once, and this registrar makes no new one"
    check = on_node("journalctl -u kubelet | grep 'RegisterPlugin error'", "there is one such line")
    mends = (Mend.RESTART_NODE_PLUGIN,)


class WrongRegistrationPath(Fact):
    kind = "wrong-registration-path"
    sentence = "--kubelet-registration-path is {socket}, which is in no folder of the registrar's"
    check = on_node(
        "journalctl -u kubelet | grep 'RegisterPlugin error'", "it cannot dial a socket"
    )
    socket: str


class WrongKubeletRoot(Fact):
    kind = "wrong-kubelet-root"
    sentence = "daemonset/{daemon_set} registers in {folder}, but the kubelet's root is {root}"
    check = on_node("pgrep -a kubelet | grep -o -e '--root-dir[= ][^ ]*'", "it is another folder")
    daemon_set: str
    folder: str
    root: str


class PluginNotInstalled(Fact):
    kind = "plugin-not-installed"
    sentence = "its node plugin, daemonset/{daemon_set}, does not exist"
    check = kubectl("get daemonsets -A", "the driver has none")
    mends = (Mend.CREATE_OBJECT,)
    namespace: str
    daemon_set: str


class PluginLacksToleration(Fact):
    kind = "plugin-lacks-toleration"
    sentence = (
        "its node plugin, daemonset/{daemon_set}, does not tolerate the taint {key} of {node}"
    )
    check = kubectl(_PLUGIN_PODS, "the driver has no pod there")
    mends = (Mend.TOLERATE_TAINT,)
    namespace: str
    daemon_set: str
    node: str
    key: str


class PluginSelectsOtherNodes(Fact):
    kind = "plugin-selects-other-nodes"
    sentence = "its node plugin, daemonset/{daemon_set}, does not select {node}"
    check = PluginLacksToleration.check
    daemon_set: str
    node: str


class PluginPodNotRunning(Wait):
    kind = "plugin-pod-not-running"
    sentence = "its node plugin, pod {pod}, is not running"
    pod: str

    @property
    def waits_for(self) -> Goal:
        return StartPod(self.pod)


class PluginStarting(Cause):
    kind = "plugin-starting"
    sentence = "its node plugin on {node} was still starting, or being replaced"
    check = kubectl(_PLUGIN_PODS, "the driver's pod is younger than the error")
    node: str


class PluginMountNotBidirectional(Fact):
    kind = "plugin-not-bidirectional"
    sentence = (
        "what the node plugin mounts stays in its container, as its mount of {folder} is not"
        " Bidirectional"
    )
    check = kubectl(_PLUGIN_MOUNTS, "the plugin's mount of that folder is not Bidirectional")
    folder: str


class PluginLacksFolder(Fact):
    kind = "plugin-lacks-folder"
    sentence = (
        "what the node plugin mounts stays in its container, which does not have the node's"
        " {folder} at that path"
    )
    check = kubectl(_PLUGIN_MOUNTS, "the plugin's mountPath differs from the kubelet's folder")
    folder: str


class AttachRefusedAtLimit(AttachLimit):
    @property
    def note(self) -> NoteKey:
        return Topic.LIMIT_UNKNOWN, self.node, self.driver


class LimitUnknown(Cause):
    kind = "limit-unknown"
    sentence = "the scheduler applied no limit while the node's CSINode did not list the driver"


class MountNotShared(Fact):
    kind = "mount-not-shared"
    sentence = "{point} on {node} is a private mount, and {propagation} needs a shared one"
    check = on_node("findmnt -o TARGET,PROPAGATION /", "it says private")
    mends = (Mend.MAKE_SHARED,)
    node: str
    point: str
    propagation: str
