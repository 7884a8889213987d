"""What can go wrong with a disk or with its device on a node, and what that does to its mounts."""

from collections.abc import Mapping
from enum import StrEnum
from functools import partial

from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.devices import (
    DetachedUnderPod,
    DeviceAbsent,
    DeviceLost,
    DiskFull,
    DiskUnreadable,
    FilesystemDamaged,
    FilesystemMadeReadOnly,
    FilesystemShutDown,
)
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import SECOND, Actor
from volsim_models.linux.devices import Claim, Disk
from volsim_models.linux.errno import Errno
from volsim_models.linux.inodes import Filesystem, Health
from volsim_models.linux.kernel import Kernel
from volsim_models.linux.process import Process
from volsim_models.world.components import ComponentName, OutageChange, Switch
from volsim_models.world.host import Host

# How long after its device has gone a filesystem with writes to commit finds out.
EXT4_NOTICES, XFS_NOTICES = 5_500, 14 * SECOND


class DiskState(StrEnum):
    """What a step can make of a disk. The last two strike the filesystems that are mounted now."""

    HEALTHY = "healthy"
    FULL = "full"
    DAMAGED = "damaged"
    UNREADABLE = "unreadable"
    READ_ONLY = "read-only"
    SHUT_DOWN = "shut-down"


class Disks:
    def __init__(self, actor: Actor, cloud: Cloud, hosts: Mapping[str, Host]) -> None:
        self._actor, self._cloud, self._hosts = actor, cloud, hosts
        cloud.observers.append(self._attachment_changed)

    def switch(self, name: ComponentName, store: Store) -> Switch:
        """Takes a disk's device from a node and gives it back. The cloud knows of neither."""
        _disk_of(store)
        return Switch(partial(self._unplug, name, store), partial(self._plug_in, name, store))

    def hold(self, parent: Process, name: str, store: Store) -> Process:
        """Starts a process that has the disk's device for itself whenever that is not mounted."""
        disk = _disk_of(store)
        parent.kernel.devices.claims[disk] = claim = Claim(parent.spawn(name), self._actor.now)
        return claim.process

    def set_state(self, store: Store, state: DiskState) -> None:
        disk, now = _disk_of(store), self._actor.now
        match state:
            case DiskState.HEALTHY:
                disk.full = disk.damage = disk.unreadable = None
            case DiskState.FULL:
                disk.full = DiskFull(store.name).at(now)
            case DiskState.DAMAGED:
                disk.damage = FilesystemDamaged(store.name).at(now)
            case DiskState.UNREADABLE:
                disk.unreadable = DiskUnreadable(store.name).at(now)
        for kernel, filesystem in store.medium.filesystems:
            if state is DiskState.UNREADABLE and disk.unreadable:
                self._fail_soon(kernel, filesystem, disk.unreadable)
            elif state in (DiskState.READ_ONLY, DiskState.SHUT_DOWN):
                self._fail(kernel, filesystem, state is DiskState.SHUT_DOWN)
            else:
                _announce(kernel, filesystem)

    def _attachment_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        if store.needs_attachment and not attached:
            self._lose(store, node, DetachedUnderPod(store.name).at(self._actor.now).after(why))

    def _unplug(self, name: ComponentName, store: Store) -> None:
        if name.node not in store.unplugged:
            self._actor.record(OutageChange(name, is_down=True))
            store.unplugged[name.node] = DeviceAbsent(name.node, store.name).at(self._actor.now)
            self._lose(store, name.node, DeviceLost(name.node, store.name).at(self._actor.now))

    def _plug_in(self, name: ComponentName, store: Store) -> None:
        if store.unplugged.pop(name.node, None):
            self._actor.record(OutageChange(name, is_down=False))
            if name.node in store.attached:
                store.device_on(self._hosts[name.node].kernel)

    def _lose(self, store: Store, node: str, why: Cause) -> None:
        kernel = self._hosts[node].kernel
        device = kernel.devices.remove(_disk_of(store), why)
        if device:
            for filesystem in device.mounted:
                self._fail_soon(kernel, filesystem, self._cloud.cut_off.setdefault(filesystem, why))

    def _fail_soon(self, kernel: Kernel, filesystem: Filesystem, why: Cause) -> None:
        def notice() -> None:
            if filesystem in self._cloud.cut_off or (
                filesystem.disk and filesystem.disk.unreadable
            ):
                self._fail(kernel, filesystem, False, why)

        self._actor.after(XFS_NOTICES if filesystem.type == "xfs" else EXT4_NOTICES, notice)

    def _fail(self, kernel: Kernel, filesystem: Filesystem, shuts_down: bool, *why: Cause) -> None:
        """XFS shuts down on any error. ext4 goes on answering `stat`. Only an unmount cures it."""
        volume, now = filesystem.volume, self._actor.now
        if not filesystem.mounts or filesystem.refusal or filesystem.health is Health.SHUT_DOWN:
            return
        if filesystem.type == "xfs":
            filesystem.set_health(Health.SHUT_DOWN, now, *why)
        elif shuts_down:
            filesystem.refusal = Errno.EIO, (FilesystemShutDown(volume).at(now), *why)
        else:
            filesystem.refusal = Errno.EROFS, (FilesystemMadeReadOnly(volume).at(now), *why)
        _announce(kernel, filesystem)


def _announce(kernel: Kernel, filesystem: Filesystem) -> None:
    filesystem.changed.fire()
    kernel.mounts_changed.fire()


def _disk_of(store: Store) -> Disk:
    if not store.disk:
        raise Failure(f"{store.name} is no disk")
    return store.disk
