"""Builds the page as one file with its data, style and scripts. It may fetch nothing."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from volsim._collector import collecting_rarely
from volsim._errors import InputError
from volsim._search.explore import Exploration
from volsim._sim.result import Result
from volsim._sim.runs import recorded, run
from volsim._text import printable
from volsim._tools.check.check import Check
from volsim._tools.check.comparison import Evidence
from volsim._views.html.frames import Replay, add_frames, listed_findings
from volsim._views.html.pairing import pair
from volsim._views.html.playback import run_json
from volsim._views.html.scope import pods_of
from volsim._views.html.summary import check_json, search_json
from volsim._views.html.templates import fill, joined
from volsim._views.labels import PodLabels
from volsim_models.core.lifecycles import LIFECYCLES

_STYLES = ("page.css", "timeline.css", "panels.css", "narrow.css")
_SCRIPTS = (
    *("dom.js", "run.js", "following.js", "timeline.js", "panels.js", "machines.js"),
    *("waits.js", "side.js", "summary.js", "main.js"),
)


def check_name(path: Path) -> None:
    """Refuses any suffix but .html, so that a slip cannot overwrite a manifest or a fix."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a page's name must end in .html")


def page_of_run(result: Result, signature: str = "", search: Exploration | None = None) -> str:
    """Gives the page of one run, beside the typical run if it departs from that.

    If a `search` found the run, the page also lists what else that found.
    """
    sides = {"": result}
    if result.departures:
        sides = {"This order": result, "Default order": run(result.scenario)}
    searched = search_json(search, result.signatures) if search else None
    return _page(sides, signature, result.scenario.title, {"search": searched})


def page_of_replay(replay: Replay) -> str:
    """Gives the page of a typical run whose frames were taken as it was made."""
    return _document({"": replay}, replay.result.scenario.title, {"search": None})


def page_of_evidence(evidence: Evidence, check: Check | None = None) -> str:
    """Gives the page of one plan without a fix and with it, and the outcome of its `check`."""
    sides = {"Without the fix": evidence.before, "With the fix": evidence.after}
    checked = check_json(check) if check else None
    return _page(sides, evidence.signature, evidence.after.scenario.title, {"check": checked})


def _page(sides: dict[str, Result], signature: str, title: str, context: dict[str, Any]) -> str:
    results = [recorded(each) for each in sides.values()]
    replays = [Replay(r, PodLabels(r.trace), listed_findings(r, signature)) for r in results]
    preferred = [pod for each in replays for pod in pods_of(each.findings, each.labels)]
    for each in replays:
        with collecting_rarely():
            add_frames(each, preferred)
    return _document(dict(zip(sides, replays, strict=True)), title, context)


def _document(sides: dict[str, Replay], title: str, context: dict[str, Any]) -> str:
    replays, results = list(sides.values()), [each.result for each in sides.values()]
    data: dict[str, Any] = context | {
        "lifecycles": [
            (each.name, [(state, list(events.items())) for state, events in each.table.items()])
            for each in LIFECYCLES
        ],
        "runs": [run_json(each, label) for label, each in sides.items()],
        "pairing": pair(*replays)._asdict() if len(replays) == 2 else None,
        "assumed": results[0].assumed,
        "skipped": results[0].scenario.notes.skipped,
    }
    text = json.dumps(_printable(data), separators=(",", ":"))
    style, script = joined(*_STYLES), f'"use strict";\n{joined(*_SCRIPTS)}'
    return fill(
        "page.html",
        title=title,
        results=results,
        data=text.replace("<", r"\u003c"),  # so that no name can end its element
        style=style,
        script=script,
        policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; "
        f"script-src {_hash(script)}",
    )


def _printable(data: object) -> object:
    if isinstance(data, str):
        return printable(data)
    if isinstance(data, dict):
        return {key: _printable(value) for key, value in data.items()}
    return list(map(_printable, data)) if isinstance(data, list | tuple) else data


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
