"""Processes, and the system calls that they make."""

from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from volsim_models.core.causes.drivers import StrayFiles
from volsim_models.core.causes.kernel import (
    Deleted,
    DeletedByHand,
    KindMismatch,
    MadeByHand,
    PathMissing,
)
from volsim_models.core.causes.origins import Automounted, MountedByHand, Origin
from volsim_models.core.protocol import Signal
from volsim_models.linux import busy, paths, propagation, refusals
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY, FILE, SYMLINK, Filesystem, Health, Inode, Kind
from volsim_models.linux.mounts import Mount, Namespace, Place
from volsim_models.linux.permissions import ROOT
from volsim_models.linux.propagation import Propagation

if TYPE_CHECKING:
    from volsim_models.linux.kernel import Kernel

MOUNT_MAX = 100_000  # fs.mount-max, for each namespace
_BY_HAND = MountedByHand()


class Stat(NamedTuple):
    kind: Kind
    device: int
    inode: Inode


class OpenFile:
    """An open file or a working directory: one reference to one mount."""

    __slots__ = ("is_cwd", "opened_at", "place", "process")

    def __init__(self, process: "Process", place: Place, is_cwd: bool = False) -> None:
        self.process, self.place, self.is_cwd = process, place, is_cwd
        self.opened_at = process.kernel.now()
        place.mount.holders.append(self)
        process.files.append(self)
        process.kernel.open_files.append(self)
        process.kernel.mounts_changed.fire()

    def close(self) -> None:
        self.process.files.remove(self)
        self.process.kernel.open_files.remove(self)
        self.place.mount.holders.remove(self)
        self.place.mount.release()
        self.process.kernel.mounts_changed.fire()


