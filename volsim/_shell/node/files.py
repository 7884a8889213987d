"""The tools that read and write files, on a node or in a container."""

from posixpath import basename
from typing import Any

import click

from volsim._errors import InputError
from volsim._shell.data import Data
from volsim._shell.filters import Filter
from volsim._shell.node.paths import Files
from volsim._shell.node.place import failing_as, host_of, node_option
from volsim._shell.shell import Refusal, Shell, pass_shell
from volsim_models.linux.errno import Errno, SyscallError, WouldBlock
from volsim_models.linux.inodes import DIRECTORY

paths_argument = click.argument("paths", nargs=-1, required=True, metavar="PATH...")


@click.command()
@click.argument("paths", nargs=-1, metavar="FILE...")
@node_option
@pass_shell
def cat(shell: Shell, paths: tuple[str, ...], node: str | None) -> None:
    """Show what a file holds."""
    if not (paths or shell.here_document):
        raise InputError("cat: name a file")
    shell.say(*([] if paths else shell.here_document.splitlines()))
    files = Files(shell, node)
    for path in files.expanded(*paths):
        shell.say(*_lines_of(shell, files, "cat", path))


def filter_files(shell: Shell, name: str, filter: Filter) -> None:
    """Runs a filter on files, as in `grep csi /proc/mounts`."""
    if not filter.files:
        raise InputError(f"{name}: name a file, or put it after a |")
    files = Files(shell)
    paths = files.expanded(*filter.files)
    has_match = False
    for path in paths:
        lines = filter.apply(_lines_of(shell, files, name, path))
        has_match |= lines != filter.no_match
        shell.say(*(f"{path}:{line}" if len(paths) > 1 else line for line in lines))
    shell.has_failed |= not has_match


def _lines_of(shell: Shell, files: Files, tool: str, path: str) -> list[str]:
    with failing_as(shell, f"{tool}: {path}"):
        try:
            return files.read(path).expandtabs().splitlines()
        except Refusal as refusal:
            shell.complain(f"{tool}: {refusal}")
    return []


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[TEXT]")
@pass_shell
def echo(shell: Shell, words: tuple[str, ...]) -> None:
    """Print TEXT; `echo TEXT > FILE` writes a file, and after -e, \\n starts a line."""
    if words[:1] in (("-n",), ("-ne",), ("-en",)):
        raise InputError("echo -n is not modelled, as output is whole lines; use `echo`")
    if words[:1] == ("-e",):
        words = tuple(word.replace("\\n", "\n").replace("\\t", "\t") for word in words[1:])
    shell.say(" ".join(words))


@click.command()
@paths_argument
@pass_shell
def touch(shell: Shell, paths: tuple[str, ...]) -> None:
    """Make an empty file, unless it is there."""
    for path in Files(shell).expanded(*paths):
        files, failure = Files(shell), f"touch: cannot touch '{path}'"
        files.check_modelled(path)
        with failing_as(shell, failure):
            if files.exists(path):
                files.check_writable(path)
            elif path.endswith("/"):
                shell.complain(f"touch: setting times of '{path}': No such file or directory")
            else:
                write_file(shell, path, "", appends=False, failure=failure)


def write_file(shell: Shell, path: str, text: str, appends: bool, failure: str = "") -> None:
    """Writes a file of the simulated node or container, by a `write` step."""
    failure = failure or f"sh: cannot create {path}"
    try:
        files = Files(shell)
        files.check_modelled(path)
        if path.endswith("/"):
            raise SyscallError(Errno.EISDIR, "open", path)
        text = (_content_if_any(files, path) if appends else "") + text
    except (Refusal, SyscallError, WouldBlock) as error:
        shell.complain(f"{failure}: {_reason(error)}")
        return
    place: Data = {"node": shell.node}
    if shell.login.pod:
        pod = shell.run.pods.lives[shell.login.pod].pod
        place = {"pod": shell.run.pods.name_of(pod), "container": shell.login.container}
    (performed,) = shell.perform([{"write": place | {"path": files.absolute(path), "text": text}}])
    if performed.error:
        shell.complain(f"{failure}: {_reason(performed.error)}")
    elif not path.startswith("/") and shell.login.directory == "/":
        shell.remark(f"Wrote {files.absolute(path)} in the simulation, not on this computer.")


def _content_if_any(files: Files, path: str) -> str:
    try:
        return files.read(path)
    except SyscallError as error:
        if error.errno is not Errno.ENOENT:
            raise
        return ""


def _reason(error: Exception) -> str:
    if isinstance(error, WouldBlock):
        return f"it would hang: the server of {error.filesystem.volume} does not answer"
    return error.errno.in_libc if isinstance(error, SyscallError) else str(error)


@click.command()
@paths_argument
@click.option("-p", "--parents", is_flag=True, help="Always on.")
@node_option
@pass_shell
def mkdir(shell: Shell, paths: tuple[str, ...], parents: bool, node: str | None) -> None:
    """Make a folder on the node."""
    host_of(shell, node)
    for path in Files(shell, node).expanded(*paths):
        files = Files(shell, node)
        files.check_modelled(path)
        with failing_as(shell, f"mkdir: cannot create directory '{path}'"):
            if files.exists(path) and files.stat(path).kind is not DIRECTORY:
                raise SyscallError(Errno.EEXIST, "mkdir", path)
            perform_on_paths(shell, "mkdir", node, [path])


@click.command()
@paths_argument
@click.option("-r", "-R", "--recursive", is_flag=True)
@click.option("-f", "--force", is_flag=True)
@node_option
@pass_shell
def rm(shell: Shell, /, paths: tuple[str, ...], node: str | None, **flags: Any) -> None:
    """Remove a file from the node, or with -r a folder."""
    host_of(shell, node)
    files, removable = Files(shell, node), []
    for path in files.expanded(*paths):
        files.check_modelled(path)
        with failing_as(shell, f"rm: cannot remove '{path}'"):
            try:
                is_folder = files.stat(path, follow=False).kind is DIRECTORY
            except SyscallError as error:
                if flags["force"] and error.errno is Errno.ENOENT:
                    continue
                raise
            if is_folder and not flags["recursive"]:
                raise SyscallError(Errno.EISDIR, "unlink", path)
            if basename(path.rstrip("/")) in (".", ".."):
                shell.complain(f"rm: refusing to remove '.' or '..' directory: skipping '{path}'")
            elif files.absolute(path) == "/":
                shell.complain("rm: it is dangerous to operate recursively on '/'")
            else:
                removable.append(path)
    if removable:
        perform_on_paths(shell, "remove", node, removable)


def perform_on_paths(
    shell: Shell, verb: str, node: str | None, paths: list[str], **more: object
) -> None:
    """Performs that step on the node, once for each path."""
    name, files = host_of(shell, node).name, Files(shell, node)
    steps = [{verb: {"node": name, "path": files.absolute(path), **more}} for path in paths]
    shell.tell_errors(shell.perform(steps))


@click.command()
@click.argument("path", default="/", metavar="[PATH]")
@pass_shell
def cd(shell: Shell, path: str) -> None:
    """Change the folder that paths start from. Unlike the real one, it keeps no mount busy."""
    files = Files(shell)
    first, *more = files.expanded(path)
    if more:
        raise Refusal("cd: too many arguments")
    with failing_as(shell, f"cd: {first}"):
        files.listdir(first)
        shell.logins = [*shell.logins[:-1], shell.login._replace(directory=files.absolute(first))]


@click.command()
@pass_shell
def pwd(shell: Shell) -> None:
    """Show the folder that paths start from."""
    shell.say(shell.login.directory)
