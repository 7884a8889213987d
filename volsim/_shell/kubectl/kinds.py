"""The kinds that kubectl knows, and how its arguments name objects."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from volsim._errors import InputError
from volsim._shell.advice import KIND_INSTEAD, LISTED_ONLY
from volsim._shell.kubectl.labels import labels_of
from volsim._shell.shell import Shell
from volsim._text import did_you_mean
from volsim_models.api import objects
from volsim_models.api.objects import ApiObject, Node, PersistentVolume, Pod
from volsim_models.api.placement import Requirement, Selector, matches


class Kind(NamedTuple):
    title: str
    plural: str
    short: str
    version: str
    model: type[ApiObject] | None  # None for events, which are in the trace
    namespaced: bool = True

    @property
    def name(self) -> str:
        return self.title.lower()

    @property
    def suffix(self) -> str:
        group = self.version.rpartition("/")[0]
        return f".{group}" if group else ""

    def naming(self, name: str) -> str:
        return f"{self.name}{self.suffix}/{name}"

    def not_found(self, name: str) -> str:
        return f'Error from server (NotFound): {self.plural}{self.suffix} "{name}" not found'


_STORAGE = "storage.k8s.io/v1"
EVENTS = Kind("Event", "events", "ev", "v1", None)
KINDS = (
    Kind("ConfigMap", "configmaps", "cm", "v1", objects.ConfigMap),
    Kind("Endpoints", "endpoints", "ep", "v1", objects.Endpoints),
    EVENTS,
    Kind("Node", "nodes", "no", "v1", Node, namespaced=False),
    Kind("PersistentVolumeClaim", "persistentvolumeclaims", "pvc", "v1", objects.Claim),
    Kind("PersistentVolume", "persistentvolumes", "pv", "v1", PersistentVolume, namespaced=False),
    Kind("Pod", "pods", "po", "v1", Pod),
    Kind(
        "ReplicationController", "replicationcontrollers", "rc", "v1", objects.ReplicationController
    ),
    Kind("Secret", "secrets", "", "v1", objects.Secret),
    Kind("DaemonSet", "daemonsets", "ds", "apps/v1", objects.DaemonSet),
    Kind("Deployment", "deployments", "deploy", "apps/v1", objects.Deployment),
    Kind("ReplicaSet", "replicasets", "rs", "apps/v1", objects.ReplicaSet),
    Kind("StatefulSet", "statefulsets", "sts", "apps/v1", objects.StatefulSet),
    Kind("Job", "jobs", "", "batch/v1", objects.Job),
    Kind("StorageClass", "storageclasses", "sc", _STORAGE, objects.StorageClass, namespaced=False),
    Kind(
        "VolumeAttachment",
        "volumeattachments",
        "",
        _STORAGE,
        objects.VolumeAttachment,
        namespaced=False,
    ),
)
BY_NAME = {kind.name: kind for kind in KINDS}
SPELLINGS = {
    word + suffix: kind
    for kind in KINDS
    for word in (kind.name, kind.plural, kind.short)
    for suffix in ("", kind.suffix)
    if word
}
_ALL = (
    "pod",
    "replicationcontroller",
    "daemonset",
    "deployment",
    "replicaset",
    "statefulset",
    "job",
)
_TERM = re.compile(r"(!?)([\w./-]+)(?:(==?|!=)([\w.-]*)|\s+(in|notin)\s*\(([^)]*)\))?")
Wanted = list[tuple[Kind, str]]  # a name is empty for all of that kind


def kind_named(word: str) -> Kind:
    if word.lower() not in SPELLINGS:
        if {word.lower(), word.lower().removesuffix("s")} & {*LISTED_ONLY}:
            raise InputError(f'"{word}" can only be listed; use `kubectl get {word}`')
        if word.lower() in KIND_INSTEAD:
            raise InputError(
                f'"{word}" is not a kind that is modelled; {KIND_INSTEAD[word.lower()]}'
            )
        hint = did_you_mean(
            word, [kind.plural for kind in KINDS], "`kubectl api-resources` lists those that are"
        )
        raise InputError(f'"{word}" is not a kind that is modelled{hint}')
    return SPELLINGS[word.lower()]


def read_wanted(words: Sequence[str]) -> Wanted:
    """Reads arguments of the form KIND[,KIND] [NAME...], or KIND/NAME..."""
    if not words:
        raise InputError("name a kind, such as pods; `kubectl api-resources` lists them")
    if any("/" in word for word in words):
        pairs = [word.partition("/")[::2] for word in words]
        if not all(name for _, name in pairs):
            raise InputError("give either KIND NAME or KIND/NAME")
        return [(kind_named(kind), name) for kind, name in pairs]
    spelt = [each for word in words[0].split(",") for each in (_ALL if word == "all" else [word])]
    return [(kind_named(kind), name) for kind in spelt for name in words[1:] or [""]]


def read_selector(text: str) -> Selector:
    terms = []
    for term in filter(None, map(str.strip, re.split(r",(?![^(]*\))", text))):
        if not (found := _TERM.fullmatch(term)):
            raise InputError(f"--selector: cannot read {term!r}")
        negated, key, sign, value, word, values = found.groups()
        if sign or word:
            listed = (value,) if sign else tuple(map(str.strip, values.split(",")))
            operator = "NotIn" if sign == "!=" or word == "notin" else "In"
            terms.append(Requirement(key, operator, listed))
        else:
            terms.append(Requirement(key, "DoesNotExist" if negated else "Exists"))
    return tuple(terms)


def find(
    shell: Shell, wanted: Wanted, namespace: str | None, selector: str = "", quiet: bool = False
) -> list[ApiObject]:
    """Returns the objects, and complains of each missing name. None means every namespace."""
    found, terms = [], read_selector(selector)
    for kind, name in wanted:
        if not kind.model:
            raise InputError("events can only be listed, as with `kubectl get events`")
        items = [
            item
            for item in sorted(shell.cluster.api.all(kind.model), key=lambda each: each.key)
            if name in ("", item.name)
            and (not kind.namespaced or namespace in (None, item.namespace))
        ]
        if name and not items and not quiet:
            shell.complain(kind.not_found(name))
        found += [item for item in items if not terms or matches(terms, labels_of(shell, item))]
    return found
