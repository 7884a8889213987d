"""journalctl(1), for the kubelet."""

import re
from typing import Any

import click

from volsim._errors import InputError
from volsim._shell.node.place import host_of, node_option
from volsim._shell.shell import Shell, pass_shell
from volsim._shell.timing import read_duration
from volsim_models.api.klog import wall_clock
from volsim_models.core.records import LogLine


def klog_line(time: int, pid: int, line: LogLine) -> str:
    """Writes a line as klog does, but without the file and line, which are not modelled."""
    return f"{line.level}{wall_clock(time):%m%d %H:%M:%S.%f} {pid:7}] {line.message}"


@click.command()
@click.option("-u", "--unit", default="kubelet", metavar="kubelet")
@click.option("-n", "--lines", type=click.IntRange(0), metavar="N", help="Only the last N.")
@click.option("-S", "--since", metavar="WHEN", help="Such as -5m, '2 min ago' or 00:01:30.")
@click.option("-g", "--grep", default="", metavar="PATTERN")
@click.option("-o", "--output", type=click.Choice(["short", "cat"]), default="short")
@click.option("-r", "--reverse", is_flag=True)
@click.option("-f", "--follow", is_flag=True, hidden=True)
@click.option("-e", "-x", "-l", "--no-pager", "ignored", is_flag=True, hidden=True)
@node_option
@pass_shell
def journalctl(
    shell: Shell, /, unit: str, lines: int | None, node: str | None, **flags: Any
) -> None:
    """Show the kubelet's log."""
    if unit.removesuffix(".service") != "kubelet":
        raise InputError("journalctl: only the unit kubelet is modelled; see also `dmesg`")
    node, since = host_of(shell, node).name, _moment(shell, flags["since"])
    try:
        pattern = re.compile(flags["grep"], re.IGNORECASE if flags["grep"].islower() else 0)
    except re.error as error:
        raise InputError(f"--grep: {error}") from None
    rows = journal_lines(shell, node, since, flags["output"] == "cat")
    rows = [row for row in rows if pattern.search(row)]
    lines = 10 if lines is None and flags["follow"] else lines
    rows = rows if lines is None else rows[max(0, len(rows) - lines) :]
    shell.say(*(rows[::-1] if flags["reverse"] else rows) or ["-- No entries --"])


def journal_lines(shell: Shell, node: str, since: int = 0, bare: bool = False) -> list[str]:
    """Returns the log of a node's kubelet. A bare line lacks what journald puts before it."""
    rows = []
    for index, (time, actor, record, _) in enumerate(shell.run.trace):
        if isinstance(record, LogLine) and actor == f"kubelet/{node}" and time >= since:
            pid = next(s.pid for s in reversed(shell.run.kubelets[node]) if s.entry <= index)
            prefix = "" if bare else f"{wall_clock(time):%b %d %H:%M:%S} {node} kubelet[{pid}]: "
            rows += [prefix + row for row in klog_line(time, pid, record).split("\n")]
    return rows


def _moment(shell: Shell, text: str | None) -> int:
    if not text:
        return 0
    if found := re.fullmatch(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?", text):
        return read_duration(f"{found[1]}h{found[2]}m{found[3] or 0}s", "--since")
    span = re.sub(r"(?<=[0-9]) *(ms|[smh])[a-z]* *", r"\1", text.lstrip("-").removesuffix(" ago"))
    return shell.run.now - read_duration(span, "--since")
