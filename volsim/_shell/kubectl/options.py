"""The flags that several of kubectl's commands share."""

import click

from volsim._shell.shell import Shell

objects_argument = click.argument("words", nargs=-1, metavar="KIND [NAME...]")
namespace_option = click.option("-n", "--namespace", metavar="NAME")
all_namespaces_option = click.option("-A", "--all-namespaces", is_flag=True)
selector_option = click.option("-l", "--selector", default="", metavar="LABELS")
files_option = click.option("-f", "--filename", "files", multiple=True, metavar="FILE")


def scope(shell: Shell, namespace: str | None, everywhere: bool = False) -> str | None:
    return None if everywhere else namespace or shell.namespace


def nothing_found(namespace: str | None) -> str:
    return f"No resources found in {namespace} namespace." if namespace else "No resources found"
