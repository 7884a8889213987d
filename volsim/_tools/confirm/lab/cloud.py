"""The storage back end: each volume's data, and the nodes it is attached to."""

from pathlib import Path
from urllib.parse import quote

from volsim._tools.confirm.lab.calls import CallError
from volsim._tools.confirm.lab.common import STATE


def data(volume: str) -> str:
    return str(_folder("storage", volume))


def attached_nodes(volume: str) -> list[str]:
    return sorted(path.name for path in _folder("attached", volume).iterdir())


def attach(volume: str, node: str, exclusive: bool) -> None:
    others = [other for other in attached_nodes(volume) if other != node]
    if exclusive and others:
        raise CallError("FailedPrecondition", f"{volume} is attached to {others[0]}")
    (_folder("attached", volume) / node).touch()


def detach(volume: str, node: str) -> None:
    (_folder("attached", volume) / node).unlink(missing_ok=True)


def _folder(purpose: str, volume: str) -> Path:
    folder = STATE / purpose / quote(volume, safe="")
    folder.mkdir(parents=True, exist_ok=True)
    return folder
