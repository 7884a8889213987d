"""The commands that only volsim has: diagram, plot, verdict and save."""

from pathlib import Path

import click
from attrs import evolve

from volsim._output import check_writable, write_whole
from volsim._shell.diagram import as_text, diagram_of
from volsim._shell.narration import stamp
from volsim._shell.saving import save_session
from volsim._shell.shell import Shell, pass_shell
from volsim._shell.why import why
from volsim._tools.remedies.trial import with_remedies
from volsim._views.plot.files import plot_format
from volsim._views.terminal.run_report import print_result
from volsim._views.terminal.strip import strip
from volsim._views.timeline import Timeline, timeline

_FILE = click.Path(path_type=Path)


@click.command()
@pass_shell
def diagram(shell: Shell) -> None:
    """Draw the cluster's parts, with what each holds now and the latest calls."""
    shell.say(*as_text(diagram_of(shell.session)))


@click.command()
@click.argument("file", required=False, type=_FILE)
@pass_shell
def plot(shell: Shell, file: Path | None) -> None:
    """Draw the timeline so far, here or in FILE: .png, .svg or .pdf."""
    drawn = _timeline_so_far(shell)
    if not drawn.lanes:
        shell.say("Nothing has happened yet.")
    elif file:
        from volsim._views.plot.slide import render  # slow to import

        format = plot_format(file)
        check_writable(file, shell.session.inputs)
        write_whole(
            file, render(format, drawn if drawn.finding else evolve(drawn, verdict="undecided"))
        )
        shell.say(f"Drew {file}")
    else:
        with shell.console() as console:
            for row in strip(drawn, console.width):
                console.print(row, soft_wrap=True)


def _timeline_so_far(shell: Shell) -> Timeline:
    """Returns the timeline up to now. It marks only what is unsafe, since all else may pass."""
    result, now = shell.run.simulation.result(), shell.run.now
    drawn = timeline(evolve(result, findings=[f for f in result.findings if f.verdict == "unsafe"]))
    end = now + 1  # so that what began just now has a width
    for lane in drawn.lanes:
        lane.spans = [s._replace(end=end) if s.end == drawn.end else s for s in lane.spans]
    return evolve(drawn, title=f"{drawn.title}, at {stamp(now)}", end=end)


@click.command()
@click.option("-v", "--verbose", is_flag=True, help="Also tell of noise and failed remedies.")
@pass_shell
def verdict(shell: Shell, verbose: bool) -> None:
    """Tell how it ends if left alone, as `volsim run` would."""
    with shell.console() as console:
        print_result(console, with_remedies(shell.session.future()), verbose=verbose)


@click.command()
@click.argument("file", type=_FILE)
@click.option("-f", "--force", is_flag=True, help="Replace FILE if it exists.")
@pass_shell
def save(shell: Shell, file: Path, force: bool) -> None:
    """Write what was done as a scenario."""
    shell.say(f"Saved {file}. Replay it with: {save_session(shell.session, file, force)}")


COMMANDS = why, diagram, plot, verdict, save
