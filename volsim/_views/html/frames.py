"""Makes a run again, and looks at the cluster between the engine's events."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from attrs import Factory, define

from volsim._engine.choices import PARTICULARS, Chooser
from volsim._engine.engine import Entry
from volsim._sim.result import Result
from volsim._sim.simulation import Simulation
from volsim._views.html.beliefs import pod_rows, state_rows
from volsim._views.html.changes import tell_change
from volsim._views.html.machines import Machines
from volsim._views.html.mount_tree import MountTree, short_path
from volsim._views.html.narration import (
    BOUNDARY,
    DEPARTURE,
    LOG,
    MAJOR,
    Answer,
    Narrator,
    Told,
)
from volsim._views.html.rows import About, Key, Row, Rows
from volsim._views.html.scope import Scope
from volsim._views.html.wait_graph import wait_rows, wanted
from volsim._views.story import departure_lines
from volsim_models.core.causes.base import Cause
from volsim_models.core.goals import Goal
from volsim_models.core.records import Transition
from volsim_models.csi.calls import Call

MOST_STEPS = 20_000


@define
class Frame:
    """One step: an event of the engine's after which there is something to tell."""

    time: int
    told: list[Told]  # the weightiest first
    entries: list[Entry]
    changes: dict[Key, Row | None]  # since the frame before
    cause: int | None = None  # the frame that led to it
    repeats: list[int] = Factory(list)  # when its log line came again, with nothing in between


@define
class Film:
    result: Result
    frames: list[Frame] = Factory(list)
    uses: dict[str, dict[str, None]] = Factory(dict)  # the volumes of each pod that it follows
    pods_left_out: int = 0
    nodes_left_out: int = 0
    is_cut: bool = False
    sightings: dict[Cause, int] = Factory(dict)  # the frame in which each cause first showed

    def frame_at(self, time: int, cause: Cause | None = None) -> int:
        """The cause's own frame at that time, or the weightiest, or else the last before it."""
        frames = self.frames
        first = bisect_left(frames, time, key=lambda frame: frame.time)
        after = bisect_right(frames, time, key=lambda frame: frame.time)
        at_once = [n for n in range(first, after) if not n or frames[n].told[0].weight < BOUNDARY]

        def rank(number: int) -> tuple[bool, int]:
            told = frames[number].told
            return any(cause in each.causes for each in told), told[0].weight

        return max(at_once, key=rank, default=max(first - 1, 0))


def film(result: Result, favoured: list[str]) -> Film:
    """`result` was recorded. A big cluster's page keeps to the `favoured` pods and a few more."""
    simulation = Simulation(result.scenario, Chooser(result.plan))
    camera = _Camera(simulation, Film(result), favoured)
    camera.look(Told(BOUNDARY, About(), "the run begins", "its manifests are applied"))
    simulation.after_event.append(camera.look)
    simulation.settle()
    return camera.finish()


