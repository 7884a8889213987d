"""Reads and checks a scenario's steps."""

from functools import cached_property
from typing import Any

import yaml
from attrs import fields, frozen

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import absolute_path, relative_path
from volsim._scenario.reading.manifests import read_manifest
from volsim._scenario.reading.names import Names
from volsim._scenario.reading.names import Reference as Reference
from volsim._scenario.reading.placements import read_taint
from volsim._scenario.reading.versions import check_features
from volsim._text import did_you_mean
from volsim_models.api.objects import (
    ApiObject,
    Claim,
    Node,
    PersistentVolume,
    Pod,
    StorageClass,
    pod_spec_of,
)
from volsim_models.api.placement import EFFECTS
from volsim_models.api.specs import Contents
from volsim_models.core.protocol import MINUTE
from volsim_models.core.releases import Release
from volsim_models.csi.calls import CODES, METHODS

SHORT_KINDS = {
    "po": "pod",
    "pv": "persistentvolume",
    "pvc": "persistentvolumeclaim",
    "sc": "storageclass",
    "cm": "configmap",
    "ep": "endpoints",
    "deploy": "deployment",
    "rs": "replicaset",
    "rc": "replicationcontroller",
    "sts": "statefulset",
    "ds": "daemonset",
    "job": "job",
    "no": "node",
    "secret": "secret",
}
STATUSES = (
    *("Pending", "ContainerCreating", "PodInitializing", "Running", "NotReady", "Completed"),
    *("Error", "StartError", "CrashLoopBackOff", "CreateContainerConfigError"),
    *("CreateContainerError", "RunContainerError", "ContainerStatusUnknown", "Terminating"),
    *("Succeeded", "Failed", "Unknown", "Gone"),
)
# Each kind of component, and what follows it in its name.
COMPONENTS = {
    **dict.fromkeys(("kubelet", "node", "driver", "network"), ("NODE",)),
    **dict.fromkeys(("controller-manager", "attacher"), ()),
    "fuse": ("NODE", "PV"),
    "storage": ("PV",),
}
VERBS = (
    *("apply", "patch", "delete", "wait", "sleep", "checkpoint", "kill", "stop", "start"),
    *("restart", "open", "unshare", "close", "mkdir", "remove", "mount", "umount", "inject"),
    *("heal", "detach", "taint", "drain", "parallel", "assert", "note"),
)
_FIELD_SPELLINGS = {"canuse": "canUse", "po": "pod", "no": "node", "pv": "volume"}
_KIND_SPELLINGS = SHORT_KINDS | {
    spelling: kind
    for kind in SHORT_KINDS.values()
    for spelling in (kind, kind + ("es" if kind[-1] == "s" else "s"))
}


@frozen
class Step:
    verb: str
    arguments: dict[str, Any]
    written: Any = None  # the argument as the file has it

    @property
    def acts(self) -> bool:
        """Whether it does or says something, and does not only wait or look."""
        return self.verb not in ("wait", "sleep", "checkpoint", "assert", "parallel")

    def __str__(self) -> str:
        if self.verb == "note":
            return str(self.written)
        text = yaml.safe_dump([self.written], default_flow_style=True, width=10**6, sort_keys=False)
        return f"{self.verb}: {text.strip()[1:-1]}"

    def brief(self) -> str:
        """In a few words, for a timeline."""
        written = self.written
        if isinstance(written, dict):
            keys = ("object", "as", "call", "pod", "volume", "path", "node")
            key = next(each for each in keys if each in written)
            written = f".../{written[key].rpartition('/')[2]}" if key == "path" else written[key]
        forced = "force " * bool(self.arguments.get("force"))
        return str(written) if self.verb == "note" else f"{forced}{self.verb} {written}"


def read_reference(value: Value) -> Reference:
    kind, slash, name = value.text().partition("/")
    if not slash or not name:
        value.fail(f"expected KIND/NAME, such as pod/web-0, but found {value.text()[:80]!r}")
    word = kind.lower().partition(".")[0]  # kubectl prints deployment.apps/web
    if word not in _KIND_SPELLINGS:
        hint = did_you_mean(kind, SHORT_KINDS.values())
        value.fail(f'"{kind}" is not a kind that is modelled{hint}')
    return _KIND_SPELLINGS[word], name.lower()


def _bare_name(value: Value, kind: str) -> str:
    """From web-0, or from pod/web-0. From now on the value holds the usual spelling."""
    prefix, slash, name = value.text().lower().rpartition("/")
    is_bare = not slash or _KIND_SPELLINGS.get(prefix) == kind
    value.content = name if is_bare else value.text()
    return value.text()


