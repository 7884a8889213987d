"""The filters that may follow a pipe, such as grep. Each also reads files that it is given."""

import json
import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

import click

from volsim._errors import InputError
from volsim._shell.json_path import values_at

Transform = Callable[[list[str]], list[str]]
_lines_option = click.option("-n", "--lines", type=click.IntRange(0), default=10, metavar="N")
_AWK = re.compile(r"\s*\{\s*print\s+(\$(?:\d+|NF)(?:\s*,\s*\$(?:\d+|NF))*)\s*;?\s*\}\s*")
_JQ_PATH = re.compile(r"""(?:\.[A-Za-z_]\w*|\.?\[-?\d*\]|\.?\["[^"]*"\])+|\.""")


class Filter(NamedTuple):
    apply: Transform
    files: tuple[str, ...]
    no_match: list[str] | None  # what grep prints if it finds nothing, and so fails


def _filter(function: Callable[..., Transform]) -> click.Command:
    command = click.command(function)
    command.params.append(click.Argument(["files"], nargs=-1, metavar="[FILE]..."))
    return command


@_filter
@click.argument("pattern")
@click.option("-i", "--ignore-case", is_flag=True)
@click.option("-v", "--invert-match", is_flag=True)
@click.option("-c", "--count", is_flag=True)
@click.option("-o", "--only-matching", is_flag=True)
@click.option("-w", "--word-regexp", is_flag=True)
@click.option("-E", "--extended-regexp", is_flag=True)
@click.option("-F", "--fixed-strings", is_flag=True)
@click.option("-A", "--after-context", "after", type=click.IntRange(0), default=0, metavar="N")
@click.option("-B", "--before-context", "before", type=click.IntRange(0), default=0, metavar="N")
@click.option("-C", "--context", "around", type=click.IntRange(0), default=0, metavar="N")
def grep(pattern: str, after: int, before: int, around: int, **flags: bool) -> Transform:
    """Keep the lines that match PATTERN."""
    if flags["fixed_strings"]:
        pattern = re.escape(pattern)
    elif not flags["extended_regexp"]:  # in a basic one, a backslash makes these special
        swap = {c: f"\\{c}" for c in "|(){}+?"} | {f"\\{c}": c for c in "|(){}+?"}
        pattern = re.sub(r"\\?.", lambda found: swap.get(found[0], found[0]), pattern)
    if flags["word_regexp"]:
        pattern = rf"(?<!\w)(?:{pattern})(?!\w)"
    try:
        wanted = re.compile(pattern, re.IGNORECASE if flags["ignore_case"] else 0)
    except re.error as error:
        raise InputError(f"grep: {error}") from None
    before, after = before or around, after or around

    def keep(lines: list[str]) -> list[str]:
        matching = (bool(wanted.search(line)) for line in lines)
        hits = [n for n, matches in enumerate(matching) if matches != flags["invert_match"]]
        if flags["count"]:
            return [str(len(hits))]
        if flags["only_matching"]:
            return [found[0] for n in hits for found in wanted.finditer(lines[n]) if found[0]]
        kept = {m for n in hits for m in range(max(0, n - before), min(len(lines), n + after + 1))}
        return [lines[n] for n in sorted(kept)]

    return keep


@_filter
@_lines_option
def head(lines: int) -> Transform:
    """Keep the first N lines."""
    return lambda output: output[:lines]


@_filter
@_lines_option
def tail(lines: int) -> Transform:
    """Keep the last N lines."""
    return lambda output: output[-lines:] if lines else []


@_filter
@click.option("-l", "--lines", is_flag=True)
def wc(lines: bool) -> Transform:
    """Count the lines."""
    if not lines:
        raise InputError("wc: only `wc -l` is here")
    return lambda output: [str(len(output))]


@_filter
@click.option("-r", "--reverse", is_flag=True)
@click.option("-u", "--unique", is_flag=True)
def sort(reverse: bool, unique: bool) -> Transform:
    """Sort the lines."""
    return lambda output: sorted(set(output) if unique else output, reverse=reverse)


