"""Finds the node and the process in which a tool runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from volsim._errors import InputError
from volsim._scenario.reading.document import Value
from volsim._shell.shell import Refusal, Shell
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.process import Process
from volsim_models.world.host import Host

node_option = click.option("--node", metavar="NODE", help="On this node, not that in the prompt.")


def running_host(shell: Shell, node: str | None) -> Host:
    """Returns the node that is named, or else that in the prompt. It must have power."""
    name = Value(node or shell.node, "node", 0).one_of(shell.cluster.hosts, "node")
    if not shell.cluster.hosts[name].kernel.running:
        raise Refusal(f"{name} is powered off")
    return shell.cluster.hosts[name]


def host_of(shell: Shell, node: str | None) -> Host:
    """Returns the node for a tool that no container has."""
    if shell.login.pod and not node:
        name = click.get_current_context().info_name
        raise InputError(f"{name} is not in this container; use `ssh {shell.node} {name} ...`")
    return running_host(shell, node)


def process_of(shell: Shell, node: str | None) -> Process:
    """Returns a process that sees the files and mounts that the tool would."""
    if node or not shell.login.pod:
        return running_host(shell, node).kernel.init
    if not shell.container:
        raise Refusal("the container is not running")
    return shell.container


@contextmanager
def failing_as(shell: Shell, words: str) -> Iterator[None]:
    """Complains of a system call that fails or would hang, and goes on."""
    try:
        yield
    except SyscallError as error:
        shell.complain(f"{words}: {error.errno.in_libc}")
    except WouldBlock as blocked:
        volume = blocked.filesystem.volume
        shell.complain(f"{words}: it would hang: the server of {volume} does not answer")
