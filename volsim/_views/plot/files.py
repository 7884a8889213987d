"""Writes plots, without loading matplotlib until one is drawn."""

from pathlib import Path

from volsim._errors import InputError
from volsim._output import write_whole
from volsim._sim.result import Result
from volsim._sim.runs import recorded
from volsim._views.timeline import timeline


def plot_format(path: Path) -> str:
    if (format := path.suffix.lower().lstrip(".")) not in ("png", "svg", "pdf"):
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    return format


def write_plot(path: Path, *results: Result) -> None:
    from volsim._views.plot.slide import render  # slow to import

    write_whole(path, render(plot_format(path), *(timeline(recorded(each)) for each in results)))