@_filter
@click.option("-c", "--count", is_flag=True)
def uniq(count: bool) -> Transform:
    """Drop each line that repeats the one before."""
    return lambda output: [
        f"{len(list(group)):7} {line}" if count else line for line, group in groupby(output)
    ]


@_filter
@click.option("-d", "--delimiter", default="\t", metavar="CHARACTER")
@click.option("-f", "--fields", required=True, metavar="N,...")
def cut(delimiter: str, fields: str) -> Transform:
    """Keep some fields of each line."""
    if len(delimiter) != 1 or not re.fullmatch(r"[1-9][0-9]{0,5}(,[1-9][0-9]{0,5})*", fields):
        raise InputError("cut: give one character and a list of fields, as in `cut -d' ' -f1,2`")
    numbers = set(map(int, fields.split(",")))

    def keep(line: str) -> str:
        cells = line.split(delimiter)
        kept = [cell for number, cell in enumerate(cells, 1) if number in numbers]
        return delimiter.join(kept) if len(cells) > 1 else line

    return lambda output: list(map(keep, output))


@_filter
@click.argument("program")
@click.option("-F", "separator", metavar="TEXT")
def awk(program: str, separator: str | None) -> Transform:
    """Print some fields of each line, as in `awk '{print $1, $NF}'`."""
    if not (found := _AWK.fullmatch(program)):
        raise InputError("awk: only '{print $1, $2}' is here; use grep to choose lines")
    names = re.findall(r"\$(\w+)", found[1])

    def keep(line: str) -> str:
        cells = [line, *line.split(separator or None)]
        known = {str(number): cell for number, cell in enumerate(cells)} | {"NF": cells[-1]}
        return " ".join(known.get(name, "") for name in names)

    return lambda output: list(map(keep, output))


@_filter
@click.argument("path", default=".")
@click.option("-r", "--raw-output", is_flag=True)
@click.option("-c", "--compact-output", is_flag=True)
def jq(path: str, raw_output: bool, compact_output: bool) -> Transform:
    """Show what lies at a path in JSON, as in `jq '.items[].metadata.name'`."""
    if not _JQ_PATH.fullmatch(path):
        raise InputError("jq: only a path such as .items[].spec is here; for more, use -o jsonpath")
    as_jsonpath = path.replace(".[", "[").replace("[]", "[*]")

    def written(value: object) -> str:
        if raw_output and isinstance(value, str):
            return json.dumps(value, ensure_ascii=False)[1:-1]
        if compact_output:
            return json.dumps(value, separators=(",", ":"))
        return json.dumps(value, indent=2)

    def keep(lines: list[str]) -> list[str]:
        try:
            values = values_at(as_jsonpath, json.loads("\n".join(lines))) if lines else []
        except ValueError:
            raise InputError("jq: its input is not JSON; give kubectl `-o json`") from None
        if lines and not values and "[]" not in path:
            values = [None]
        return [row for value in values for row in written(value).split("\n")]

    return keep


@_filter
def less() -> Transform:
    """Pass the lines on as they are. So do `more` and `cat`."""
    return list


FILTERS = {str(each.name): each for each in (grep, head, tail, wc, sort, uniq, cut, awk, jq, less)}


def read_filter(words: list[str]) -> Filter:
    name, *arguments = words or [""]
    name = "less" if name in ("more", "cat") else name
    if name not in FILTERS:
        raise InputError(f"after a | there may be {', '.join(FILTERS)}")
    if name in ("head", "tail"):
        arguments = [re.sub(r"^-(\d+)$", r"-n\1", each) for each in arguments]
    with FILTERS[name].make_context(name, arguments, help_option_names=[]) as context:
        files = context.params.pop("files")
        apply = FILTERS[name].invoke(context)
        return Filter(apply, files, apply([]) if name == "grep" else None)
