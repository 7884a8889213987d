"""kubectl create and kubectl run, which can make a manifest from their flags."""

from typing import Any

import click

from volsim._errors import InputError
from volsim._scenario.reading.document import value_of
from volsim._shell.data import Data
from volsim._shell.kubectl import options
from volsim._shell.kubectl.apply import Application, read_files
from volsim._shell.shell import Shell, pass_shell


@click.command()
@click.argument("words", nargs=-1, metavar="[configmap NAME | secret generic NAME]")
@options.files_option
@click.option("--from-literal", "literals", multiple=True, metavar="KEY=VALUE")
@options.namespace_option
@pass_shell
def create(shell: Shell, /, words: tuple[str, ...], files: tuple[str, ...], **flags: Any) -> None:
    """Create what FILE has, or a ConfigMap or a Secret."""
    if any("=" not in each for each in flags["literals"]):
        raise InputError("--from-literal: expected KEY=VALUE")
    data = dict(each.split("=", 1) for each in flags["literals"])
    match words:
        case []:
            Application(shell, updates=False).apply(read_files(shell, files, flags["namespace"]))
        case ["configmap" | "cm", name]:
            _create(shell, "ConfigMap", name, flags["namespace"], {"data": data})
        case ["secret", "generic", name]:
            shell.line = f"kubectl create secret generic {name} ..."  # `history` shows no value
            _create(shell, "Secret", name, flags["namespace"], {"stringData": data})
        case _:
            known = "`configmap NAME` and `secret generic NAME`"
            raise InputError(f"kubectl create has only {known}; use `kubectl apply -f FILE`")


@click.command()
@click.argument("name")
@click.option("--image", required=True, metavar="IMAGE")
@options.namespace_option
@pass_shell
def run(shell: Shell, name: str, image: str, namespace: str | None) -> None:
    """Create a pod that has no volumes."""
    spec = {"containers": [{"name": name, "image": image}]}
    _create(shell, "Pod", name, namespace, {"spec": spec}, labels={"run": name})


def _create(
    shell: Shell, kind: str, name: str, namespace: str | None, fields: Data, **more: object
) -> None:
    metadata = {"name": name, "namespace": namespace or shell.namespace, **more}
    manifest = {"apiVersion": "v1", "kind": kind, "metadata": metadata, **fields}
    Application(shell, updates=False).apply([value_of(manifest, f"{kind.lower()}/{name}")])
