"""The commands that show what no real cluster would, and that keep what was done."""

from pathlib import Path

import click
from attrs import evolve

from volsim._errors import InputError
from volsim._explain.chains import explain
from volsim._observe.pods import PodLife, StatusChange
from volsim._output import check_writable, plot_format, write_whole
from volsim._properties.liveness import Liveness
from volsim._shell.narration import stamp
from volsim._shell.saving import save_session
from volsim._shell.shell import Shell, pass_shell
from volsim._text import did_you_mean
from volsim._tools.remedies.trial import with_remedies
from volsim._views.terminal.printer import Page
from volsim._views.terminal.run_report import print_result
from volsim._views.terminal.strip import strip
from volsim._views.timeline import Timeline, clock_time, timeline
from volsim_models.core.errors import Cause, Causes
from volsim_models.core.records import FailedAttempt

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("pod")
@pass_shell
def why(shell: Shell, pod: str) -> None:
    """Tell what POD waits for now, and whether that will pass."""
    known, name = shell.run.pod_history.newest, pod.partition("/")[2] or pod
    if name not in known:
        raise InputError(f'why: there is no pod "{name}"{did_you_mean(name, known)}')
    life = known[name]
    chains = [] if life.gone is not None else _chains(shell, life)
    with shell.console() as console:
        page = Page(console)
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
        goal = "go" if pod.deleting else "start"
        text = f"pod {pod.name} is {life.status}, and waits to {goal}"
        chains = explain(shell.cluster, Cause(text, "", ("pod", pod.uid), (goal, pod.uid)))
        if pod.deleting and pod.status.running and all(len(each) == 1 for each in chains):
            return [
                (*chains[0], Cause("its kubelet has yet to report that its containers stopped"))
            ]
        return chains
    findings = Liveness(shell.cluster, shell.run.pod_history).findings()
    chains = [each.causes for each in findings if each.subject == f"pod/{pod.name}"]
    return [(_for_now(symptom), *causes) for symptom, *causes in chains]


def _last_failure(shell: Shell, chains: list[Causes]) -> int | None:
    """When the root cause was last seen, if a step has acted since and may have removed it."""
    roots, run = [chain[-1] for chain in chains], shell.run
    for time, _, record, _ in reversed(run.engine.trace):
        if isinstance(record, FailedAttempt) and any(each in roots for each in record.causes):
            acted = any(each.step.acts and each.time >= time for each in run.performed)
            return time if acted else None
    return None


def _for_now(symptom: Cause) -> Cause:
    """Whether it is for ever is for the outlook to say."""
    if "can never use" not in symptom.text:
        return symptom
    return symptom._replace(
        text=symptom.text.replace("can never use", "cannot use").removesuffix(" again")
    )


def _outlook(shell: Shell, life: PodLife, waits: bool) -> list[str]:
    future, uid = shell.session.future(), life.pod.uid
    if life.gone is not None:
        about = [f for f in future.findings if any(uid in str(each) for each in f.causes)]
        return [f"Left alone, {each.causes[0].text}." for each in about if each.leaked]
    changes = [
        (entry.time, entry.record.status)
        for entry in future.trace[future.during_steps :]
        if isinstance(entry.record, StatusChange) and entry.record.uid == uid
    ]
    changes = [each for each in changes if each[0] >= shell.run.now]
    stuck = [
        f for f in future.findings if (f.verdict, f.subject) == ("stuck", f"pod/{life.pod.name}")
    ]
    if stuck := [each for each in stuck if each.causes[0].about == ("pod", uid)]:
        return [f"Left alone, it is stuck for good: {stuck[0].signature()}."]
    if any(each.property == "run-settles" for each in future.findings):
        return ["Left alone, the run reaches a limit before it comes to rest."]
    if changes:
        time, status = changes[-1]
        does = "goes" if status == "Gone" else f"is {status}"
        return [f"Left alone, it {does} at {stamp(time)}, in {clock_time(time - shell.run.now)}."]
    return ["Left alone, that passes."] * waits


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
    """It ends now. Only what is unsafe is marked, since all else may yet pass."""
    result, now = shell.run.result(), shell.run.now
    drawn = timeline(evolve(result, findings=[f for f in result.findings if f.verdict == "unsafe"]))
    end = now + 1  # so that what began just now has a width
    for lane in drawn.lanes:
        lane.spans = [s._replace(end=end) if s.end == drawn.end else s for s in lane.spans]
    return evolve(drawn, title=f"{drawn.title}, at {stamp(now)}", end=end)


@click.command()
@pass_shell
def verdict(shell: Shell) -> None:
    """Tell how it ends if left alone, as `volsim run` would."""
    with shell.console() as console:
        print_result(console, with_remedies(shell.session.future()))


@click.command()
@click.argument("file", type=_FILE)
@click.option("-f", "--force", is_flag=True, help="Replace FILE if it exists.")
@pass_shell
def save(shell: Shell, file: Path, force: bool) -> None:
    """Write what was done as a scenario."""
    shell.say(f"Saved {file}. Replay it with: {save_session(shell.session, file, force)}")


COMMANDS = why, plot, verdict, save
