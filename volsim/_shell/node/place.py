"""Where a node's tool runs, and what its paths lead to."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from posixpath import normpath

import click

from volsim._scenario.reading.document import Value
from volsim._shell.shell import Refusal, Shell
from volsim_models.linux.errno import SyscallError, WouldBlock
from volsim_models.linux.process import Process

node_option = click.option("--node", metavar="NODE", help="On this node, not that in the prompt.")


def node_of(shell: Shell, node: str | None) -> str:
    """One that can be logged in to."""
    name = Value(node or shell.node, "node", 0).one_of(shell.cluster.hosts, "node")
    if not shell.cluster.hosts[name].kernel.running:
        raise Refusal(f"{name} is powered off")
    return name


def process_of(shell: Shell, node: str | None) -> Process:
    """A process with the view that the tool has."""
    return shell.container or shell.cluster.hosts[node_of(shell, node)].kernel.init


def expanded(process: Process, pattern: str) -> list[str]:
    """As a shell in / would expand it."""
    pattern, paths = normpath("/" + pattern.lstrip("/")), [""]
    if not set(pattern) & set("*?["):
        return [pattern]
    for part in pattern[1:].split("/"):
        paths = [
            f"{path}/{name}"
            for path in paths
            for name in names_in(process, path or "/")
            if fnmatchcase(name, part) and (name[0] != "." or part[0] == ".")
        ]
    return paths or [pattern]


def names_in(process: Process, path: str) -> list[str]:
    with suppress(SyscallError, WouldBlock):
        return process.listdir(path)
    return []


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
