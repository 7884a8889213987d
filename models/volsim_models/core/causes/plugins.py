"""Causes in the volume plugins, in subPaths and in mount-utils."""

from volsim_models.core.causes.attachments import STATUS
from volsim_models.core.causes.base import Cause, Fact, Link, Mend, Routine, Wait, kubectl, on_node
from volsim_models.core.causes.kernel import DEAD_MOUNTS, MOUNTS, NotADirectory
from volsim_models.core.layout import PODS

HOST_PATH = on_node("ls -ld {path}", "it is missing, or of another type than the manifest says")


class NoPlugin(Fact):
    kind = "no-plugin"
    sentence = "this release has no plugin for volumes like {volume}"
    volume: str


class GitRepoDisabled(NoPlugin):
    sentence = "{volume} is a gitRepo volume, which a kubelet refuses from Kubernetes 1.33 on"


class MissingHostPath(Fact):
    kind = "missing-host-path"
    sentence = "{path} is not on the node"
    check = HOST_PATH
    mends = (Mend.MAKE_DIRECTORY,)
    path: str
    volume: str


class MissingUntypedHostPath(MissingHostPath):
    sentence = "{path} is not on the node, and nothing makes a hostPath with no type"


class MissingParentOfFile(MissingHostPath):
    sentence = "{path} is not on the node, and a hostPath of type FileOrCreate makes no folders"


class MissingTypedHostPath(MissingHostPath):
    sentence = "the hostPath has type {type}, and {path} does not exist on the node"
    type: str


class WrongHostPath(Fact):
    kind = "wrong-host-path"
    sentence = "the hostPath has type {type}, and {path} is a {found} on the node"
    check = HOST_PATH
    type: str
    path: str
    found: str


class HostPathRemade(WrongHostPath):
    sentence = (
        "the kubelet does not check the type {type} again when a container restarts, and the "
        "runtime made a {found} at the missing {path}"
    )


class HostPathIsFile(Fact):
    kind = "not-a-directory"
    sentence = "the hostPath {path} is a file, and a subPath needs a directory"
    check = NotADirectory.check
    path: str


class MissingVolumePath(Fact):
    kind = "missing-volume-path"
    sentence = "{path} does not exist"
    check = HOST_PATH
    path: str


class UnknownFilesystemType(Link):
    kind = "mount-error"
    sentence = "`mount` exits with 32: unknown filesystem type '{type}'"
    type: str


class NoMountHelper(Fact):
    kind = "no-mount-program"
    sentence = "the node has no mount.{type} helper program"
    check = on_node("ls /sbin/mount.*", "the helper for this filesystem is missing")
    mends = (Mend.INSTALL_HELPER,)
    node: str
    type: str


class StillLooksMounted(Link):
    kind = "still-looks-mounted"
    sentence = "the unmount works, but the path still looks mounted"


class NotMountedIsAnError(Fact):
    kind = "not-mounted-is-an-error"
    sentence = "nothing is mounted at {mount}, and this kubelet takes `not mounted` for a failure"
    check = on_node(MOUNTS, "it lists nothing, though the folder is there")
    mount: str


class UnmountSkipped(Link):
    kind = "unmount-skipped"
    sentence = "`stat` gives ENOENT for {mount}, so clean-up never unmounts it"
    mount: str


class FileTakenForMountPoint(Link):
    kind = "mistaken-mount-point"
    sentence = "the kubelet takes the plain file {mount} for a mount point"
    mount: str


class OverlayDeviceNumber(Fact):
    kind = "overlay-device-number"
    sentence = "it compares device numbers, and on overlayfs a file's differs from its folder's"
    check = on_node(f"findmnt -no FSTYPE -T {PODS}", "it says overlay")


class NothingLeftToUnmount(Routine):
    sentence = "clean-up says this whenever it finds nothing left to unmount"


