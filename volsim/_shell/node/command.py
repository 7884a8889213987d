"""The smaller tools of a node, and the way to another."""

from typing import Any

import click

from volsim._errors import InputError
from volsim._scenario.steps.nodes import OpenStep, UnshareStep
from volsim._shell.data import Data
from volsim._shell.node.findmnt import access, findmnt
from volsim._shell.node.journal import journalctl
from volsim._shell.node.lsof import lsof
from volsim._shell.node.place import expanded, failing_as, node_of, node_option, process_of
from volsim._shell.shell import Refusal, Shell, pass_shell
from volsim_models.linux.inodes import DIRECTORY
from volsim_models.linux.views import mountinfo

_paths_argument = click.argument("paths", nargs=-1, required=True, metavar="PATH...")


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("node")
@click.argument("words", nargs=-1, metavar="[COMMAND]")
@pass_shell
def ssh(shell: Shell, node: str, words: tuple[str, ...]) -> None:
    """Go to NODE until `exit`, or run one command there."""
    name = node.rpartition("@")[2]
    if name in shell.cluster.hosts and not shell.cluster.hosts[name].kernel.running:
        raise Refusal(f"ssh: connect to host {name} port 22: No route to host")
    logins = shell.logins
    shell.logins = [node_of(shell, name)]
    if words:
        try:
            shell.invoke(list(words[words[0] == "--" :]))
        finally:
            shell.logins = logins


@click.command()
@_paths_argument
@click.option("-l", "--lazy", is_flag=True, help="Detach it now, though it is busy.")
@node_option
@pass_shell
def umount(shell: Shell, paths: tuple[str, ...], lazy: bool, node: str | None) -> None:
    """Unmount PATH."""
    _on_paths(shell, "umount", node, paths, {"lazy": True} if lazy else {})


@click.command()
@click.argument("words", nargs=-1, metavar="[PATH]")
@click.option("-t", "--types", type=click.Choice(["tmpfs"]), hidden=True)
@node_option
@pass_shell
def mount(shell: Shell, /, words: tuple[str, ...], node: str | None, **flags: Any) -> None:
    """List mounts, or mount a tmpfs at PATH."""
    if len(words) > 1 + bool(flags["types"]):
        raise InputError("mount: only a tmpfs can be mounted here: mount -t tmpfs tmpfs PATH")
    if words:
        _on_paths(shell, "mount", node, words[-1:], {})
        return
    for each in process_of(shell, node).namespace.table():
        source, type = each.filesystem.source, each.filesystem.type
        if flags["types"] in (None, type):
            shell.say(f"{source} on {each.point} type {type} ({access(each)})")


@click.command()
@_paths_argument
@click.option("-p", "--parents", is_flag=True, help="Always on.")
@node_option
@pass_shell
def mkdir(shell: Shell, paths: tuple[str, ...], parents: bool, node: str | None) -> None:
    """Make a folder."""
    _on_paths(shell, "mkdir", node, paths, {})


def _on_paths(
    shell: Shell, verb: str, node: str | None, paths: tuple[str, ...], more: Data
) -> None:
    found = [each for path in paths for each in expanded(process_of(shell, node), path)]
    steps = [{verb: {"node": node_of(shell, node), "path": path, **more}} for path in found]
    shell.tell_errors(shell.perform(steps))


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("-a", "-A", "--all", "hidden", is_flag=True, help="Also names that start with a dot.")
@click.option("-1", "ignored", is_flag=True, hidden=True)
@node_option
@pass_shell
def ls(shell: Shell, paths: tuple[str, ...], hidden: bool, ignored: bool, node: str | None) -> None:
    """List the names in a folder."""
    process = process_of(shell, node)
    found = [each for path in paths or ["/"] for each in expanded(process, path)]
    for path in found:
        with failing_as(shell, f"ls: cannot access '{path}'"):
            if process.stat(path).kind is not DIRECTORY:
                shell.say(path)
                continue
            if len(found) > 1:
                shell.say(*([""] if shell.output else []), f"{path}:")
            shell.say(*(name for name in process.listdir(path) if hidden or name[0] != "."))


@click.command()
@click.argument("path", metavar="FILE")
@node_option
@pass_shell
def cat(shell: Shell, path: str, node: str | None) -> None:
    """Show /proc/self/mountinfo, or /proc/PID/mountinfo."""
    process = process_of(shell, node)
    whose = path.removeprefix("/proc/").removesuffix("/mountinfo")
    if path != f"/proc/{whose}/mountinfo":
        raise InputError("cat: only /proc/self/mountinfo and /proc/PID/mountinfo are modelled")
    known = {str(pid): each for pid, each in process.kernel.processes.items()} | {"self": process}
    if whose not in known:
        raise Refusal(f"cat: {path}: No such file or directory")
    shell.say(*mountinfo(known[whose].namespace))


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="")
@node_option
@pass_shell
def ps(shell: Shell, words: tuple[str, ...], node: str | None) -> None:
    """List processes, as `ps -eo pid,comm` does."""
    processes = process_of(shell, node).kernel.processes.values()
    shell.say("    PID COMMAND", *(f"{each.pid:7} {each.name}" for each in processes))


@click.command()
@click.argument("pid", type=int)
@click.option("-9", "ignored", is_flag=True, hidden=True)
@node_option
@pass_shell
def kill(shell: Shell, pid: int, ignored: bool, node: str | None) -> None:
    """End a process that a step started, or a container."""
    host = shell.cluster.hosts[node_of(shell, node)]
    if not (process := host.kernel.processes.get(pid)):
        raise Refusal(f"kill: ({pid}) - No such process")
    steps: list[Data] = [
        {"kill": {"pod": entry.pod.name, "container": name}}
        for uid, entry in host.runtime.pods.items()
        for name, running in entry.running.items()
        if running.processes[0] is process and shell.run.pods.newest[entry.pod.name].pod.uid == uid
    ]
    done = [each.step for each in shell.run.performed]
    started = {step.name for step in done if isinstance(step, OpenStep | UnshareStep)}
    if not steps and process.name in started:
        steps.append({"close": process.name})
    if not steps:
        raise InputError(f"kill: {process.name} cannot be killed here; see `help stop`")
    shell.tell_errors(shell.perform(steps))


@click.command()
@click.argument("action", type=click.Choice(["start", "stop", "restart"]), metavar="VERB")
@click.argument("unit", type=click.Choice(["kubelet", "kubelet.service"]), metavar="UNIT")
@node_option
@pass_shell
def systemctl(shell: Shell, action: str, unit: str, node: str | None) -> None:
    """Start, stop or restart the unit kubelet."""
    shell.tell_errors(shell.perform([{action: f"kubelet/{node_of(shell, node)}"}]))


COMMANDS = ssh, findmnt, lsof, umount, journalctl, mount, mkdir, ls, cat, ps, kill, systemctl
