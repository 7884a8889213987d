"""What a command's output may be piped through."""

import re
from collections.abc import Callable

import click

from volsim._errors import InputError

Filter = Callable[[list[str]], list[str]]
_lines_option = click.option("-n", "--lines", type=click.IntRange(0), default=10, metavar="N")


@click.command()
@click.argument("pattern")
@click.option("-i", "--ignore-case", is_flag=True)
@click.option("-v", "--invert-match", is_flag=True)
@click.option("-c", "--count", is_flag=True)
@click.option("-E", "--extended-regexp", is_flag=True)
@click.option("-F", "--fixed-strings", is_flag=True)
@click.option("-A", "--after-context", "after", type=click.IntRange(0), default=0, metavar="N")
@click.option("-B", "--before-context", "before", type=click.IntRange(0), default=0, metavar="N")
def grep(pattern: str, after: int, before: int, **flags: bool) -> Filter:
    """Keep the lines that match PATTERN."""
    if flags["fixed_strings"]:
        pattern = re.escape(pattern)
    elif not flags["extended_regexp"]:  # in a basic one, a backslash makes these special
        swap = {c: f"\\{c}" for c in "|(){}+?"} | {f"\\{c}": c for c in "|(){}+?"}
        pattern = re.sub(r"\\?.", lambda found: swap.get(found[0], found[0]), pattern)
    try:
        search = re.compile(pattern, re.IGNORECASE if flags["ignore_case"] else 0).search
    except re.error as error:
        raise InputError(f"grep: {error}") from None

    def keep(lines: list[str]) -> list[str]:
        hits = [n for n, line in enumerate(lines) if bool(search(line)) != flags["invert_match"]]
        kept = {m for n in hits for m in range(max(0, n - before), min(len(lines), n + after + 1))}
        return [str(len(hits))] if flags["count"] else [lines[n] for n in sorted(kept)]

    return keep


@click.command()
@_lines_option
def head(lines: int) -> Filter:
    """Keep the first N lines."""
    return lambda output: output[:lines]


@click.command()
@_lines_option
def tail(lines: int) -> Filter:
    """Keep the last N lines."""
    return lambda output: output[-lines:] if lines else []


@click.command()
@click.option("-l", "--lines", is_flag=True, required=True)
def wc(lines: bool) -> Filter:
    """Count the lines."""
    if not lines:
        raise InputError("wc: only `wc -l` is here")
    return lambda output: [str(len(output))]


FILTERS = {"grep": grep, "head": head, "tail": tail, "wc": wc}


def read_filter(words: list[str]) -> Filter:
    if not words or words[0] not in FILTERS:
        raise InputError(f"after a | there may be {', '.join(FILTERS)}")
    name, *arguments = words
    if name in ("head", "tail"):
        arguments = [re.sub(r"^-(\d+)$", r"-n\1", each) for each in arguments]
    with FILTERS[name].make_context(name, arguments, help_option_names=[]) as context:
        made: Filter = FILTERS[name].invoke(context)
        return made
