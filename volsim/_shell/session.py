"""Holds the manifests and steps of a shell's session. Each change replays them from time 0."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from attrs import evolve, frozen

from volsim._engine.actors import Entry
from volsim._errors import InputError
from volsim._scenario.reading.document import Value, value_of
from volsim._scenario.reading.manifests import READERS, name_of
from volsim._scenario.reading.secrets import Redactor
from volsim._scenario.reading.sources import read_sources
from volsim._scenario.references import Reference
from volsim._scenario.scenario import Overrides, Scenario, build, header_for, name_after
from volsim._scenario.steps.kubectl import ApplyStep, PatchStep
from volsim._shell.data import Data, merged
from volsim._shell.live import LiveRun
from volsim._shell.narration import news
from volsim._sim.result import Result
from volsim._sim.runs import run
from volsim._sim.script import Performed
from volsim_models.api.objects import ApiObject


@frozen
class State:
    manifests: tuple[Data, ...]
    deferred: frozenset[Reference]
    applied: dict[Reference, Data]  # what `kubectl apply` last gave for each object
    steps: tuple[Data, ...] = ()
    played: int = 0  # how many of the scenario's own steps have been performed
    command: str = ""  # the one that led to this state
    began: int = 0  # the time at which that command was given


class Session:
    def __init__(self, sources: Sequence[str], overrides: Overrides) -> None:
        if "-" in sources:
            raise InputError(
                "the shell reads commands from standard input; give SCENARIO as a file"
            )
        self.overrides, self._redactor = overrides, Redactor()
        self.inputs = [*sources, *(patch.file for patch in overrides.patches)]
        name = name_after(sources[0]) if sources else "shell"
        documents = read_sources(sources)
        self.remarks = [text for each in documents for text in each.remarks]
        plain = self.redacted(documents)
        given = build(documents, name, ", ".join(sources), overrides, needs_pod=False)
        header = next((each for each in plain if each["kind"] == "Scenario"), {})
        spec = header.get("spec") or {}
        self.name, self.script = given.name, given.steps or ()
        self.spec = {k: v for k, v in spec.items() if k not in ("steps", "expect", "deferred")}
        self._script: list[Data] = spec.get("steps") or []
        kinds = {each["kind"] for each in given.documents} - {"Scenario"}
        manifests = tuple(each for each in plain if each["kind"] in kinds)
        self.skipped = given.notes.skipped
        self.states = [State(manifests, given.deferred, {})]
        self.run = LiveRun(self._build(self.state))
        self._future: Result | None = None

    @property
    def state(self) -> State:
        return self.states[-1]

    def redacted(self, documents: Sequence[Value]) -> list[Data]:
        """Returns the documents as plain data without Secret values. All input passes here."""
        for document in documents:
            self._redactor.redact(document)
        return [document.plain() for document in documents]

    def perform(
        self, command: str, steps: Sequence[Data], **changes: Any
    ) -> tuple[list[Performed], list[Entry]]:
        """Adds the steps, and returns how they went and the new entries of the trace.

        If any step is refused, the session stays as it was.
        """
        before, all_steps = self.run, (*self.state.steps, *steps)
        state = evolve(self.state, steps=all_steps, command=command, began=before.now, **changes)
        after = LiveRun(self._build(state))
        if state.manifests != self.state.manifests:
            _check_past(before, after)
        self.states.append(state)
        self.run = after
        if any("sleep" not in step for step in steps) or changes:
            self._future = None
        performed = after.performed[len(before.performed) :]
        trace = after.trace
        starts = (n for n, entry in enumerate(trace) if performed and entry.record is performed[0])
        return performed, trace[next(starts, len(trace)) :]

    def play(self, command: str, count: int) -> tuple[list[Performed], list[Entry]]:
        """Performs the next `count` of the scenario's own steps."""
        steps = self._script[self.state.played :][:count]
        return self.perform(command, steps, played=self.state.played + len(steps))

    def back(self, count: int) -> list[State]:
        """Undoes that many commands, and returns the states that they led to."""
        undone = self.states[-count:]
        self.restore(self.states[:-count])
        return undone

    def restore(self, states: Sequence[State]) -> None:
        """Goes to the end of an earlier history."""
        self.run, self.states, self._future = LiveRun(self._build(states[-1])), list(states), None

    def future(self) -> Result:
        """Returns the run as it goes on to rest if it is left alone."""
        if not self._future or self._future.ended <= self.run.now:
            self._future = run(self.run.scenario)
        return self._future

    def documents(self, state: State | None = None) -> list[Data]:
        """Returns the session as the documents of a scenario."""
        state = state or self.state
        deferred = sorted("/".join(each) for each in state.deferred)
        spec = self.spec | {"deferred": deferred, "steps": list(state.steps)}
        return [header_for(spec, self.name), *state.manifests]

    def given(self, reference: Reference, namespace: str = "") -> Data | None:
        """Returns an object's manifest as it was first given."""
        for each in self.state.manifests:
            named = reference == (each["kind"].lower(), name_of(value_of(each, "")))
            if named and namespace in ("", each["metadata"].get("namespace") or "default"):
                return each
        return None

    def step_name(self, item: ApiObject, beside: Iterable[ApiObject] = ()) -> str:
        """Returns the object's name, with its namespace if another namespace has that name too."""
        known = (*self.run.cluster.api.all(type(item)), *self.run.scenario.objects, *beside)
        namesakes = (each for each in known if (each.kind, each.name) == (item.kind, item.name))
        is_shared = any(each.namespace != item.namespace for each in namesakes)
        return f"{item.namespace}/{item.name}" if is_shared else item.name

    def current(self, reference: Reference, namespace: str = "") -> Data | None:
        """Returns an object's manifest with the patches that steps have made."""
        manifest = given = self.given(reference, namespace)
        for _, step in self._writes(reference, namespace):
            base = given if isinstance(step, ApplyStep) else manifest
            manifest = merged(base, step.merge) if base and step.merge else base
        return manifest

    def with_patches(self, item: ApiObject, document: Data) -> Data:
        """Returns the document with the patches that steps have made since the object was made."""
        for time, step in self._writes((item.kind, item.name), item.namespace):
            if isinstance(step, PatchStep) and time >= self.run.created[item.uid]:
                document = merged(document, step.merge)
        return document

    def _writes(
        self, reference: Reference, namespace: str
    ) -> Iterator[tuple[int, ApplyStep | PatchStep]]:
        """Yields each step that has created or patched the object, with the time that it began."""
        spellings = reference, (reference[0], f"{namespace}/{reference[1]}")
        for each in (each for each in self.run.performed if not each.error):
            step = each.step
            if isinstance(step, ApplyStep | PatchStep) and step.reference in spellings:
                yield each.time, step

    def _build(self, state: State) -> Scenario:
        header, *manifests = self.documents(state)
        documents = [value_of(header, "Scenario"), *map(_manifest_value, manifests)]
        documents[0]["spec"]["steps"].content = [_step_value(each) for each in state.steps]
        return build(documents, self.name, self.name, self.overrides, needs_pod=False)


def _manifest_value(manifest: Data) -> Value:
    name = name_of(value_of(manifest, "")) if manifest["kind"] in READERS else ""
    return value_of(manifest, f"{manifest['kind'].lower()}/{name}".rstrip("/"))


def _step_value(step: Data) -> Value:
    """Wraps a step so that its errors name the verb and the field, since it has no file."""
    ((verb, argument),) = step.items()
    return Value({verb: value_of(argument, verb)}, verb, 0)


def _check_past(before: LiveRun, after: LiveRun) -> None:
    """Refuses new manifests that change the past, as they can by changing what is assumed."""
    advice = "go `back`, and apply the manifests together"
    now = {(item.kind, item.key): item for item in after.scenario.objects}
    for item in before.scenario.objects:
        if now.get((item.kind, item.key)) != item:
            name = f"{item.kind}/{item.name}"
            raise InputError(f"this changes what was assumed for {name}; {advice}")
    past = news(before.trace)
    if news(after.trace)[: len(past)] != past:
        raise InputError(f"this changes what has already happened; {advice}")
