"""The commands of kubectl that change nodes."""

from typing import Any

import click

from volsim._errors import InputError
from volsim._shell.data import Data
from volsim._shell.kubectl.changing import patch_each
from volsim._shell.kubectl.kinds import BY_NAME, kind_named
from volsim._shell.shell import Refusal, Shell, pass_shell
from volsim._sim.executors import is_evicted_by_drain
from volsim_models.api.objects import DaemonSet, Node, Pod
from volsim_models.api.placement import EFFECTS, Taint

_node_argument = click.argument("name", metavar="NODE")


def _node(shell: Shell, name: str, kind: str = "node") -> Node:
    name = name.partition("/")[2] or name
    if kind_named(kind).model is not Node:
        raise InputError("this is modelled only for nodes; for a workload, use `kubectl patch`")
    if not (node := shell.cluster.api.find(Node, ("", name))):
        raise Refusal(BY_NAME["node"].not_found(name))
    return node


def _set_cordon(shell: Shell, name: str, on: bool) -> None:
    node, outcome = _node(shell, name), "cordoned" if on else "uncordoned"
    if node.unschedulable == on:
        shell.say(f"node/{node.name} already {outcome}")
    else:
        patch_each(shell, [(node, {"spec": {"unschedulable": on}})], outcome)


@click.command()
@_node_argument
@pass_shell
def cordon(shell: Shell, name: str) -> None:
    """Keep new pods off NODE."""
    _set_cordon(shell, name, on=True)


@click.command()
@_node_argument
@pass_shell
def uncordon(shell: Shell, name: str) -> None:
    """Let new pods onto NODE."""
    _set_cordon(shell, name, on=False)


@click.command()
@_node_argument
@click.option("--ignore-daemonsets", is_flag=True, help="Always on.")
@click.option("--delete-emptydir-data", "--delete-local-data", is_flag=True, help="Always on.")
@click.option("--force", is_flag=True, help="Always on.")
@pass_shell
def drain(shell: Shell, /, name: str, **flags: Any) -> None:
    """Cordon NODE and evict its pods. Unlike the real one, it does not wait for them."""
    node, api = _node(shell, name), shell.cluster.api
    pods = [pod for pod in api.all(Pod) if pod.node == node.name]
    kept = [pod for pod in pods if isinstance(api.by_uid.get(pod.owner), DaemonSet)]
    evicted = [pod for pod in pods if is_evicted_by_drain(pod, api)]
    warnings = {
        "deleting Pods that declare no controller": [pod for pod in evicted if not pod.owner],
        "ignoring DaemonSet-managed Pods": kept,
    }
    shell.perform([{"drain": node.name}])
    shell.say(f"node/{node.name} {'already cordoned' if node.unschedulable else 'cordoned'}")
    for text, listed in warnings.items():
        if listed:
            shell.say(f"Warning: {text}: {', '.join('/'.join(pod.key) for pod in listed)}")
    shell.say(*(f"evicting pod {'/'.join(pod.key)}" for pod in evicted))


@click.command()
@click.argument("words", nargs=-1, metavar="nodes NODE KEY[=VALUE]:EFFECT[-]")
@click.option("--overwrite", is_flag=True, help="Replace one with that key and effect.")
@pass_shell
def taint(shell: Shell, words: tuple[str, ...], overwrite: bool) -> None:
    """Add a taint to NODE, or with a final - take it off."""
    node, (text, *more) = _node_and_rest(shell, words)
    pair, _, effect = text.removesuffix("-").partition(":")
    key, _, value = pair.partition("=")
    if more or not key or (effect not in EFFECTS and (effect or not text.endswith("-"))):
        raise InputError(f"expected one KEY[=VALUE]:EFFECT, with one of {', '.join(EFFECTS)}")
    others = (each for each in node.taints if each.key != key or effect not in ("", each.effect))
    kept, new = list(map(taint_data, others)), taint_data(Taint(key, effect, value))
    is_there = len(kept) < len(node.taints)
    if text.endswith("-"):
        if not is_there:
            raise Refusal(f'error: taint "{text[:-1]}" not found')
        patch_each(shell, [(node, {"spec": {"taints": kept}})], "untainted")
    elif not is_there:
        shell.perform([{"taint": {"node": node.name, **new}}])
        shell.say(f"node/{node.name} tainted")
    elif overwrite:
        patch_each(shell, [(node, {"spec": {"taints": [new, *kept]}})], "modified")
    else:
        has = f"already has {key} taint(s) with same effect(s)"
        raise Refusal(f"error: node {node.name} {has} and --overwrite is false")


@click.command()
@click.argument("words", nargs=-1, metavar="nodes NODE KEY=VALUE|KEY-...")
@click.option("--overwrite", is_flag=True, help="Always on.")
@pass_shell
def label(shell: Shell, words: tuple[str, ...], overwrite: bool) -> None:
    """Set labels of NODE, or with a final - take them off."""
    node, texts = _node_and_rest(shell, words)
    if node.labels is None:
        raise InputError(f"{node.name} matches every selector; list `nodes` in the Scenario")
    labels: Data = {}
    for key, sign, value in (text.partition("=") for text in texts):
        if not (sign or key.endswith("-")):
            raise InputError(f"expected KEY=VALUE or KEY-, but found {key!r}")
        labels |= {key: value} if sign else {key[:-1]: None}
    outcome = "unlabeled" if set(labels.values()) == {None} else "labeled"
    patch_each(shell, [(node, {"metadata": {"labels": labels}})], outcome)


def taint_data(taint: Taint) -> Data:
    return {key: value for key, value in taint._asdict().items() if value}


def _node_and_rest(shell: Shell, words: tuple[str, ...]) -> tuple[Node, tuple[str, ...]]:
    words = (*words[0].split("/", 1), *words[1:]) if words else ()
    if len(words) < 3:
        raise click.UsageError("too few arguments", click.get_current_context())
    return _node(shell, words[1], words[0]), words[2:]
