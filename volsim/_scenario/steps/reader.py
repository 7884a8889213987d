"""Reads a scenario's steps, and checks what they name."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import Any

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import relative_path
from volsim._scenario.reading.names import Names
from volsim._scenario.references import KIND_SPELLINGS, Reference, read_reference
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.kubectl import ApplyStep
from volsim._scenario.steps.patches import Manifests
from volsim._scenario.steps.registry import STEPS
from volsim._text import did_you_mean
from volsim_models.api.objects import ApiObject, Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.api.specs import Contents
from volsim_models.core.releases import Release
from volsim_models.linux.devices import BLANK, PARTITIONS
from volsim_models.world.components import ComponentName, Part

_FIELD_SPELLINGS = {"canuse": "canUse", "po": "pod", "no": "node", "pv": "volume"}

_VOLUME_FIELDS = (
    *("name", "files", "group", "automounts", "folders"),
    *("forgetsHandles", "nameIsUnknown", "needsMountOption", "format", "owner", "mode"),
)
FORMATS = ("ext2", "ext3", "ext4", "xfs", "btrfs", PARTITIONS, "blank")


class StepReader:
    """Reads steps, and leaves each value that it reads in its usual spelling."""

    def __init__(
        self,
        manifests: list[tuple[Value, ApiObject]],
        nodes: list[str],
        missing: Collection[Reference],
        release: Release,
        notes: Notes,
    ) -> None:
        self.manifests = Manifests(manifests, release, notes, self.node)
        self.checkpoints = {"end"}
        self.created: set[Reference] = set()  # those of `missing` that a step applies
        self._objects = [item for _, item in manifests]
        self._nodes, self._missing = dict.fromkeys(nodes), missing
        self._processes: dict[str, str] = {}  # by their names in lower case
        self._current_step: type[Step] = Step
        self._first_mentions: dict[Reference, type[Step]] = {}

    def read(self, steps: Value) -> tuple[Step, ...]:
        return tuple(self._read_step(item) for item in steps.items())

    def read_contents(self, item: Value) -> tuple[str, Contents]:
        """Reads an entry of the Scenario's `volumes`."""
        name = self.volume(item.only(*_VOLUME_FIELDS)["name"])
        group = item["group"].number(most=2**32) if item["group"] else None
        automounts = tuple(map(_read_folder, item["automounts"].items()))
        folders = tuple(map(_read_folder, item["folders"].items()))
        return name, Contents(
            item["files"].number(0, most=10**8),
            group,
            automounts,
            folders,
            name_is_unknown=item["nameIsUnknown"].flag(),
            forgets_handles=item["forgetsHandles"].flag(),
            needed_option=item["needsMountOption"].text(""),
            format=_read_format(item["format"]),
            user=item["owner"].number(0, most=2**32),
            mode=_read_mode(item["mode"]) if item["mode"] or item["owner"] else None,
        )

    def read_deferred(self, listed: Value) -> frozenset[Reference]:
        """Returns the objects that wait for an `apply`: those listed, or those applied first."""
        if listed:
            deferred = set(map(self.manifest, listed.items()))
        else:
            deferred = {key for key, step in self._first_mentions.items() if step is ApplyStep}
        return frozenset(deferred | self.created)

    def object(self, value: Value) -> Reference:
        kind, name = reference = read_reference(value)
        if kind == Node.kind:
            self.node(value.replaced(name))
        elif kind == VolumeAttachment.kind:
            node, slash, volume = name.rpartition("/")
            self.volume(value.replaced(volume))
            if slash:
                self.node(value.replaced(node))
        elif reference not in self._missing:
            self._names.check(reference, value)
        value.content = value.text().lower()
        self._first_mentions.setdefault(reference, self._current_step)
        return reference

    def manifest(self, value: Value) -> Reference:
        """Reads the name of something that can be applied."""
        reference = self.object(value)
        if reference in self._missing and reference not in self.manifests:
            self.created.add(reference)
        elif reference not in self.manifests or reference[0] == Node.kind:
            value.fail(f"the input has no manifest for {value.text()}")
        return reference

    def pod(self, value: Value) -> str:
        reference = Pod.kind, _bare_name(value, Pod.kind)
        self._names.check(reference, value)
        self._first_mentions.setdefault(reference, self._current_step)
        return value.text()

    def node(self, value: Value) -> str:
        _bare_name(value, Node.kind)
        return value.one_of(self._nodes, "node")

    def volume(self, value: Value) -> str:
        """Reads a PV's name, or that of a volume in a pod that has a server or a disk."""
        inline = self._names.inline_volumes
        if value.text() not in inline and _bare_name(value, PersistentVolume.kind) not in inline:
            self._names.check((PersistentVolume.kind, value.text()), value)
        return value.text()

    def new_process(self, value: Value) -> str:
        value.content = self._processes.setdefault(value.text().lower(), value.text())
        return value.text()

    def process(self, value: Value) -> str:
        if value.text().lower() not in self._processes:
            hint = did_you_mean(value.text(), self._processes.values())
            value.fail(f'no earlier step starts a process called "{value.text()}"{hint}')
        return self.new_process(value)

    def component(self, value: Value) -> ComponentName:
        word, *names = value.text().split("/")
        word = KIND_SPELLINGS.get(word.lower(), word.lower())
        part = Part(value.replaced(word).one_of(list(Part), "component"))
        if len(names) != part.is_on_node + part.serves_volume:
            value.fail(f"expected {part.pattern}")
        node = self.node(value.replaced(names[0])) if part.is_on_node else ""
        volume = self.volume(value.replaced(names[-1])) if part.serves_volume else ""
        component = ComponentName(part, node, volume)
        value.content = str(component)
        return component

    @cached_property
    def _names(self) -> Names:
        return Names(self._objects)

    def _read_step(self, item: Value) -> Step:
        if not isinstance(item.content, dict) or len(item.content) != 1:
            item.fail("a step is a mapping with one key, such as `sleep: 30s`")
        ((written, value),) = item.content.items()
        if (verb := written.lower()) not in STEPS:
            item.fail(f'unknown step "{written}"{did_you_mean(verb, STEPS)}')
        item.content = {verb: value}
        if isinstance(value.content, dict):
            _respell_fields(value)
        self._current_step = kind = STEPS[verb]
        step = kind(**self._read_arguments(kind, value.required())).checked(self, value)
        return evolve(step, as_given=value.plain())

    def _read_arguments(self, kind: type[Step], value: Value) -> dict[str, Any]:
        arguments = kind.arguments()
        if kind.short and not (kind.has_long_form() and isinstance(value.content, dict)):
            return {e.name: e.type.read(self, value) for e in arguments if e.name == kind.short}
        value.only(*(each.key for each in arguments))
        return {
            each.name: each.type.read(self, value[each.key].required())
            for each in arguments
            if each.is_required or value[each.key]
        }


