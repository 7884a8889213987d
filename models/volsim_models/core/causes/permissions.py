"""Causes in who may use a volume: owners and modes, and SELinux labels."""

from volsim_models.core.causes.base import Cause, Fact, Wait, kubectl, on_node
from volsim_models.core.goals import Goal, Unstage

_LABELS = kubectl(
    "get pods -A -o custom-columns=NAME:.metadata.name,NODE:.spec.nodeName,"
    "SELINUX:..seLinuxOptions,POLICY:..seLinuxChangePolicy",
    "pods that share the volume on one node differ in their options or their policy",
)


class ModeRefuses(Fact):
    kind = "permission-denied"
    sentence = (
        "{path} belongs to {owner} with the mode {mode}, and the container runs as {user}, with no "
        "fsGroup that the volume was given"
    )
    check = on_node("stat -c '%u:%g %a' {path}", "the pod's user and groups may not write there")
    path: str
    owner: str
    mode: str
    user: str


class Relabelled(Cause):
    kind = "selinux-relabelled"
    sentence = "the runtime gave every file the SELinux level {level} when pod {pod} started"
    check = _LABELS
    level: str
    pod: str


class MountedWithContext(Fact):
    kind = "selinux-context"
    sentence = "it is mounted with a context of the SELinux level {level}"
    check = on_node("findmnt -l | grep -F context=", "the volume's level is not the pod's")
    level: str


class RelabelWalk(Cause):
    kind = "selinux-relabel-walk"
    sentence = "the runtime relabels each of the {files:,} files of {volume} for SELinux"
    check = on_node("findmnt -l | grep -F {volume}", "its options have `seclabel`")
    files: int
    volume: str


class LabelsConflict(Fact):
    kind = "selinux-conflict"
    sentence = "a node mounts {volume} with one SELinux label, and pod {pod} asks for another"
    check = _LABELS
    volume: str
    pod: str


class ContainersDisagree(Fact):
    kind = "selinux-containers-disagree"
    sentence = "the containers that mount {volume} have different SELinux options"
    check = _LABELS
    volume: str


class MountedWithOtherLabel(Wait):
    kind = "selinux-awaits-unmount"
    sentence = "{volume} is still mounted on {node} with another SELinux label"
    node: str
    volume: str

    @property
    def waits_for(self) -> Goal:
        return Unstage(self.node, self.volume)
