"""The tools that start and stop the kubelet and the node: systemctl(1), reboot and poweroff."""

import click

from volsim._errors import InputError
from volsim._shell.kubectl.cells import human
from volsim._shell.node.journal import journal_lines
from volsim._shell.node.place import host_of, node_option
from volsim._shell.shell import Shell, pass_shell
from volsim_models.api.klog import wall_clock
from volsim_models.world.host import Host

VERBS = ("status", "is-active", "start", "stop", "restart")
LINES_IN_STATUS = 10


@click.command()
@click.argument("action", type=click.Choice(VERBS), metavar="VERB")
@click.argument("unit", metavar="kubelet")
@click.option("-l", "--no-pager", "ignored", is_flag=True, hidden=True)
@node_option
@pass_shell
def systemctl(shell: Shell, action: str, unit: str, ignored: bool, node: str | None) -> None:
    """Start, stop or restart the kubelet, or show its status."""
    host = host_of(shell, node)
    if unit.removesuffix(".service") != "kubelet":
        raise InputError("systemctl: only the unit kubelet is modelled; see `help stop` for others")
    if action == "status":
        shell.say(*_status(shell, host))
    elif action == "is-active":
        shell.say("active" if host.kubelet else "inactive")
    else:
        shell.tell_errors(shell.perform([{action: f"kubelet/{host.name}"}]))
        if action != "stop" and not shell.cluster.hosts[host.name].kubelet:
            shell.remark("The kubelet is starting. It runs once some time has passed.")


def _status(shell: Shell, host: Host) -> list[str]:
    log = ["", *journal_lines(shell, host.name)[-LINES_IN_STATUS:]]
    if not host.kubelet:
        return ["○ kubelet.service", "     Active: inactive (dead), or still starting", *log]
    start = shell.run.kubelets[host.name][-1]
    since = f"{wall_clock(start.time):%a %Y-%m-%d %H:%M:%S} UTC"
    active = f"     Active: active (running) since {since}; {human(shell.run.now - start.time)} ago"
    return ["● kubelet.service", active, f"   Main PID: {start.pid} (kubelet)", *log]


@click.command()
@node_option
@pass_shell
def reboot(shell: Shell, node: str | None) -> None:
    """Cut the node's power, and switch it on again."""
    shell.tell_errors(shell.perform([{"restart": f"node/{host_of(shell, node).name}"}]))


@click.command()
@node_option
@pass_shell
def poweroff(shell: Shell, node: str | None) -> None:
    """Cut the node's power; `start: node/NODE` switches it on."""
    shell.tell_errors(shell.perform([{"stop": f"node/{host_of(shell, node).name}"}]))
