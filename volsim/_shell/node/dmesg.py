"""dmesg(1)."""

import click

from volsim._shell.node.place import host_of, node_option
from volsim._shell.shell import Shell, pass_shell
from volsim_models.api.klog import wall_clock
from volsim_models.core.protocol import SECOND


@click.command()
@click.option("-T", "--ctime", is_flag=True, help="Dates, not seconds since the boot.")
@click.option("-H", "-w", "ignored", is_flag=True, hidden=True)
@node_option
@pass_shell
def dmesg(shell: Shell, ctime: bool, ignored: bool, node: str | None) -> None:
    """Show what the kernel has seen of disks and filesystems since it booted."""
    host = host_of(shell, node)
    booted = host.kernel.host.made_at
    for time, text in shell.run.kernel_logs[host.name].lines:
        if time >= booted:
            date = f"{wall_clock(time):%a %b %d %H:%M:%S %Y}"
            seconds = f"{(time - booted) / SECOND:12.6f}"
            shell.say(f"[{date if ctime else seconds}] {text}")
    shell.remark("(These are volsim's words. A real kernel's differ, and it logs much more.)")
