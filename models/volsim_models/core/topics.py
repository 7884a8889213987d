"""What notes are filed under."""

from enum import Enum


class Topic(Enum):
    """What a note says, and the two names that it is filed under."""

    STILL_MOUNTED = "why an unmount that succeeded left the mount: by node and path"
    NOT_MOUNTED = "why nothing is mounted where a CSI call has worked: by node and path"
    LINKS_MISSING = "why a volume of files shows none of them: by node and path"
    UNMOUNT_BEGUN = "why the kubelet began to unmount a pod's volume: by pod and volume"
    MOUNT_FAILED = "why the last mount for a pod failed, or came late: by pod and volume"
    HUNG = "why a volume's server does not answer: by volume alone"
    NOT_IN_USE = "why the kubelet does not report a volume that it has: by node and volume"
    DETACH_BEGUN = "why the controller began a detach without the handshake: by node and volume"
    UNLISTED = "why volumesAttached lacks an attached volume: by node and volume"
    LISTED = "why volumesAttached has a volume that may be detached: by node and volume"
    STILL_ATTACHED = "why a detach that succeeded left the disk attached: by node and volume"
    ATTACHER_FAILED = "why the attacher's last failed call failed: by node and volume"
    NOT_ATTACHED = "why a disk is not attached: by node and volume"
    LIMIT_UNKNOWN = "why the scheduler let a pod past a node's volume limit: by node and driver"
    POD_REJECTED = "why a kubelet last refused a pod of an owner: by the owner's UID alone"
    DISK_LEFT = "why a disk would have no PersistentVolume: by volume alone"
    EXPANSION_FAILED = "why the last NodeExpandVolume failed: by node and volume"
    NOT_GROWN = "why a filesystem is smaller than its claim says: by volume alone"

    __hash__ = object.__hash__  # Enum's own is slow


NoteKey = tuple[Topic, str, str]
