"""The commands that show what no real cluster would, and that keep what was done."""

from pathlib import Path

import click
from attrs import evolve

from volsim._errors import InputError
from volsim._explain.chains import explain
from volsim._explain.findings import Finding, Rule
from volsim._observe.pods import PodLife, StatusChange
from volsim._output import check_writable, write_whole
from volsim._properties.liveness import Liveness
from volsim._shell.narration import stamp
from volsim._shell.saving import save_session
from volsim._shell.shell import Shell, pass_shell
from volsim._text import did_you_mean
from volsim._tools.remedies.trial import with_remedies
from volsim._views.plot.files import plot_format
from volsim._views.terminal.printer import Printer
from volsim._views.terminal.run_report import print_result
from volsim._views.terminal.strip import strip
from volsim._views.timeline import Timeline, clock_time, timeline
from volsim_models.core import layout
from volsim_models.core.causes.base import Cause, Causes, Thing, names_of
from volsim_models.core.causes.pods import StopUnreported
from volsim_models.core.causes.symptoms import (
    Unexplained,
    VolumeUnusable,
    VolumeUnusableNow,
    WaitsToStart,
    WaitsToTerminate,
)
from volsim_models.core.records import FailedAttempt

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("pod")
@pass_shell
def why(shell: Shell, pod: str) -> None:
    """Tell what POD waits for now, and whether that will pass."""
    pods = shell.run.pods
    name = pod if pods.find(pod) else pod.partition("/")[2] or pod
    if not (life := pods.find(name)):
        raise InputError(f'why: there is no pod "{name}"{did_you_mean(name, pods.newest)}')
    chains = [] if life.gone is not None else _chains(shell, life)
    with shell.console() as console:
        page = Printer(console)
        for symptom, *causes in chains:
            page.item("", symptom.text, "bold")
            for cause in causes:
                page.item("  ← ", cause.text, "bold" if cause is causes[-1] else "")
        if (tried := _last_failure(shell, chains)) is not None:
            page.item("", f"So it was at the last attempt, at {stamp(tried)}.")
        if life.gone is not None:
            page.item("", f"pod {name} went at {stamp(life.gone)}")
        elif not chains:
            page.item("", f"pod {name} is {life.status}, and waits for nothing")
        for line in _outlook(shell, life, bool(chains)):
            page.item("", line)


def _chains(shell: Shell, life: PodLife) -> list[Causes]:
    pod = life.pod
    if pod.deleting or not (pod.status.finished or pod.status.ready or pod.status.node_lost):
        waits = WaitsToTerminate if pod.deleting else WaitsToStart
        chains = explain(shell.cluster, symptom := waits(pod.uid, life.status), in_progress=True)
        if chains != [(symptom, Unexplained())]:
            return chains
        # Nothing blocks it, so it is only waiting for its turn.
        return [(symptom, StopUnreported()) if pod.deleting and pod.status.running else (symptom,)]
    chains = [each.causes for each in Liveness(shell.cluster, shell.run.pods).findings_of(life)]
    return [(_for_now(symptom), *causes) for symptom, *causes in chains]


def _last_failure(shell: Shell, chains: list[Causes]) -> int | None:
    """Returns when the root cause was last seen, if a later step may have removed it."""
    roots, run = [chain[-1] for chain in chains], shell.run
    for time, _, record, _ in reversed(run.trace):
        if isinstance(record, FailedAttempt) and any(each in roots for each in record.causes):
            acted = any(each.step.acts and each.time >= time for each in run.performed)
            return time if acted else None
    return None


def _for_now(symptom: Cause) -> Cause:
    """Returns the symptom without the claim that it lasts, which is for the outlook to say."""
    if isinstance(symptom, VolumeUnusable):
        return VolumeUnusableNow(symptom.pod, symptom.volume, symptom.target)
    return symptom


def _concerns(finding: Finding, uid: str) -> bool:
    mounts = names_of(finding.causes, Thing.MOUNT)
    return uid in (*names_of(finding.causes, Thing.POD), *map(layout.pod_of, mounts))


def _outlook(shell: Shell, life: PodLife, waits: bool) -> list[str]:
    future, uid = shell.session.future(), life.pod.uid
    if life.gone is not None:
        leaks = [each for each in future.findings if each.verdict == "leak"]
        return [f"Left alone, {each.sentences()[0]}." for each in leaks if _concerns(each, uid)]
    changes = [
        (entry.time, entry.record.status)
        for entry in future.trace[future.during_steps :]
        if isinstance(entry.record, StatusChange) and entry.record.uid == uid
    ]
    changes = [each for each in changes if each[0] >= shell.run.now]
    if stuck := [f for f in future.findings if f.verdict == "stuck" and f.pod() == uid]:
        return [f"Left alone, it is stuck for good: {stuck[0].signature()}."]
    if any(each.property == Rule.RUN_SETTLES for each in future.findings):
        return ["Left alone, the run reaches a limit before it comes to rest."]
    if changes:
        time, status = changes[-1]
        does = "goes" if status == "Gone" else f"is {status}"
        return [f"Left alone, it {does} at {stamp(time)}, in {clock_time(time - shell.run.now)}."]
    return ["Left alone, that passes."] if waits else []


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


COMMANDS = why, plot, verdict, save
