"""Reads pod specs."""

import re
from collections.abc import Collection

from attrs import evolve

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import absolute_path, read_name, refuse_misspelt, relative_path
from volsim._scenario.reading.placements import read_placement
from volsim._scenario.reading.templates import is_template
from volsim._scenario.reading.volume_sources import read_volume
from volsim._text import did_you_mean
from volsim_models.api.specs import (
    ClaimSource,
    Container,
    PodSpec,
    RemoteSource,
    Source,
    VolumeMount,
)
from volsim_models.core.protocol import SECOND

_MOUNT_FIELDS = ("name", "mountPath", "subPath", "subPathExpr", "readOnly", "mountPropagation")
_POD_FIELDS = (
    *("volumes", "containers", "initContainers", "restartPolicy"),
    *("nodeName", "nodeSelector", "tolerations"),
)


def read_pod_spec(pod: Value, owner: str, notes: Notes, claimed: Collection[str] = ()) -> PodSpec:
    """Of a pod or a template. `claimed` are the volumes that a StatefulSet's claims provide."""
    spec = pod["spec"]
    refuse_misspelt(spec.required(), _POD_FIELDS)
    declared = {read_name(volume["name"]): volume for volume in spec["volumes"].items()}
    if not spec["containers"].items():
        spec["containers"].fail("a pod needs at least one container")
    known = dict.fromkeys((*declared, *claimed))
    inits = tuple(
        _read_container(each, known, owner, notes) for each in spec["initContainers"].items()
    )
    containers = tuple(
        _read_container(each, known, owner, notes) for each in spec["containers"].items()
    )
    names = [each.name for each in inits + containers]
    if len(set(names)) < len(names):
        spec["containers"].fail("two containers have the same name")
    used = {mount.volume for container in inits + containers for mount in container.mounts}
    volumes: dict[str, Source | ClaimSource] = {}
    for name in (name for name in known if name in used):
        volumes[name] = (
            ClaimSource(name) if name in claimed else read_volume(declared[name], owner, notes)
        )
    if any(
        each["whenUnsatisfiable"].text("") == "DoNotSchedule"
        for each in spec["topologySpreadConstraints"].items()
    ):
        notes.assume(f"that the spread constraints of {owner} are met")
    if any(isinstance(each, ClaimSource | RemoteSource) for each in volumes.values()):
        parts = (spec, *spec["initContainers"].items(), *spec["containers"].items())
        if any(each.peek("securityContext", "seLinuxOptions") for each in parts):
            notes.leave_out(f"the SELinux labelling of the volumes of {owner}")
    labels = pod["metadata"]["labels"]
    pairs = () if is_template(labels.content) else labels.mapping().items()
    security, policies = spec["securityContext"], ("Always", "OnRootMismatch")
    return PodSpec(
        containers,
        inits,
        volumes,
        spec["restartPolicy"].one_of(("Always", "OnFailure", "Never"), "policy", "Always"),
        spec["terminationGracePeriodSeconds"].number(30) * SECOND,
        read_name(spec["nodeName"]) if spec["nodeName"].text("") else "",
        read_placement(spec),
        {key: str(value.content) for key, value in pairs},
        security["fsGroup"].number(most=2**32) if security["fsGroup"] else None,
        security["fsGroupChangePolicy"].one_of(policies, "policy", "") == "OnRootMismatch",
    )


def _read_container(item: Value, volumes: Collection[str], owner: str, notes: Notes) -> Container:
    refuse_misspelt(item, ("volumeMounts", "command"))
    name = read_name(item["name"])
    if item["volumeDevices"]:
        notes.leave_out(f'the raw block devices of container "{name}" of {owner}')
    mounts = tuple(_read_mount(each, volumes) for each in item["volumeMounts"].items())
    wanted = [name for each in mounts for name in re.findall(r"\$\((.*?)\)", each.sub_path_expr)]
    env = tuple(_read_variable(each, wanted) for each in item["env"].items()) if wanted else ()
    if item["envFrom"]:  # it is taken to have what no other entry sets
        env = (*((name, name.lower()) for name in wanted), *env)
    image = item["image"].content
    words = [item["command"]] if is_template(item["command"].content) else item["command"].items()
    command = tuple(str(word.content) for word in words)
    sidecar = ".initContainers[" in item.path and item["restartPolicy"].text("") == "Always"
    read = Container(name, image if isinstance(image, str) else "", command, mounts, env, sidecar)
    if (log := item["terminationMessagePath"]).text(""):
        path = absolute_path(log.replaced("/" + log.text().lstrip("/")))
        return evolve(read, termination_log=path)
    return read


def _read_variable(item: Value, wanted: list[str]) -> tuple[str, str]:
    name, field = item["name"].verbatim(), item["valueFrom"]["fieldRef"]["fieldPath"].text("")
    if (field.startswith("metadata.") and "[" not in field) or field == "spec.nodeName":
        return name, f"$({field})"
    if item["valueFrom"]:
        return name, name.lower()
    return name, item["value"].text("") if name in wanted else item["value"].verbatim("")


def _read_mount(item: Value, volumes: Collection[str]) -> VolumeMount:
    item.only(*_MOUNT_FIELDS, "recursiveReadOnly")
    name = item["name"].text()
    if name not in volumes:
        item["name"].fail(f'the pod has no volume "{name}"{did_you_mean(name, volumes)}')
    for field in (item["subPath"], item["subPathExpr"]):
        relative_path(field, "")
    modes = ("None", "HostToContainer", "Bidirectional")
    path = item["mountPath"].replaced("/" + item["mountPath"].text().lstrip("/"))
    return VolumeMount(
        name,
        absolute_path(path),
        item["subPath"].text(""),
        item["subPathExpr"].text(""),
        item["readOnly"].flag(),
        item["mountPropagation"].one_of(modes, "propagation", ""),
    )
