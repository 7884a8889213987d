"""What a pod's own spec and status explain."""

import re
from collections.abc import Iterator
from itertools import combinations, permutations

from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.explanation import Explanation
from volsim._tools.diagnose.observed.attachments import node_down
from volsim._tools.diagnose.observed.case import Case, observed
from volsim._tools.diagnose.subject import paths_in
from volsim._tools.objects import Item
from volsim._tools.volumes import CONFIG_SOURCES, Volume

_SPEC = "kubectl get pod {pod} -n {namespace} -o yaml"
# fsGroup is not applied to these, or not by a walk over the files.
_NO_FS_GROUP = frozenset(("nfs", "smb", "fuse", "hostpath"))


def terminating(case: Case) -> Iterator[Explanation]:
    subject = case.subject
    if not case.is_terminating:
        return
    stuck = f"pod {subject.name} is stuck Terminating"
    if case.objects.find("Node", subject.node).is_unready:
        yield node_down(case, [], subject.node, [stuck])
    elif finalizers := ", ".join(subject.pod.texts("metadata", "finalizers")):
        yield observed(
            "pod-finalizer",
            [],
            [stuck, f"it has the finalizer {finalizers}, which has nothing to do with its volumes"],
            case.check(_SPEC, "its containers have ended, and the finalizer is still there"),
            "Find why the controller that owns the finalizer does not remove it.",
        )


def silent_wait(case: Case) -> Iterator[Explanation]:
    """Finds what makes the kubelet wait for a volume and log no error."""
    if not (errors := case.timeouts):
        return
    waited = case.subject.volumes_in(errors[0].line)
    for one, other in combinations(case.subject.volumes, 2):
        if (one in waited or other in waited) and (shared := _shared(one, other)):
            kind = "claim-named-twice" if "claim" in shared else "handle-named-twice"
            why = f"the volumes {one.name} and {other.name} have the same {shared}"
            chain = ["the kubelet takes them for one, and waits for ever for the other", why]
            advice = "Name a claim once and mount it twice, and give each PV its own volumeHandle."
            yield observed(kind, errors, chain, case.check(_SPEC, "it has both volumes"), advice)
            return
    for volume in (each for each in waited if each.mounts):
        if volume.claim.text("spec", "volumeMode") == "Block":
            why = f"{volume.claim_name} has volumeMode Block, and is listed under volumeMounts"
            check = case.check(_SPEC, f"a volumeMount names {volume.name}")
            advice = "List it under volumeDevices, or use a claim with volumeMode Filesystem."
            yield observed("volume-mode-mismatch", errors, [why], check, advice)
            return
    context = case.subject.maker.pod_spec.at("securityContext")
    walked = [each for each in waited if each.claim_name]
    is_walked = context.text("fsGroup") and context.text("fsGroupChangePolicy") != "OnRootMismatch"
    if walked and is_walked and not errors[0].facts & _NO_FS_GROUP:
        yield observed(
            "fs-group",
            errors,
            [
                f"the mount of {walked[0].known_as} takes longer than the wait, and gives no error",
                f"fsGroup {context.text('fsGroup')} makes the kubelet change the ownership of "
                "every file in the volume at each mount",
            ],
            case.check(
                "df -i | grep -F {volume}",
                "the volume is mounted already, with very many inodes in use",
                volume=walked[0].known_as,
            ),
            "Let it finish, and set fsGroupChangePolicy: OnRootMismatch or drop fsGroup.",
            doubt="that the volume has many files",
        )


def _shared(one: Volume, other: Volume) -> str:
    if one.claim_name and one.claim_name == other.claim_name:
        return f"claim, {one.claim_name}"
    handle = one.source.text("volumeHandle")
    if handle and (one.driver, handle) == (other.driver, other.source.text("volumeHandle")):
        return f"volumeHandle, {handle}"
    return ""


