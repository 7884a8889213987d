"""One boot of one machine's kernel."""

from itertools import count

from volsim_models.linux.inodes import Filesystem, Inode
from volsim_models.linux.mounts import Mount, Namespace, Origin
from volsim_models.linux.process import Process
from volsim_models.linux.propagation import Propagator
from volsim_models.protocol import Signal


class Kernel:
    def __init__(self, name: str, disk: Inode, root_type: str = "ext4") -> None:
        """`disk` is the root filesystem's content, which outlives the kernel."""
        self.name = name
        self.propagator = Propagator()
        self.changed = Signal()  # a file, a mount or a reference came or went
        self.processes: dict[int, Process] = {}
        self.pids = count(1)
        self._devices = count(1)
        self.host = self.new_namespace("the host", self.new_filesystem(root_type, "root", disk))
        self.init = Process(self, "init", self.host)

    def new_filesystem(
        self, type: str, source: str = "", root: Inode | None = None, volume: str = ""
    ) -> Filesystem:
        """An overlay has its layers on two filesystems and xino off."""
        filesystem = Filesystem(type, source or type, next(self._devices), root or Inode(), volume)
        if type == "overlay":
            filesystem.file_device = next(self._devices)
        return filesystem

    def new_mount(self, filesystem: Filesystem, origin: Origin) -> Mount:
        return Mount(next(self.propagator.mount_ids), filesystem, filesystem.root, origin)

    def new_namespace(self, owner: str, root: Filesystem) -> Namespace:
        """A namespace that holds only its root, as a container's does after pivot_root."""
        namespace = Namespace(owner)
        namespace.root = self.new_mount(root, Origin("mounted as the root"))
        namespace.root.enter(namespace)
        return namespace
