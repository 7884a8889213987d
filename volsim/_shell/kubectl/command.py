"""The `kubectl` command, which reads the shared flags and finds the subcommand."""

import click

from volsim._errors import InputError
from volsim._shell.advice import KUBECTL_INSTEAD
from volsim._shell.kubectl import (
    apply,
    changing,
    creating,
    describe,
    executing,
    get,
    nodes,
    patching,
    rollout,
)
from volsim._shell.kubectl.cells import aligned
from volsim._shell.kubectl.kinds import KINDS
from volsim._shell.shell import Shell, pass_shell
from volsim._text import did_you_mean


class _Kubectl(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Accepts flags before the subcommand too, and forms such as -o=wide and --force=true."""
        end = args.index("--") if "--" in args else len(args)
        words = [word for each in args[:end] for word in _plainly(each)]
        takers = ("-n", "--namespace", "-o", "--output")
        places = [n for n, word in enumerate(words) if word[:1] != "-"]
        first = next((n for n in places if not n or words[n - 1] not in takers), None)
        if first is None:
            raise InputError("kubectl needs a command; `help kubectl` lists them")
        if (name := words.pop(first)) in KUBECTL_INSTEAD:
            raise InputError(f"kubectl {name} is not modelled; {KUBECTL_INSTEAD[name]}")
        if name not in self.commands:
            raise InputError(f"kubectl {name} is not modelled{did_you_mean(name, self.commands)}")
        return super().parse_args(ctx, [name, *words, *args[end:]])


def _plainly(word: str) -> list[str]:
    """Rewrites -o=wide as two words, and --force=true as a bare flag."""
    if word[:1] == "-" and word[2:3] == "=":
        return [word[:2], word[3:]]
    flag, _, value = word.partition("=")
    if flag[:2] == "--" and value in ("true", "false"):
        return [flag] if value == "true" else []
    return [word]


@click.command("api-resources")
@pass_shell
def api_resources(shell: Shell) -> None:
    """List the kinds that are modelled."""
    rows = [(k.plural, k.short, k.version, str(k.namespaced).lower(), k.title) for k in KINDS]
    shell.say(*aligned([("NAME", "SHORTNAMES", "APIVERSION", "NAMESPACED", "KIND"), *rows]))


@click.command()
@pass_shell
def version(shell: Shell) -> None:
    """Show the release."""
    shell.say(f"Server Version: v{shell.cluster.release.name}")


kubectl = _Kubectl(
    "kubectl",
    [
        *(get.get, describe.describe, get.events, executing.exec_command, executing.logs),
        *(apply.apply, creating.create, creating.run),
        *(changing.delete, changing.scale, patching.patch, rollout.rollout, changing.wait),
        *(nodes.drain, nodes.cordon, nodes.uncordon, nodes.taint, nodes.label),
        *(api_resources, version),
    ],
    help="Look at the cluster, and change it. `k` is short for it.",
)