def permissions(case: Case) -> Iterator[Explanation]:
    spec = case.subject.maker.pod_spec
    for error, volume, mount in _failed_accesses(case, "no-permission"):
        container = next(c for c in case.subject.maker.containers if _has_mount(c, mount))
        user = container.text("securityContext", "runAsUser")
        user = user or spec.text("securityContext", "runAsUser")
        is_plain = volume.claim_name and not error.facts & (_NO_FS_GROUP | {"fsgroup", "chown"})
        if is_plain and user not in ("", "0"):
            yield observed(
                "no-fs-group",
                [error],
                [
                    f"the container runs as user {user}, and a fresh volume is owned by root",
                    "the pod sets no fsGroup, so nothing gives that user the volume",
                ],
                case.check(
                    "kubectl exec {pod} -n {namespace} -- ls -lnd {path}",
                    "root owns it, and others may not write",
                    path=mount.text("mountPath"),
                ),
                f"Set fsGroup, such as {user}, in the pod's securityContext.",
                doubt="the owner of the volume's files",
            )


def read_only(case: Case) -> Iterator[Explanation]:
    for error, volume, mount in _failed_accesses(case, "read-only-filesystem"):
        reasons = {
            f"a {volume.type} volume is always read-only": volume.type in CONFIG_SOURCES,
            "its volumeMount has readOnly: true": mount.is_true("readOnly"),
            "the volume has readOnly: true": volume.source.is_true("readOnly")
            or volume.inline.is_true("persistentVolumeClaim", "readOnly"),
            "its PV has the mount option ro": "ro"
            in volume.persistent.texts("spec", "mountOptions"),
        }
        for why in [text for text, holds in reasons.items() if holds][:1]:
            chain = [f"the path is in the volume {volume.name}, at {mount.text('mountPath')}", why]
            advice = "Mount it writable, or copy the files to an emptyDir and write there."
            check = case.check(_SPEC, "it mounts the volume so")
            yield observed("read-only-mount", [error], chain, check, advice)


def nested_file(case: Case) -> Iterator[Explanation]:
    """Finds a subPath that is mounted inside a volume of files, where its mount point is made."""
    of_files = {each.name: each for each in case.subject.volumes if each.type in CONFIG_SOURCES}
    for error in case.errors.of_kind("file-and-directory"):
        for outer, inner in _nested_mounts(case.subject.maker):
            path, volume = inner.text("mountPath"), of_files.get(outer.text("name"))
            is_target = re.search(rf'(["\s]|/rootfs|/merged){re.escape(path)}"', error.line.plain)
            if volume and inner.text("subPath") and is_target:
                yield observed(
                    "nested-mount-point",
                    [error],
                    [
                        f"the file {inner.text('subPath')} is mounted on a directory, at {path}",
                        f"that lies inside the {volume.type} volume {volume.name}, where the "
                        "kubelet makes a directory for each mount, even for a file",
                    ],
                    case.check(_SPEC, "one container has both mounts"),
                    f"Mount each file of {volume.name} by a subPath, or this file elsewhere.",
                )
                return


def _nested_mounts(maker: Item) -> Iterator[tuple[Item, Item]]:
    """Yields each mount of a container with each that lies below it."""
    for container in maker.containers:
        for outer, inner in permutations(container.each("volumeMounts"), 2):
            if inner.text("mountPath").startswith(f"{outer.text('mountPath').rstrip('/')}/"):
                yield outer, inner


def _has_mount(container: Item, mount: Item) -> bool:
    return any(each.data is mount.data for each in container.each("volumeMounts"))


def _failed_accesses(case: Case, kind: str) -> Iterator[tuple[Error, Volume, Item]]:
    """Yields the first such error whose path lies in a volume, with the deepest mount."""
    for error in case.errors.of_kind(kind):
        paths, volumes = paths_in(error.line), case.subject.volumes
        mounts = [(v, mount) for v in volumes for path in paths if (mount := v.mount_of(path))]
        if mounts:
            yield error, *max(mounts, key=lambda each: len(each[1].text("mountPath")))
            return
