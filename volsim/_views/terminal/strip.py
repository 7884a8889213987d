"""Draws the timeline in ASCII characters, which survive any terminal or log."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from volsim._text import printable
from volsim._views.axis import Axis
from volsim._views.lanes import Lane, Span, Tone
from volsim._views.timeline import Timeline

MOST_LANES = 12
_NARROWEST = 30
_FOLD_WIDTH = 5

Cell = tuple[str, str]  # a character and its style

_BLANK = " ", ""
_TONES = {
    Tone.WAITING: (".", "dim"),
    Tone.ACTIVE: ("=", "blue"),
    Tone.HELD: ("#", "yellow"),
    Tone.ENDING: ("-", "magenta"),
    Tone.UNSURE: ("?", "yellow"),
    Tone.BROKEN: ("!", "red"),
}
_FAILURE, _RETRY = ("x", "bold red"), ("o", "bold cyan")
_STEP, _FAULT, _FINDING = ("v", ""), ("F", "bold red"), ("*", "bold red")
_MANY, _CAUSE, _FOLD = ("+", "cyan"), (">", "bold red"), ("~", "dim")
_LEGEND = {cell: tone.name.lower() for tone, cell in _TONES.items()} | {
    _TONES[Tone.ACTIVE]: "up",
    _FAILURE: "failed",
    _RETRY: "retried",
    _MANY: "10+",
    _CAUSE: "cause",
    _FOLD: "fold",
}


def strip(timeline: Timeline, width: int) -> Iterator[Text]:
    if not timeline.lanes or width < _NARROWEST:
        return
    timeline = timeline.narrowed(MOST_LANES)
    labels = [printable(lane.label).replace("\n", " ") for lane in timeline.lanes]
    label_width = min(max(14, *map(cell_len, labels)), width * 3 // 10)
    axis = Axis(timeline, width - label_width - 3, _FOLD_WIDTH)
    used = {_FOLD} if axis.folds else set()

    def line(label: str, cells: list[Cell], is_cause: bool = False) -> Text:
        cells = [_CAUSE if is_cause else _BLANK, _BLANK, *cells]
        used.update(cells)
        name = _fit(label, label_width), "bold" if is_cause else ""
        text = Text.assemble(*cells[:2], name, " ", *cells[2:])
        text.rstrip()
        return text

    if timeline.steps or timeline.faults or timeline.finding:
        yield line("", _events(timeline, axis))
    for lane, label in zip(timeline.lanes, labels, strict=True):
        yield line(label, _cells(lane, axis), lane.is_cause)
    if timeline.left_out:
        lanes = "lanes" if timeline.left_out > 1 else "lane"
        yield Text(f"  and {timeline.left_out:,} more {lanes}", "dim")
    rule, times = _ruler(axis)
    yield line("", [(char, "dim") for char in rule])
    yield line("(not to scale)", [(char, "") for char in times])
    yield from _legend(used, width)


def _fit(label: str, width: int) -> str:
    """Cuts the middle, since names tend to differ at their ends."""
    if cell_len(label) > width:
        tail = set_cell_size(label[::-1], (width - 2) // 2)[::-1]
        label = f"{set_cell_size(label, width - 2 - cell_len(tail))}..{tail}"
    return set_cell_size(label, width)


def _column(axis: Axis, time: int) -> int:
    return min(int(axis.place(time)), int(axis.width) - 1)


def _events(timeline: Timeline, axis: Axis) -> list[Cell]:
    """Draws the marks above the lanes, and names each kind once where there is room."""
    cells = [_BLANK] * int(axis.width)
    kinds = [
        (_FINDING, timeline.verdict, [timeline.finding] if timeline.finding else []),
        (_FAULT, "fault", timeline.faults),
        (_STEP, "step", timeline.steps),
    ]
    for cell, _, marks in reversed(kinds):
        for mark in marks:
            cells[_column(axis, mark.time)] = cell
    for cell, word, _ in kinds:
        columns = [column for column, each in enumerate(cells) if each == cell]
        size = len(word) + 2
        for start in [column + 1 for column in columns] + [column - size for column in columns]:
            if start >= 0 and cells[start : start + size] == [_BLANK] * size:
                cells[start + 1 : start + size - 1] = [(char, "dim italic") for char in word]
                break
    return cells


def _cells(lane: Lane, axis: Axis) -> list[Cell]:
    cells = [_BLANK] * int(axis.width)
    for span in lane.spans:
        left = _column(axis, span.start)
        right = max(left + 1, int(axis.place(span.end) + 1e-6))
        cells[left:right] = [_cell(lane, span)] * (right - left)
    failed = -2
    for mark in lane.failures:
        if (column := _column(axis, mark.time)) > failed + 1:  # the state shows between them
            cells[failed := column] = _FAILURE
    for mark in lane.retries:
        column = _column(axis, mark.time)
        cells[min(column + (cells[column] == _FAILURE), len(cells) - 1)] = _RETRY
    return cells


def _cell(lane: Lane, span: Span) -> Cell:
    if lane.kind != "references":
        return _TONES[span.tone]
    return _MANY if span.references > 9 else (str(span.references), "cyan")


def _ruler(axis: Axis) -> tuple[list[str], list[str]]:
    width = int(axis.width)
    rule, times = ["_"] * width, [" "] * width
    for fold in axis.folds:
        left, right = int(fold.left), int(fold.right + 1e-6)
        rule[left + 1 : right] = fold.text.center(right - left - 1, _FOLD[0])
    for at, start, text in axis.ticks(len, spacing=2):
        rule[min(int(at), width - 1)] = "|"
        times[round(start) : round(start) + len(text)] = text
    return rule, times


def _legend(used: set[Cell], width: int) -> Iterator[Text]:
    entries = [
        Text.assemble(cell, (f" {word}", "dim")) for cell, word in _LEGEND.items() if cell in used
    ]
    roomy = sum(len(entry) + 2 for entry in entries) <= width
    line = Text()
    for entry in entries:
        if len(line) + len(entry) >= width:
            yield line
            line = Text()
        line += Text("  " if roomy else (" " if line else "")) + entry
    yield line