class _Camera:
    def __init__(self, run: Simulation, film: Film, favoured: list[str]) -> None:
        self._simulation, self._cluster, self._pod_history = run, run.cluster, run.pods
        self._film, self._scope = film, Scope(run.cluster, favoured)
        self._machines, self._narrator = Machines(run.cluster, self._scope), Narrator()
        self._departure_lines = departure_lines(film.result, "")
        self._entries_seen = self._departures_seen = 0
        self._frame_of: list[int | None] = []  # for each entry, its frame or else its cause's
        self._answers: list[tuple[Call, int | None]] = []
        self._trees = {name: MountTree(h, self._scope) for name, h in run.cluster.hosts.items()}
        self._rows, self._waits = Rows(), Rows()  # as of the last frame
        run.cluster.journal.observers.append(self._call_changed)

    def look(self, *known: Told) -> None:
        trace, film, first = self._simulation.trace, self._film, self._entries_seen
        self._entries_seen = len(trace)
        told, entries = self._news(trace[first:])
        told += known
        cause = trace[first].cause if first < len(trace) else self._simulation.latest_cause
        frame = None if cause is None or cause >= first else self._frame_of[cause]
        # In a big cluster, most events concern other pods, and are not worth a look.
        worth_it = told or not (self._scope.left_out or film.is_cut)
        if worth_it and len(film.frames) >= MOST_STEPS:
            film.is_cut = True
        elif worth_it and self._shoot(told, entries, frame):
            frame = len(film.frames) - 1
        self._frame_of += [frame] * (len(trace) - first)

    def finish(self) -> Film:
        film, result = self._film, self._film.result
        findings = result.findings[:10]
        leaks = [each.causes[0].waits_for for each in findings if each.verdict == "leak"]
        end = Told(BOUNDARY, About(), f"the run ends as {result.verdict}", _outcome(result))
        self._shoot([end], [], None, filter(None, leaks))
        film.uses, film.pods_left_out = self._scope.uses, len(self._scope.left_out)
        film.nodes_left_out = len(self._cluster.hosts.keys() - self._scope.nodes.keys())
        return film

    def _call_changed(self, call: Call) -> None:
        if call.over:
            self._answers.append((call, self._simulation.latest_cause))

    def _news(self, entries: list[Entry]) -> tuple[list[Told], list[Entry]]:
        told, kept, scope = list(self._tell_departures()), [], self._scope
        answers = [
            Entry(self._simulation.now, "", Answer(call), why) for call, why in self._answers
        ]
        self._answers.clear()
        entries = entries + answers
        for entry in entries:
            each = self._narrator.tell(entry.actor, entry.record)
            if each is None:
                kept.append(entry)
            elif scope.shows(each.about) or (not any(each.about) and each.weight >= MAJOR):
                scope.note(each.about)
                told.append(each)
                kept.append(entry)
                if isinstance(entry.record, Transition):
                    self._machines.fired(entry.actor, entry.record)
        return told, kept

    def _tell_departures(self) -> Iterator[Told]:
        departures, first = self._simulation.departures, self._departures_seen
        self._departures_seen = len(departures)
        for each in departures[first:]:
            if each.kind not in PARTICULARS:
                why = "this departs from the default order"
                yield Told(DEPARTURE, About(), next(self._departure_lines).text, why)

    def _shoot(
        self, told: list[Told], entries: list[Entry], cause: int | None, goals: Iterable[Goal] = ()
    ) -> bool:
        """Whether there was anything to tell."""
        cluster, scope, film = self._cluster, self._scope, self._film
        state = dict(state_rows(cluster, scope))
        rows = dict(pod_rows(self._pod_history, scope)) | state | self._machines.rows()
        for node in filter(self._trees.__contains__, scope.nodes):
            rows |= self._trees[node].rows()
        changes = _difference(self._rows, rows)
        for key, new in changes.items():
            told += filter(None, [tell_change(self._rows.get(key), new, cluster)])
        if not told:
            return False
        seen = [cause for each in told for cause in each.causes]
        waits = wait_rows(cluster, [*wanted(scope, state.values()), *goals], seen)
        changes |= _difference(self._waits, waits)
        self._rows, self._waits = rows, waits
        self._machines.forget_the_idle()
        told.sort(key=lambda each: -each.weight)
        if told[0].weight == LOG and not changes and told == film.frames[-1].told:
            film.frames[-1].repeats.append(self._simulation.now)
            return True
        began = told[0].causes[-1].moment if told[0].causes else None
        if began is not None and began < self._simulation.now:
            cause = film.frame_at(began, told[0].causes[-1])
        for each in seen:
            film.sightings.setdefault(each, len(film.frames))
        film.frames.append(Frame(self._simulation.now, told, entries, changes, cause))
        return True


def _outcome(result: Result) -> str:
    if not result.findings:
        return "nothing is stuck, unsafe or left behind"
    symptom, *causes = map(short_path, result.findings[0].sentences())
    return f"{symptom}, and the root cause is that {causes[-1]}" if causes else symptom


def _difference(old: Rows, new: Rows) -> dict[Key, Row | None]:
    changed: dict[Key, Row | None] = {key: row for key, row in new.items() if old.get(key) != row}
    return changed | {key: None for key in old if key not in new}
