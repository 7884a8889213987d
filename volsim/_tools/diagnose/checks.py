"""For a root cause, a command that only reads, and what it shows if that is the cause."""

import re
import shlex
from typing import NamedTuple

from volsim._explain.findings import Finding
from volsim_models.core import layout


class Check(NamedTuple):
    where: str
    command: str
    confirms: str  # completes "it is the cause if ..."


def _on_node(command: str, confirms: str) -> Check:
    return Check("on the node", command, confirms)


def _kubectl(command: str, confirms: str) -> Check:
    return Check("anywhere", f"kubectl {command}", confirms)


_STATUS = "get node NODE -o jsonpath='{.status.volumesAttached} {.status.volumesInUse}'"
_MOUNTS = "findmnt -o TARGET,SOURCE,FSTYPE,PROPAGATION -l | grep -F {tail}"
_STARTED = "systemctl show kubelet -p ActiveEnterTimestamp"
_ATTACHMENTS = "get volumeattachments -o wide"
# By the kinds of root cause that share it. {path} is the file or mount that the chain ends on.
_CHECKS = {
    "open-file": _on_node(
        "find /proc/[0-9]*/fd /proc/[0-9]*/cwd -maxdepth 1 -lname {pattern} 2>/dev/null",
        "it lists a process. Unlike lsof, it lists only those that go through this mount",
    ),
    "open-file-in-copy propagated-submount": _on_node(
        "grep -F {tail} /proc/self/mountinfo",
        "a path is listed twice, and shares a `shared:` number with another pod's",
    ),
    "mounted-in-other-namespace held-after-lazy-unmount device-open": _on_node(
        "grep -F {volume} /proc/[0-9]*/mountinfo",
        "a process has the volume, though process 1 does not",
    ),
    "overlay-device-number": _on_node(f"findmnt -no FSTYPE -T {layout.PODS}", "it says overlay"),
    "missing-host-path wrong-host-path missing-volume-path": _on_node(
        "ls -ld {path}", "it is missing, or of another type than the manifest says"
    ),
    "no-mount-program": _on_node("ls /sbin/mount.*", "the helper for this filesystem is missing"),
    "dead-fuse daemon-in-kubelet-cgroup": _on_node(
        f"findmnt -l | grep fuse | grep -F {layout.PODS} | cut -d' ' -f1 | xargs stat -c %n",
        "one says `Transport endpoint is not connected`",
    ),
    "stale-handle": _on_node("stat {path}", "it says `Stale file handle`"),
    "hung-storage driver-lock": _on_node(
        "ps -eo stat,etime,args | grep '^D'", "a mount, umount or kubelet has waited for long"
    ),
    "unlinked-source": _on_node("grep -F //deleted /proc/self/mountinfo", "it lists the subPath"),
    "automount-stacked": _on_node(_MOUNTS, "the subPath is listed twice, with two sources"),
    "submount": _on_node(_MOUNTS, "it lists a mount inside the volume"),
    "volume-data-lost": _on_node("ls {path}", "the file is missing, though its folder is there"),
    "not-reconstructed orphaned-directory": _on_node(
        f"uptime -s; find {layout.PODS}/*/volumes -maxdepth 3 -name vol_data.json -ls",
        "a pod that has gone still has the file, from before the node or kubelet started",
    ),
    "found-mount-skipped found-mount-misnamed staging-not-found subpath-not-found "
    "restart-while-stopping": _on_node(_STARTED, "the kubelet started after the pod did"),
    "not-staged believed-mounted step-skipped": _on_node(
        "findmnt -l | grep globalmount", "the volume's staging path is not listed"
    ),
    "fs-group": _on_node(
        "df -i | grep -F {volume}", "it has hundreds of thousands of inodes in use"
    ),
    "device-path-blank": _kubectl(_STATUS, "the status has the devicePath that the kubelet lacks"),
    "unlisted-in-backoff node-list-dropped not-listed-as-attached": _kubectl(
        _STATUS, "only the second list has the volume, though the disk is attached"
    ),
    "detach-trusted": _kubectl(
        f"{_STATUS}; kubectl {_ATTACHMENTS}", "the node lists it, but it has no VolumeAttachment"
    ),
    "attachment-forgotten late-attach false-detach attached-elsewhere multi-attach "
    "wanted-elsewhere rolling-update": _kubectl(
        f"{_ATTACHMENTS}; kubectl get pods -A -o wide", "the volume is attached to the other node"
    ),
    "attached-twice": _kubectl("get pods -o wide", "a running pod on that node has the same disk"),
    "attacher-down attacher": _kubectl(
        "get pods -A | grep -i -e csi -e attacher", "the driver's controller pod is not ready"
    ),
    "driver-down": _kubectl(
        "get csinode NODE -o yaml; kubectl get pods -A -o wide --field-selector spec.nodeName=NODE",
        "the driver is not listed, or its pod on the node is not ready",
    ),
    "driver-error driver-timeout forgotten-mount late-mount": _kubectl(
        "logs -n NAMESPACE DRIVER_POD --all-containers --since=1h", "the driver logs that failure"
    ),
    "node-off kubelet-down node-partitioned node-silent node-deleted node-not-ready": _kubectl(
        "get nodes", "the node is NotReady or has gone; `systemctl status kubelet` on it tells why"
    ),
    "missing-secret missing-configmap missing-key missing-persistentvolumeclaim claim-deleted "
    "unbound-claim unbindable-claim missing-storageclass missing-endpoints": _kubectl(
        "get secrets,configmaps,pvc,storageclasses -n NAMESPACE",
        "the object is missing, Pending or Terminating",
    ),
}
_BY_KIND = {kind: check for kinds, check in _CHECKS.items() for kind in kinds.split()}
_OF_MOUNT = _on_node(_MOUNTS, "it lists the mounts that the chain names")
_OTHERWISE = _kubectl("describe pod POD", "its events tell the same story")


def check_for(finding: Finding) -> Check:
    paths = [path for cause in finding.causes for path in re.findall(r"(?<= )/[^\s,]+", cause.text)]
    paths += [cause.about[1] for cause in finding.causes if cause.about[:1] == ("mount",)]
    volumes = [each.about[1] for each in finding.causes if each.about[:1] == ("volume",)]
    kinds = (cause.kind for cause in reversed(finding.causes))
    check = next(filter(None, map(_BY_KIND.get, kinds)), _OF_MOUNT if paths else _OTHERWISE)
    path = paths[-1] if paths else layout.PODS
    around = re.split(r"<[^>]+>", path)  # a pod's UID
    command = check.command
    for name, value in {
        "path": "*".join(map(shlex.quote, around)),
        "pattern": shlex.quote("*".join(around) + "*"),
        "tail": shlex.quote(around[-1]),
        "volume": shlex.quote(volumes[0] if volumes else "globalmount"),
    }.items():
        command = command.replace(f"{{{name}}}", value)
    return check._replace(command=command)
