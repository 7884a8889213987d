"""kubectl patch."""

from typing import Any

import click

from volsim._errors import InputError
from volsim._scenario.reading.document import Value, read_documents
from volsim._shell.data import Data
from volsim._shell.kubectl import options
from volsim._shell.kubectl.changing import chosen, patch_each
from volsim._shell.kubectl.documents import as_data
from volsim._shell.shell import Shell, pass_shell
from volsim_models.api.objects import ApiObject


@click.command()
@options.objects_argument
@click.option("-p", "--patch", "text", required=True, metavar="JSON")
@click.option("--type", "how", type=click.Choice(["strategic", "merge"]), default="strategic")
@options.namespace_option
@pass_shell
def patch(shell: Shell, /, words: tuple[str, ...], text: str, how: str, **flags: Any) -> None:
    """Change fields of an object."""
    documents = read_documents(text.encode(errors="replace"), "--patch")
    if len(documents) != 1 or not documents[0].mapping():
        raise InputError("--patch: expected one mapping, in JSON or YAML")
    if how == "strategic" and _merges_lists(documents[0]):
        raise InputError("merging lists is not modelled; --type merge replaces them")
    items = chosen(shell, words, flags)
    before = {item.uid: _shown(shell, item) for item in items}
    patches = [(item, documents[0].plain()) for item in items]
    patch_each(shell, patches, "patched", lambda item: _shown(shell, item) == before[item.uid])


def _shown(shell: Shell, item: ApiObject) -> Data | None:
    """Returns the object as it is now, without its status. None means that it has gone."""
    live = shell.cluster.api.by_uid.get(item.uid)
    return as_data(shell, [live], single=True) | {"status": None} if live else None


def _merges_lists(value: Value) -> bool:
    if isinstance(value.content, dict):
        return any(map(_merges_lists, value.content.values()))
    return isinstance(value.content, list) and bool(value.content)
