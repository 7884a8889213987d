"""Notes what each CSI call really did, which its caller cannot see."""

from collections.abc import Mapping

from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core import layout
from volsim_models.core.causes.attachments import (
    DetachedByDriver,
    DetachedByHand,
    FalseAttach,
    FalseDetach,
)
from volsim_models.core.causes.base import Causes
from volsim_models.core.causes.drivers import (
    BoundEmptyStaging,
    FalseMount,
    FalseUnmount,
    LateDirectory,
    UnmountedByCall,
)
from volsim_models.core.causes.kernel import Unmounted
from volsim_models.core.notes import Notes
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Call
from volsim_models.csi.requests import Code
from volsim_models.world.host import Host


class CallOutcomes:
    """As a call ends, it compares the answer with the mount table or the disk's attachments."""

    def __init__(self, hosts: Mapping[str, Host], cloud: Cloud, notes: Notes) -> None:
        self._hosts, self._cloud, self._notes = hosts, cloud, notes

    def call_changed(self, call: Call) -> None:
        if not call.over or not call.method.is_mounting:
            return
        if call.method.is_controller:
            self._controller_call_ended(call)
        elif call.method.undoes:
            self._unmount_ended(call)
        else:
            if call.code is Code.OK:
                self._mount_succeeded(call)
            if call.abandoned and (key := layout.pod_volume_of(call.path)):
                late = LateDirectory(call.method).after(call.abandoned)
                self._notes.write(Topic.MOUNT_FAILED, *key, late)

    def disk_changed(self, store: Store, node: str, attached: bool, why: Causes) -> None:
        begun = self._notes.read(Topic.DETACH_BEGUN, node, store.name)
        by_hand = begun if begun and isinstance(begun[0], DetachedByHand) else ()
        causes = () if attached else why or by_hand or (DetachedByDriver(),)
        self._notes.write(Topic.NOT_ATTACHED, node, store.name, *causes)

    def _controller_call_ended(self, call: Call) -> None:
        store = self._cloud.store(call.source, call.volume)
        attached, key = call.node in store.attached, (call.node, store.name)
        if call.method.undoes:
            false = [FalseDetach(store.name)] if attached and call.code is Code.OK else []
            self._notes.write(Topic.STILL_ATTACHED, *key, *false)
            if call.worked_at is not None and call.causes:
                self._notes.write(Topic.NOT_ATTACHED, *key, DetachedByDriver().after(call.causes))
        elif call.code is Code.OK and not attached:
            self._notes.write(Topic.NOT_ATTACHED, *key, FalseAttach(store.name))

    def _unmount_ended(self, call: Call) -> None:
        notes, node, path = self._notes, call.node, call.path
        mounted = self._is_mounted(node, path)
        false = [FalseUnmount(call.method, call.volume)] if mounted and call.code is Code.OK else []
        notes.write(Topic.STILL_MOUNTED, node, path, *false)
        match notes.read(Topic.NOT_MOUNTED, node, path):
            case [Unmounted(time=int(time))] if not mounted and time >= call.arrived:
                unmounted = UnmountedByCall(call.method, path).at(time)
                unheard = call.abandoned or call.causes
                notes.write(Topic.NOT_MOUNTED, node, path, unmounted.after(unheard))

    def _mount_succeeded(self, call: Call) -> None:
        notes, node, staging = self._notes, call.node, call.request.staging_target_path
        why: Causes = ()
        if call.request.is_block:  # whose staging mounts nothing
            if not call.request.target_path:
                return
            staging = ""
        plugin = self._hosts[node].plugins[call.driver]
        if plugin.confinement and plugin.service.is_mounted(call.path):
            if not self._is_mounted(node, call.path):
                why = (plugin.confinement,)
            elif staging and not plugin.service.is_mounted(staging):
                why = BoundEmptyStaging(staging), plugin.confinement
        elif not self._is_mounted(node, call.path):
            why = (FalseMount(call.method, call.volume),)
        elif staging and not self._is_mounted(node, staging):
            why = BoundEmptyStaging(staging), *notes.read(Topic.NOT_MOUNTED, node, staging)
            kernel = self._hosts[node].kernel
            if len(why) > 1 and call.path in kernel.host.points:
                bound = next(each for each in kernel.host.mounts if each.point == call.path)
                kernel.bound_while_empty[bound.root] = why[-1]
        notes.write(Topic.NOT_MOUNTED, node, call.path, *why)

    def _is_mounted(self, node: str, path: str) -> bool:
        return path in self._hosts[node].kernel.host.points
