"""What a lesson's commands may be. A lesson is data, so all that is not listed here is refused."""

import re
import shlex
from collections.abc import Iterable

import click
from click.core import ParameterSource

from volsim._learn.lesson import Command, Lesson
from volsim._scenario.fix_files import is_pull_request, shipped_fixes
from volsim._scenario.reading.sources import experiments
from volsim._text import did_you_mean

COMMANDS = ("run", "explore", "replay", "check", "bisect", "shell", "list", "changes")
_PLAIN_FLAGS = (
    *("--kubernetes", "--revert", "--log", "--json", "--runs", "--seconds", "--seed", "--faults"),
    *("--exhaustive", "--bound"),
)
WRITING = ("save", "plot")  # the shell's commands that write a file
_WRITING = re.compile(rf"(?<![\w./-])({'|'.join(WRITING)})(?![\w./-])")
_FILE_FLAG = re.compile(r"\s(?:--filename|-f)[=\s]*([^\s|;&]+)")
_FILE = re.compile(r"\w[\w.-]*\.(yaml|yml|json)")
_PICTURE = r"\w[\w.-]*\.svg"


def vet(lesson: Lesson, volsim: click.Group) -> None:
    for command in lesson.started:
        vet_command(command, volsim)
        for typed in command.typed:
            _vet_typed(typed)


def words_of(command: Command) -> list[str]:
    try:
        return shlex.split(command.text)
    except ValueError as error:
        command.fail(str(error).lower())


def vet_command(command: Command, volsim: click.Group) -> None:
    program, *words = words_of(command) or [""]
    name, *arguments = words or [""]
    if program != "volsim":
        command.fail("a lesson runs only `volsim`; to show another command, use an `sh` block")
    if name not in COMMANDS:
        command.fail(f"a lesson cannot run `volsim {name}`{did_you_mean(name, COMMANDS)}")
    if special := [word for word in arguments if word[:1] in tuple("|&;<>")]:
        command.fail(f"there is no system shell here to read `{special[0]}`")
    try:
        context = volsim.commands[name].make_context(name, arguments, help_option_names=[])
    except click.UsageError as error:
        command.fail(error.format_message())
    for parameter in context.command.params:
        key, flag = parameter.name or "", parameter.opts[-1]
        if context.get_parameter_source(key) is ParameterSource.DEFAULT or flag in _PLAIN_FLAGS:
            continue
        value = context.params[key]
        given = [str(each) for each in (value if isinstance(value, tuple) else [value])]
        if flag == "--fix" or parameter.metavar == "FIX":
            _vet_fixes(command, given)
        elif isinstance(parameter, click.Argument):
            _vet_files(command, [each for each in given if each not in experiments()])
        elif (name, flag) == ("explore", "--save"):
            _vet_files(command, given)
        elif flag == "--plot":
            if not re.fullmatch(_PICTURE, given[0]):
                command.fail(f"{given[0]}: expected the name of an .svg file, without a folder")
        else:
            command.fail(f"a lesson may not use {flag} with `volsim {name}`")


def _vet_typed(command: Command) -> None:
    """Refuses a forbidden word anywhere in the line, since `ssh` and `exec` pass commands on."""
    if re.fullmatch(f"plot( +{_PICTURE})?", command.text):
        return
    bare = re.sub(r"""['"\\]""", "", command.text)
    if found := _WRITING.search(bare):
        allowed = ", but for `plot` or `plot NAME.svg` alone" if found[0] == "plot" else ""
        command.fail(f"a lesson may not use the shell's `{found[0]}`{allowed}")
    if "<<" in bare:
        command.fail("a lesson has no here-documents; put the manifest in a file beside it")
    if re.search(r"\b(apply|create|delete|replace)\b", bare):
        _vet_files(command, _FILE_FLAG.findall(bare))


def _vet_fixes(command: Command, names: Iterable[str]) -> None:
    for name in names:
        if not is_pull_request(name) and name not in shipped_fixes():
            command.fail(f"{name}: a lesson runs no Python; give a shipped fix or a PR's number")


def _vet_files(command: Command, names: Iterable[str]) -> None:
    for name in (name for name in names if not _FILE.fullmatch(name)):
        command.fail(f"{name}: expected the name of a .yaml or .json file, without a folder")
