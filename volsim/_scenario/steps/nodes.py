"""The steps that act on a node's processes, files and mounts."""

from typing import TYPE_CHECKING

from attrs import frozen

from volsim._scenario.reading.document import Value
from volsim._scenario.steps import arguments as types
from volsim._scenario.steps.base import Step, argument
from volsim_models.linux.propagation import Propagation

if TYPE_CHECKING:
    from volsim._scenario.steps.reader import StepReader


MOUNT_HELPERS = ("glusterfs", "nfs")


@frozen
class KillStep(Step):
    """Make a container exit with an error; by default the pod's first."""

    verb = "kill"
    example = "{pod: a, container: app}"
    pod: str = argument(types.POD)
    container: str = argument(types.CONTAINER, "")


@frozen
class OpenStep(Step):
    """Start a process, in a container or on a host, that holds a path open or works there."""

    verb = "open"
    example = "{as: backup, node: node-1, path: /tmp/log}"
    needs_one_of = ("pod",), ("node",)
    name: str = argument(types.NEW_PROCESS, key="as")
    path: str = argument(types.PATH)
    pod: str = argument(types.POD, "")
    container: str = argument(types.CONTAINER, "")
    node: str = argument(types.NODE, "")
    cwd: bool = argument(types.FLAG, False)

    def checked(self, reader: "StepReader", value: Value) -> Step:
        if bool(self.pod) == bool(self.node):
            value.fail("give either `pod` or `node`")
        return self


@frozen
class UnshareStep(Step):
    """Start a process on a host that keeps a copy of the mount table."""

    verb = "unshare"
    example = "{as: agent, node: node-1, propagation: private}"
    name: str = argument(types.NEW_PROCESS, key="as")
    node: str = argument(types.NODE)
    propagation: Propagation = argument(
        types.one_of(("private", "slave"), "propagation"), "private"
    )


@frozen
class CloseStep(Step):
    """End a process that `open`, `unshare` or `hold` started."""

    verb = "close"
    example = "backup"
    short = "name"
    name: str = argument(types.PROCESS)


@frozen
class PathStep(Step):
    """A command that is run on a host, on one path."""

    example = "{node: node-1, path: /data}"
    node: str = argument(types.NODE)
    path: str = argument(types.PATH)

    def brief(self) -> str:
        return f"{self.verb} .../{self.path.rpartition('/')[2]}"


@frozen
class MkdirStep(PathStep):
    """Make a directory on a host, with its parents."""

    verb = "mkdir"


@frozen
class RemoveStep(PathStep):
    """Remove a path on a host, recursively."""

    verb = "remove"


@frozen
class MountStep(PathStep):
    """Mount a tmpfs on a host."""

    verb = "mount"


@frozen
class UmountStep(PathStep):
    """Unmount a path on a host."""

    verb = "umount"
    example = "{node: node-1, path: /data, lazy: true}"
    lazy: bool = argument(types.FLAG, False)


@frozen
class ShareStep(PathStep):
    """Make a host's mount shared, with those below it."""

    verb = "share"
    example = "{node: node-1, path: /}"


@frozen
class InstallStep(Step):
    """Install a mount helper that the node lacked."""

    verb = "install"
    example = "{helper: nfs, node: node-1}"
    helper: str = argument(types.one_of(MOUNT_HELPERS, "helper"))
    node: str = argument(types.NODE)
