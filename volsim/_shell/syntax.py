"""Splits a line into commands, pipes and redirections.

It differs from a system shell in two ways. `<` and `>` are plain characters inside a word, as in
`<web-0>`. A backslash is plain too unless it comes before a space, a quote or an operator, so that
a Windows path stays as it was typed.
"""

import re
from collections.abc import Iterator

from attrs import Factory, define

from volsim._errors import InputError

_ESCAPED = r"""\\[ '"|;&()]"""
_SINGLE_QUOTED, _DOUBLE_QUOTED = r"'[^']*'", r'"(?:\\"|[^"])*"'
_QUOTED = re.compile(f"{_ESCAPED}|{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}")
_EXPANSION = re.compile(r"(?<!\\)\$[A-Za-z_({?]|`")
_TOKEN = re.compile(
    rf"""(?P<comment>\#.*)
    | (?P<operator>2>&1 | 2>\s*/dev/null | >>? | && | \|\| | [|;&] | <(?=\s|/|$))
    | (?P<word>(?:{_QUOTED.pattern}|[^\s'"|;&])+)
    | (?P<unclosed>\S)""",
    re.VERBOSE | re.DOTALL,
)


@define
class Pipeline:
    """One command, with the filters that follow it."""

    text: str = ""
    commands: list[list[str]] = Factory(lambda: [[]])
    needs_success: bool = False  # whether `&&` comes before it
    target: str = ""  # the file after `>` or `>>`
    appends: bool = False
    joins_errors: bool = False  # `2>&1`
    hides_errors: bool = False  # `2>/dev/null`


def pipelines(line: str) -> list[Pipeline]:
    """Returns the commands of a line, in order. Empty ones are left out."""
    found, start, tokens = [Pipeline()], 0, _tokens(line)
    for token in tokens:
        current, operator = found[-1], token["operator"]
        if operator in (";", "&&"):
            found.append(Pipeline(needs_success=operator == "&&"))
            start = token.end()
            continue
        if not operator:
            current.commands[-1].append(_unquoted(token["word"]))
        elif operator == "|":
            current.commands.append([])
        elif operator == "2>&1":
            current.joins_errors = True
        elif operator.startswith("2>"):
            current.hides_errors = True
        elif operator in (">", ">>"):
            if not ((file := next(tokens, None)) and file["word"]):
                raise InputError(f"a file must follow {operator}")
            current.target, current.appends, token = _unquoted(file["word"]), operator == ">>", file
        else:
            raise InputError(f"this shell has no {operator}; it has |, ;, &&, > and >>")
        current.text = line[start : token.end()].strip()
    return [each for each in found if each.text]


def _tokens(line: str) -> Iterator[re.Match[str]]:
    for token in _TOKEN.finditer(line):
        if token["unclosed"]:
            raise InputError("a quotation is not closed")
        if not token["comment"]:
            yield token


def _unquoted(word: str) -> str:
    expanding = _QUOTED.sub(lambda found: found[0] if found[0].startswith('"') else " ", word)
    if _EXPANSION.search(expanding):
        raise InputError(f"{word}: this shell has no variables or $(...); use `'` for a plain $")

    def inside(found: re.Match[str]) -> str:
        if found[0].startswith("\\"):
            return found[0][1:]
        text = found[0][1:-1]
        return text.replace('\\"', '"') if found[0].startswith('"') else text

    return _QUOTED.sub(inside, word)
