"""kubectl rollout restart, and kubectl rollout status."""

from typing import Any, NamedTuple

import click

from volsim._errors import InputError
from volsim._shell.following import follow, pass_time_to
from volsim._shell.kubectl import options, tables
from volsim._shell.kubectl.changing import chosen, patch_each
from volsim._shell.shell import Shell, pass_shell
from volsim._shell.timing import read_duration
from volsim_models.api.klog import wall_clock
from volsim_models.api.objects import DaemonSet, Deployment, StatefulSet

Rollable = Deployment | StatefulSet | DaemonSet


class Progress(NamedTuple):
    text: str
    is_done: bool = False


@click.command()
@click.argument("action", metavar="restart|status")
@options.objects_argument
@click.option("--timeout", default="10m", metavar="DURATION", help="How long `status` waits.")
@options.namespace_option
@pass_shell
def rollout(shell: Shell, /, action: str, words: tuple[str, ...], **flags: Any) -> None:
    """Replace a workload's pods, or let time pass until that is done."""
    if action not in ("restart", "status"):
        advice = "there are restart and status, and `back` undoes a command"
        raise InputError(f"kubectl rollout {action} is not modelled; {advice}")
    items = chosen(shell, words, flags)
    if others := [item.kind for item in items if not isinstance(item, Rollable)]:
        raise InputError(f"a {others[0]} has no rollouts")
    if action == "status":
        for item in items:
            _wait_for(shell, item.uid, read_duration(flags["timeout"], "--timeout"))
        return
    now = wall_clock(shell.run.now).isoformat(timespec="milliseconds")
    template = {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": now}}}
    patch_each(shell, [(item, {"spec": {"template": template}}) for item in items], "restarted")


def _wait_for(shell: Shell, uid: str, timeout: int) -> None:
    latest = Progress("")

    def report() -> bool:
        nonlocal latest
        before, latest = latest, progress_of(shell, uid)
        if latest != before:
            shell.say(latest.text)
        return latest != before

    report()
    if latest.is_done:
        return
    last = follow(shell, timeout, report, lambda: latest.is_done)
    if latest.is_done and last is not None:
        pass_time_to(shell, last)
    else:
        pass_time_to(shell, shell.run.now + timeout - 1)
        shell.complain("error: timed out waiting for the condition")


def progress_of(shell: Shell, uid: str) -> Progress:
    """Words the state of a rollout as kubectl does."""
    item = shell.cluster.api.by_uid.get(uid)
    if not isinstance(item, Rollable):
        return Progress("error: object has been deleted", is_done=True)
    pods = [pod for pod in tables.pods_of(shell, item) if not pod.deleting]
    updated = sum(pod.revision == item.revision for pod in pods)
    ready = sum(pod.status.ready for pod in pods)
    if isinstance(item, StatefulSet):
        return _of_stateful_set(item, updated, ready)
    if isinstance(item, DaemonSet):
        name, things, wanted = f'daemon set "{item.name}"', "pods", tables.nodes_for(shell, item)
    else:
        name, things, wanted = f'deployment "{item.name}"', "replicas", item.replicas
    waiting = f"Waiting for {name} rollout to finish:"
    if updated < wanted:
        return Progress(f"{waiting} {updated} out of {wanted} new {things} have been updated...")
    if len(pods) > updated:
        return Progress(f"{waiting} {len(pods) - updated} old {things} are pending termination...")
    if ready < updated:
        return Progress(f"{waiting} {ready} of {updated} updated {things} are available...")
    return Progress(f"{name} successfully rolled out", is_done=True)


def _of_stateful_set(item: StatefulSet, updated: int, ready: int) -> Progress:
    if item.updates_on_delete:
        text = "error: rollout status is only available for RollingUpdate strategy type"
        return Progress(text, is_done=True)
    if ready < item.replicas:
        return Progress(f"Waiting for {item.replicas - ready} pods to be ready...")
    if updated < (wanted := item.replicas - item.partition):
        counts = f"{updated} out of {wanted} new pods have been updated..."
        return Progress(f"Waiting for partitioned roll out to finish: {counts}")
    return Progress(
        f"partitioned roll out complete: {updated} new pods have been updated...", is_done=True
    )
