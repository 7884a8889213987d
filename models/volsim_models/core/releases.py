"""Which upstream change is in which release. Code asks for a change, never for a version."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from attrs import frozen

from volsim_models.core.extension import compose
from volsim_models.core.protocol import T

Version = tuple[int, int, int]

# The releases that were recorded on a real cluster, and the patch that each then stands for.
RECORDED = {17: 5, 18: 8, 20: 3, 21: 2, 22: 4, 23: 6, 24: 3, 25: 3}
RECORDED |= {29: 4, 30: 3, 31: 4, 32: 3, 33: 4, 34: 3}
MINORS = (2, *range(17, 38))


class Change(Enum):
    """Pull request in kubernetes/kubernetes (0 if not known), first minor release, one line, and
    the first patches of older releases that are known to have it.
    """

    VOLUME_MANAGER = 26801, 3, "a volume manager mounts, in place of each pod's own sync"
    ATTACH_CONTROLLER = 26351, 3, "a controller attaches and detaches, in place of the kubelet"
    BINDER_REWRITTEN = 0, 3, "the binder writes the volume before the claim, one claim at a time"
    DROP_AFTER_OPERATION = 41556, 6, "the kubelet drops no volume while an operation on it runs"
    MOUNTS_IN_OWN_SCOPE = 49640, 8, "a FUSE daemon that the kubelet starts outlives the kubelet"
    MISSING_NODE_TOLD_LATER = 50806, 8, "a Node that comes back is told what is attached to it"
    PROTECTION_FINALIZERS = 59052, 10, "a claim or a volume that is in use outlasts its deletion"
    TAINT_EVICTION = 69824, 13, "taints evict a dead node's pods, which then stay Terminating"
    DEVICE_PATH_KEPT = 71074, 13, "unmounting a device leaves its path in the actual state"
    IN_USE_WHILE_ATTACHED = 71145, 13, "a volume is reported in use before it is staged, too"
    STALE_SUBPATH_UNMOUNTED = 71804, 14, "a subPath that cannot be stat'ed is unmounted anyway"
    ORPHAN_SUBPATHS_SPARED = 72291, 14, "the orphan sweep spares a pod that still has subPaths"
    OPERATIONS_BY_NODE = (
        88678,
        18,
        "a multi-attach volume attaches to its nodes in parallel",
        "1.17.5",
    )
    UNCERTAIN_MOUNTS = 82492, 18, "a stage or publish that may have worked must be undone"
    CAPABILITIES_FIRST = 0, 18, "the staging folder is made only after the driver has answered"
    CSI_TARGET_LISTED = 0, 19, "a pod's CSI volume on disk is its mount folder, not the parent"
    SUBPATH_REBOUND = 89629, 19, "a subPath that differs from its source is bound again"
    CLEANUP_RECHECKS_FULLY = 0, 19, "the check after an unmount also reads the mount table"
    STABLE_ZONE_LABELS = 89365, 19, "the scheduler heeds a volume's stable zone labels too"
    IMMUTABLE_OBJECTS_KEPT = 0, 19, "a kubelet stops watching an immutable Secret or ConfigMap"
    DELETION_AWAITS_DETACH = 0, 19, "external-provisioner 2.0 deletes no volume that is attached"
    EXPANSION_REFUSAL_KEPT = 92986, 19, "NodeExpandVolume is not retried after FailedPrecondition"
    ATTACHABILITY_FOLLOWED = 93710, 20, "a waiting pod starts once its driver needs no attach"
    FS_GROUP_POLICY = 88488, 20, "fsGroupChangePolicy is honoured; from 1.18 behind a gate"
    DRIVER_MAKES_TARGET = 88759, 20, "the driver, not the kubelet, makes and checks CSI targets"
    START_FAILURE_NAMES_POD = 0, 20, "a failed container start is logged with its spec and pod"
    CREDENTIALS_PROBED = 0, 20, "a starting kubelet spends seconds looking for cloud credentials"
    CLAIM_DELETION_AWAITED = 93457, 20, "a StatefulSet makes no pod whose claim is being deleted"
    EMPTY_DIR_MADE_AGAIN = 95770, 20, "an emptyDir whose folder has gone is made again"
    PODS_AFTER_NODE_SYNC = 0, 21, "a starting kubelet gets its pods only after its node"
    EMPTY_ORPHANS_REMOVED = (
        95301,
        21,
        "empty volume folders of orphaned pods are removed",
        *("1.18.17", "1.19.9", "1.20.5"),
    )
    NFS_UNMOUNT_FORCED = 96844, 21, "an NFS unmount is forced after a minute"
    SANDBOX_KEEPS_VOLUMES = 97659, 21, "a pod's volumes stay desired while its sandbox runs"
    ATTACH_POLLS = 0, 21, "the controller polls a VolumeAttachment instead of watching it"
    ATTACHMENTS_RECOVERED = (
        96617,
        21,
        "a restarted controller reads VolumeAttachments",
        *("1.18.16", "1.19.8", "1.20.3"),
    )
    EPHEMERAL_VOLUMES = 0, 21, "generic ephemeral volumes are on by default"
    STRUCTURED_LOGS = 0, 21, "the kubelet logs key=value pairs"
    FAILED_UNMOUNT_UNCERTAIN = 100183, 22, "a failed unmount leaves the mount uncertain", "1.21.9"
    UNEXPANDED_MOUNT_UNCERTAIN = 100567, 22, "a mount whose expansion fails is uncertain", "1.21.9"
    POD_WORKER_PHASES = 102344, 22, "one worker takes a pod through sync, terminating, terminated"
    ORPHANS_RMDIR_ONLY = (
        102576,
        22,
        "the orphan sweep deletes no file under volumes/",
        *("1.19.14", "1.20.10", "1.21.4"),
    )
    SINGLE_POD_ACCESS = 102028, 22, "the access mode ReadWriteOncePod exists"
    ERRORS_UNQUOTED = 0, 22, "an operation's error is logged without quotes"
    SUBPATH_COMPARED_BY_INODE = (
        105512,
        23,
        "a subPath is rebound only if it changed",
        *("1.20.13", "1.21.7", "1.22.4"),
    )
    BACKOFF_BEFORE_UNLISTING = (
        104526,
        23,
        "a detach in back-off stays in volumesAttached",
        *("1.21.7", "1.22.4"),
    )
    FOUND_MOUNTS_SYNCED = 103181, 23, "a mount found as unwanted gets its name once a pod wants it"
    LIMITS_COUNT_EPHEMERAL = 100482, 23, "a node's volume limit counts ephemeral volumes too"
    READ_ONLY_ALWAYS_WARNED = 0, 23, "each mount of a read-only claim warns that it cannot grow"
    MOUNT_GROUP_DELEGATED = 0, 23, "a driver with VOLUME_MOUNT_GROUP applies fsGroup itself"
    CLOUD_DISKS_MIGRATED = 0, 23, "CSI drivers serve in-tree GCE PD and AWS EBS volumes"
    IN_USE_WAIT_WITHOUT_BACKOFF = (
        106853,
        24,
        "the wait for the node status has no back-off",
        *("1.22.7", "1.23.4"),
    )
    EVERY_NODE_TOLD = 108167, 24, "a failed write of one node's volumesAttached loses no other's"
    JOB_PODS_TRACKED = 0, 23, "a Job counts a pod that is deleted as failed"
    JOB_TRACKING_OFF = 109487, 24, "a Job no longer counts a pod that is deleted", "1.23.7"
    LIMITS_COUNT_INLINE = 107787, 25, "a node's volume limit counts in-tree disks written in a pod"
    JOB_TRACKING_BACK = 0, 25, "a Job counts a pod that is deleted as failed again"
    STAGING_BY_HANDLE = 107065, 24, "the staging path is named by driver and handle"
    CREDENTIALS_NOT_PROBED = 0, 24, "a starting kubelet no longer looks for cloud credentials"
    LOG_LINES_KEPT = 0, 24, "a logged value of several lines keeps them"
    JOB_SYNCS_BATCHED = 0, 24, "the Job controller waits a second before it looks at changed pods"
    STALE_PATH_EXISTS = 106906, 24, "a path that stat misses but access finds is a corrupted mount"
    EXPANDS_AFTER_PUBLISH = 0, 24, "each node expands a filesystem, and only once it is published"
    OPEN_DEVICE_UNCERTAIN = (
        107789,
        24,
        "a device that is still open after its unmount is uncertain",
        *("1.21.10", "1.22.7", "1.23.4"),
    )
    EPHEMERAL_EXPANDED_IN_USE = (
        109987,
        25,
        "an ephemeral volume's filesystem grows while its pod runs",
        *("1.23.8", "1.24.2"),
    )
    INLINE_RECONSTRUCTED = 108997, 25, "an inline CSI volume is reconstructed", "1.23.15", "1.24.9"
    MOUNT_CHECK_BY_SPEC = (
        0,
        25,
        "only an attachable volume found at start-up must be mounted",
        *("1.23.15", "1.24.9"),
    )
    SUBPATH_AUTOMOUNTED = (
        110973,
        25,
        "an automount at a subPath is triggered before the bind",
        *("1.23.13", "1.24.7"),
    )
    SAFE_UNMOUNT = (
        109676,
        25,
        "clean-up unmounts without checking, and ignores 'not mounted'",
        "1.24.14",
    )
    JOB_BACKOFF_RECORDED = 0, 27, "a Job backs off before it replaces a deleted pod too"
    EXACT_MOUNT_CHECK = 109217, 25, "openat2 tells whether a path is a mount point"
    FORCE_DETACH_ONLY_UNHEALTHY = 110721, 25, "no forced detach from a node that is Ready", "1.24.9"
    SKIPPED_DETACH_RELISTED = 111205, 25, "a volume stays listed if the write to unlist it fails"
    FOUND_MOUNTS_UNCERTAIN = 110670, 25, "a wanted volume that is found at start-up is uncertain"
    REGISTERED_BY_SYNC = (
        107821,
        24,
        "a kubelet watches a pod's Secrets only once it syncs the pod",
        *("1.22.9", "1.23.6"),
    )
    SYNC_ENDS_FINISHED_POD = (
        108366,
        24,
        "a pod that has finished is stopped before its phase is written",
        *("1.22.9", "1.23.6"),
    )
    VOLUME_DATA_SAVED_IN_SETUP = (
        108874,
        26,
        "vol_data.json is written just before NodePublishVolume",
        *("1.24.12", "1.25.8"),
    )
    MODE_CHECKED_IN_SETUP = 0, 26, "a driver's lifecycle modes are checked only in SetUp"
    GLUSTERFS_REMOVED = 112015, 26, "the in-tree glusterfs plugin is removed"
    OUT_OF_SERVICE_TAINT = 108486, 26, "the out-of-service taint frees a node's pods and disks"
    COLLECTED_PODS_FAIL = 0, 26, "pod GC marks a pod Failed before it deletes it"
    NEWEST_DEFAULT_CLASS = 0, 26, "of several default classes, a claim takes the newest"
    RETROACTIVE_DEFAULT_CLASS = 0, 26, "a claim with no class takes a default that comes later"
    TERMINATING_PODS_POPULATED = (
        114326,
        27,
        "a restarted kubelet keeps a stopping pod's volumes",
        *("1.24.10", "1.25.6", "1.26.1"),
    )
    POD_UPDATES_MERGED = 0, 27, "an idle pod worker takes updates that come together as one"
    TERMINAL_PHASE_FIRST = 115331, 27, "a deleted pod becomes Failed or Succeeded before it goes"
    RECONSTRUCTION_GATED_APART = 0, 27, "the new reconstruction can be on without the SELinux gate"
    WAIT_LISTS_UNPROCESSED = 0, 27, "a failed wait for volumes lists those not processed"
    DELETED_BACKING_FILE_FOUND = 115210, 27, "a block volume's lock is found though its device went"
    FORCED_UNMOUNT_SAFE = (
        114736,
        27,
        "an NFS unmount too ignores 'not mounted'",
        *("1.25.14", "1.26.9"),
    )
    STATIC_VOLUMES_RECLAIMED = (
        0,
        27,
        "external-provisioner 3.5 deletes volumes that it did not make",
    )
    MISSING_NODE_UNSELECTED = 0, 27, "external-provisioner 3.5 unselects a node that was deleted"
    NODE_EXPAND_SECRET = 0, 27, "NodeExpandVolume is given the volume's nodeExpandSecretRef"
    CLAIM_RETENTION_POLICY = 0, 27, "a StatefulSet can have its claims deleted with its pods"
    PENDING_POD_CLAIMS_RECREATED = 113270, 27, "a StatefulSet makes a pending pod's claims again"
    SINGLE_POD_PREEMPTS = 114051, 27, "a pod can preempt the user of its ReadWriteOncePod claim"
    VOLUME_HOSTS_PRESELECTED = 0, 27, "a volume's hostnames are taken to be its nodes' names"
    UIDS_QUOTED = 0, 27, "UIDs in log lines are quoted"
    SELINUX_MOUNT_SINGLE_POD = 0, 28, "a ReadWriteOncePod volume is mounted with its SELinux label"
    WAIT_IS_CANCELLED = 117412, 28, "deletion ends a pod's wait for volumes, and timeouts are quiet"
    MISSING_STAGING_DATA_IS_FINE = (
        116138,
        28,
        "no vol_data.json means already unstaged",
        *("1.24.14", "1.25.10", "1.26.5", "1.27.2"),
    )
    NEW_RECONSTRUCTION = 115268, 28, "volumes on disk are found first of all, and are uncertain"
    RECONSTRUCTION_UNCHECKED = (
        116134,
        28,
        "a volume that is found at start-up need not be mounted",
        "1.27.5",
    )
    MISSING_DRIVER_TRANSIENT = (
        120330,
        29,
        "an unregistered driver leaves a mount's state as it is",
        *("1.26.11", "1.27.8", "1.28.4"),
    )
    DRIVER_OBJECT_MUTABLE = 0, 29, "a CSIDriver's podInfoOnMount and fsGroupPolicy can be patched"
    BETA_ZONE_LABELS_TRANSLATED = 118923, 29, "a volume's beta zone label fits a node's stable one"
    SIDECARS = 0, 29, "an init container with restartPolicy Always runs beside the others"
    FAILED_DETACH_UNCERTAIN = (
        120595,
        29,
        "a failed detach leaves the attachment uncertain",
        *("1.26.10", "1.27.7", "1.28.3"),
    )
    WANTED_MOUNTS_KEPT_APART = (
        119923,
        30,
        "a wanted mount found at start-up is uncertain though another pod shares its volume",
        *("1.28.6", "1.29.1"),
    )
    FOUND_MOUNTS_RENAMED = (
        124048,
        30,
        "a mount found at start-up gets its name in the pod, also without the SELinux gate",
        *("1.27.13", "1.28.9", "1.29.4"),
    )
    FORCE_DETACH_OPTIONAL = 120344, 30, "the forced detach after 6 minutes can be turned off"
    UNSUPPORTED_EXPANSION_IS_FINE = (
        123055,
        30,
        "a resize ends though the driver has no NodeExpandVolume",
        *("1.28.8", "1.29.3"),
    )
    KEY_LINKS_MADE_AGAIN = 122807, 30, "a key's missing link is made though no data has changed"
    STATX_MOUNT_CHECK = 0, 30, "the quick mount point check asks statx"
    ORPHAN_FILE_SUBPATHS_REMOVED = (
        123052,
        30,
        "the orphan sweep removes subPath files",
        *("1.27.12", "1.28.8", "1.29.3"),
    )
    FOUND_DEVICE_STAYS_UNCERTAIN = (
        122211,
        30,
        "a device that was found at start-up stays uncertain after a failed mount",
        *("1.26.13", "1.27.10", "1.28.6", "1.29.1"),
    )
    MAP_PATH_COMPUTED = 123032, 30, "a block volume is unmapped though its device is not marked"
    FORCE_DELETE_KILLS_AT_ONCE = 0, 30, "a force delete cuts the grace period short, as before 1.22"
    READ_ONLY_WARNED_IF_GROWN = 122508, 30, "a read-only claim is warned of only if it has grown"
    TERMINAL_STATUS_SHOWN = 122038, 31, "a deleted pod in a terminal phase is not Terminating"
    UNHANDLED_ERRORS_STRUCTURED = 0, 31, "a failed container start is logged as Unhandled Error"
    INFEASIBLE_EXPANSION_KNOWN = 0, 31, "an infeasible NodeExpandVolume has an error of its own"
    RECLAIM_POLICY_HONORED = 124842, 31, "a volume outlasts its deletion until its disk is deleted"
    STATIC_VOLUME_STAYS_RELEASED = (
        125767,
        31,
        "a released static CSI volume is left to the provisioner, and not set to Failed",
        *("1.28.12", "1.29.7", "1.30.3"),
    )
    DEVICE_STATE_REREAD = (
        128219,
        32,
        "a device's state is read again before it is dropped",
        *("1.29.13", "1.30.9", "1.31.5"),
    )
    VOLUME_HOSTS_NOT_PRESELECTED = (
        125398,
        32,
        "a volume's hostnames are compared only with the nodes' labels again",
        *("1.29.11", "1.30.7", "1.31.3"),
    )
    RESIZE_RECOVERY = 0, 32, "a resize that has failed can be given a smaller size"
    LONGER_NODE_GRACE = 126287, 32, "a node is not ready after 50 s of silence, not 40 s"
    LIMITS_COUNT_ATTACHMENTS = 127757, 32, "a node's volume limit counts VolumeAttachments too"
    SINGLE_POD_FS_GROUP = 128244, 32, "fsGroup applies to a ReadWriteOncePod volume too"
    WAIT_FOR_ATTACH_ONCE = 126961, 32, "the kubelet does not try to watch a VolumeAttachment"
    PROTECTED_CLAIM_USABLE = (
        130335,
        33,
        "a claim that is being deleted but protected still mounts",
        *("1.30.12", "1.31.8", "1.32.4"),
    )
    LATE_ERROR_KEEPS_VOLUME_DATA = 131311, 34, "an error after a publish leaves vol_data.json alone"
    UNEXPANDABLE_IS_NO_ERROR = (
        131408,
        34,
        "it is no error that a kubelet has nothing to expand yet, or any more",
        *("1.32.6", "1.33.2"),
    )
    UNSUPPORTED_SHARED_EXPANSION_IS_FINE = (
        131495,
        34,
        "a ReadWriteMany claim gets no NodeResizeError for want of NodeExpandVolume",
        *("1.32.5", "1.33.1"),
    )
    EXPANSION_NOT_REQUIRED_HONORED = 131907, 34, "no node expands what the resizer has finished"
    SIDECAR_HOST_PORTS = 132040, 34, "a sidecar's host ports count as its pod's", "1.33.6"
    START_FAILURE_OMITS_SPEC = 0, 34, "a failed container start is logged without its spec"
    NO_STAGING_DATA = 0, 34, "a driver that does not stage gets no vol_data.json for staging"
    INFEASIBLE_RETRIED_SLOWLY = 0, 34, "external-provisioner 6.0 waits 5 min after InvalidArgument"
    UNMOUNT_NAMES_UNIQUE = 0, 35, "unmount messages name a volume by its unique name alone"
    OWNERSHIP_PROGRESS = 130398, 33, "a long fsGroup walk posts an event each minute"
    CLAIM_NAMED_TWICE = 122140, 35, "a pod may name one claim in two volumes"
    SELINUX_CHANGE_POLICY = 0, 33, "a pod can ask for its volumes to be relabelled"
    BLOCK_ATTACHMENT_ERROR_TRANSIENT = (
        0,
        35,
        "a block volume stays uncertain if its VolumeAttachment cannot be read",
        *("1.32.11", "1.33.7"),
    )
    ATTACH_LIMIT_FAILS_POD = 132933, 35, "a pod whose attach meets the node's limit is failed"
    CAPABILITY_ERROR_UNCERTAIN = (
        135930,
        36,
        "a NodeGetCapabilities that gets no answer is not final",
    )
    REGISTRATION_RETRIED = 133335, 36, "the kubelet tries a failed registration of a driver again"
    ATTACHED_BY_NAME = 129664, 36, "an attach is recorded though its driver no longer needs one"
    FOUND_VOLUME_DATA_KEPT = 136603, 36, "a failed publish keeps the files found at start-up"
    WAITING_FOR_DETACH = 138837, 37, '"Multi-Attach error" reads "Waiting for detach"'
    PRE_RESIZE_CAPACITY_KEPT = (
        0,
        37,
        "external-resizer marks a volume that a node must expand",
    )
    MISSING_DRIVER_KEEPS_PODS_AWAY = 0, 37, "the scheduler honours preventPodSchedulingIfMissing"
    SELINUX_MOUNT = 139956, 37, "every PersistentVolume is mounted with its SELinux label"
    DEAD_SUBPATH_REBOUND = 138856, 37, "a subPath on a dead mount is unmounted and bound again"
    CHANGED_SUBPATH_DETACHED = 139275, 37, "a subPath whose source changed is unmounted lazily"
    REPUBLISHED_VOLUME_DATA_KEPT = (
        139045,
        37,
        "a failed republish keeps the volume's files",
        *("1.34.9", "1.35.6", "1.36.3"),
    )

    def __init__(self, pr: int, minor: int, summary: str, *backports: str) -> None:
        self.pr, self.first_minor, self.summary, self.backports = pr, minor, summary, backports

    __hash__ = object.__hash__  # asked on hot paths, and Enum's own is slow

    def is_in(self, version: Version) -> bool:
        _, minor, patch = version
        firsts = [tuple(map(int, backport.split(".")[1:])) for backport in self.backports]
        return minor >= self.first_minor or any(minor == m and patch >= p for m, p in firsts)


BY_PR = {change.pr: change for change in Change if change.pr}
# Whole designs, which come only with their release.
STRUCTURAL = (Change.VOLUME_MANAGER, Change.ATTACH_CONTROLLER, Change.TAINT_EVICTION)


class Gate(NamedTuple):
    """A feature gate that turns a change on or off."""

    change: Change
    first_minor: int  # the first release that has the gate
    locked_minor: int  # the first release in which it cannot be turned off
    alpha_until: int = 0  # before this release a real cluster has it off, though the model has not


GATES = {
    "ConfigurableFSGroupPolicy": Gate(Change.FS_GROUP_POLICY, 18, 23),
    "GenericEphemeralVolume": Gate(Change.EPHEMERAL_VOLUMES, 19, 23),
    "ReadWriteOncePod": Gate(Change.SINGLE_POD_ACCESS, 22, 29, alpha_until=27),
    "HonorPVReclaimPolicy": Gate(Change.RECLAIM_POLICY_HONORED, 23, 33),
    "StatefulSetAutoDeletePVC": Gate(Change.CLAIM_RETENTION_POLICY, 23, 32),
    "NodeOutOfServiceVolumeDetach": Gate(Change.OUT_OF_SERVICE_TAINT, 24, 28),
    "RetroactiveDefaultStorageClass": Gate(Change.RETROACTIVE_DEFAULT_CLASS, 25, 28),
    "NewVolumeManagerReconstruction": Gate(Change.NEW_RECONSTRUCTION, 27, 30),
    "SELinuxMountReadWriteOncePod": Gate(Change.SELINUX_MOUNT_SINGLE_POD, 25, 36),
    "SELinuxMount": Gate(Change.SELINUX_MOUNT, 30, 38),
    "SELinuxChangePolicy": Gate(Change.SELINUX_CHANGE_POLICY, 32, 36),
    "SidecarContainers": Gate(Change.SIDECARS, 28, 33),
}


class Phrase(Enum):
    """Wording that changed while behaviour did not: each text, from the first release with it."""

    ATTACHER_TIMED_OUT = (
        (0, "attachdetachment timeout for volume {handle}"),
        (21, "{Verb} timeout for volume {handle}"),
        (
            24,
            "timed out waiting for external-attacher of {driver} CSI driver to {verb} volume "
            "{handle}",
        ),
    )
    BACK_OFF = (0, ""), (26, " {container} in pod {pod}")
    CREATED = (0, "Created container"), (32, "Created container:")
    CSI_UNMOUNTER = (0, "mounter"), (23, "Unmounter")
    CSI_NO_CLIENT = (0, "mounter.SetUpAt"), (23, "Unmounter.TearDownAt")
    COULD_NOT = (0, "Could not"), (19, "could not")
    HUNG_UP = (0, "transport is closing"), (22, "error reading from server: EOF")
    DEVICE_PATH = (0, "The device mount path"), (19, "the device mount path")
    DIAL_ERROR = (
        (
            0,
            "all SubConns are in TransientFailure, latest connection error: connection error: "
            'desc = "transport: Error while dialing {}"',
        ),
        (18, 'connection error: desc = "transport: Error while dialing {}"'),
        (28, 'connection error: desc = "transport: Error while dialing: {}"'),
    )
    ORPHAN_VOLUMES_DIR = (
        (0, "error {} occurred when trying to remove the volumes dir"),
        (24, "error occurred when trying to remove the volumes dir: {}"),
    )
    CLEANUP_SKIPPED = (0, "Unmount skipped"), (25, "mount cleanup skipped")
    BIND_EXISTS = (0, "exist"), (36, "exists")
    ORPHAN_SUBPATH = (0, "failed to rmdir() subpath"), (36, "failed to remove subpath")
    VOLUME_AFFINITY = (
        (0, "had volume node affinity conflict"),
        (33, "didn't match PersistentVolume's node affinity"),
    )
    PROVISIONING_FAILED = (0, 'failed to provision volume with StorageClass "{name}": '), (34, "")
    AWAITING_PROVISIONER = (
        (
            0,
            'waiting for a volume to be created, either by external provisioner "{name}" or '
            "manually created by system administrator",
        ),
        (
            28,
            "Waiting for a volume to be created either by the external provisioner '{name}' or "
            "manually by the system administrator. If volume creation is delayed, please verify "
            "that the provisioner is running and correctly registered.",
        ),
    )
    AWAITING_RESIZER = (
        (
            0,
            "Ignoring the PVC: didn't find a plugin capable of expanding the volume; waiting for "
            "an external controller to process this PVC.",
        ),
        (27, "waiting for an external controller to expand this PVC"),
    )
    NO_DELETER = (
        (0, 'Error getting deleter volume plugin for volume "{name}": no volume plugin matched'),
        (
            22,
            'error getting deleter volume plugin for volume "{name}": no deletable volume plugin '
            "matched",
        ),
    )
    BINDING_TIMED_OUT = (
        (0, "timed out waiting for the condition"),
        (27, "context deadline exceeded"),
    )
    NODE_EXPAND_FAILED = (0, "MountVolume.NodeExpandVolume failed : "), (19, "")
    EXPANDED_VOLUME = (0, ""), (19, " {volume}")
    QUOTA_WARNING = (0, "ClearQuota"), (19, "clearQuota"), (26, "")
    RESOURCE_FIELDS = (0, ""), (26, "Claims:[]ResourceClaim{},")
    LAST_MOUNT_FIELDS = (0, ""), (30, "RecursiveReadOnly:nil,")
    LAST_CONTAINER_FIELDS = (
        (0, ""),
        (28, "ResizePolicy:[]ContainerResizePolicy{{}},RestartPolicy:{policy},"),
    )
    NODE_MISMATCH = (
        (0, "didn't match node selector"),
        (20, "didn't match Pod's node affinity"),
        (21, "didn't match Pod's node affinity/selector"),
    )
    TAINTED = (
        (0, "had taints that the pod didn't tolerate"),
        (18, "had taint {taint}, that the pod didn't tolerate"),
        (24, "had untolerated taint {taint}"),
    )
    UNSCHEDULABLE_COUNT = (0, "{nodes} "), (27, "")


@frozen
class Release:
    name: str  # as results show it: "1.34", or "1.22.1" if a patch was asked for
    changes: frozenset[Change]
    minor: int  # for wording and for listing; behaviour goes by `changes`
    subclasses: tuple[type, ...] = ()  # from users' drivers and fixes

    def patched(self, model: type[T], driver: str = "") -> type[T]:
        """The class to use in place of one that has overridable methods."""
        return compose(model, self.subclasses, driver) if self.subclasses else model  # type: ignore[arg-type]

    def says(self, phrase: Phrase) -> str:
        return str([text for first, text in phrase.value if first <= self.minor][-1])

    def __contains__(self, change: Change) -> bool:
        return change in self.changes


def release(
    minor: int,
    patch: int | None = None,
    fixes: Iterable[int] = (),
    reverts: Iterable[int] = (),
    gates: Mapping[str, bool] | None = None,
) -> Release:
    """A modelled release, with its gates set, and then pull requests backported or taken out."""
    version = 1, minor, RECORDED.get(minor, 0) if patch is None else patch
    changes = {change for change in Change if change.is_in(version)}
    for name, is_on in (gates or {}).items():
        gated = {GATES[name].change}
        changes = changes | gated if is_on else changes - gated
    changes = changes - {BY_PR[pr] for pr in reverts} | {BY_PR[pr] for pr in fixes}
    return Release(
        f"1.{minor}" if patch is None else f"1.{minor}.{patch}", frozenset(changes), minor
    )
