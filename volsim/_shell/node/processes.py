"""The tools for a node's processes and containers: ps(1), kill(1) and crictl."""

from hashlib import sha256
from typing import Any

import click

from volsim._errors import InputError
from volsim._scenario.steps.nodes import OpenStep, UnshareStep
from volsim._shell.data import Data
from volsim._shell.kubectl.cells import aligned, human
from volsim._shell.node.place import host_of, node_option
from volsim._shell.shell import Refusal, Shell, pass_shell
from volsim_models.kubelet.runtime import RuntimePod

ID_LENGTH = 13


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="")
@node_option
@pass_shell
def ps(shell: Shell, words: tuple[str, ...], node: str | None) -> None:
    """List processes, as `ps -eo pid,comm` does."""
    processes = host_of(shell, node).kernel.processes.values()
    shell.say("    PID COMMAND", *(f"{each.pid:7} {each.name}" for each in processes))


@click.command()
@click.argument("pid", type=int)
@click.option("-9", "ignored", is_flag=True, hidden=True)
@node_option
@pass_shell
def kill(shell: Shell, pid: int, ignored: bool, node: str | None) -> None:
    """End a process that a step started, or a container."""
    host = host_of(shell, node)
    if not (process := host.kernel.processes.get(pid)):
        raise Refusal(f"kill: ({pid}) - No such process")
    steps: list[Data] = [
        {"kill": {"pod": shell.run.pods.name_of(entry.pod), "container": name}}
        for uid, entry in host.runtime.pods.items()
        for name, running in entry.running.items()
        if running.processes[0] is process and shell.run.pods.newest[entry.pod.name].pod.uid == uid
    ]
    done = [each.step for each in shell.run.performed]
    started = {step.name for step in done if isinstance(step, OpenStep | UnshareStep)}
    if not steps and process.name in started:
        steps.append({"close": process.name})
    if not steps:
        raise InputError(f"kill: {process.name} cannot be killed here; see `help stop`")
    shell.tell_errors(shell.perform(steps))


@click.command()
@click.argument("what", metavar="ps|pods")
@click.option("-a", "--all", is_flag=True, help="Also containers that have exited.")
@click.option("-q", "--quiet", is_flag=True, help="Only IDs.")
@node_option
@pass_shell
def crictl(shell: Shell, /, what: str, node: str | None, **flags: Any) -> None:
    """List the runtime's containers, or its pods."""
    entries = list(host_of(shell, node).runtime.pods.values())
    if what == "pods":
        heading = ["POD ID", "STATE", "NAME", "NAMESPACE"]
        rows = [_pod_row(entry) for entry in entries]
    elif what == "ps":
        heading = ["CONTAINER", "IMAGE", "CREATED", "STATE", "NAME", "ATTEMPT", "POD ID", "POD"]
        rows = [
            _container_row(shell, entry, name)
            for entry in entries
            for name, state in entry.status.containers.items()
            if state.running or flags["all"]
        ]
    else:
        raise InputError(f"crictl {what} is not modelled; use `crictl ps`, `crictl pods` or `kill`")
    ids = [row[0] for row in rows]
    shell.say(*(ids if flags["quiet"] else aligned([heading, *rows])))


def _pod_row(entry: RuntimePod) -> list[str]:
    state = "Ready" if entry.status.sandbox else "NotReady"
    return [_id(entry.pod.uid), state, entry.pod.name, entry.pod.namespace]


def _container_row(shell: Shell, entry: RuntimePod, name: str) -> list[str]:
    pod, state = entry.pod, entry.status.containers[name]
    image = next(each.image for each in pod.spec.all_containers if each.name == name)
    starts = shell.run.starts[pod.uid, name]
    created = f"{human(shell.run.now - starts[-1])} ago" if starts else ""
    word = "Running" if state.running else "Exited"
    own_id = _id(f"{pod.uid}/{name}/{state.attempt}")
    return [own_id, image, created, word, name, str(state.attempt), _id(pod.uid), pod.name]


def _id(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:ID_LENGTH]
