"""The tools that list files: ls(1), find(1), tree(1) and stat(1)."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from posixpath import basename, join
from typing import Any

import click

from volsim._errors import InputError
from volsim._shell.node.files import paths_argument
from volsim._shell.node.paths import File, Files
from volsim._shell.node.place import failing_as, node_option
from volsim._shell.shell import Shell, pass_shell
from volsim_models.linux.inodes import DIRECTORY, FILE, SYMLINK, Kind

_LETTERS = {
    DIRECTORY: "d",
    FILE: "f",
    SYMLINK: "l",
    Kind.SOCKET: "s",
    Kind.CHARACTER_DEVICE: "c",
    Kind.BLOCK_DEVICE: "b",
}
_NO_DETAILS = "(Modes, owners, sizes and times are not shown.)"
_FIND_HAS = "-name, -iname, -path, -lname, -type, -maxdepth and -mindepth"
_Test = Callable[[str, File, int], bool]  # given a path, what is there, and how deep it lies


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("-a", "-A", "--all", "hidden", is_flag=True, help="Also names that start with a dot.")
@click.option("-l", "long", is_flag=True, help="Also each one's type, and a link's target.")
@click.option("-d", "--directory", is_flag=True, help="The folder itself, not what is in it.")
@click.option("-R", "--recursive", is_flag=True)
@click.option("-1", "-h", "-n", "ignored", is_flag=True, hidden=True)
@node_option
@pass_shell
def ls(shell: Shell, /, paths: tuple[str, ...], node: str | None, **flags: Any) -> None:
    """List the names in a folder."""
    files, folders = Files(shell, node), []
    given = files.expanded(*paths or ["."])
    for path in given:
        with failing_as(shell, f"ls: cannot access '{path}'"):
            file = files.stat(path, follow=not flags["long"])
            if file.kind is DIRECTORY and not flags["directory"]:
                folders.append(path)
            else:
                shell.say(_long_line(path, file) if flags["long"] else path)
    while folders:
        folder = folders.pop(0)
        if len(given) > 1 or flags["recursive"]:
            shell.say(*([""] if shell.output else []), f"{folder}:")
        folders[:0] = _list_folder(shell, files, folder, flags)
    if flags["long"] and shell.output and not shell.filtered:
        shell.remark(_NO_DETAILS)


def _list_folder(shell: Shell, files: Files, folder: str, flags: dict[str, Any]) -> list[str]:
    """Prints the names in a folder, and returns the folders in it that are to be listed too."""
    names, inner = [], []
    with failing_as(shell, f"ls: cannot open directory '{folder}'"):
        names = [name for name in files.listdir(folder) if flags["hidden"] or name[0] != "."]
    for name in names:
        file, path = None, join(folder, name)
        if flags["long"] or flags["recursive"]:
            with failing_as(shell, f"ls: cannot access '{path}'"):
                file = files.stat(path, follow=False)
        shell.say(_long_line(name, file) if flags["long"] else name)
        if flags["recursive"] and file and file.kind is DIRECTORY:
            inner.append(path)
    return inner


def _long_line(name: str, file: File | None) -> str:
    """Writes a line of `ls -l`. Dots stand for the mode, which is not modelled."""
    if not file:
        return f"?????????? {name}"
    letter = "-" if file.kind is FILE else _LETTERS[file.kind]
    return f"{letter}......... {_with_target(name, file)}"


def _with_target(name: str, file: File) -> str:
    return f"{name} -> {file.text}" if file.kind is SYMLINK else name


def _walk(
    shell: Shell, files: Files, tool: str, path: str, deepest: int | None, depth: int = 0
) -> Iterator[tuple[str, File, int]]:
    """Yields each path at or below this one, with what is there and how deep it lies."""
    names = []
    with failing_as(shell, f"{tool}: '{path}'"):
        file = files.stat(path, follow=path.endswith("/"))
        yield path, file, depth
        if file.kind is DIRECTORY and depth != deepest:
            names = files.listdir(path)
    for name in names:
        yield from _walk(shell, files, tool, join(path, name), deepest, depth + 1)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[PATH]... [TEST]...")
@pass_shell
def find(shell: Shell, words: tuple[str, ...]) -> None:
    """List all that lies below PATH and passes tests such as -name, -type and -maxdepth."""
    first_test = next((n for n, word in enumerate(words) if word[:1] in "-!("), len(words))
    rest = [word for word in words[first_test:] if word != "-print"]
    if len(rest) % 2:
        raise InputError(f"find: each test needs a value; there are {_FIND_HAS}")
    pairs = list(zip(rest[::2], rest[1::2], strict=True))
    tests = [_read_test(name, value) for name, value in pairs]
    deepest = next((int(value) for name, value in pairs if name == "-maxdepth"), None)
    files = Files(shell)
    for top in files.expanded(*words[:first_test] or ["."]):
        found = _walk(shell, files, "find", top, deepest)
        shell.say(*[each[0] for each in found if all(test(*each) for test in tests)])


def _read_test(name: str, value: str) -> _Test:
    if name in ("-maxdepth", "-mindepth") and not (value.isdecimal() and len(value) < 9):
        raise InputError(f"find: {name} needs a whole number, not {value!r}")
    if name == "-type" and value not in _LETTERS.values():
        raise InputError(f"find: -type needs one of {', '.join(_LETTERS.values())}")
    tests: dict[str, _Test] = {
        "-name": lambda path, file, depth: fnmatchcase(basename(path), value),
        "-iname": lambda path, file, depth: fnmatchcase(basename(path).lower(), value.lower()),
        "-path": lambda path, file, depth: fnmatchcase(path, value),
        "-lname": lambda path, file, depth: file.kind is SYMLINK and fnmatchcase(file.text, value),
        "-type": lambda path, file, depth: _LETTERS[file.kind] == value,
        "-maxdepth": lambda path, file, depth: depth <= int(value),
        "-mindepth": lambda path, file, depth: depth >= int(value),
    }
    if name not in tests:
        raise InputError(f"find: {name} is not modelled; there are {_FIND_HAS}")
    return tests[name]


@click.command()
@click.argument("path", default=".", metavar="[PATH]")
@click.option("-a", "hidden", is_flag=True, help="Also names that start with a dot.")
@click.option("-L", "deepest", type=click.IntRange(1), metavar="N", help="Only N levels deep.")
@node_option
@pass_shell
def tree(shell: Shell, path: str, hidden: bool, deepest: int | None, node: str | None) -> None:
    """Draw all that lies below a folder."""
    files = Files(shell, node)

    def draw(folder: str, indent: str, depth: int) -> None:
        names = [name for name in files.listdir(folder) if hidden or name[0] != "."]
        for name in names:
            branch, line = ("└── ", "    ") if name == names[-1] else ("├── ", "│   ")
            with failing_as(shell, f"tree: '{join(folder, name)}'"):
                file = files.stat(join(folder, name), follow=False)
                shell.say(indent + branch + _with_target(name, file))
                if file.kind is DIRECTORY and depth != deepest:
                    draw(join(folder, name), indent + line, depth + 1)

    for top in files.expanded(path):
        with failing_as(shell, f"tree: '{top}'"):
            files.listdir(top)
            shell.say(top)
            draw(top, "", 1)


@click.command()
@paths_argument
@click.option("-L", "--dereference", "follow", is_flag=True, help="Follow a link.")
@node_option
@pass_shell
def stat(shell: Shell, paths: tuple[str, ...], follow: bool, node: str | None) -> None:
    """Say what kind of file PATH is, or why it cannot be reached."""
    files = Files(shell, node)
    for path in files.expanded(*paths):
        with failing_as(shell, f"stat: cannot statx '{path}'"):
            file = files.stat(path, follow)
            shell.say(f"  File: {_with_target(path, file)}", f"  Type: {file.kind.value}")
