"""Unrendered `{{ ... }}`: hidden from the YAML parser, and refused only where it matters."""

import re

UNRENDERED = "this is an unrendered template, {{ ... }}; render it first, as with `helm template`"
_TEMPLATE = re.compile(r"\{\{ *`[^`\n]*` *\}\}|\{\{(?:(?!\{\{).)*?\}\}")  # one may quote another
_AS_A_VALUE = re.compile(r"( *)[^\s#:]+: *\{\{.*\}\} *")
# To characters for private use, which mean nothing to YAML.
_HIDE = {code: 0xF0000 + code for code in (ord("\t"), *range(ord(" "), ord("~") + 1))}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}


def is_template(content: object) -> bool:
    return isinstance(content, str) and "{{" in content and "}}" in content


def hidden(text: str) -> str:
    return _TEMPLATE.sub(lambda found: found[0].translate(_HIDE), text)


def shown(text: str) -> str:
    return text if text.isascii() else text.translate(_SHOW)


def line_to_blame(lines: list[str], suspects: list[int]) -> int | None:
    """Finds a line that is a template, such as `{{- if }}`, near those where parsing failed."""
    last = min(max(suspects), len(lines) - 1)
    above = (n for n in range(last - 1, -1, -1) if lines[n].strip()[:1] not in ("", "#"))
    unclosed = (n for n in range(last) if "}}" not in lines[n])
    previous = next(above, last)
    if previous < last and _opens_a_block(lines[previous], lines[last]):
        return previous
    candidates = (*sorted((*suspects, previous)), *unclosed)
    return next((n for n in candidates if n <= last and lines[n].lstrip().startswith("{{")), None)


def _opens_a_block(line: str, following: str) -> bool:
    """Says whether a key's value is a template, and the following line is indented under it."""
    found = _AS_A_VALUE.fullmatch(line)
    return found is not None and following.startswith(f"{found[1]} ")
