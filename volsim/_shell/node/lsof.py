"""lsof(8) and fuser(1)."""

from collections.abc import Callable
from functools import partial

import click

from volsim._shell.node.files import paths_argument
from volsim._shell.node.paths import Files
from volsim._shell.node.place import failing_as, host_of, node_option
from volsim._shell.shell import Shell, pass_shell
from volsim._text import printable
from volsim_models.linux.mounts import Place
from volsim_models.linux.views import Listed, lsof_lists, open_files

COMMAND_WIDTH = 9
_HEADING = ("COMMAND", "PID", "USER", "FD  ", "TYPE", "DEVICE", "SIZE/OFF", "NODE", "NAME")


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("+D", "tree", metavar="FOLDER", help="All that is open below FOLDER.")
@click.option("+c", "width", type=click.IntRange(0), default=COMMAND_WIDTH, help="Of COMMAND.")
@click.option("-p", "pid", type=int, metavar="PID")
@click.option("-t", "terse", is_flag=True, help="Only PIDs.")
@click.option("-n", "-P", "-w", "+f", "ignored", is_flag=True, hidden=True)
@node_option
@pass_shell
def lsof(
    shell: Shell,
    paths: tuple[str, ...],
    tree: str | None,
    width: int,
    pid: int | None,
    terse: bool,
    ignored: bool,
    node: str | None,
) -> None:
    """List open files; for a mount point, all on its device."""
    process, seen = host_of(shell, node).kernel.init, Files(shell, node)
    tests: list[Callable[[Place], bool]] = []
    for path in map(seen.absolute, seen.expanded(*paths)):
        with failing_as(shell, f"lsof: status error on {path}"):
            process.stat(path)
            tests.append(partial(lsof_lists, process.resolve(path)))
    folders = seen.expanded(tree) if tree else []
    for path in map(seen.absolute, folders):
        with failing_as(shell, f"lsof: WARNING: can't stat({path})"):
            process.stat(path)
            tests.append(partial(_is_below, process.resolve(path)))
    chosen = open_files(process.kernel, lambda held: any(test(held) for test in tests))
    everything = not (paths or tree or pid is not None)
    files = open_files(process.kernel, lambda held: True)
    files = [each for each in files if everything or each.pid == pid or each in chosen]
    if terse:
        shell.say(*dict.fromkeys(str(each.pid) for each in files))
    elif files:
        shell.say(*_laid_out(files, width))


@click.command()
@paths_argument
@click.option("-m", "--mount", "whole", is_flag=True, help="All that use PATH's filesystem.")
@click.option("-v", "--verbose", is_flag=True)
@node_option
@pass_shell
def fuser(
    shell: Shell, paths: tuple[str, ...], whole: bool, verbose: bool, node: str | None
) -> None:
    """List the processes that use a file; with -m, all on its device."""
    process, seen = host_of(shell, node).kernel.init, Files(shell, node)
    for path in map(seen.absolute, seen.expanded(*paths)):
        with failing_as(shell, f"fuser: cannot stat {path}"):
            process.stat(path)
            asked = process.resolve(path)
            if whole:
                asked = Place(asked.mount, asked.mount.root)
            test = partial(lsof_lists if whole else _is_same_file, asked)
            users = open_files(process.kernel, test)
            if verbose and (users or whole):
                shell.say(*_fuser_table(path, users, asked.mount.point if whole else ""))
            elif users:
                pids = (f"{each.pid}{'c' if each.descriptor == 'cwd' else ''}" for each in users)
                shell.say(f"{path}: {' '.join(pids)}")


def _is_same_file(asked: Place, held: Place) -> bool:
    return held.mount.filesystem is asked.mount.filesystem and held.inode is asked.inode


def _fuser_table(path: str, users: list[Listed], mount_point: str) -> list[str]:
    rows = [("kernel", "mount", mount_point)] if mount_point else []
    for each in users:
        rows.append((str(each.pid), "..c.." if each.descriptor == "cwd" else "f....", each.command))
    lines = [f"{'':21}root {pid:>10} {access} {command}" for pid, access, command in rows]
    return [f"{'':21}USER {'PID':>10} ACCESS COMMAND", f"{path}:", *lines]


def _is_below(top: Place, held: Place) -> bool:
    """Compares by device and inode, as lsof does, and so stays out of other filesystems."""
    same = held.mount.filesystem is top.mount.filesystem
    return same and not held.inode.unlinked and held.inode.is_within(top.inode)


def _laid_out(files: list[Listed], width: int) -> list[str]:
    """Lays the table out. Sizes and inode numbers are not modelled, and stay blank."""
    rows = [_HEADING]
    for each in files:
        descriptor = each.descriptor + " " * (2 if each.descriptor == "cwd" else 1)
        command = printable(each.command)[: width or None]
        rows.append(
            (command, str(each.pid), "root", descriptor, each.type, each.device, "", "", each.name)
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths[3] = max(widths[3], 6)
    return [
        " ".join([command.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), name])
        for command, *cells, name in rows
    ]
