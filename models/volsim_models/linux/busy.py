"""Why the kernel refuses: what errno leaves out."""

from volsim_models.core.errors import Cause, Causes
from volsim_models.linux import propagation
from volsim_models.linux.mounts import Mount


def why_busy(mount: Mount) -> Causes:
    """What a plain unmount of this mount trips over, if anything."""
    if mount.holders:
        return (why_held(mount, "that mount", "open-file"),)
    for child in mount.children.values():
        how = "propagation copied it there when another was" if child.propagated else "it was"
        return (
            Cause(f"another mount sits inside it, at {child.point}", "", ("mount", child.point)),
            Cause(
                f"{how} {child.origin.text}",
                "propagated-submount" if child.propagated else "submount",
                ("mount", child.point),
            ),
        )
    if copy := propagation.busy_counterpart(mount):
        assert copy.namespace
        return (
            Cause(f"the unmount propagates to {copy.point} in {copy.namespace.owner}"),
            Cause(f"the two are copies of one mount, which was {mount.origin.text}"),
            why_held(copy, "that copy", "open-file-in-copy"),
        )
    return ()


def why_held(mount: Mount, through: str, kind: str) -> Cause:
    file = mount.holders[0]
    name, path = file.process.name, file.place.path
    hold = f"has {path} as its working directory" if file.is_cwd else f"holds {path} open"
    return Cause(f'process "{name}" {hold} through {through}', kind, ("holder", name))


def why_mount_point(mount: Mount) -> Causes:
    about = ("mount", mount.point)
    if mount.root.nested:
        text = "the kubelet bound the folder before its automount had been triggered"
        return (
            Cause(f"each attempt opens {mount.point}, and so the kernel mounts over it again"),
            Cause(text, "automount-stacked", about),
        )
    return (
        Cause(f"{mount.point} is a mount point: it was {mount.origin.text}", "submount", about),
    )


def why_unlinked(mount: Mount) -> Cause:
    return Cause(
        f"{mount.point} is a bind of {mount.root.path()}, which has since been deleted",
        "unlinked-source",
        ("mount", mount.point),
    )