class Process:
    """A process. Relative paths start at its working directory."""

    user = ROOT
    level = ""  # its SELinux level, unless it is unconfined

    def __init__(self, kernel: "Kernel", name: str, namespace: Namespace) -> None:
        self.kernel, self.name, self.namespace = kernel, name, namespace
        self.pid = next(kernel.pids)
        self.is_by_hand = False  # whether a person types what it does
        self.removing = ""  # the path that such a person has given to `rm -rf`
        self.root = self._cwd = Place(namespace.root, namespace.root.root)
        self.files: list[OpenFile] = []
        self.exited = Signal()
        namespace.processes += 1
        kernel.processes[self.pid] = self

    # Starting and ending

    def spawn(self, name: str) -> "Process":
        """A new process in this one's mount namespace, with its user and its level."""
        child = Process(self.kernel, name, self.namespace)
        child.user, child.level = self.user, self.level
        return child

    def by_hand(self) -> "Process":
        """This process, for one command that a person types."""
        typed = copy(self)
        typed.is_by_hand = True
        return typed

    def unshare(self, name: str, propagation: Propagation | None = None) -> "Process":
        """unshare(1): a new process with its own copy of the mount table."""
        namespace = Namespace(f'the mount namespace of process "{name}"', self.kernel.now())
        namespace.root = self.kernel.propagator.clone(self.root)
        namespace.root.enter(namespace)
        if propagation:
            self.kernel.propagator.change(namespace.root.tree(), propagation)
        self.kernel.mounts_changed.fire()
        return Process(self.kernel, name, namespace)

    @property
    def alive(self) -> bool:
        return self.pid in self.kernel.processes

    def exit(self) -> None:
        if not self.alive:
            return
        del self.kernel.processes[self.pid]
        for file in list(self.files):
            file.close()
        self.namespace.processes -= 1
        if not self.namespace.processes:
            propagation.detach(self.namespace.root, propagate=False)
            self.kernel.mounts_changed.fire()
        self.exited.fire()

    # Looking

    def resolve(self, path: str, call: str = "stat", follow: bool = True) -> Place:
        """Like O_PATH, this asks nothing of the filesystem that the path ends on."""
        try:
            return paths.resolve(self.root, self._cwd, path, call, path, follow)
        except paths.NeedsAutomount as needed:
            self.automount(needed.place)
            return self.resolve(path, call, follow)
        except SyscallError as error:
            raise self._explained(error, path) from None

    def automount(self, place: Place) -> Place:
        """follow_automount. Walking through, opening and binding do this; stat does not."""
        if not (root := place.inode.nested):
            return place
        outer = place.mount.filesystem
        source = outer.source + place.inode.path(place.mount.root)
        inner = self.kernel.nested_filesystem(outer, source, root)
        mount = self.kernel.new_mount(inner, Automounted())
        mount.shrinkable = True
        return Place(self._attach(mount, place), root)

    def stat(self, path: str, follow: bool = True) -> Stat:
        mount, inode = self._reach(path, "stat" if follow else "lstat", follow)
        filesystem = mount.filesystem
        device = filesystem.device if inode.kind is DIRECTORY else filesystem.file_device
        return Stat(inode.kind, device, inode)

    def listdir(self, path: str) -> list[str]:
        place = self.automount(self._reach(path, "open"))
        if place.inode.kind is not DIRECTORY:
            raise paths.not_a_directory(place, "open", path)
        return sorted(place.inode.entries)

    def read(self, path: str) -> str:
        mount, inode = self._reach(path, "open")
        if inode.kind is DIRECTORY:
            raise SyscallError(Errno.EISDIR, "read", path)
        if (refusal := mount.filesystem.refusal) and refusal[0] is Errno.EIO:
            raise SyscallError(Errno.EIO, "read", path, *refusal[1])
        return inode.data

    def open(self, path: str) -> OpenFile:
        place = self.automount(self._reach(path, "open"))
        if place.inode.kind is Kind.SOCKET:
            raise SyscallError(Errno.ENXIO, "open", path)
        return OpenFile(self, place)

    def chdir(self, path: str) -> None:
        place = self.automount(self._reach(path, "chdir"))
        if place.inode.kind is not DIRECTORY:
            raise SyscallError(Errno.ENOTDIR, "chdir", path)
        for file in [file for file in self.files if file.is_cwd]:
            file.close()
        self._cwd = OpenFile(self, place, is_cwd=True).place

    # Changing files

    def mkdir(self, path: str) -> None:
        self.create(path, DIRECTORY, call="mkdir")

    def symlink(self, target: str, path: str) -> None:
        self.create(path, SYMLINK, target, "symlink")

    def create(self, path: str, kind: Kind = FILE, data: str = "", call: str = "open") -> None:
        """Make a new entry; it is an error if there is one."""
        (mount, directory), name = self._directory_of(path, call)
        mount.filesystem.touch(directory, call, path)
        if name in directory.entries or name in ("", ".", ".."):
            raise SyscallError(Errno.EEXIST, call, path)
        if directory.unlinked:
            raise SyscallError(Errno.ENOENT, call, path, busy.why_unlinked(mount))
        refusals.check_write(self, Place(mount, directory), call, path)
        if kind is DIRECTORY or data or mount.filesystem.type == "xfs":
            refusals.check_space(mount.filesystem, call, path)
        inode = Inode(kind, directory, name, data)
        if directory.owner:
            inode.owner = self.user.owner_of_new(directory.owner, kind is DIRECTORY)
        if self.is_by_hand:
            self.kernel.made_by_hand[inode] = MadeByHand(path).at(self.kernel.now())
        self.kernel.deletions.pop(path, None)
        self.kernel.changed.fire()

    def write(self, path: str, data: str) -> None:
        """Replace a file's content, creating it if need be."""
        try:
            mount, inode = self._reach(path, "open")
        except SyscallError as error:
            if error.errno is not Errno.ENOENT:
                raise
            self.create(path, FILE, data)
            return
        if inode.kind is DIRECTORY:
            raise SyscallError(Errno.EISDIR, "open", path)
        refusals.check_write(self, Place(mount, inode), "open", path)
        if len(data) > len(inode.data):
            refusals.check_space(mount.filesystem, "write", path)
        inode.data = data

    def unlink(self, path: str, call: str = "unlink") -> None:
        self._delete(path, call, directory=False)

    def rmdir(self, path: str, call: str = "rmdir") -> None:
        self._delete(path, call, directory=True)

    def _delete(self, path: str, call: str, directory: bool) -> None:
        (mount, parent), name = self._directory_of(path, call)
        if name in ("", ".", ".."):
            refusal = {"": Errno.EBUSY, ".": Errno.EINVAL, "..": Errno.ENOTEMPTY}[name]
            raise SyscallError(refusal if directory else Errno.EISDIR, call, path)
        refusals.check_write(self, Place(mount, parent), call, path)
        mount.filesystem.touch(parent, call, path)
        inode = parent.entries.get(name)
        if inode is None:
            raise SyscallError(Errno.ENOENT, call, path)
        if (inode.kind is DIRECTORY) != directory:
            raise SyscallError(Errno.ENOTDIR if directory else Errno.EISDIR, call, path)
        on_it = [m for m in inode.mounts if m.parent and m.parent.filesystem is mount.filesystem]
        for covering in on_it:
            if covering.namespace is self.namespace:
                raise SyscallError(Errno.EBUSY, call, path, *busy.why_mount_point(covering))
        if inode.entries:
            made = next(
                filter(None, map(self.kernel.made_by_hand.get, inode.entries.values())), None
            )
            stray = StrayFiles(self.kernel.name, path).after(
                made or self.kernel.bound_while_empty.get(inode)
            )
            raise SyscallError(Errno.ENOTEMPTY, call, path, stray)
        self.kernel.audit("delete", self, Place(mount, inode))
        del parent.entries[name]
        who = DeletedByHand() if self.is_by_hand else Deleted(self.name)
        inode.deletion = self.kernel.deletions[path] = who.at(self.kernel.now())
        self.kernel.deleted_by_hand |= self.is_by_hand
        for covering in on_it:  # other namespaces lose what they had mounted on it
            propagation.detach(covering, propagate=False)
        (self.kernel.mounts_changed if on_it else self.kernel.changed).fire()

    # Changing mounts

    def mount(
        self,
        filesystem: Filesystem,
        target: str,
        origin: Origin = _BY_HAND,
        read_only: bool = False,
        root: Inode | None = None,
    ) -> Mount:
        """`root` is the folder to show, as with an export that is part of a larger filesystem."""
        place = self._mount_target(target, root.kind if root else DIRECTORY)
        if place.mount.filesystem is filesystem and place.inode is place.mount.root:
            raise SyscallError(Errno.EBUSY, "mount", target)
        self._check_room(place, 1, target)
        mount = self.kernel.new_mount(filesystem, origin, root)
        mount.read_only = read_only
        self._attach(mount, place)
        self.kernel.audit("mount", self, Place(mount, mount.root))
        return mount

    def bind(
        self, source: str | Place, target: str, origin: Origin = _BY_HAND, recursive: bool = False
    ) -> Mount:
        """A `Place` is a source that is already open, perhaps in another namespace."""
        if isinstance(source, str):
            self.resolve(target, "mount")
            source = self.automount(self.resolve(source, "mount"))
        place = self._mount_target(target, source.inode.kind)
        if source.mount.namespace is None:
            raise SyscallError(Errno.EINVAL, "mount", target)
        if source.inode.unlinked:
            raise SyscallError(Errno.ENOENT, "mount", target, busy.why_unlinked(source.mount))
        self._check_room(place, len(list(source.mount.tree())) if recursive else 1, target)
        mount = self.kernel.propagator.clone(source, recursive)
        mount.origin, mount.propagated = origin.at(self.kernel.now()), False
        return self._attach(mount, place)

    def set_propagation(self, path: str, propagation: Propagation, recursive: bool = False) -> None:
        mount = self._mount_at(path, "mount")
        self.kernel.propagator.change(mount.tree() if recursive else [mount], propagation)

    def remount(self, path: str, read_only: bool) -> None:
        """mount -o remount,bind: this mount alone changes."""
        self._mount_at(path, "mount").read_only = read_only

    def umount(self, path: str, lazy: bool = False, force: bool = False) -> None:
        """`force` aborts what waits on a server or a daemon; it does not overrule references."""
        mount = self._mount_at(path, "umount")
        filesystem = mount.filesystem
        if force and filesystem.type.startswith("fuse"):
            filesystem.set_health(Health.DEAD, self.kernel.now())
        elif filesystem.health is Health.HUNG and not (lazy or force):
            raise WouldBlock(filesystem)
        if mount is self.namespace.root:
            raise SyscallError(Errno.EBUSY, "umount", path)
        if not lazy:
            _shrink_submounts(mount)
            if causes := busy.why_busy(mount):
                raise SyscallError(Errno.EBUSY, "umount", path, *causes)
        self.kernel.audit("umount", self, Place(mount, mount.root))
        propagation.detach(mount, propagate=True)
        self.kernel.mounts_changed.fire()

    def _attach(self, mount: Mount, place: Place) -> Mount:
        self.kernel.propagator.attach(mount, place)
        self.kernel.mounts_changed.fire()
        return mount

    def _mount_target(self, target: str, kind: Kind) -> Place:
        mount, inode = self.resolve(target, "mount")
        if above := mount.children.get(inode):
            mount = above.top()
            inode = mount.root
        if inode.unlinked:
            raise SyscallError(Errno.ENOENT, "mount", target, busy.why_unlinked(mount))
        if (inode.kind is DIRECTORY) != (kind is DIRECTORY):
            cause = KindMismatch(target).after(self.kernel.made_as_mount_point.get(inode))
            raise SyscallError(Errno.ENOTDIR, "mount", target, cause)
        return Place(mount, inode)

    def _check_room(self, place: Place, size: int, target: str) -> None:
        here = sum(m.namespace is self.namespace for m in self.kernel.propagator.receivers(place))
        if len(self.namespace.mounts) + here * size > MOUNT_MAX:
            raise SyscallError(Errno.ENOSPC, "mount", target)

    def _mount_at(self, path: str, call: str) -> Mount:
        mount, inode = self.resolve(path, call)
        if inode is not mount.root or mount.namespace is not self.namespace:
            raise SyscallError(Errno.EINVAL, call, path)
        return mount

    def _reach(self, path: str, call: str, follow: bool = True) -> Place:
        place = self.resolve(path, call, follow)
        place.mount.filesystem.touch(place.inode, call, path)
        if self.level:
            refusals.check_label(self.level, place, call, path)
        return place

    def _directory_of(self, path: str, call: str) -> tuple[Place, str]:
        head, slash, name = path.rstrip("/").rpartition("/")
        try:
            place = paths.resolve(self.root, self._cwd, head + slash, call, path, True)
        except paths.NeedsAutomount as needed:
            self.automount(needed.place)
            return self._directory_of(path, call)
        except SyscallError as error:
            raise self._explained(error, head) from None
        if place.inode.kind is not DIRECTORY:
            raise paths.not_a_directory(place, call, path)
        return self.automount(place) if place.inode.nested else place, name

    def _explained(self, error: SyscallError, path: str) -> SyscallError:
        """Says so if a path is missing because a person deleted it."""
        if error.errno is Errno.ENOENT and self.kernel.deleted_by_hand:
            deletion = self.kernel.deletion_of(path)
            if isinstance(deletion, DeletedByHand):
                error.because(PathMissing(path).after(deletion))
        return error


def _shrink_submounts(mount: Mount) -> None:
    """shrink_submounts: takes the idle automounts below a mount away, the deepest first."""
    _, *below = mount.tree()
    for each in reversed(below):
        if each.shrinkable and each.namespace and not busy.why_busy(each):
            propagation.detach(each, propagate=True)
