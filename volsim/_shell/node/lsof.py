"""lsof(8)."""

from collections.abc import Callable
from functools import partial

import click

from volsim._shell.node.place import expanded, failing_as, node_option, process_of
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
    process = process_of(shell, node)
    tests: list[Callable[[Place], bool]] = []
    for path in (each for pattern in paths for each in expanded(process, pattern)):
        with failing_as(shell, f"lsof: status error on {path}"):
            process.stat(path)
            tests.append(partial(lsof_lists, process.resolve(path)))
    for path in expanded(process, tree) if tree else ():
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
