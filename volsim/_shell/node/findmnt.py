"""findmnt(8)."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import click

from volsim._errors import InputError
from volsim._shell.node.paths import Files
from volsim._shell.node.place import node_option
from volsim._shell.shell import Shell, pass_shell
from volsim._text import printable
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.mounts import Mount
from volsim_models.linux.process import Process
from volsim_models.linux.views import optional_fields, options


def _source(mount: Mount) -> str:
    return mount.filesystem.source + (f"[{mount.root_path}]" if mount.root_path != "/" else "")


COLUMNS: dict[str, Callable[[Mount], object]] = {
    "TARGET": lambda mount: mount.point,
    "SOURCE": _source,
    "FSTYPE": lambda mount: mount.filesystem.type,
    "OPTIONS": options,
    "FSROOT": lambda mount: mount.root_path,
    "PROPAGATION": lambda m: ("shared" if m.group else "private") + (",slave" if m.master else ""),
    "OPT-FIELDS": lambda mount: " ".join(optional_fields(mount)),
    "ID": lambda mount: mount.id,
    "PARENT": lambda mount: (mount.parent or mount).id,
    "MAJ:MIN": lambda mount: f"0:{mount.filesystem.device}",
}
_DEFAULT = "TARGET,SOURCE,FSTYPE,OPTIONS"


@click.command()
@click.argument("path", required=False)
@click.option("-T", "--target", metavar="PATH", help="The mount that PATH lies in.")
@click.option("-M", "--mountpoint", metavar="PATH")
@click.option("-S", "--source", metavar="SOURCE")
@click.option("-t", "--types", metavar="TYPE,...")
@click.option("-R", "--submounts", is_flag=True, help="Also the mounts below those that match.")
@click.option("-N", "--task", type=int, metavar="PID", help="In that process's namespace.")
@click.option("-o", "--output", default=_DEFAULT, metavar="[+]COLUMN,...", help=", ".join(COLUMNS))
@click.option("-l", "--list", is_flag=True, help="No tree.")
@click.option("-n", "--noheadings", is_flag=True)
@click.option("-r", "--raw", is_flag=True)
@node_option
@pass_shell
def findmnt(shell: Shell, /, path: str | None, output: str, node: str | None, **flags: Any) -> None:
    """List mounts."""
    names = (f"{_DEFAULT},{output[1:]}" if output[:1] == "+" else output).upper().split(",")
    if unknown := [name for name in names if name not in COLUMNS]:
        raise InputError(f"findmnt: the column {unknown[0]} is not one of {', '.join(COLUMNS)}")
    files = Files(shell, node)
    process = files.process
    if flags["task"] is not None:
        if flags["task"] not in process.kernel.processes:
            shell.complain(
                f"findmnt: can't read /proc/{flags['task']}/mountinfo: No such file or directory"
            )
            return
        process = process.kernel.processes[flags["task"]]
    mounts = _matching(files, process, path, flags)
    if flags["submounts"]:
        mounts = sorted({each for top in mounts for each in top.tree()}, key=lambda each: each.id)
    searched = path or any(flags[each] for each in ("target", "mountpoint", "source"))
    flat = flags["list"] or flags["raw"] or (searched and not flags["submounts"])
    listed = [("", each) for each in mounts] if flat or "TARGET" not in names else _tree(mounts)
    rows = [
        [
            (stem if name == "TARGET" else "") + printable(str(COLUMNS[name](mount)))
            for name in names
        ]
        for stem, mount in listed
    ]
    if rows:
        shell.say(*_laid_out(names, rows, flags["noheadings"], flags["raw"]))


def _matching(
    files: Files, process: Process, path: str | None, flags: dict[str, Any]
) -> list[Mount]:
    def expanded(pattern: str) -> list[str]:
        return list(map(files.absolute, files.expanded(pattern)))

    mounts = process.namespace.table()
    if path:
        points = expanded(path)
        mounts = [
            m for m in mounts if m.point in points or path in (m.filesystem.source, _source(m))
        ]
    if flags["mountpoint"]:
        points = expanded(flags["mountpoint"])
        mounts = [each for each in mounts if each.point in points]
    if flags["target"]:
        point = ""
        with suppress(SyscallError, WouldBlock):
            point = process.resolve(expanded(flags["target"])[0]).mount.point
        mounts = [each for each in mounts if each.point == point]
    if source := flags["source"]:
        mounts = [each for each in mounts if source in (each.filesystem.source, _source(each))]
    if types := flags["types"]:
        listed = types.removeprefix("no").split(",")
        mounts = [m for m in mounts if (m.filesystem.type in listed) != types.startswith("no")]
    return mounts


def _tree(mounts: list[Mount]) -> list[tuple[str, Mount]]:
    """Returns each mount with the lines that join it to its nearest listed ancestor."""
    below: dict[Mount | None, list[Mount]] = {None: [], **{mount: [] for mount in mounts}}
    for mount in mounts:
        parent = mount.parent
        while parent and parent not in below:
            parent = parent.parent
        below[parent].append(mount)
    rows, waiting = [], [("", "", each) for each in reversed(below[None])]
    while waiting:
        stem, indent, mount = waiting.pop()
        rows.append((stem, mount))
        for number, child in enumerate(reversed(below[mount])):
            branch, line = ("├─", "│ ") if number else ("└─", "  ")
            waiting.append((indent + branch, indent + line, child))
    return rows


def _laid_out(names: list[str], rows: list[list[str]], bare: bool, raw: bool) -> Iterator[str]:
    rows = rows if bare else [names, *rows]
    widths = [0 if raw else max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(names, row, widths, strict=True)
        yield " ".join(
            cell.rjust(width) if name in ("ID", "PARENT") else cell.ljust(width)
            for name, cell, width in cells
        ).rstrip()
