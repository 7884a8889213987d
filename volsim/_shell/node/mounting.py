"""The smaller tools for mounts: mount(8), umount(8), mountpoint(1) and df(1)."""

from typing import Any

import click

from volsim._errors import InputError
from volsim._shell.kubectl.cells import aligned
from volsim._shell.node.disks import UNKNOWN, size_of
from volsim._shell.node.files import paths_argument, perform_on_paths
from volsim._shell.node.paths import Files
from volsim._shell.node.place import failing_as, host_of, node_option, process_of
from volsim._shell.shell import Refusal, Shell, pass_shell
from volsim_models.linux.mounts import Mount
from volsim_models.linux.views import options


@click.command()
@paths_argument
@click.option("-l", "--lazy", is_flag=True, help="Detach it now, though it is busy.")
@node_option
@pass_shell
def umount(shell: Shell, paths: tuple[str, ...], lazy: bool, node: str | None) -> None:
    """Unmount PATH, or the last mount of that device."""
    files = Files(shell, node)
    table = files.process.namespace.table()
    last = {each.filesystem.source: each.point for each in table if each.filesystem.volume}
    points = [last.get(path, path) for path in files.expanded(*paths)]
    more = {"lazy": True} if lazy else {}
    perform_on_paths(shell, "umount", node, points, **more)


@click.command()
@click.argument("words", nargs=-1, metavar="[PATH]")
@click.option("-t", "--types", metavar="TYPE")
@node_option
@pass_shell
def mount(shell: Shell, words: tuple[str, ...], types: str | None, node: str | None) -> None:
    """List mounts, or mount a tmpfs at PATH."""
    if words and (types not in (None, "tmpfs") or len(words) > (2 if types else 1)):
        raise InputError("mount: only a tmpfs can be mounted here: mount -t tmpfs tmpfs PATH")
    if words:
        host_of(shell, node)
        for path in Files(shell, node).expanded(words[-1]):
            with failing_as(shell, f"mount: {path}"):
                if not Files(shell, node).exists(path):
                    raise Refusal(f"mount: {path}: mount point does not exist.")
                perform_on_paths(shell, "mount", node, [path])
        return
    for each in process_of(shell, node).namespace.table():
        source, type = each.filesystem.source, each.filesystem.type
        if types in (None, type):
            shell.say(f"{source} on {each.point} type {type} ({options(each)})")


@click.command()
@click.argument("path")
@node_option
@pass_shell
def mountpoint(shell: Shell, path: str, node: str | None) -> None:
    """Say whether something is mounted at PATH."""
    files = Files(shell, node)
    for each in files.expanded(path):
        with failing_as(shell, f"mountpoint: {each}"):
            files.stat(each)
            place = files.process.resolve(files.absolute(each))
            is_point = place.inode is place.mount.root
            shell.say(f"{each} is {'a' if is_point else 'not a'} mountpoint")
            shell.has_failed |= not is_point


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("-a", "--all", is_flag=True, help="Also further mounts of one filesystem.")
@click.option("-T", "--print-type", is_flag=True)
@click.option("-h", "-H", "ignored", is_flag=True, help="Always on.")
@node_option
@pass_shell
def df(shell: Shell, /, paths: tuple[str, ...], node: str | None, **flags: Any) -> None:
    """List filesystems. A size is the PV's capacity; how much is used is not modelled."""
    files, mounts = Files(shell, node), list[Mount]()
    for path in files.expanded(*paths) or [each.point for each in files.process.namespace.table()]:
        with failing_as(shell, f"df: {path}"):
            files.process.stat(files.absolute(path))
            mounts.append(files.process.resolve(files.absolute(path)).mount)
    if not (paths or flags["all"]):  # of each filesystem, df keeps the mount with the shortest path
        longest_first = sorted(mounts, key=lambda each: -len(each.point))
        kept = {each.filesystem: each for each in longest_first}
        mounts = sorted(kept.values(), key=lambda each: each.id)
    rows = [["Filesystem", "Type", "Size", "Used", "Avail", "Use%", "Mounted on"]]
    for each in mounts:
        filesystem, usage = each.filesystem, [UNKNOWN] * 3
        size = size_of(shell, filesystem.volume, of_filesystem=True)
        rows.append([filesystem.source, filesystem.type, size, *usage, each.point])
    if mounts:
        shown = rows if flags["print_type"] else [[row[0], *row[2:]] for row in rows]
        shell.say(*aligned(shown, gap=1, least=0))