class UnknownMedium(Fact):
    kind = "unknown-medium"
    sentence = 'the emptyDir {volume} has the medium "{medium}", and not Memory, HugePages or none'
    check = kubectl("get pod POD -n NAMESPACE -o yaml", "an emptyDir has such a `medium`")
    volume: str
    medium: str


class QuotaWarning(Routine):
    sentence = "every clean-up logs this"


class DaemonInKubeletCgroup(Cause):
    kind = "daemon-in-kubelet-cgroup"
    sentence = "the daemon was forked in the kubelet's cgroup, and died when the kubelet stopped"
    check = DEAD_MOUNTS


class DaemonInNodePlugin(Cause):
    kind = "daemon-in-node-plugin"
    sentence = "the daemon ran in the node plugin's container, and died when that was stopped"
    check = DEAD_MOUNTS


class VolumeDataLost(Cause):
    kind = "volume-data-lost"
    sentence = "{path} is missing"
    check = on_node("ls {path}", "the file is missing, though its folder is there")
    path: str


class VolumeDataDamaged(Cause):
    kind = "volume-data-damaged"
    sentence = "{path} is empty or damaged"
    check = on_node("cat {path}", "it prints nothing, or something other than JSON")
    path: str


class DevicePathLearnedOnce(Wait):
    kind = "device-path-missing"
    sentence = "the kubelet learns the device's path only as a volume enters its actual state"


class DevicePathBlanked(Cause):
    kind = "device-path-blank"
    sentence = "UnmountDevice blanked the path, and the volume has stayed in that state since"
    check = kubectl(STATUS, "the status has the devicePath that the kubelet lacks")
    volume: str


class OwnershipWalk(Cause):
    kind = "fs-group"
    sentence = "fsGroup makes the kubelet visit all {files:,} files"
    check = on_node("df -i | grep -F {volume}", "it has hundreds of thousands of inodes in use")
    files: int
    volume: str


class NoLongerWatched(Cause):
    kind = "not-watched"
    sentence = "the pod is stopping or has ended, so its {object_kind} is not watched"
    object_kind: str


class SubPathCleanupFails(Link):
    kind = "operation-fails"
    sentence = "subPath clean-up fails"


class SubPathNotBound(Link):
    kind = "subpath-not-bound"
    sentence = "its subPath cannot be bound"


class SubPathNotMade(Cause):
    kind = "subpath-not-made"
    sentence = "{path} cannot be made: {errno}"
    path: str
    errno: str


class SubPathNeedsRoot(Link):
    kind = "subpath-not-made"
    sentence = "to make its subPath, the kubelet stats the volume's root"


class SubPathEscapes(Fact):
    kind = "subpath-escapes"
    sentence = "the subPath {sub_path} leads out of the volume"
    sub_path: str


class SubPathVariableUnset(Fact):
    kind = "subpath-variable"
    sentence = "its subPathExpr needs {variable}, which is not set"
    variable: str


class OldSubPathUnmounted(Link):
    kind = "subpath-rebound"
    sentence = "the kubelet first unmounts the bind that the last container used"


class SubPathChangedKind(Fact):
    kind = "subpath-changed-kind"
    sentence = "the subPath was a folder and is now a file, but its old mount point stays"


class RefreshFailed(Link):
    kind = "refresh-failed"
    sentence = "the kubelet could not write the volume's new files, and so tore it down"


class LinksNotMade(Cause):
    kind = "links-not-made"
    sentence = (
        "{path} has its files below ..data but no links to them, and this kubelet makes none "
        "while the files are up to date"
    )
    check = on_node("ls -A {path}", "it has ..data, but no link for each key")
    path: str


class SubPathNotStatted(Link):
    kind = "subpath-not-statted"
    sentence = "it gives up when it cannot stat a subPath, and never tries `umount`"


class CleanupCrossesMounts(Link):
    kind = "cleanup-crosses-mounts"
    sentence = "its clean-up removes {path}, and does not stop at mounts"
    path: str
