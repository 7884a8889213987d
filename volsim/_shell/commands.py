"""Every command by name, and `help`."""

import textwrap

import click

from volsim._errors import InputError
from volsim._scenario.steps.registry import STEPS
from volsim._shell import insight, timing
from volsim._shell.filters import FILTERS
from volsim._shell.kubectl.command import kubectl
from volsim._shell.node.command import FILE_TOOLS, MOUNT_TOOLS, SYSTEM_TOOLS
from volsim._shell.shell import Shell, pass_shell
from volsim._text import did_you_mean


@click.command("help")
@click.argument("words", nargs=-1, metavar="[COMMAND]")
@pass_shell
def help_command(shell: Shell, words: tuple[str, ...]) -> None:
    """List the commands, or tell more of one."""
    if not words:
        shell.say(*_overview())
        return
    name = words[0].rstrip(":")
    if name in COMMANDS or name in FILTERS:
        command = COMMANDS.get(name) or FILTERS[name]
        if isinstance(command, click.Group) and words[1:] and words[1] in command.commands:
            command, name = command.commands[words[1]], f"{name} {words[1]}"
        shell.say(command.get_help(click.Context(command, info_name=name, help_option_names=[])))
    elif name not in STEPS:
        raise InputError(f'help: unknown command "{name}"{did_you_mean(name, [*COMMANDS, *STEPS])}')
    if name in STEPS:
        if name in COMMANDS:
            shell.say("")
        shell.say(f"The scenario step: {name}: {STEPS[name].example}")
        shell.say(*textwrap.wrap(STEPS[name].__doc__ or "", 80))
    elif name == "steps":
        shell.say("", "Any step may also be typed, as a scenario has it:", "")
        shell.say(*(f"  {verb}: {step.example}" for verb, step in STEPS.items()))


@click.command()
@pass_shell
def clear(shell: Shell) -> None:
    """Clear the screen."""
    if shell.width is None:
        click.clear()


@click.command("exit")
@pass_shell
def exit_command(shell: Shell) -> None:
    """Come back from `ssh` or a container, or else end the shell."""
    if len(shell.logins) == 1:
        shell.over = True
        return
    if not shell.login.pod:
        shell.say(f"Connection to {shell.node} closed.")
    shell.logins = shell.logins[:-1]


@click.command("quit")
@pass_shell
def quit_command(shell: Shell) -> None:
    """End the shell."""
    shell.over = True


_SECTIONS = {
    "Time passes only when a command makes it": timing.COMMANDS,
    "The cluster": (kubectl,),
    "Mounts and disks of the node in the prompt": MOUNT_TOOLS,
    "Its files": FILE_TOOLS,
    "Its processes": SYSTEM_TOOLS,
    "What a real cluster cannot tell": insight.COMMANDS,
    "The shell": (help_command, clear, exit_command, quit_command),
}
COMMANDS: dict[str, click.Command] = {
    str(command.name): command for section in _SECTIONS.values() for command in section
}


def _overview() -> list[str]:
    lines = []
    for title, commands in _SECTIONS.items():
        lines.append(f"{title}:")
        for command in commands:
            context = click.Context(command)
            arguments = [each for each in command.params if isinstance(each, click.Argument)]
            usage = " ".join([str(command.name), *(a.make_metavar(context) for a in arguments)])
            summary = command.get_short_help_str(100)
            if isinstance(command, click.Group):
                summary = ", ".join(n for n, each in command.commands.items() if not each.hidden)
            lines += _entry(usage, summary)
    lines.append("Scenario steps, such as `restart: kubelet/node-1`; `help steps` shows each:")
    lines += textwrap.wrap(", ".join(STEPS), 80, initial_indent="  ", subsequent_indent="  ")
    return [*lines, f"After a |: {', '.join(FILTERS)}. Tab completes."]


def _entry(usage: str, summary: str) -> list[str]:
    indent = " " * 23
    if len(usage) > 20:
        return [f"  {usage}", *textwrap.wrap(indent + summary, 80, subsequent_indent=indent)]
    return textwrap.wrap(summary, 80, initial_indent=f"  {usage:20} ", subsequent_indent=indent)
