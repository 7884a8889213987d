"""Takes off what pasting adds to YAML: fences, prompts, banners, indentation and odd spaces."""

import json
import re
import textwrap
from itertools import groupby

_SPACES = {"\r\n": "\n", "\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}
_FENCE = re.compile(r"^(?:```|~~~)", re.MULTILINE)
_SHELL = re.compile(
    r"^(?:(?:[$%]|PS [^>\n]*>|\[?[\w.-]+@[^$#\n]*[$#]) |(?:kubectl|helm|kustomize|cat) +[-<\w]"
    r"|EOF *$)",
    re.MULTILINE,
)
# What Helm and kubectl print before or between manifests.
_BANNER = re.compile(
    r"^(?:(?:Pulled|Digest|NAME|LAST DEPLOYED|NAMESPACE|STATUS|REVISION|CHART|VERSION|APP_VERSION"
    r"|DESCRIPTION|TEST SUITE|HOOKS|MANIFEST|WARNING|Warning|\w+\.go:\d+):(?: .*)?"
    r'|Release ".*" (?:has been upgraded|does not exist).*)$',
    re.MULTILINE,
)
_HELM_SECTION = re.compile(
    r"^(?:(?:USER-SUPPLIED|COMPUTED) VALUES:$.*?(?=^(?:HOOKS|MANIFEST):$)|NOTES:$.*)",
    re.MULTILINE | re.DOTALL,
)
_SPACE = re.compile(r"\s*")


def unwrapped(text: str) -> str:
    """Returns the YAML in the text, with its line numbers. An indented fence or prompt is data."""
    for odd, plain in _SPACES.items():
        text = text.replace(odd, plain)
    text = _without_banners(_dedented(text))
    if "\n" not in text or not (_FENCE.search(text) or _SHELL.search(text)):
        return text
    lines = text.split("\n")
    if _FENCE.search(text):
        lines = _between_fences(lines)
    parts: list[str] = []
    for is_shell, group in groupby(lines, lambda line: bool(_SHELL.match(line))):
        part = list(group)
        parts += ["---"] * len(part) if is_shell else [_dedented("\n".join(part))]
    return "\n".join(parts)


def json_objects(text: str) -> list[str]:
    """Splits a stream of JSON objects, as jq prints them. Returns nothing for any other text."""
    objects: list[str] = []
    start, decoder = 0, json.JSONDecoder()
    if not re.match(r'\s*\{\s*"', text) or not re.search(r"\}\s*\{", text):
        return []
    while (first := _skip_space(text, start)) < len(text):
        try:
            _, end = decoder.raw_decode(text, first)
        except (ValueError, RecursionError):
            return [*objects, text[start:]] if text[first] == "{" else []
        objects.append(text[start:end])
        start = end
    return objects


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _without_banners(text: str) -> str:
    """Blanks the lines that Helm prints around a chart's manifests."""
    if not re.search(r"^kind:", text, re.MULTILINE):
        return text
    if "\nMANIFEST:\n" in text:
        text = _HELM_SECTION.sub(lambda section: "\n" * section[0].count("\n"), text)
    return _BANNER.sub("", text)


def _dedented(text: str) -> str:
    first = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
    return textwrap.dedent(text) if first else text


def _between_fences(lines: list[str]) -> list[str]:
    """Blanks the prose, and the blocks that hold no manifest, such as logs."""
    blocks: list[list[str]] = [[]]
    for line in lines:
        if _FENCE.match(line):
            blocks.append([])
        else:
            blocks[-1].append(line)
    kept: list[str] = []
    for block in blocks:
        text = "\n".join(block)
        is_manifest = re.search(r"""(?:^[ \t]*|[{,] *)["']?(?:kind|apiVersion)["']?:""", text, re.M)
        kept += [*(_dedented(text).split("\n") if is_manifest else [""] * len(block)), "---"]
    return kept[:-1]
