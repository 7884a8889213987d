"""Chooses the rows that tell a run's story, when there is no room for all."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable

from volsim._views.diagram.parts import Detail, Row
from volsim_models.core.causes.base import Causes, Thing, names_of

MOST_PODS, MOST_VOLUMES, MOST_NODES = 4, 2, 3
_ROWS_PER_DETAIL = 4  # so many rows further from an essential one count as one level of detail
_REPEAT_COST = 4  # in levels of detail, for each time that the same has happened before


def related(rows: list[Row], causes: Causes) -> list[Row]:
    """Keeps the rows about a few pods, volumes and nodes: the chain's, and their neighbours."""
    essential = [row for row in rows if row.detail is Detail.ESSENTIAL]
    named = [*names_of(causes, Thing.POD), *(row.pod for row in essential)]
    volumes = _first([*names_of(causes, Thing.VOLUME), *names_of(causes, Thing.DISK)], MOST_VOLUMES)
    if not volumes:
        pods = _first(named, MOST_PODS) or _first((row.pod for row in rows), 1)
        volumes = _first((row.volume for row in rows if row.pod in pods), MOST_VOLUMES)
    users = [row for row in rows if row.volume in volumes]
    own_nodes = [*names_of(causes, Thing.NODE), *(row.node for row in rows if row.pod in named)]
    nodes = _first([*filter(None, own_nodes), *(row.node for row in essential + users)], MOST_NODES)
    pods = _first([*named, *(row.pod for row in users if row.node in nodes)], MOST_PODS)
    return [
        row
        for row in rows
        if row.detail is Detail.ESSENTIAL
        or (
            _is_among(row.pod, pods)
            and _is_among(row.volume, volumes)
            and _is_among(row.node, nodes)
        )
    ]


def most_telling(rows: list[Row], moments: Collection[int], most: int) -> list[Row]:
    """Keeps the essential rows, and then those of least detail nearest to them or to `moments`.

    Each of those moments keeps a row if it has one, and a row brings its partner along.
    """
    anchors = [
        index
        for index, row in enumerate(rows)
        if row.detail is Detail.ESSENTIAL or row.position.time in moments
    ]
    seen, costs = Counter[object](), {}
    for index, row in enumerate(rows):
        near = bisect_left(anchors, index)
        distance = min(
            (abs(index - each) for each in anchors[max(0, near - 1) : near + 1]), default=0
        )
        repeats = seen[row.text, row.source] if distance else 0
        costs[row] = row.detail + distance / _ROWS_PER_DETAIL + repeats * _REPEAT_COST
        seen[row.text, row.source] += 1
    cheapest = sorted(rows, key=costs.__getitem__)
    at_moments = {
        row.position.time: row for row in reversed(cheapest) if row.position.time in moments
    }
    needed = [*(row for row in rows if row.detail is Detail.ESSENTIAL), *at_moments.values()]
    kept = {each for row in needed for each in (row, row.partner) if each}
    for row in cheapest:
        if len(kept) >= most:
            break
        kept.update(filter(None, (row, row.partner)))
    return [row for row in rows if row in kept]


def _first(names: Iterable[str], most: int) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))[:most]


def _is_among(name: str, names: list[str]) -> bool:
    """Says whether a name is one of those chosen. An empty name, or an empty choice, matches."""
    return not name or not names or name in names
