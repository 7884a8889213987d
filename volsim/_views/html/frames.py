"""Makes a run again, and looks at the cluster between the engine's events."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from attrs import Factory, define

from volsim._engine.choices import PARTICULARS, Chooser
from volsim._engine.engine import Entry
from volsim._sim.result import Result
from volsim._sim.simulation import Simulation
from volsim._views.html.beliefs import pod_rows, state_rows
from volsim._views.html.changes import describe_change
from volsim._views.html.machines import Machines
from volsim._views.html.mount_tree import MountTree, short_path
from volsim._views.html.narration import (
    BOUNDARY,
    DEPARTURE,
    LOG,
    MAJOR,
    Answer,
    Narrator,
    Statement,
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
    """A frame is one step of the page: an event of the engine that changed something."""

    time: int
    statements: list[Statement]  # the most important first
    entries: list[Entry]
    changes: dict[Key, Row | None]  # since the frame before
    cause: int | None = None  # the frame that led to it
    repeats: list[int] = Factory(list)  # when its log line came again, with nothing in between


@define
class Replay:
    """A replay holds the frames of one run, and says what they leave out."""

    result: Result
    frames: list[Frame] = Factory(list)
    uses: dict[str, dict[str, None]] = Factory(dict)  # the volumes of each pod that it follows
    pods_left_out: int = 0
    nodes_left_out: int = 0
    is_cut: bool = False
    first_seen: dict[Cause, int] = Factory(dict)  # the frame in which each cause first showed

    def frame_at(self, time: int, cause: Cause | None = None) -> int:
        """Finds the cause's frame at that time, or the most important, or the last before it."""
        frames = self.frames
        first = bisect_left(frames, time, key=lambda frame: frame.time)
        after = bisect_right(frames, time, key=lambda frame: frame.time)
        at_once = [
            n for n in range(first, after) if not n or frames[n].statements[0].weight < BOUNDARY
        ]

        def rank(number: int) -> tuple[bool, int]:
            statements = frames[number].statements
            return any(cause in each.causes for each in statements), statements[0].weight

        return max(at_once, key=rank, default=max(first - 1, 0))


def replay_of(result: Result, preferred: list[str]) -> Replay:
    """Runs a recorded result again. Of a big cluster, it follows the `preferred` pods and a few."""
    simulation = Simulation(result.scenario, Chooser(result.plan))
    recorder = _FrameRecorder(simulation, Replay(result), preferred)
    recorder.observe(Statement(BOUNDARY, About(), "the run begins", "its manifests are applied"))
    simulation.after_event.append(recorder.observe)
    simulation.settle()
    return recorder.finish()


