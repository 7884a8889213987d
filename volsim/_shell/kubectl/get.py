"""kubectl get, and kubectl events."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import click

from volsim._errors import InputError
from volsim._shell.data import Data
from volsim._shell.following import follow, pass_time_to
from volsim._shell.json_path import as_go_prints, filled, values_at
from volsim._shell.kubectl import options
from volsim._shell.kubectl.cells import NONE, aligned, pairs
from volsim._shell.kubectl.documents import as_data, dumped
from volsim._shell.kubectl.events import Series, all_events, event_row
from volsim._shell.kubectl.implied import IMPLIED
from volsim._shell.kubectl.kinds import BY_NAME, EVENTS, find, kind_named, read_wanted
from volsim._shell.kubectl.labels import labels_of
from volsim._shell.kubectl.tables import Row, age_of, row_of
from volsim._shell.narration import stamp
from volsim._shell.shell import Refusal, Shell, pass_shell
from volsim._shell.timing import read_duration
from volsim_models.api.objects import ApiObject, Pod

_PLAIN_FORMATS = ("", "wide", "name", "yaml", "json")
_FORMATS = "wide, name, yaml, json, jsonpath=TEMPLATE and custom-columns=HEADING:PATH,..."
_SORTS = (".lastTimestamp", ".metadata.creationTimestamp", ".firstTimestamp", ".metadata.name")


@click.command()
@options.objects_argument
@click.option("-o", "--output", default="", metavar="FORMAT", help=f"One of {_FORMATS}.")
@options.namespace_option
@options.all_namespaces_option
@options.selector_option
@click.option("--field-selector", default="", metavar="FIELD=VALUE")
@click.option("--sort-by", default="", metavar="FIELD")
@click.option("--show-labels", is_flag=True)
@click.option("--no-headers", is_flag=True)
@click.option("-w", "--watch", is_flag=True, help="Let time pass, and show each change.")
@click.option("--request-timeout", default="10m", metavar="DURATION", help="How far -w looks.")
@pass_shell
def get(shell: Shell, /, words: tuple[str, ...], output: str, **flags: Any) -> None:
    """List objects, or events."""
    format, argument = _read_output(output, watch=flags["watch"])
    order, wide = _read_order(flags["sort_by"]), bool(output)
    if words and words[0].lower() in IMPLIED:
        _print_implied(shell, words, output, flags)
        return
    wanted = read_wanted(words)
    namespace = options.scope(shell, flags["namespace"], flags["all_namespaces"])
    if wanted == [(EVENTS, "")]:
        _print_events(shell, namespace, order, output, flags)
        return

    def selected(quiet: bool) -> list[ApiObject]:
        items = find(shell, wanted, namespace, flags["selector"], quiet)
        items = [item for item in items if _selected(_fields(item), flags["field_selector"])]
        if order == ".metadata.creationTimestamp":
            items.sort(key=lambda item: (item.kind, shell.run.created[item.uid]))
        return items

    items, is_mixed = selected(quiet=False), len({kind for kind, _ in wanted}) > 1
    single = len(wanted) == 1 and bool(wanted[0][1])
    if single and not items:
        return
    if flags["watch"]:
        if is_mixed:
            raise Refusal("error: you may only specify a single resource type")
        _watch(shell, lambda: selected(quiet=True), wide, flags)
    elif format == "name":
        shell.say(*(BY_NAME[item.kind].naming(item.name) for item in items))
    elif format in ("yaml", "json"):
        shell.say(dumped(as_data(shell, items, single), format))
    elif format == "jsonpath":
        _print_template(shell, argument, as_data(shell, items, single))
    elif format == "custom-columns":
        _print_rows(shell, [_custom_row(shell, item, argument) for item in items], flags)
    elif items:
        _print_tables(shell, items, wide, is_mixed, flags)
    elif not shell.complaints:
        namespaced = any(kind.namespaced for kind, _ in wanted)
        shell.remark(options.nothing_found(namespace if namespaced else None))


def _read_output(output: str, watch: bool) -> tuple[str, str]:
    """Returns the format that --output names, and its template or columns."""
    format, _, argument = output.partition("=")
    if format not in (("jsonpath", "custom-columns") if argument else _PLAIN_FORMATS):
        raise InputError(f"--output: expected one of {_FORMATS}, not {output!r}")
    if watch and output not in ("", "wide"):
        raise InputError("--watch shows only tables; leave -o out, or use -o wide")
    return format, argument


def _read_order(sort_by: str) -> str:
    order = "." + sort_by.strip("{}").lstrip(".")
    if sort_by and order not in _SORTS:
        raise InputError(f"--sort-by: expected one of {', '.join(_SORTS)}")
    return order


def _print_events(
    shell: Shell, namespace: str | None, order: str, output: str, flags: dict[str, Any]
) -> None:
    if output not in ("", "wide") or flags["watch"]:
        raise InputError("events are shown only as a table; `advance` tells of new ones")
    _print_rows(shell, _event_rows(shell, namespace, order, output == "wide", flags), flags)
    if not shell.output:
        shell.remark(options.nothing_found(namespace))


def _print_implied(
    shell: Shell, words: tuple[str, ...], output: str, flags: dict[str, Any]
) -> None:
    if output not in ("", "wide") or flags["watch"]:
        raise InputError(f"{words[0]} are shown only as a table; leave -o and -w out")
    rows = IMPLIED[words[0].lower()](shell)
    rows = [row for row in rows if not words[1:] or row["NAME"] in words[1:]]
    _print_rows(shell, rows, flags)
    if not rows:
        shell.remark(options.nothing_found(None))


def _print_template(shell: Shell, template: str, data: Data) -> None:
    if text := filled(template, data):
        shell.say(*text.expandtabs().splitlines())
    else:
        shell.remark("(Nothing is there. Fields that are not modelled are left out; see -o yaml.)")


def _custom_row(shell: Shell, item: ApiObject, columns: str) -> Row:
    row: Row = {}
    data = as_data(shell, [item], single=True)
    for column in columns.split(","):
        heading, _, path = column.partition(":")
        if not path:
            raise InputError(f"custom-columns: expected HEADING:PATH, but found {column!r}")
        row[heading] = ",".join(map(as_go_prints, values_at(path.strip("{}"), data))) or NONE
    return row


def _watch(
    shell: Shell, selected: Callable[[], list[ApiObject]], wide: bool, flags: dict[str, Any]
) -> None:
    """Prints a row for each object, and again each time that it changes or goes."""
    rows: list[Row] = []
    shown: dict[str, tuple[ApiObject, Row]] = {}  # by UID

    def report() -> bool:
        before, present = len(rows), {item.uid: item for item in selected()}
        for uid in [each for each in shown if each not in present]:
            item, row = shown.pop(uid)
            rows.append(row | {"AGE": age_of(shell, item)})
        for uid, item in present.items():
            row = _spaced(row_of(shell, item, wide), item.namespace, flags["all_namespaces"])
            if uid not in shown or _without_ages(shown[uid][1]) != _without_ages(row):
                rows.append(row)
            shown[uid] = item, row
        return len(rows) > before

    report()
    limit = read_duration(flags["request_timeout"], "--request-timeout")
    end = stamp(shell.run.now + limit)
    if (last := follow(shell, limit, report)) is not None:
        pass_time_to(shell, last)
    _print_rows(shell, rows, flags)
    shell.remark(f"(The watch ends here: nothing more changes until {end}, at least.)")


def _without_ages(row: Row) -> list[str]:
    """Returns the cells without what changes by itself, as in AGE and in `3 (20s ago)`."""
    cells = (cell for name, cell in row.items() if name not in ("AGE", "DURATION"))
    return [str(cell).partition(" (")[0] for cell in cells]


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
            row = event_row(each, shell.run.now, wide=False)
            row |= {"LAST SEEN": each.age(shell.run.now), "OBJECT": f"{BY_NAME[kind].title}/{name}"}
            rows.append(_spaced(row, each.namespace, all_namespaces))
    _print_rows(shell, rows, {})
    if not rows:
        shell.complain(options.nothing_found(namespace).replace("resources", "events"))


def _spaced(row: Row, namespace: str, shown: bool) -> Row:
    return {"NAMESPACE": namespace, **row} if shown and namespace else row


def _print_rows(shell: Shell, rows: list[Row], flags: dict[str, Any]) -> None:
    table: list[list[object]] = [list(row.values()) for row in rows]
    if rows and not flags.get("no_headers"):
        table.insert(0, list(rows[0].keys()))
    shell.say(*aligned(table))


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
