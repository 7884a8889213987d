"""Takes off what pasting adds to YAML: fences, prompts, indentation and odd spaces."""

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


def unwrapped(text: str) -> str:
    """Returns the YAML in the text, with its line numbers. An indented fence or prompt is data."""
    for odd, plain in _SPACES.items():
        text = text.replace(odd, plain)
    text = _dedented(text)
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
