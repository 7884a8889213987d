"""Why the kernel refuses: what errno leaves out."""

from volsim_models.core.causes.base import Cause, Causes
from volsim_models.core.causes.kernel import (
    AutomountRepeats,
    CopiesOfOneMount,
    CopyHeld,
    HeldAfterLazyUnmount,
    HeldAsWorkingDirectory,
    HeldOpen,
    IsMountPoint,
    PropagatedSubmount,
    Submount,
    UnlinkedSource,
    UnmountPropagates,
)
from volsim_models.linux import propagation
from volsim_models.linux.mounts import Mount


def why_busy(mount: Mount) -> Causes:
    """What makes a plain unmount of this mount fail, if anything."""
    if mount.holders:
        is_cwd = mount.holders[0].is_cwd
        return (held(mount, HeldAsWorkingDirectory if is_cwd else HeldOpen),)
    for child in mount.children.values():
        inside = PropagatedSubmount if child.propagated else Submount
        return (inside(child.point).after(child.origin),)
    if copy := propagation.busy_counterpart(mount):
        assert copy.namespace
        return (
            UnmountPropagates(copy.point, copy.namespace.owner),
            CopiesOfOneMount().after(mount.origin),
            held(copy, CopyHeld),
        )
    return ()


def held(mount: Mount, cause: type[HeldOpen | CopyHeld | HeldAfterLazyUnmount]) -> Cause:
    """The mount's first holder, as a cause of that class."""
    file = mount.holders[0]
    return cause(file.process.name, file.place.path).at(file.opened_at)


def why_mount_point(mount: Mount) -> Causes:
    """Why a directory that should be removed has this mount on it."""
    if mount.origin.explains:
        return AutomountRepeats(mount.point), mount.origin
    return (IsMountPoint(mount.point).after(mount.origin),)


def why_unlinked(mount: Mount) -> Cause:
    return UnlinkedSource(mount.point, mount.root.path()).after(mount.root.deletion)
