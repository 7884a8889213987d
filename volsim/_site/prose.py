"""Turns a lesson's Markdown into a tree of elements, so that the page never parses markup."""

from base64 import b64encode
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from volsim._errors import InputError
from volsim._json import Json

_PICTURES = {".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg"}
_MARKDOWN = MarkdownIt().enable("table")
Element = str | Json  # text, or a tag with its children


def picture_files(folder: Path) -> dict[str, bytes]:
    """Reads the pictures that lie beside a lesson's text."""
    try:
        paths = (each for each in sorted(folder.iterdir()) if each.suffix in _PICTURES)
        return {each.name: each.read_bytes() for each in paths if each.is_file()}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def data_url(name: str, content: bytes) -> str:
    type = _PICTURES.get(Path(name).suffix, "application/octet-stream")
    return f"data:{type};base64,{b64encode(content).decode()}"


def elements_of(markdown: str, pictures: dict[str, bytes]) -> list[Element]:
    return _children(SyntaxTreeNode(_MARKDOWN.parse(markdown)), pictures)


def _children(node: SyntaxTreeNode, pictures: dict[str, bytes]) -> list[Element]:
    return [each for child in node.children for each in _elements(child, pictures)]


def _elements(node: SyntaxTreeNode, pictures: dict[str, bytes]) -> list[Element]:
    match node.type:
        case "text":
            return [node.content]
        case "html_block" | "html_inline":
            return [] if node.content.lstrip().startswith("<!--") else [node.content]
        case "softbreak":
            return [" "]
        case "code_inline":
            return [{"tag": "code", "children": [node.content]}]
        case "fence" | "code_block":
            return [{"tag": "pre", "children": [node.content.rstrip("\n")]}]
        case "image":
            name = str(node.attrs["src"]).removeprefix("./")
            if name not in pictures:  # the site fetches nothing from elsewhere
                return [f"(Picture: {node.content})"]
            return [{"tag": "img", "alt": node.content, "src": data_url(name, pictures[name])}]
        case "link":
            href = str(node.attrs["href"])
            return [{"tag": "a", "href": href, "children": _children(node, pictures)}]
    if node.type == "inline" or node.hidden:
        return _children(node, pictures)
    return [{"tag": node.tag, "children": _children(node, pictures)}]
