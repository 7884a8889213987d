"""The timeline in characters."""

from collections.abc import Iterator

from rich.text import Text

from volsim._views.text import printable
from volsim._views.timeline import Timeline


def strip(timeline: Timeline, width: int) -> Iterator[Text]:
    for lane in timeline.lanes:
        yield Text(printable(f"{lane.label}: {[tuple(s[:3]) for s in lane.spans]}"))
