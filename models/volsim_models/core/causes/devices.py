"""Causes in a node's block devices, and in the filesystems on them."""

from volsim_models.core.causes.base import Cause, Fact, Link, Mend, kubectl, on_node

_DEVICES = "lsblk -o NAME,SERIAL,TYPE,FSTYPE,UUID,MOUNTPOINTS"
_KERNEL_LOG = "dmesg -T | grep -E 'EXT4-fs|XFS|I/O error'"


class DeviceAbsent(Cause):
    kind = "device-absent"
    sentence = "the device of {volume} has gone from {node}, or never appeared there"
    check = on_node(_DEVICES, "the volume is attached, and no device has its ID as the serial")
    mends = (Mend.RESTORE_DEVICE,)
    node: str
    volume: str


class DeviceLost(DeviceAbsent):
    kind = "device-lost"
    sentence = "the device of {volume} went from {node} while it was in use"
    check = on_node(_KERNEL_LOG, "it has I/O errors on the volume's device")


class DetachedUnderPod(Cause):
    kind = "detached-disk"
    sentence = "the disk of {volume} was detached while its device was in use"
    volume: str


class DeviceHeld(Cause):
    kind = "device-held"
    sentence = 'process "{holder}" has the device of {volume} for itself'
    check = on_node(_DEVICES, "another device, such as an mpath one, sits on the volume's")
    mends = (Mend.END_PROCESS,)
    holder: str
    volume: str


class DeviceNameReused(Cause):
    kind = "device-name-reused"
    sentence = "the driver mounted {device}, which was the device of {volume} by then"
    check = on_node(_DEVICES, "a volume's staging path is on a device with another's serial")
    device: str
    volume: str


class DiskUnreadable(Cause):
    kind = "disk-unreadable"
    sentence = "the disk of {volume} could not be read"
    check = on_node(_KERNEL_LOG, "it has I/O errors on the volume's device")
    mends = (Mend.REPAIR_DISK,)
    volume: str


class TakenForBlank(Link):
    kind = "taken-for-blank"
    sentence = "blkid answers alike for a blank disk and for one that it cannot read"


class FilesystemDamaged(Cause):
    kind = "filesystem-damaged"
    sentence = "the filesystem of {volume} has errors that only a repair by hand mends"
    check = on_node(_KERNEL_LOG, "it tells of corruption, or `fsck -n` on the device finds errors")
    mends = (Mend.REPAIR_DISK,)
    volume: str


class FilesystemMadeReadOnly(Cause):
    kind = "filesystem-read-only"
    sentence = "after an error, the kernel made the filesystem of {volume} read-only"
    check = on_node(_KERNEL_LOG, "it says `Remounting filesystem read-only`")
    volume: str


class FilesystemShutDown(Cause):
    kind = "filesystem-shut-down"
    sentence = "after an error, the kernel shut the filesystem of {volume} down"
    check = on_node(_KERNEL_LOG, "it says `Shutting down filesystem` or `shut down requested`")
    volume: str


class DiskFull(Cause):
    kind = "disk-full"
    sentence = "the filesystem of {volume} is full"
    check = on_node("df -h | grep -F {volume}", "its use is 100%")
    mends = (Mend.REPAIR_DISK,)
    volume: str


class OtherFormat(Fact):
    kind = "other-format"
    sentence = "the disk of {volume} holds {found}, and its fsType is {wanted}"
    check = on_node(_DEVICES, "the device's FSTYPE is not the PersistentVolume's fsType")
    volume: str
    found: str
    wanted: str


class MountOptionRefused(Fact):
    kind = "mount-option-refused"
    sentence = "the mountOptions of {volume} have `{option}`, which {fs_type} does not know"
    check = on_node(_KERNEL_LOG, "it tells of an unknown or unrecognized option")
    volume: str
    option: str
    fs_type: str


class BlankAndReadOnly(Fact):
    kind = "blank-and-read-only"
    sentence = "the disk of {volume} is blank, and is not formatted for a read-only mount"
    check = on_node(_DEVICES, "the device has no FSTYPE")
    volume: str


class DuplicateUuid(Cause):
    kind = "duplicate-uuid"
    sentence = (
        "the node has an XFS of {other} mounted with the same UUID, and the mount lacks `nouuid`"
    )
    check = on_node(_KERNEL_LOG, "it says `Filesystem has duplicate UUID`")
    other: str


class WrongVolumeMode(Fact):
    kind = "wrong-volume-mode"
    sentence = "claim {claim} has the volumeMode {mode}, and the pod lists it under {field}"
    check = kubectl("get pvc -A -o wide", "the claim's VOLUMEMODE is the other one")
    claim: str
    mode: str
    field: str


class NoRawDevice(Fact):
    kind = "no-raw-device"
    sentence = "{volume} has the volumeMode Block, and {driver} serves no disks"
    check = kubectl("get pv {volume} -o wide", "its VOLUMEMODE is Block")
    volume: str
    driver: str


class NoRawVolumes(Fact):
    kind = "no-raw-device"
    sentence = "it has the volumeMode Block, and {driver} makes no disks"
    check = kubectl("get pvc -n NAMESPACE -o wide", "its VOLUMEMODE is Block")
    driver: str


class FsTypeRefused(Fact):
    kind = "fstype-refused"
    sentence = "{driver} does not accept the fsType {fs_type}"
    check = kubectl("get pv,storageclasses -o yaml | grep -i fstype", "one has that type")
    driver: str
    fs_type: str


class NotADevice(Link):
    kind = "not-a-device"
    sentence = "{mount} is no block device"
    mount: str


class LoopDeviceMissed(Cause):
    kind = "loop-device-missed"
    sentence = (
        'the kubelet missed its loop device {loop}, whose backing file now ends in "(deleted)"'
    )
    check = on_node("losetup -l", "a file under volumeDevices is listed as (deleted)")
    loop: str


class MapPathForgotten(Cause):
    kind = "map-path-forgotten"
    sentence = "the actual state lost the volume's global map path when SetUpDevice failed"
    check = on_node("journalctl -u kubelet | grep -F 'mapPath is empty'", "it has such lines")


class DeviceLinkGone(Cause):
    kind = "device-link-gone"
    sentence = (
        "a starting kubelet finds a block volume only by the pod's symlink, which is made after "
        "NodePublishVolume and removed before NodeUnpublishVolume"
    )
    check = on_node(
        "findmnt -l | grep -F volumeDevices/publish", "it lists the UID of a pod that has gone"
    )
