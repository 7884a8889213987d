"""kubectl exec, for the tools that show what a container sees."""

import click

from volsim._errors import InputError
from volsim._shell.kubectl import options
from volsim._shell.kubectl.kinds import BY_NAME, find
from volsim._shell.shell import Refusal, Shell, pass_shell
from volsim_models.api.objects import Pod

TOOLS = "findmnt", "ls", "cat"


@click.command("exec")
@click.argument("name", metavar="POD")
@click.argument("words", nargs=-1, metavar="-- COMMAND")
@click.option("-c", "--container", metavar="NAME")
@click.option("-i", "-t", "ignored", is_flag=True, hidden=True)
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
    """Run findmnt, ls, cat or a bare mount in a container."""
    if words != ("mount",) and not (words and words[0] in TOOLS):
        raise InputError(f"containers run no programs; exec has {', '.join(TOOLS)} and mount")
    wanted = [(BY_NAME["pod"], name.removeprefix("pod/"))]
    for pod in find(shell, wanted, options.scope(shell, namespace)):
        assert isinstance(pod, Pod)
        if not pod.node:
            raise Refusal(
                f"Error from server (BadRequest): pod {name} does not have a host assigned"
            )
        host, container = shell.cluster.hosts[pod.node], container or pod.spec.containers[0].name
        entry = host.runtime.pods.get(pod.uid)
        if not entry or container not in entry.running:
            raise Refusal(
                f'error: unable to upgrade connection: container not found ("{container}")'
            )
        shell.container = entry.running[container].processes[0]
        try:
            shell.invoke(list(words))
        finally:
            shell.container = None
