"""The commands that move through time."""

import click

from volsim._errors import InputError
from volsim._scenario.reading.document import Value
from volsim._shell.narration import news, stamp
from volsim._shell.shell import Shell, pass_shell

count_argument = click.argument("count", type=click.IntRange(1, 10**6), default=1, metavar="[N]")
quiet_option = click.option("-q", "--quiet", is_flag=True, help="Do not tell what happens.")


def read_duration(text: str, where: str) -> int:
    return Value(text + ("s" if text.replace(".", "", 1).isdigit() else ""), where, 0).duration()


def _sleep(shell: Shell, duration: int, quiet: bool = False) -> None:
    _, entries = shell.session.perform(shell.line, [{"sleep": stamp(duration)}])
    if not quiet:
        shell.tell_news(entries)


@click.command()
@count_argument
@pass_shell
def step(shell: Shell, count: int) -> None:
    """Go to the next thing that happens, N times."""
    now, future = shell.run.now, shell.session.future()
    moments: list[int] = []
    for time, _ in news(future.trace)[len(news(shell.run.trace)) :]:
        if len(moments) < count and (not moments or time > moments[-1]):
            moments.append(time)
    if not moments:
        shell.say("Nothing more happens by itself.")
        return
    _sleep(shell, moments[-1] + 1 - now)  # a sleep ends before all else that is due with it


@click.command()
@click.argument("duration")
@quiet_option
@pass_shell
def advance(shell: Shell, duration: str, quiet: bool) -> None:
    """Let DURATION pass, such as 30s or 6m, and tell what happens."""
    _sleep(shell, read_duration(duration, "advance"), quiet)


@click.command()
@click.argument("duration")
@pass_shell
def sleep(shell: Shell, duration: str) -> None:
    """Do the same as `advance`."""
    _sleep(shell, read_duration(duration, "sleep"))


@click.command()
@count_argument
@pass_shell
def back(shell: Shell, count: int) -> None:
    """Undo the last N commands that changed anything."""
    if count > (done := len(shell.session.states) - 1):
        raise InputError(f"back: `history` has only {done}" if done else "back: nothing to undo")
    shell.say(*(f"Undid: {state.command}" for state in reversed(shell.session.back(count))))


@click.command()
@pass_shell
def history(shell: Shell) -> None:
    """List the commands that `back` would undo."""
    for number, state in enumerate(shell.session.states[1:], 1):
        shell.say(f"{number:5}  {state.command}")


@click.command()
@pass_shell
def steps(shell: Shell) -> None:
    """List the scenario's own steps, and mark the next."""
    session = shell.session
    for index, each in enumerate(session.script):
        shell.say(f"{'>' if index == session.state.played else ' '} {index + 1:2}  {each}")
    if session.state.played == len(session.script):
        shell.say(_no_more(shell))


@click.command("next")
@count_argument
@quiet_option
@pass_shell
def next_command(shell: Shell, count: int, quiet: bool) -> None:
    """Perform the next N of the scenario's own steps."""
    _play(shell, count, quiet)


@click.command()
@quiet_option
@pass_shell
def play(shell: Shell, quiet: bool) -> None:
    """Perform all the rest of the scenario's own steps."""
    _play(shell, len(shell.session.script), quiet)


def _no_more(shell: Shell) -> str:
    return f"The scenario has no {'more steps' if shell.session.script else 'steps of its own'}."


def _play(shell: Shell, count: int, quiet: bool) -> None:
    if shell.session.state.played == len(shell.session.script):
        shell.say(_no_more(shell))
        return
    known = len(shell.session.state.steps)
    performed, entries = shell.session.play(shell.line, count)
    tops = {id(each) for each in (shell.run.scenario.steps or ())[known:]}
    firsts = {id(each): each for each in performed if id(each.step) in tops}
    starts = [n for n, entry in enumerate(entries) if id(entry.record) in firsts]
    for start, end in zip(starts, [*starts[1:], len(entries)], strict=True):
        stretch = entries[start:end]
        shell.say(f"> {firsts[id(stretch[0].record)].step}")
        if not quiet:
            shell.tell_news(stretch)
        records = {id(entry.record) for entry in stretch}
        shell.tell_errors(each for each in performed if id(each) in records)


COMMANDS = step, advance, sleep, back, history, steps, next_command, play
