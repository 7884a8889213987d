"""Builds what a notebook shows of a result: a summary and a picture."""

from base64 import b64encode

from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._views.html.templates import fill
from volsim._views.plot.slide import render
from volsim._views.story import story
from volsim._views.timeline import clock_time, timeline

MOST_FINDINGS = 8


def cell(*results: Result, text: str = "", signature: str = "") -> str:
    """Returns the HTML of a cell. `text` is shown first, as it would be printed."""
    runs = []
    for result in map(recorded, results):
        picture = b64encode(render("svg", timeline(result))).decode()
        shown = signature if signature in result.signatures else ""
        lines = story(result, shown) if result.departures else []
        runs.append((result, [(clock_time(time), what) for time, what in lines], picture))
    return fill("notebook.html", text=text, runs=runs, most=MOST_FINDINGS)
