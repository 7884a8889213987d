"""Which upstream change is in which release. Code asks for a change, never for a version."""

from collections.abc import Iterable
from enum import Enum

from attrs import frozen

Version = tuple[int, int, int]

# The patch that a minor release stands for: the one that was recorded on a real cluster.
RECORDED = {17: 5, 18: 8, 20: 3, 21: 2, 22: 4, 24: 3, 25: 3, 29: 4, 34: 3}
MINORS = tuple(RECORDED)


class Change(Enum):
    """Pull request in kubernetes/kubernetes (0 if not known), first minor release, one line, and
    the first patches of older releases that are known to have it.
    """

    UNCERTAIN_MOUNTS = 82492, 18, "a stage or publish that may have worked must be undone"
    CSI_TARGET_LISTED = 0, 18, "a pod's CSI volume on disk is its mount folder, not the parent"
    SUBPATH_REBOUND = 89629, 19, "a subPath that differs from its source is bound again"
    CLEANUP_RECHECKS_FULLY = 0, 19, "the check after an unmount also reads the mount table"
    DRIVER_MAKES_TARGET = 88759, 20, "the driver, not the kubelet, makes and checks CSI targets"
    START_FAILURE_NAMES_POD = 0, 20, "a failed container start is logged with its spec and pod"
    EMPTY_ORPHANS_REMOVED = 95301, 21, "empty volume folders of orphaned pods are removed"
    NFS_UNMOUNT_FORCED = 96844, 21, "an NFS unmount is forced after a minute"
    ATTACH_POLLS = 0, 21, "the controller polls a VolumeAttachment instead of watching it"
    STRUCTURED_LOGS = 0, 21, "the kubelet logs key=value pairs"
    FAILED_UNMOUNT_UNCERTAIN = 100183, 22, "a failed unmount leaves the mount uncertain", "1.21.9"
    POD_WORKER_PHASES = 102344, 22, "one worker takes a pod through sync, terminating, terminated"
    ORPHANS_RMDIR_ONLY = 102576, 22, "the orphan sweep deletes no file under volumes/"
    ERRORS_UNQUOTED = 0, 22, "an operation's error is logged without quotes"
    SUBPATH_COMPARED_BY_INODE = 105512, 23, "a subPath is rebound only if it changed", "1.22.4"
    BACKOFF_BEFORE_UNLISTING = 104526, 23, "a detach in back-off leaves volumesAttached alone"
    IN_USE_WAIT_WITHOUT_BACKOFF = 106853, 24, "waiting for the node's status does not back off"
    STAGING_BY_HANDLE = 107065, 24, "the staging path is named by driver and handle"
    SAFE_UNMOUNT = 109676, 25, "clean-up unmounts without checking, and ignores 'not mounted'"
    EXACT_MOUNT_CHECK = 109217, 25, "openat2 tells whether a path is a mount point"
    FORCE_DETACH_ONLY_UNHEALTHY = 110721, 25, "no forced detach from a node that is Ready"
    VOLUME_DATA_SAVED_IN_SETUP = 0, 25, "vol_data.json is written just before NodePublishVolume"
    GLUSTERFS_REMOVED = 112015, 26, "the in-tree glusterfs plugin is removed"
    TERMINAL_PHASE_FIRST = 115331, 27, "a deleted pod becomes Failed or Succeeded before it goes"
    WAIT_LISTS_UNPROCESSED = 0, 27, "a failed wait for volumes lists those not processed"
    UIDS_QUOTED = 0, 27, "UIDs in log lines are quoted"
    WAIT_IS_CANCELLED = 117412, 28, "deletion ends a pod's wait for volumes, and timeouts are quiet"
    MISSING_STAGING_DATA_IS_FINE = 116138, 28, "no vol_data.json means already unstaged"
    FAILED_DETACH_UNCERTAIN = (
        120595,
        29,
        "a failed detach leaves the attachment uncertain",
        "1.28.3",
    )
    STATX_MOUNT_CHECK = 0, 30, "the quick mount point check asks statx"
    ORPHAN_FILE_SUBPATHS_REMOVED = 123052, 30, "the orphan sweep removes subPath files"
    FORCE_DELETE_KILLS_AT_ONCE = 0, 30, "a force delete cuts the grace period short, as before 1.22"
    TERMINAL_STATUS_SHOWN = 122038, 31, "a deleted pod in a terminal phase is not Terminating"
    UNHANDLED_ERRORS_STRUCTURED = 0, 31, "a failed container start is logged as Unhandled Error"
    DEVICE_STATE_REREAD = 128219, 32, "a device's state is read again before it is dropped"
    PROTECTED_CLAIM_USABLE = 130335, 33, "a claim that is being deleted but protected still mounts"
    MOUNTED_VOLUME_DATA_KEPT = 131311, 34, "a failed publish keeps a mounted volume's files"

    def __init__(self, pr: int, minor: int, summary: str, *backports: str) -> None:
        self.pr, self.first_minor, self.summary, self.backports = pr, minor, summary, backports

    __hash__ = object.__hash__  # asked on hot paths, and Enum's own is slow

    def is_in(self, version: Version) -> bool:
        _, minor, patch = version
        firsts = [tuple(map(int, backport.split(".")[1:])) for backport in self.backports]
        return minor >= self.first_minor or any(minor == m and patch >= p for m, p in firsts)


BY_PR = {change.pr: change for change in Change if change.pr}


class Phrase(Enum):
    """Wording that changed while behaviour did not: each text, from the first release with it."""

    BACK_OFF = (0, ""), (26, " {container} in pod {pod}")
    CREATED = (0, "Created container"), (32, "Created container:")
    CSI_UNMOUNTER = (0, "mounter"), (22, "Unmounter")
    DEVICE_PATH = (0, "The device mount path"), (19, "the device mount path")
    DIAL_ERROR = (
        (
            0,
            "all SubConns are in TransientFailure, latest connection error: connection error: "
            'desc = "transport: Error while dialing {}"',
        ),
        (19, 'connection error: desc = "transport: Error while dialing {}"'),
        (28, 'connection error: desc = "transport: Error while dialing: {}"'),
    )
    QUOTA_WARNING = (0, "ClearQuota"), (19, "clearQuota"), (26, "")
    RESOURCE_FIELDS = (0, ""), (26, "Claims:[]ResourceClaim{},")
    LAST_CONTAINER_FIELDS = (
        (0, ""),
        (28, "ResizePolicy:[]ContainerResizePolicy{},RestartPolicy:nil,"),
    )
    UNSCHEDULABLE_COUNT = (0, "{nodes} "), (27, "")


@frozen
class Release:
    name: str  # as results show it: "1.34", or "1.22.1" if a patch was asked for
    changes: frozenset[Change]
    _minor: int

    def says(self, phrase: Phrase) -> str:
        return str([text for first, text in phrase.value if first <= self._minor][-1])

    def __contains__(self, change: Change) -> bool:
        return change in self.changes


def release(
    minor: int, patch: int | None = None, fixes: Iterable[int] = (), reverts: Iterable[int] = ()
) -> Release:
    """A modelled release, with some pull requests backported and others taken out."""
    version = 1, minor, RECORDED.get(minor, 0) if patch is None else patch
    changes = {change for change in Change if change.is_in(version)}
    changes = changes - {BY_PR[pr] for pr in reverts} | {BY_PR[pr] for pr in fixes}
    return Release(
        f"1.{minor}" if patch is None else f"1.{minor}.{patch}", frozenset(changes), minor
    )
