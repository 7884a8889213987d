"""Path resolution: path_resolution(7)."""

from functools import lru_cache

from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.inodes import DIRECTORY, SYMLINK, Health, Inode
from volsim_models.linux.mounts import Mount, Place

MAX_SYMLINKS = 40
_OK = Health.OK  # looking a member up is slow, and this is the hottest loop
_DOTS = (".", "..")  # the kernel follows these without asking the filesystem


@lru_cache(maxsize=4096)
def components(path: str) -> tuple[str, ...]:
    return tuple(name for name in path.split("/") if name)


class NeedsAutomount(Exception):
    """The walk must go through this place, where nothing has been mounted yet."""

    def __init__(self, place: Place) -> None:
        self.place = place


def resolve(root: Place, start: Place, path: str, call: str, shown: str, follow: bool) -> Place:
    """Walk `path` from `start`. Errors name the system call `call` and the path `shown`."""
    mount, inode = root if path.startswith("/") else start
    names, position, links = components(path), 0, 0
    while position < len(names):
        name = names[position]
        position += 1
        if inode.kind is not DIRECTORY:
            raise SyscallError(Errno.ENOTDIR, call, shown)
        if (mount.filesystem.health is not _OK or inode.unlinked) and name not in _DOTS:
            mount.filesystem.touch(inode, call, shown)
        entry = inode.entries.get(name)
        if entry is None:
            if inode.nested and name != "..":
                raise NeedsAutomount(Place(mount, inode))
            if name == ".":
                continue
            if name != "..":
                raise SyscallError(Errno.ENOENT, call, shown)
            mount, entry = _parent(root, mount, inode)
        if entry.kind is SYMLINK and (follow or position < len(names)):
            links += 1
            if links > MAX_SYMLINKS:
                raise SyscallError(Errno.ELOOP, call, shown)
            names, position = components(entry.data) + names[position:], 0
            if entry.data.startswith("/"):
                mount, inode = root
            continue
        inode = entry
        while inode in mount.children:
            mount = mount.children[inode]
            inode = mount.root
    return Place(mount, inode)


def _parent(root: Place, mount: Mount, inode: Inode) -> tuple[Mount, Inode]:
    """Where `..` leads."""
    here = mount, inode
    while inode is mount.root:
        if (mount, inode) == root or not mount.parent:
            return here
        mount, inode = mount.parent, mount.mountpoint
    assert inode.parent
    return mount, inode.parent
