"""Loads a real node's mount tables and open files into the kernel model."""

from collections import defaultdict
from typing import NamedTuple

from volsim._tools.collect.bundle import NodeSnapshot, ProcessEntry
from volsim._tools.collect.mountinfo import MountEntry, parse_mountinfo
from volsim_models.core.causes.origins import MountedAsRoot
from volsim_models.linux.inodes import Filesystem, Inode
from volsim_models.linux.kernel import Kernel
from volsim_models.linux.mounts import Mount, Namespace, PeerGroup, Place
from volsim_models.linux.process import OpenFile, Process


class Holder(NamedTuple):
    process: ProcessEntry
    path: str  # as that process sees it
    is_cwd: bool


class MountTables:
    """The host's mounts, tied to those of every other namespace as the kernel has them."""

    def __init__(self, snapshot: NodeSnapshot) -> None:
        self._filesystems: dict[str, Filesystem] = {}
        self._groups: dict[int, PeerGroup] = {}
        self._mounts: dict[int, Mount] = {}
        self.holders: dict[Mount, list[Holder]] = defaultdict(list)
        tables = {name: self._load(name, text) for name, text in snapshot.mountinfo.items()}
        self.host = tables.get(snapshot.host_namespace, [])
        kernel = Kernel(snapshot.hostname, Inode())
        for entry in snapshot.processes:
            process = Process(kernel, entry.name, kernel.host)
            for file in entry.files:
                if mount := self._mounts.get(file.mount):
                    OpenFile(process, Place(mount, mount.root), file.is_cwd)
                    self.holders[mount].append(Holder(entry, file.path, file.is_cwd))

    def at(self, path: str) -> Mount | None:
        """Returns the host's mount that an unmount of this path would take."""
        return next((each.top() for each in self.host if each.point == path), None)

    def _load(self, name: str, mountinfo: str) -> list[Mount]:
        entries, namespace = parse_mountinfo(mountinfo), Namespace(name, 0)
        mounts = {entry.id: self._mount(entry, namespace) for entry in entries}
        for entry in entries:
            if entry.parent != entry.id and (parent := mounts.get(entry.parent)):
                below = entry.point.removeprefix(parent.point)
                mounts[entry.id].hang_on(parent, parent.root.make_folders(below))
        self._mounts |= mounts
        return list(mounts.values())

    def _mount(self, entry: MountEntry, namespace: Namespace) -> Mount:
        if entry.device not in self._filesystems:
            self._filesystems[entry.device] = Filesystem(entry.type, entry.source, 0, Inode(), "")
        filesystem = self._filesystems[entry.device]
        mount = Mount(
            entry.id, filesystem, filesystem.root.make_folders(entry.root), MountedAsRoot()
        )
        mount.namespace, mount.point = namespace, entry.point
        if entry.shared:
            mount.group = self._groups.setdefault(entry.shared, PeerGroup(entry.shared))
            mount.group.members.append(mount)
        if entry.master:
            mount.follow(self._groups.setdefault(entry.master, PeerGroup(entry.master)))
        return mount
