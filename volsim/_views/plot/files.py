"""Chooses the picture that suits a run, and writes it to a file."""

from pathlib import Path
from typing import TYPE_CHECKING

from volsim._errors import InputError
from volsim._output import write_whole
from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._views.selection import NO_SELECTION, Picture, Selection

if TYPE_CHECKING:
    from volsim._views.plot.sheet import Sheet

MOST_CHOSEN_LANES = 300


def plot_format(path: Path) -> str:
    if (format := path.suffix.lower().lstrip(".")) not in ("png", "svg", "pdf"):
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    return format


def write_plot(
    path: Path, *results: Result, signature: str = "", selection: Selection = NO_SELECTION
) -> None:
    """Draws one run, or several to compare. Each shows that signature's finding if it has it."""
    from volsim._views.plot.formats import content_of

    format = plot_format(path)
    write_whole(
        path, content_of(picture_of(*results, signature=signature, selection=selection), format)
    )


def picture_of(
    *results: Result, signature: str = "", selection: Selection = NO_SELECTION
) -> "Sheet":
    """Returns the user's choice, or else a sequence diagram for a race and a timeline otherwise."""
    # Every command imports this module, and few of them draw.
    from volsim._views.plot import diagram, slide
    from volsim._views.sequence import sequences
    from volsim._views.timeline import timelines

    runs = [recorded(each) for each in results]
    is_race = any(each.departures for each in runs)
    usual = Picture.SEQUENCE if is_race and not selection.lanes else Picture.TIMELINE
    if (selection.picture or usual) is Picture.SEQUENCE:
        return diagram.draw(sequences(runs, signature, selection))
    most = MOST_CHOSEN_LANES if selection.lanes else slide.USUAL_LANES
    return slide.draw(timelines(runs, signature, selection), most)
