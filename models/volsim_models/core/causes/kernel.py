"""Causes in a node's kernel: what keeps a mount busy, and why a file or a mount is gone."""

from volsim_models.core.causes.base import Cause, Fact, Link, Mend, Wait, on_node
from volsim_models.core.layout import PODS

MOUNTS = "findmnt -o TARGET,SOURCE,FSTYPE,PROPAGATION -l | grep -F {tail}"
COPIES = on_node(
    "grep -F {tail} /proc/self/mountinfo",
    "a path is listed twice, and shares a `shared:` number with another pod's",
)
OTHER_NAMESPACES = on_node(
    "grep -F {volume} /proc/[0-9]*/mountinfo", "a process has the volume, though process 1 does not"
)
DEAD_MOUNTS = on_node(
    f"findmnt -l | grep fuse | grep -F {PODS} | cut -d' ' -f1 | xargs stat -c %n",
    "one says `Transport endpoint is not connected`",
)
BLOCKED_PROCESSES = on_node(
    "ps -eo stat,etime,args | grep '^D'", "a mount, umount or kubelet has waited for long"
)


class HeldOpen(Cause):
    kind = "open-file"
    sentence = 'process "{holder}" holds {path} open through the mount'
    check = on_node(
        "find /proc/[0-9]*/fd /proc/[0-9]*/cwd -maxdepth 1 -lname {pattern} 2>/dev/null",
        "it lists a process. Unlike lsof, it lists only those that go through this mount",
    )
    mends = (Mend.END_PROCESS,)
    holder: str
    path: str


class HeldAsWorkingDirectory(HeldOpen):
    sentence = 'process "{holder}" has {path} as its working directory through the mount'


class CopyHeld(Cause):
    kind = "open-file-in-copy"
    sentence = 'process "{holder}" holds {path} open through a copy of the mount'
    check = COPIES
    mends = (Mend.END_PROCESS,)
    holder: str
    path: str


class HeldAfterLazyUnmount(Cause):
    kind = "held-after-lazy-unmount"
    sentence = 'process "{holder}" holds {path} open through the mount'
    check = OTHER_NAMESPACES
    mends = (Mend.END_PROCESS,)
    holder: str
    path: str


class DetachedLazily(Link):
    kind = "detached-lazily"
    sentence = "it is in no mount table, but a mount that was detached lazily is still in use"


class UnmountPropagates(Wait):
    kind = "unmount-propagates"
    sentence = "the unmount propagates to {copy} in {namespace}"
    copy: str
    namespace: str


class CopiesOfOneMount(Link):
    kind = "copies-of-one-mount"
    sentence = "the two are copies of one mount"


class Submount(Cause):
    kind = "submount"
    sentence = "another mount sits inside it, at {mount}"
    check = on_node(MOUNTS, "it lists a mount inside the volume")
    mount: str


class IsMountPoint(Submount):
    sentence = "{mount} is a mount point"


class PropagatedSubmount(Cause):
    kind = "propagated-submount"
    sentence = "propagation has copied a mount into it, at {mount}"
    check = COPIES
    mount: str


class AutomountRepeats(Link):
    kind = "automount-repeats"
    sentence = "each attempt opens {mount}, and so the kernel mounts over it again"
    mount: str


class UnlinkedSource(Cause):
    kind = "unlinked-source"
    sentence = "{mount} is a bind of {source}, which has since been deleted"
    check = on_node("grep -F //deleted /proc/self/mountinfo", "it lists the subPath")
    mount: str
    source: str


class InOtherNamespace(Cause):
    kind = "mounted-in-other-namespace"
    sentence = "the host has unmounted it, but {namespace} has it at {point}"
    check = OTHER_NAMESPACES
    mends = (Mend.END_PROCESS,)
    namespace: str
    point: str
    holder: str


class DeadFuse(Cause):
    kind = "dead-fuse"
    sentence = "the FUSE daemon that served this mount of {volume} has died"
    check = DEAD_MOUNTS
    mends = (Mend.RESTART_FUSE,)
    volume: str


class StaleHandle(Cause):
    kind = "stale-handle"
    sentence = "the server of {volume} no longer knows this file handle"
    check = on_node("stat {path}", "it says `Stale file handle`")
    volume: str


class HungStorage(Cause):
    kind = "hung-storage"
    sentence = "the server of {volume} does not answer"
    check = BLOCKED_PROCESSES
    mends = (Mend.START_STORAGE,)
    volume: str


class SlowStorage(Cause):
    kind = "slow-storage"
    sentence = "the server of {volume} was slow to answer"
    volume: str


class SyscallFailed(Cause):
    kind = "syscall-error"
    sentence = "{call} of {path} fails with an I/O error"
    check = on_node(
        "dmesg | grep -i -e 'I/O error' -e 'EXT4-fs error'", "the node's disk has errors"
    )
    call: str
    path: str


class NotADirectory(Fact):
    kind = "not-a-directory"
    sentence = "{path} is a file, and not a directory"
    check = on_node("ls -ld {path}", "it is not a directory")
    path: str


class KindMismatch(Fact):
    kind = "file-and-directory"
    sentence = "a file cannot be mounted on a directory, nor a directory on a file, as at {path}"
    check = on_node("ls -ld {path}", "it is a file where the source is a directory, or the reverse")
    path: str


class NestedMountPoint(Link):
    kind = "nested-mount-point"
    sentence = 'the kubelet makes a directory for each mount inside "{outer}", even for a file'
    outer: str


class ReadOnlyMount(Fact):
    kind = "read-only-mount"
    sentence = "{mount} is mounted read-only"
    check = on_node("findmnt -o TARGET,OPTIONS -l | grep -F {tail}", "its options have `ro`")
    mount: str


class PathMissing(Cause):
    kind = "missing-path"
    sentence = "{path} does not exist"
    check = on_node("ls -ld {path}", "it is missing")
    path: str


class Deleted(Cause):
    kind = "deleted"
    sentence = "the {process} deleted it"
    process: str


class DeletedByHand(Cause):
    kind = "manual-removal"
    sentence = "someone deleted it by hand"


class RemovalCrossesMount(Cause):
    kind = "manual-removal"
    sentence = "someone ran `rm -rf` on {path}, which went on into the mount at {mount}"
    path: str
    mount: str


class MadeByHand(Cause):
    kind = "made-by-hand"
    sentence = "someone made {path} by hand"
    path: str


class Unmounted(Link):
    kind = "unmounted"
    sentence = "the {process} unmounted {mount}"
    process: str
    mount: str


class LayerLeft(Cause):
    kind = "stacked-mounts"
    sentence = "several mounts were stacked at {mount}, and the unmount took only the top one"
    check = on_node(MOUNTS, "it lists the path")
    mount: str


class UnmountedByHand(Cause):
    kind = "manual-unmount"
    sentence = "someone ran `umount` on {mount}"
    check = on_node(MOUNTS, "it lists nothing")
    mount: str


class LostWithPower(Link):
    kind = "lost-with-power"
    sentence = "the mount at {mount} was lost when {node} lost power"
    mount: str
    node: str


class MountRefused(Link):
    kind = "mount-error"
    sentence = "`{command}` gives {errno}"
    command: str
    errno: str
    mount: str


class UnmountRefused(Link):
    kind = "umount-error"
    sentence = "`umount` gives {errno} ({words})"
    errno: str
    words: str
    mount: str


class CleanupCutShort(Link):
    kind = "cleanup-cut-short"
    sentence = "it then failed to remove the folder, and so began again"
