"""kubectl get, and kubectl events."""

from itertools import groupby
from typing import Any

import click

from volsim._errors import InputError
from volsim._shell.kubectl import options
from volsim._shell.kubectl.cells import aligned, pairs
from volsim._shell.kubectl.documents import dumped
from volsim._shell.kubectl.events import Series, all_events, event_row
from volsim._shell.kubectl.kinds import BY_NAME, EVENTS, find, kind_named, labels_of, read_wanted
from volsim._shell.kubectl.tables import Row, row_of
from volsim._shell.shell import Shell, pass_shell
from volsim_models.api.objects import ApiObject, Pod

_SORTS = (".lastTimestamp", ".metadata.creationTimestamp", ".firstTimestamp", ".metadata.name")


@click.command()
@options.objects_argument
@click.option("-o", "--output", default="", metavar="wide|name|yaml|json")
@options.namespace_option
@options.all_namespaces_option
@options.selector_option
@click.option("--field-selector", default="", metavar="FIELD=VALUE")
@click.option("--sort-by", default="", metavar="FIELD")
@click.option("--show-labels", is_flag=True)
@click.option("--no-headers", is_flag=True)
@click.option("-w", "--watch", is_flag=True, hidden=True)
@pass_shell
def get(shell: Shell, /, words: tuple[str, ...], output: str, **flags: Any) -> None:
    """List objects, or events."""
    if flags["watch"]:
        raise InputError("--watch: time stands still here; `step` and `advance` tell what happens")
    if output not in ("", "wide", "name", "yaml", "json"):
        raise InputError(f"--output: expected wide, name, yaml or json, not {output!r}")
    order = "." + flags["sort_by"].strip("{}").lstrip(".")
    if flags["sort_by"] and order not in _SORTS:
        raise InputError(f"--sort-by: expected one of {', '.join(_SORTS)}")
    wanted = read_wanted(words)
    namespace = options.scope(shell, flags["namespace"], flags["all_namespaces"])
    if wanted == [(EVENTS, "")]:
        if output not in ("", "wide"):
            raise InputError("--output: events are shown only as a table")
        _print_rows(shell, _event_rows(shell, namespace, order, bool(output), flags), flags)
        if not shell.output:
            shell.complain(options.nothing_found(namespace))
        return
    items = find(shell, wanted, namespace, flags["selector"])
    items = [item for item in items if _selected(_fields(item), flags["field_selector"])]
    if order == ".metadata.creationTimestamp":
        items.sort(key=lambda item: (item.kind, shell.run.created[item.uid]))
    if output == "name":
        shell.say(*(BY_NAME[item.kind].naming(item.name) for item in items))
    elif output in ("yaml", "json"):
        single = len(wanted) == 1 and bool(wanted[0][1])
        if items or not single:
            shell.say(dumped(shell, items, single, output))
    elif items:
        _print_tables(shell, items, bool(output), len({kind for kind, _ in wanted}) > 1, flags)
    elif not shell.complaints:
        namespaced = any(kind.namespaced for kind, _ in wanted)
        shell.complain(options.nothing_found(namespace if namespaced else None))


@click.command()
@click.option("--for", "subject", metavar="KIND/NAME")
@click.option("--types", default="Normal,Warning", metavar="TYPE,...")
@options.namespace_option
@options.all_namespaces_option
@pass_shell
def events(
    shell: Shell, subject: str | None, types: str, namespace: str | None, all_namespaces: bool
) -> None:
    """List events in order of time."""
    namespace = options.scope(shell, namespace, all_namespaces)
    about = [f"{kind.name}/{name}" for kind, name in read_wanted([subject])] if subject else []
    rows = []
    for each in all_events(shell):
        event, (kind, _, name) = each.event, each.event.object.partition("/")
        typed = event.type.lower() in types.lower().split(",")
        if typed and namespace in (None, each.namespace) and about in ([], [event.object]):
            row = event_row(each, shell.run.now, False)
            row |= {"LAST SEEN": each.age(shell.run.now), "OBJECT": f"{BY_NAME[kind].title}/{name}"}
            rows.append(_spaced(row, each.namespace, all_namespaces))
    _print_rows(shell, rows, {})
    if not rows:
        shell.complain(options.nothing_found(namespace).replace("resources", "events"))


def _spaced(row: Row, namespace: str, shown: bool) -> Row:
    return {"NAMESPACE": namespace, **row} if shown and namespace else row


def _print_rows(shell: Shell, rows: list[Row], flags: dict[str, Any]) -> None:
    heading: list[list[object]] = [[*rows[0]]] if rows and not flags.get("no_headers") else []
    shell.say(*aligned([*heading, *([*row.values()] for row in rows)]))


def _print_tables(
    shell: Shell, items: list[ApiObject], wide: bool, mixed: bool, flags: dict[str, Any]
) -> None:
    for number, (kind, group) in enumerate(groupby(items, lambda item: item.kind)):
        rows = []
        for item in group:
            row = row_of(shell, item, wide)
            if mixed:
                row["NAME"] = BY_NAME[kind].naming(str(row["NAME"]))
            if flags["show_labels"]:
                row["LABELS"] = pairs(labels_of(shell, item))
            rows.append(_spaced(row, item.namespace, flags["all_namespaces"]))
        if number:
            shell.say("")
        _print_rows(shell, rows, flags)


def _event_rows(
    shell: Shell, namespace: str | None, order: str, wide: bool, flags: dict[str, Any]
) -> list[Row]:
    found = [each for each in all_events(shell) if namespace in (None, each.namespace)]
    found = [each for each in found if _selected(_event_fields(each), flags["field_selector"])]
    if order != ".lastTimestamp":
        found.sort(key=lambda each: each.first)
    if order in (".", ".metadata.name"):  # which begins with that of its object
        found.sort(key=lambda each: (each.namespace, each.event.object.partition("/")[2] + "."))
    rows = [(event_row(each, shell.run.now, wide), each.namespace) for each in found]
    return [_spaced(*each, flags["all_namespaces"]) for each in rows]


def _fields(item: ApiObject) -> dict[str, str]:
    fields = {"metadata.name": item.name, "metadata.namespace": item.namespace}
    if isinstance(item, Pod):
        fields |= {"spec.nodeName": item.node, "status.phase": item.status.phase}
    return fields


def _event_fields(series: Series) -> dict[str, str]:
    kind, _, name = series.event.object.partition("/")
    about = {"involvedObject.kind": kind_named(kind).title, "involvedObject.name": name}
    return about | {"reason": series.event.reason, "type": series.event.type}


def _selected(fields: dict[str, str], selector: str) -> bool:
    met = True
    for term in filter(None, selector.split(",")):
        key, _, value = term.replace("==", "=").partition("=")
        if key.rstrip("!") not in fields:
            raise InputError(f"--field-selector: expected one of {', '.join(fields)}")
        met &= (fields[key.rstrip("!")] == value) != key.endswith("!")
    return met
