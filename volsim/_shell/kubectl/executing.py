"""kubectl exec, for the tools that show what a container sees, and kubectl logs."""

import click

from volsim._errors import InputError
from volsim._shell.filters import FILTERS
from volsim._shell.kubectl import options, tables
from volsim._shell.kubectl.kinds import BY_NAME, find, read_wanted
from volsim._shell.node.journal import klog_line
from volsim._shell.shell import Login, Refusal, Shell, pass_shell
from volsim_models.api.objects import Node, Pod
from volsim_models.core.causes.components import KubeletDown
from volsim_models.core.records import LogLine

KUBELET_PORT = 10250
SHELLS = ("sh", "bash", "/bin/sh", "/bin/bash")
TOOLS = ("ls", "find", "tree", "stat", "cat", "echo", "touch", "pwd")
TOOLS_FOR_MOUNTS = ("findmnt", "mount", "mountpoint", "df")


@click.command("exec")
@click.argument("name", metavar="POD")
@click.argument("words", nargs=-1, metavar="-- COMMAND")
@click.option("-c", "--container", metavar="NAME")
@click.option("-i", "-t", "--stdin", "--tty", "ignored", is_flag=True, hidden=True)
@options.namespace_option
@pass_shell
def exec_command(
    shell: Shell,
    name: str,
    words: tuple[str, ...],
    container: str | None,
    ignored: bool,
    namespace: str | None,
) -> None:
    """Look at a container's files and mounts, or with `-- sh` go into it until `exit`."""
    if not words or words[0] not in (*TOOLS, *TOOLS_FOR_MOUNTS, *SHELLS, *FILTERS):
        known = ", ".join((*TOOLS, *TOOLS_FOR_MOUNTS, "grep"))
        raise InputError(f"containers run no programs; exec has {known} and sh")
    if not (pod := _pod_named(shell, name, options.scope(shell, namespace))):
        return
    container = container or pod.spec.containers[0].name
    _check_reachable(shell, pod, container)
    login = Login(pod.node, pod.uid, container)
    if len(words) == 1 and words[0] in SHELLS:
        shell.logins = [*shell.logins, login]
        return
    with shell.logged_in(login):
        shell.invoke(list(words))


def _check_reachable(shell: Shell, pod: Pod, container: str) -> None:
    """Refuses as kubectl, the API server and the kubelet do, which an exec passes in turn."""
    bad_request = "Error from server (BadRequest)"
    if pod.status.finished:
        text = "cannot exec into a container in a completed pod"
        raise Refusal(f"error: {text}; current phase is {pod.status.phase}")
    if all(each.name != container for each in pod.spec.all_containers):
        raise Refusal(f"{bad_request}: container {container} is not valid for pod {pod.name}")
    if not pod.node:
        raise Refusal(f"{bad_request}: pod {pod.name} does not have a host assigned")
    if not shell.cluster.api.find(Node, ("", pod.node)):
        raise Refusal(BY_NAME["node"].not_found(pod.node))
    host = shell.cluster.hosts[pod.node]
    if trouble := host.trouble():
        why = "connect: connection refused" if isinstance(trouble, KubeletDown) else "i/o timeout"
        address = f"{pod.node}:{KUBELET_PORT}"
        raise Refusal(f"Error from server: error dialing backend: dial tcp {address}: {why}")
    if not host.runtime.running(pod.uid, container):
        raise Refusal(f'error: unable to upgrade connection: container not found ("{container}")')


def _pod_named(shell: Shell, name: str, namespace: str | None) -> Pod | None:
    """Returns the pod, or for a name such as deploy/web one of that workload's pods."""
    wanted = read_wanted([name]) if "/" in name else [(BY_NAME["pod"], name)]
    for item in find(shell, wanted, namespace):
        pods = [item] if isinstance(item, Pod) else tables.pods_of(shell, item)
        if not pods:
            raise Refusal(f"error: {name} has no pods")
        return max(pods, key=lambda pod: pod.status.ready)
    return None


@click.command()
@click.argument("name", metavar="kube-controller-manager")
@click.option("--tail", type=click.IntRange(0), metavar="N", help="Only the last N lines.")
@click.option("-c", "--container", hidden=True)
@click.option("-f", "-p", "--follow", "--previous", "ignored", is_flag=True, hidden=True)
@options.namespace_option
@pass_shell
def logs(shell: Shell, /, name: str, tail: int | None, **ignored: object) -> None:
    """Show the controller manager's lines on volumes. No other pod logs anything."""
    if not name.removeprefix("pod/").startswith("kube-controller-manager"):
        raise InputError(
            "containers run no programs, and so have no logs; use `kubectl describe pod`,"
            " `journalctl -u kubelet` or `kubectl logs kube-controller-manager`"
        )
    lines = [
        klog_line(time, 1, record)
        for time, actor, record, _ in shell.run.trace
        if isinstance(record, LogLine) and actor == "controller-manager"
    ]
    shell.say(*(lines if tail is None else lines[max(0, len(lines) - tail) :]))