def _bare_name(value: Value, kind: str) -> str:
    """Takes the kind off pod/web-0. A namespace stays, as in prod/web-0."""
    name = value.text().lower()
    prefix, slash, rest = name.partition("/")
    value.content = rest if slash and KIND_SPELLINGS.get(prefix) == kind else name
    return value.text()


def _respell_fields(value: Value) -> None:
    fields: dict[str, Value] = {}
    for key, item in value.mapping().items():
        usual = _FIELD_SPELLINGS.get(key.lower(), key.lower())
        if fields.setdefault(usual, item) is not item:
            item.fail(f'duplicate key "{usual}", first given on line {fields[usual].line}')
    value.content = fields


def _read_folder(value: Value) -> str:
    if {"", "."} & set(relative_path(value).split("/")):
        value.fail("expected a folder in the volume, such as data or a/b")
    return value.text()


def _read_format(value: Value) -> str | None:
    if not value:
        return None
    found = value.one_of(FORMATS, "format")
    return BLANK if found == "blank" else found


def _read_mode(value: Value) -> int:
    """Reads the digits as chmod does, whichever way YAML would read them."""
    digits = value.verbatim("755").removeprefix("0o")
    if not re.fullmatch(r"0?[0-7]{3,4}", digits):
        value.fail('expected a mode in octal, such as "755"')
    return int(digits, 8)
