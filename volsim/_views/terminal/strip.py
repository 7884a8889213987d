"""Draws the timeline in ASCII characters, which survive any terminal or log."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len, chop_cells
from rich.text import Text

from volsim._text import printable
from volsim._views.axis import Axis
from volsim._views.lanes import Lane, Span, Tone
from volsim._views.timeline import Timeline, narrowed

MOST_LANES = 12
_NARROWEST = 30
_FOLD_WIDTH = 5
_AXIS_LABEL = "(not to scale)"

Cell = tuple[str, str]  # a character and its style

_BLANK = " ", ""
_TONES = {
    Tone.WAITING: (".", "dim"),
    Tone.ACTIVE: ("=", "blue"),
    Tone.HELD: ("#", "yellow"),
    Tone.ENDING: ("-", "magenta"),
    Tone.UNSURE: ("?", "yellow"),
    Tone.BROKEN: ("!", "red"),
    Tone.DOWN: ("/", "bold red"),
    Tone.DELAYED: ("%", "bold yellow"),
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
    """Draws one timeline as rows of at most that width."""
    return strips([timeline], width)[0]


def strips(sides: Sequence[Timeline], width: int) -> list[Iterator[Text]]:
    """Draws timelines that were built together, with the same lanes and on the same axis."""
    if not sides[0].lanes or width < _NARROWEST:
        return [iter(()) for _ in sides]
    sides = narrowed(sides, MOST_LANES)
    sizes = (cell_len(_label(lane)) for lane in sides[0].lanes)
    label_width = max([len(_AXIS_LABEL), *(size for size in sizes if size <= width * 2 // 5)])
    axis = Axis(sides, width - label_width - 3, _FOLD_WIDTH)
    return [_rows(side, axis, label_width, width) for side in sides]


def _rows(timeline: Timeline, axis: Axis, label_width: int, width: int) -> Iterator[Text]:
    used = {_FOLD} if axis.folds else set()

    def line(label: str, cells: list[Cell], is_cause: bool = False) -> Text:
        cells = [_CAUSE if is_cause else _BLANK, _BLANK, *cells]
        used.update(cells)
        name = label + " " * (label_width - cell_len(label)), "bold" if is_cause else ""
        text = Text.assemble(*cells[:2], name, " ", *cells[2:])
        text.rstrip()
        return text

    if timeline.steps or timeline.faults or timeline.finding:
        yield line("", _events(timeline, axis))
    for node, lanes in groupby(timeline.lanes, key=lambda lane: lane.node):
        if timeline.has_groups and node:
            yield from (Text(part, "underline") for part in chop_cells(printable(node), width))
        for lane in lanes:
            label = _label(lane)
            if cell_len(label) <= label_width:
                yield line(label, _cells(lane, axis), lane.is_cause)
            else:  # a long label stays whole, above its lane
                yield from (line(part, [], lane.is_cause) for part in chop_cells(label, width - 2))
                yield line("", _cells(lane, axis))
    if timeline.left_out:
        more = "lanes" if timeline.left_out > 1 else "lane"
        yield Text(f"  and {timeline.left_out:,} more {more}", "dim")
    rule, times = _ruler(axis)
    yield line("", [(char, "dim") for char in rule])
    yield line(_AXIS_LABEL, [(char, "") for char in times])
    yield from _legend(used, width)


def _label(lane: Lane) -> str:
    return printable(lane.label).replace("\n", " ")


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
    first_free = 0
    for mark in lane.failures:
        column = _column(axis, mark.time)
        if column >= first_free:
            cells[column] = _FAILURE
            first_free = column + 2  # so that the state shows between two failures
    for mark in lane.retries:
        column = _column(axis, mark.time)
        if cells[column] == _FAILURE and column + 1 < len(cells):
            column += 1
        cells[column] = _RETRY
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
    is_roomy = sum(len(entry) + 2 for entry in entries) <= width
    line = Text()
    for entry in entries:
        if len(line) + len(entry) >= width:
            yield line
            line = Text()
        if is_roomy:
            line.append("  ")
        elif line:
            line.append(" ")
        line += entry
    yield line
