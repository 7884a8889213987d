"""Builds what a notebook shows of a result: a summary and a picture."""

from base64 import b64encode

from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._views.html.templates import fill
from volsim._views.plot.files import picture_of
from volsim._views.plot.svg import svg_of
from volsim._views.story import story
from volsim._views.timeline import clock_time

MOST_FINDINGS = 8


def cell(*results: Result, text: str = "", signature: str = "") -> str:
    """Returns the HTML of a cell. `text` is shown first, as it would be printed."""
    runs = []
    for result in map(recorded, results):
        picture = b64encode(svg_of(picture_of(result, signature=signature)).encode()).decode()
        shown = signature if signature in result.signatures else ""
        lines = story(result, shown) if result.departures else []
        runs.append((result, [(clock_time(time), what) for time, what in lines], picture))
    return fill("notebook.html", text=text, runs=runs, most=MOST_FINDINGS)