def _respell_fields(value: Value) -> None:
    fields: dict[str, Value] = {}
    for key, item in value.mapping().items():
        usual = _FIELD_SPELLINGS.get(key.lower(), key.lower())
        if fields.setdefault(usual, item) is not item:
            item.fail(f'duplicate key "{usual}", first given on line {fields[usual].line}')
    value.content = fields


class StepReader:
    def __init__(
        self,
        manifests: list[tuple[Value, ApiObject]],
        nodes: list[str],
        release: Release,
        notes: Notes,
    ) -> None:
        self._given = {(item.kind, item.name): (document, item) for document, item in manifests}
        self._objects = [item for _, item in manifests]
        self._patched: dict[Reference, Value] = {}
        self._nodes, self._release, self._notes = dict.fromkeys(nodes), release, notes
        self._holders: dict[str, str] = {}  # by their names in lower case
        self._checkpoints = {"end"}
        self._verb = ""  # of the step in hand
        self.first_mentions: dict[Reference, str] = {}
        self.patched_objects: list[ApiObject] = []

    def read(self, steps: Value) -> tuple[Step, ...]:
        return tuple(self._read_step(item) for item in steps.items())

    def read_contents(self, item: Value) -> tuple[str, Contents]:
        """An entry of the Scenario's `volumes`."""
        name = self._volume(item.only("name", "files", "group", "automounts", "folders")["name"])
        group = item["group"].number(most=2**32) if item["group"] else None
        automounts = tuple(map(_read_folder, item["automounts"].items()))
        folders = tuple(map(_read_folder, item["folders"].items()))
        return name, Contents(item["files"].number(0, most=10**8), group, automounts, folders)

    def read_deferred(self, listed: Value) -> frozenset[Reference]:
        """The manifests that wait for an `apply`. Unless they are listed, the steps tell."""
        if listed:
            return frozenset(map(self._applicable, listed.items()))
        return frozenset(key for key, verb in self.first_mentions.items() if verb == "apply")

    def _read_step(self, item: Value) -> Step:
        if not isinstance(item.content, dict) or len(item.content) != 1:
            item.fail("a step is a mapping with one key, such as `sleep: 30s`")
        ((written, value),) = item.content.items()
        if (verb := written.lower()) not in VERBS:
            item.fail(f'unknown step "{written}"{did_you_mean(verb, VERBS)}')
        item.content = {verb: value}
        if isinstance(value.content, dict):
            _respell_fields(value)
        self._verb = verb
        arguments = getattr(self, f"_read_{verb}")(value.required())
        return Step(verb, arguments, value.plain())

    # What steps name

    @cached_property
    def _names(self) -> Names:
        return Names(self._objects)

    def _object(self, value: Value) -> Reference:
        kind, name = reference = read_reference(value)
        if kind == Node.kind:
            self._node(value.replaced(name))
        else:
            self._names.check(reference, value)
        value.content = value.text().lower()
        self.first_mentions.setdefault(reference, self._verb)
        return reference

    def _applicable(self, value: Value) -> Reference:
        reference = self._object(value)
        if reference not in self._given or reference[0] == Node.kind:
            value.fail(f"the input has no manifest for {value.text()}")
        return reference

    def _pod(self, value: Value) -> str:
        reference = Pod.kind, _bare_name(value, Pod.kind)
        self._names.check(reference, value)
        self.first_mentions.setdefault(reference, self._verb)
        return value.text()

    def _node(self, value: Value) -> str:
        _bare_name(value, Node.kind)
        return value.one_of(self._nodes, "node")

    def _volume(self, value: Value) -> str:
        """A PV, or a volume that is written in a pod and has a server or a disk."""
        inline = self._names.inline_volumes
        if value.text() not in inline and _bare_name(value, PersistentVolume.kind) not in inline:
            self._names.check((PersistentVolume.kind, value.text()), value)
        return value.text()

    def _status(self, value: Value) -> str:
        if not value.text().lower().startswith("init:"):
            return value.in_any_case(STATUSES, "status")
        rest = value.text()[len("Init:") :]
        value.content = "Init:" + next((s for s in STATUSES if s.lower() == rest.lower()), rest)
        return value.text()

    def _new_holder(self, value: Value) -> str:
        value.content = self._holders.setdefault(value.text().lower(), value.text())
        return value.text()

    # The steps

    def _read_apply(self, value: Value) -> dict[str, Any]:
        long_form = isinstance(value.content, dict)
        reference = self._applicable(
            value.only("object", "merge")["object"] if long_form else value
        )
        self._patched.pop(reference, None)
        if not long_form:
            return {"reference": reference}
        merge, (document, given) = value["merge"].required(), self._given[reference]
        if isinstance(given, Claim | PersistentVolume | StorageClass):
            merge.fail(f"a {given.kind} can come back only as it was; give this one another name")
        changed = self._merge(reference, document, merge)
        if (changed.kind, changed.key) != (given.kind, given.key):
            merge.fail("the kind, the name and the namespace must stay")
        return {"reference": reference, "index": len(self.patched_objects) - 1}

    def _merge(self, reference: Reference, document: Value, merge: Value) -> ApiObject:
        self._patched[reference] = merged = document.merged(merge)
        merged["kind"].one_of([document["kind"].text()], "kind")
        after = read_manifest(merged, self._notes)
        check_features(merge, after, self._release)
        if (spec := pod_spec_of(after)) and spec.node_name:
            self._node(merge.replaced(spec.node_name))
        self.patched_objects.append(after)
        return after

    def _read_patch(self, value: Value) -> dict[str, Any]:
        """Only the fields that the patch changes are written, when its turn comes."""
        reference = self._object(value.only("object", "merge")["object"])
        merge = value["merge"].required()
        document = self._patched.get(reference) or self._manifest_of(reference, value["object"])
        before = read_manifest(document, Notes())
        after = self._merge(reference, document, merge)
        names = [each.name for each in fields(type(after))]
        changes = {n: getattr(after, n) for n in names if getattr(after, n) != getattr(before, n)}
        if changes.keys() & {"name", "namespace", "spec", "source", "claim_templates", "node"}:
            merge.fail("Kubernetes does not allow these fields to be changed")
        if changes.keys() & {"request", "capacity"}:
            self._notes.leave_out(f"the resizing of {'/'.join(reference)}")
        if "finalizers" in merge["metadata"].mapping():
            changes["finalizers"] = merge["metadata"]["finalizers"].texts()
        if isinstance(after, Node):
            changes = _node_changes(merge, after)
        return {"reference": reference, "changes": changes, "index": len(self.patched_objects) - 1}

    def _manifest_of(self, reference: Reference, value: Value) -> Value:
        if reference in self._given:
            return self._given[reference][0]
        if reference[0] != Node.kind:
            value.fail(
                f"only what has a manifest in the input can be patched, and {value.text()} has none"
            )
        metadata = value.replaced({"name": value.replaced(reference[1])})
        return value.replaced({"kind": value.replaced("Node"), "metadata": metadata})

    def _read_delete(self, value: Value) -> dict[str, Any]:
        long_form = isinstance(value.content, dict)
        target = value.only("object", "force")["object"] if long_form else value
        return {"reference": self._object(target), "force": long_form and value["force"].flag()}

    def _read_wait(self, value: Value) -> dict[str, Any]:
        timeout = value["timeout"].duration(2 * MINUTE)
        if value["call"]:
            return {
                "call": value.only("call", "timeout")["call"].in_any_case(METHODS, "call"),
                "timeout": timeout,
            }
        value.only("pod", "status", "timeout", "call")
        return {
            "pod": self._pod(value["pod"]),
            "status": self._status(value["status"]),
            "timeout": timeout,
        }

    def _read_sleep(self, value: Value) -> dict[str, Any]:
        return {"duration": value.duration()}

    def _read_checkpoint(self, value: Value) -> dict[str, Any]:
        if value.text() in self._checkpoints:
            value.fail(f'there is already a checkpoint called "{value.text()}"')
        self._checkpoints.add(value.text())
        return {"name": value.text()}

    def _read_kill(self, value: Value) -> dict[str, Any]:
        value.only("pod", "container")
        return {"pod": self._pod(value["pod"]), "container": value["container"].text("").lower()}

    def _read_stop(self, value: Value) -> dict[str, Any]:
        kind, *parts = value.text().split("/")
        kind = _KIND_SPELLINGS.get(kind.lower(), kind.lower())
        wanted = COMPONENTS[value.replaced(kind).one_of(COMPONENTS, "component")]
        if len(parts) != len(wanted):
            value.fail(f"expected {'/'.join((kind, *wanted))}")
        readers = {"NODE": self._node, "PV": self._volume}
        names = [
            readers[what](value.replaced(part)) for what, part in zip(wanted, parts, strict=True)
        ]
        value.content = "/".join((kind, *names))
        return {"component": (kind, *names)}

    _read_start = _read_restart = _read_stop

    def _read_open(self, value: Value) -> dict[str, Any]:
        value.only("as", "pod", "container", "node", "path", "cwd")
        if bool(value["pod"]) == bool(value["node"]):
            value.fail("give either `pod` or `node`")
        where = (
            {"node": self._node(value["node"])}
            if value["node"]
            else {"pod": self._pod(value["pod"])}
        )
        return where | {
            "name": self._new_holder(value["as"]),
            "container": value["container"].text("").lower(),
            "path": absolute_path(value["path"]),
            "cwd": value["cwd"].flag(),
        }

    def _read_unshare(self, value: Value) -> dict[str, Any]:
        value.only("as", "node", "propagation")
        return {
            "name": self._new_holder(value["as"]),
            "node": self._node(value["node"]),
            "propagation": value["propagation"].in_any_case(
                ("private", "slave"), "propagation", "private"
            ),
        }

    def _read_close(self, value: Value) -> dict[str, Any]:
        if value.text().lower() not in self._holders:
            hint = did_you_mean(value.text(), self._holders.values())
            value.fail(f'no earlier step starts a process called "{value.text()}"{hint}')
        return {"name": self._new_holder(value)}

    def _read_mkdir(self, value: Value, *more: str) -> dict[str, Any]:
        value.only("node", "path", *more)
        return {"node": self._node(value["node"]), "path": absolute_path(value["path"])}

    _read_remove = _read_mount = _read_mkdir

    def _read_umount(self, value: Value) -> dict[str, Any]:
        return self._read_mkdir(value, "lazy") | {"lazy": value["lazy"].flag()}

    def _read_inject(self, value: Value) -> dict[str, Any]:
        value.only("call", "code", "delay", "effect", "times", "node", "volume")
        spelt = value["code"].text("OK").replace("_", "").lower().replace("cancelled", "canceled")
        code = next((c for c in CODES if c.lower() == spelt), "") or value["code"].one_of(
            CODES, "gRPC code"
        )
        return {
            "method": value["call"].in_any_case(METHODS, "call"),
            "code": code,
            "delay": value["delay"].duration(0),
            "effect": value["effect"].flag(code == "OK"),
            "times": value["times"].number(least=1) if value["times"] else None,
            "node": self._node(value["node"]) if value["node"] else "",
            "volume": self._volume(value["volume"]) if value["volume"] else "",
        }

    def _read_heal(self, value: Value) -> dict[str, Any]:
        return {"method": value.in_any_case(METHODS, "call")}

    def _read_detach(self, value: Value) -> dict[str, Any]:
        value.only("volume", "node")
        return {"volume": self._volume(value["volume"]), "node": self._node(value["node"])}

    def _read_taint(self, value: Value) -> dict[str, Any]:
        value.only("node", "key", "effect", "value")
        value["effect"].in_any_case(EFFECTS, "effect", "NoExecute")
        return {"node": self._node(value["node"]), "taint": read_taint(value)}

    def _read_drain(self, value: Value) -> dict[str, Any]:
        return {"node": self._node(value)}

    def _read_parallel(self, value: Value) -> dict[str, Any]:
        return {"branches": tuple(self.read(branch) for branch in value.items())}

    def _read_assert(self, value: Value) -> dict[str, Any]:
        given = set(value.only("pod", "status", "canUse", "event", "log").mapping())
        if given in ({"event"}, {"log"}):
            return {key: item.verbatim() for key, item in value.mapping().items()}
        if given == {"pod", "status"}:
            return {"pod": self._pod(value["pod"]), "status": self._status(value["status"])}
        if given != {"pod", "canUse"}:
            value.fail("expected {pod, status}, {pod, canUse}, {event} or {log}")
        return {"pod": self._pod(value["pod"]), "can_use": absolute_path(value["canUse"])}

    def _read_note(self, value: Value) -> dict[str, Any]:
        value.verbatim()
        return {}


def _read_folder(value: Value) -> str:
    if {"", "."} & set(relative_path(value).split("/")):
        value.fail("expected a folder in the volume, such as data or a/b")
    return value.text()


def _node_changes(merge: Value, after: Node) -> dict[str, Any]:
    """Others write to a node too, so what counts is what the patch names. None removes a label."""
    changes = {
        key: getattr(after, key)
        for key in ("unschedulable", "taints")
        if key in merge["spec"].mapping()
    }
    labels = {key: value.content for key, value in merge["metadata"]["labels"].mapping().items()}
    return changes | ({"labels": labels} if labels else {})
