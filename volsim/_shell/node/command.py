"""Every tool of a node, and the ways to another node or another shell."""

import click

from volsim._errors import InputError
from volsim._shell.node import files, listing, mounting, processes, services
from volsim._shell.node.disks import lsblk
from volsim._shell.node.dmesg import dmesg
from volsim._shell.node.findmnt import findmnt
from volsim._shell.node.journal import journalctl
from volsim._shell.node.lsof import fuser, lsof
from volsim._shell.node.place import running_host
from volsim._shell.shell import Login, Refusal, Shell, pass_shell


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("node")
@click.argument("words", nargs=-1, metavar="[COMMAND]")
@pass_shell
def ssh(shell: Shell, node: str, words: tuple[str, ...]) -> None:
    """Go to NODE until `exit`, or run one command there."""
    name = node.rpartition("@")[2]
    if name in shell.cluster.hosts and not shell.cluster.hosts[name].kernel.running:
        raise Refusal(f"ssh: connect to host {name} port 22: No route to host")
    login = Login(running_host(shell, name).name)
    command = list(words[1:] if words[:1] == ("--",) else words)
    if not command:
        shell.logins = [shell.logins[0], login]
        return
    with shell.logged_in(login):
        if len(command) == 1:  # it may be a whole line in quotes
            shell.run_line(command[0])
        else:
            shell.invoke(command)


@click.command()
@click.option("-c", "line", metavar="LINE")
@pass_shell
def sh(shell: Shell, line: str | None) -> None:
    """Run a line, as in `kubectl exec POD -- sh -c 'echo hi > /data/x'`."""
    if line is None:
        raise InputError("sh: this is a shell already; `sh -c LINE` runs a line")
    shell.run_line(line)


MOUNT_TOOLS = (
    *(findmnt, mounting.mount, mounting.umount, mounting.mountpoint, mounting.df),
    *(lsblk, lsof, fuser),
)
FILE_TOOLS = (
    *(listing.ls, listing.find, listing.tree, listing.stat, files.cat, files.echo, files.touch),
    *(files.mkdir, files.rm, files.cd, files.pwd),
)
SYSTEM_TOOLS = (
    *(ssh, sh, processes.ps, processes.kill, processes.crictl, services.systemctl, journalctl),
    *(dmesg, services.reboot, services.poweroff),
)
