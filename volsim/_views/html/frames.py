"""Makes a run, and looks at the cluster between the engine's events."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from attrs import Factory, define, evolve

from volsim._collector import collecting_rarely
from volsim._engine.actors import Entry
from volsim._engine.choices import PARTICULARS, Chooser
from volsim._explain.findings import Finding
from volsim._observe.ground_truth import PodChange, StorageChange
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.kubectl import DeleteStep
from volsim._sim.overrides import with_deciding_overrides
from volsim._sim.result import Result
from volsim._sim.runs import run
from volsim._sim.script import Performed
from volsim._sim.simulation import Simulation
from volsim._views.html.beliefs import control_plane_rows, node_rows, pod_rows
from volsim._views.html.changes import describe_change
from volsim._views.html.machines import Machines
from volsim._views.html.mount_tree import MountTree
from volsim._views.html.narration import (
    BOUNDARY,
    CAUSE,
    DEPARTURE,
    LOG,
    MAJOR,
    Narrator,
    Statement,
)
from volsim._views.html.rows import About, Key, Row, Rows
from volsim._views.html.scope import MANY_PODS, Scope
from volsim._views.html.storage import Storage
from volsim._views.html.wait_graph import wait_rows, wanted
from volsim._views.labels import PodLabels, program_of, short_paths
from volsim._views.story import departure_lines
from volsim_models.api.objects import ApiObject, Pod
from volsim_models.core.causes.base import Cause, Thing, names_of
from volsim_models.core.goals import Goal
from volsim_models.core.records import Record, Transition

MOST_STEPS = 20_000
MOST_FINDINGS = 8


@define
class Frame:
    """A frame is one step of the page: an event of the engine that changed something."""

    time: int
    statements: list[Statement]  # the most important first
    entries: list[Entry]  # since the frame before
    changes: dict[Key, Row | None]
    cause: int | None = None  # the frame that led to it
    repeats: list[int] = Factory(list)  # when its log line came again, with nothing in between


@define
class Replay:
    """A replay holds the frames of one run, and says what they leave out."""

    result: Result
    labels: PodLabels
    findings: list[Finding]  # those that the page lists, with the one that it is about first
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
        origins = list(cause.with_origins()) if cause else []
        pods = set(map(self.labels.name, names_of(origins, Thing.POD)))
        volumes = {*names_of(origins, Thing.VOLUME), *names_of(origins, Thing.DISK)}

        def rank(number: int) -> tuple[bool, bool, bool, int]:
            statements = frames[number].statements
            return (
                statements[0].weight < BOUNDARY,
                any(link in origins for each in statements for link in each.causes),
                any(e.about.pod in pods or e.about.volume in volumes for e in statements),
                statements[0].weight,
            )

        return max(range(first, after), key=rank, default=max(first - 1, 0))


def listed_findings(result: Result, signature: str) -> list[Finding]:
    """Returns the findings that a page lists: those with that signature, and then the worst."""
    return sorted(result.findings, key=lambda each: each.signature() != signature)[:MOST_FINDINGS]


def add_frames(replay: Replay, preferred: list[str]) -> None:
    """Fills a new replay. Of a big cluster, it follows the `preferred` pods and a few more."""
    simulation = Simulation(replay.result.scenario, Chooser(replay.result.plan))
    recorder = _FrameRecorder(simulation, replay, preferred)
    simulation.settle()
    recorder.finish()


def run_with_frames(scenario: Scenario) -> tuple[Result, Replay | None]:
    """Makes the typical run. Of a large dump it takes the frames too, to spare a second run.

    A run with findings gives none: its page follows their pods, which are known only at its end.
    """
    if sum(isinstance(item, Pod) for item in scenario.objects) < MANY_PODS:
        return run(scenario), None

    def name_new_pod(old: ApiObject | None, new: ApiObject | None) -> None:
        if old is None and isinstance(new, Pod):
            labels.add(PodChange(new.uid, new.namespace, new.name, new.node))

    with collecting_rarely():
        simulation = Simulation(scenario)
        labels = PodLabels(simulation.trace)
        simulation.cluster.api.observers.append(name_new_pod)
        replay = Replay(evolve(simulation.result(), trace=simulation.trace), labels, [])
        recorder = _FrameRecorder(simulation, replay, [])
        simulation.settle()
        result = with_deciding_overrides(simulation.result())
        replay.result, replay.labels = result, PodLabels(result.trace)
        if result.findings or replay.labels.names != labels.names:
            return result, None
        recorder.finish()
    return result, replay


class _FrameRecorder:
    def __init__(self, simulation: Simulation, replay: Replay, preferred: list[str]) -> None:
        cluster, trace = simulation.cluster, replay.result.trace
        self._simulation, self._cluster, self._replay = simulation, cluster, replay
        self._scope = scope = Scope(cluster, replay.labels, preferred)
        self._machines, self._narrator = Machines(cluster, scope), Narrator(trace, replay.labels)
        self._departure_lines = departure_lines(replay.result, "")
        self._departures_seen = 0
        self._storage = Storage()
        self._frame_of: list[int | None] = []  # for each entry, its frame or else its cause's
        self._entries: list[Entry] = []  # that no frame has yet
        self._links = _timed_links(replay.findings)
        mounts = names_of((c for each in replay.findings for c in each.causes), Thing.MOUNT)
        self._trees = {name: MountTree(host, scope, mounts) for name, host in cluster.hosts.items()}
        # As of the last frame: the rows of each node and of the rest, and the wait-for graph.
        self._rows: dict[str, Rows] = {}
        self._waits = Rows()
        self.observe(Statement(BOUNDARY, About(), "the run begins", "its manifests are applied"))
        simulation.after_event.append(self.observe)

    def observe(self, *known: Statement) -> None:
        simulation, replay, first = self._simulation, self._replay, len(self._frame_of)
        trace, is_big = simulation.trace, self._scope.left_out
        if self._links and self._links[0][0] < simulation.now:
            self._add_link_frames(simulation.now)
        is_quiet = first == len(trace) and self._departures_seen == len(simulation.departures)
        if is_quiet and (is_big or replay.is_cut) and not known:
            return
        statements = [*known, *self._new_departures()]
        nodes = self._read_entries(range(first, len(trace)), statements)
        cause = trace[first].cause if first < len(trace) else simulation.latest_cause
        frame = None if cause is None or cause >= first else self._frame_of[cause]
        # In a big cluster, most events concern other pods, and are not worth a look.
        if statements or not (is_big or replay.is_cut):
            if len(replay.frames) >= MOST_STEPS:
                replay.is_cut = True
            elif self._add_frame(statements, frame, nodes if is_big else None):
                frame = len(replay.frames) - 1
        self._frame_of += [frame] * (len(trace) - first)

    def finish(self) -> None:
        replay, result = self._replay, self._replay.result
        self._add_link_frames(result.ended + 1)
        leaks = [each.causes[0].waits_for for each in replay.findings if each.verdict == "leak"]
        end = Statement(BOUNDARY, About(), f"the run ends as {result.verdict}", _outcome(result))
        self._add_frame([end], None, None, filter(None, leaks))
        replay.uses, replay.pods_left_out = self._scope.uses, len(self._scope.left_out)
        replay.nodes_left_out = len(self._cluster.hosts.keys() - self._scope.nodes.keys())

    def _read_entries(self, indexes: range, statements: list[Statement]) -> set[str] | None:
        """Adds what the entries say, and returns the nodes that they concern, or None for any."""
        scope, nodes, is_general = self._scope, set(), bool(statements)
        for index in indexes:
            entry = self._replay.result.trace[index]
            if self._is_routine_elsewhere(entry):
                continue
            about = self._narrator.about(index)
            if (any(about) and not scope.shows(about)) or self._deletes_other_pods(entry.record):
                continue
            each = self._narrator.describe(index, about)
            if each and not any(about) and scope.left_out and each.weight < MAJOR:
                continue
            self._entries.append(entry)
            if isinstance(entry.record, StorageChange):
                self._storage.note(entry.record)
            nodes |= {program_of(entry.actor)[1], getattr(entry.record, "node", "")}
            if each:
                scope.note(about)
                statements.append(each)
                is_general |= not any(about)
                if isinstance(entry.record, Transition):
                    self._machines.fired(entry.actor, entry.record, about)
        return None if is_general else nodes

    def _is_routine_elsewhere(self, entry: Entry) -> bool:
        """Says whether this is the work of a kubelet that is not followed, as most entries are."""
        program, _, node = entry.actor.partition("/")
        return bool(self._scope.left_out) and program == "kubelet" and node not in self._scope.nodes

    def _deletes_other_pods(self, record: Record) -> bool:
        """Says whether this is a default step that deletes only pods that are not followed."""
        return (
            isinstance(record, Performed)
            and isinstance(record.step, DeleteStep)
            and self._replay.result.scenario.steps is None
            and bool(self._scope.left_out)
            and record.step.reference not in self._scope.objects
        )

    def _new_departures(self) -> Iterator[Statement]:
        departures, first = self._simulation.departures, self._departures_seen
        self._departures_seen = len(departures)
        for each in departures[first:]:
            if each.kind not in PARTICULARS:
                why = "this departs from the default order"
                yield Statement(DEPARTURE, About(), next(self._departure_lines).text, why)

    def _add_link_frames(self, before: int) -> None:
        """Gives a frame of its own to each cause at whose moment nothing else has one."""
        frames = self._replay.frames
        while self._links and self._links[0][0] < before:
            time, sentence = self._links.pop(0)
            if frames[-1].time < time and not self._replay.is_cut:
                frames.append(Frame(time, [Statement(CAUSE, About(), sentence)], [], {}))

    def _read_rows(self, nodes: set[str] | None) -> dict[str, Rows]:
        """Reads the rows of those nodes, or of all that are followed, and under "" the rest."""
        cluster, scope = self._cluster, self._scope
        names = [n for n in scope.nodes if n in self._trees and (nodes is None or n in nodes)]
        rest = dict(pod_rows(self._simulation.pods, scope)) | self._storage.rows()
        rows = {"": rest | dict(control_plane_rows(cluster, scope)) | self._machines.rows(names)}
        for name in names:
            state = dict(node_rows(cluster, cluster.hosts[name], scope))
            rows[name] = state | self._trees[name].rows()
        return rows

    def _add_frame(
        self,
        statements: list[Statement],
        cause: int | None,
        nodes: set[str] | None,
        goals: Iterable[Goal] = (),
    ) -> bool:
        """Adds a frame if anything has happened, and returns whether it has."""
        cluster, replay, now = self._cluster, self._replay, self._simulation.now
        fresh, changes = self._read_rows(nodes), dict[Key, Row | None]()
        for part, rows in fresh.items():
            before = self._rows.get(part, {})
            for key, new in _difference(before, rows).items():
                changes[key] = new
                statements += filter(None, [describe_change(before.get(key), new, cluster)])
        if not statements:
            return False
        self._rows |= fresh
        seen = [cause for each in statements for cause in each.causes]
        state = (row for rows in self._rows.values() for row in rows.values())
        waits = wait_rows(cluster, replay.labels, [*wanted(self._scope, state), *goals], seen)
        changes |= _difference(self._waits, waits)
        self._waits = waits
        self._machines.forget_the_idle()
        statements.sort(key=lambda each: -each.weight)
        entries, self._entries, main = self._entries, [], statements[0]
        if main.weight == LOG and not changes and statements == replay.frames[-1].statements:
            replay.frames[-1].repeats.append(now)
            return True
        began = main.causes[-1].moment if main.causes else None
        if began is not None and began < now:
            cause = replay.frame_at(began, main.causes[-1])
        for each in seen:
            replay.first_seen.setdefault(each, len(replay.frames))
        replay.frames.append(Frame(now, statements, entries, changes, cause))
        return True


def _timed_links(findings: list[Finding]) -> list[tuple[int, str]]:
    """Returns the time and the sentence of each cause that has a time, earliest first."""
    links = (
        link
        for each in findings
        for link in zip(each.moments()[1:], each.sentences()[1:], strict=True)
    )
    return sorted((time, short_paths(text)) for time, text in links if time is not None)


def _outcome(result: Result) -> str:
    if not result.findings:
        return "nothing is stuck, unsafe or left behind"
    symptom, *causes = map(short_paths, result.findings[0].sentences())
    return f"{symptom}, and the root cause is that {causes[-1]}" if causes else symptom


def _difference(old: Rows, new: Rows) -> dict[Key, Row | None]:
    changed: dict[Key, Row | None] = {key: row for key, row in new.items() if old.get(key) != row}
    return changed | {key: None for key in old if key not in new}