class _FrameRecorder:
    def __init__(self, run: Simulation, replay: Replay, preferred: list[str]) -> None:
        self._simulation, self._cluster, self._pod_history = run, run.cluster, run.pods
        self._replay, self._scope = replay, Scope(run.cluster, preferred)
        self._machines, self._narrator = Machines(run.cluster, self._scope), Narrator()
        self._departure_lines = departure_lines(replay.result, "")
        self._entries_seen = self._departures_seen = 0
        self._frame_of: list[int | None] = []  # for each entry, its frame or else its cause's
        self._answers: list[tuple[Call, int | None]] = []
        self._trees = {name: MountTree(h, self._scope) for name, h in run.cluster.hosts.items()}
        self._rows, self._waits = Rows(), Rows()  # as of the last frame
        run.cluster.journal.observers.append(self._call_changed)

    def observe(self, *known: Statement) -> None:
        trace, replay, first = self._simulation.trace, self._replay, self._entries_seen
        self._entries_seen = len(trace)
        statements, entries = self._read_entries(trace[first:])
        statements += known
        cause = trace[first].cause if first < len(trace) else self._simulation.latest_cause
        frame = None if cause is None or cause >= first else self._frame_of[cause]
        # In a big cluster, most events concern other pods, and are not worth a look.
        worth_it = statements or not (self._scope.left_out or replay.is_cut)
        if worth_it and len(replay.frames) >= MOST_STEPS:
            replay.is_cut = True
        elif worth_it and self._add_frame(statements, entries, frame):
            frame = len(replay.frames) - 1
        self._frame_of += [frame] * (len(trace) - first)

    def finish(self) -> Replay:
        replay, result = self._replay, self._replay.result
        findings = result.findings[:10]
        leaks = [each.causes[0].waits_for for each in findings if each.verdict == "leak"]
        end = Statement(BOUNDARY, About(), f"the run ends as {result.verdict}", _outcome(result))
        self._add_frame([end], [], None, filter(None, leaks))
        replay.uses, replay.pods_left_out = self._scope.uses, len(self._scope.left_out)
        replay.nodes_left_out = len(self._cluster.hosts.keys() - self._scope.nodes.keys())
        return replay

    def _call_changed(self, call: Call) -> None:
        if call.over:
            self._answers.append((call, self._simulation.latest_cause))

    def _read_entries(self, entries: list[Entry]) -> tuple[list[Statement], list[Entry]]:
        statements, kept, scope = list(self._new_departures()), [], self._scope
        answers = [
            Entry(self._simulation.now, "", Answer(call), why) for call, why in self._answers
        ]
        self._answers.clear()
        entries = entries + answers
        for entry in entries:
            each = self._narrator.describe(entry.actor, entry.record)
            if each is None:
                kept.append(entry)
            elif scope.shows(each.about) or (not any(each.about) and each.weight >= MAJOR):
                scope.note(each.about)
                statements.append(each)
                kept.append(entry)
                if isinstance(entry.record, Transition):
                    self._machines.fired(entry.actor, entry.record)
        return statements, kept

    def _new_departures(self) -> Iterator[Statement]:
        departures, first = self._simulation.departures, self._departures_seen
        self._departures_seen = len(departures)
        for each in departures[first:]:
            if each.kind not in PARTICULARS:
                why = "this departs from the default order"
                yield Statement(DEPARTURE, About(), next(self._departure_lines).text, why)

    def _add_frame(
        self,
        statements: list[Statement],
        entries: list[Entry],
        cause: int | None,
        goals: Iterable[Goal] = (),
    ) -> bool:
        """Adds a frame if anything has happened, and returns whether it has."""
        cluster, scope, replay = self._cluster, self._scope, self._replay
        state = dict(state_rows(cluster, scope))
        rows = dict(pod_rows(self._pod_history, scope)) | state | self._machines.rows()
        for node in filter(self._trees.__contains__, scope.nodes):
            rows |= self._trees[node].rows()
        changes = _difference(self._rows, rows)
        for key, new in changes.items():
            statements += filter(None, [describe_change(self._rows.get(key), new, cluster)])
        if not statements:
            return False
        seen = [cause for each in statements for cause in each.causes]
        waits = wait_rows(cluster, [*wanted(scope, state.values()), *goals], seen)
        changes |= _difference(self._waits, waits)
        self._rows, self._waits = rows, waits
        self._machines.forget_the_idle()
        statements.sort(key=lambda each: -each.weight)
        if (
            statements[0].weight == LOG
            and not changes
            and statements == replay.frames[-1].statements
        ):
            replay.frames[-1].repeats.append(self._simulation.now)
            return True
        began = statements[0].causes[-1].moment if statements[0].causes else None
        if began is not None and began < self._simulation.now:
            cause = replay.frame_at(began, statements[0].causes[-1])
        for each in seen:
            replay.first_seen.setdefault(each, len(replay.frames))
        replay.frames.append(Frame(self._simulation.now, statements, entries, changes, cause))
        return True


def _outcome(result: Result) -> str:
    if not result.findings:
        return "nothing is stuck, unsafe or left behind"
    symptom, *causes = map(short_path, result.findings[0].sentences())
    return f"{symptom}, and the root cause is that {causes[-1]}" if causes else symptom


def _difference(old: Rows, new: Rows) -> dict[Key, Row | None]:
    changed: dict[Key, Row | None] = {key: row for key, row in new.items() if old.get(key) != row}
    return changed | {key: None for key in old if key not in new}
