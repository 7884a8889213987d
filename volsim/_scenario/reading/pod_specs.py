"""Reads pod specs."""

from collections.abc import Collection, Iterator
from functools import partial

from volsim._errors import InputError
from volsim._scenario.notes import Notes
from volsim._scenario.reading.cleaning import registration_path, variables_needed
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.fields import (
    IF_A_PATCH,
    absolute_path,
    read_name,
    read_seconds,
    relative_path,
)
from volsim._scenario.reading.placements import read_placement
from volsim._scenario.reading.pod_metadata import JOB_NAME_LABEL, SUBSCRIPTED, metadata_value
from volsim._scenario.reading.scalars import quantity
from volsim._scenario.reading.templates import is_template
from volsim._scenario.reading.volume_sources import read_claim, read_volume
from volsim._text import did_you_mean
from volsim_models.api.specs import (
    ClaimSource,
    Container,
    PodSpec,
    Security,
    SELinuxOptions,
    Source,
    VolumeDevice,
    VolumeMount,
)
from volsim_models.core.protocol import SECOND

_USUAL_LOG = "/dev/termination-log"
_RESTART_POLICIES = ("Always", "OnFailure", "Never")
_RELABELLING = ("MountOption", "Recursive")
_CLAIMS = ("persistentVolumeClaim", "ephemeral")
_COMPLETION_INDEX = "JOB_COMPLETION_INDEX"  # which an indexed Job gives to its containers


def read_pod_spec(
    pod: Value, owner: str, notes: Notes, claimed: Collection[str] = (), job_name: str = ""
) -> PodSpec:
    """Reads a pod or a template.

    `claimed` are the volumes that a StatefulSet's claims provide. `job_name` is the label that the
    API server adds to a Job's template.
    """
    spec = pod["spec"].required()
    declared = _volumes_by_name(spec)
    if not spec["containers"].items():
        spec["containers"].fail(f"a pod needs at least one container; {IF_A_PATCH}")
    known = dict.fromkeys((*declared, *claimed))
    read = partial(_read_container, volumes=known, pod=pod, owner=owner, notes=notes)
    inits = tuple(read(each, is_init=True) for each in spec["initContainers"].items())
    containers = tuple(read(each, is_init=False) for each in spec["containers"].items())
    names = [each.name for each in inits + containers]
    if len(set(names)) < len(names):
        spec["containers"].fail("two containers have the same name")
    _note_unmodelled_settings(spec, owner, notes)
    used = {mount.volume for container in inits + containers for mount in container.mounts}
    used.update(_block_volumes(spec, declared, claimed))
    volumes: dict[str, Source | ClaimSource] = {}
    unmounted: dict[str, ClaimSource] = {}
    for name in known:
        if name in claimed:
            if name in used:  # otherwise the controller adds it to `unmounted`
                volumes[name] = ClaimSource(name)
        elif name in used:
            volumes[name] = read_volume(declared[name], owner, notes)
        elif claim := _unmounted_claim(declared[name], name, owner, notes):
            unmounted[name] = claim
    labels = pod["metadata"]["labels"].text_mapping()
    if job_name:
        labels = {JOB_NAME_LABEL: job_name} | labels
    placement = read_placement(spec, labels, owner, notes)
    mounted = [each for name, each in declared.items() if name in used]
    _note_huge_pages(mounted, {*dict(placement.requests), *_templated_requests(spec)}, owner, notes)
    security = spec["securityContext"]
    return PodSpec(
        containers=containers,
        init_containers=inits,
        volumes=volumes,
        restart_policy=spec["restartPolicy"].one_of(_RESTART_POLICIES, "policy", "Always"),
        grace_period=spec["terminationGracePeriodSeconds"].number(30) * SECOND,
        node_name=read_name(spec["nodeName"]) if spec["nodeName"].text("") else "",
        placement=placement,
        labels=labels,
        fs_group=security["fsGroup"].number(most=2**32) if security["fsGroup"] else None,
        skips_matching_root=_skips_matching_root(security["fsGroupChangePolicy"]),
        unmounted=unmounted,
        variable_sources=tuple(dict.fromkeys(_variable_sources(spec))),
        relabels=security["seLinuxChangePolicy"].one_of(_RELABELLING, "policy", "") == "Recursive",
        active_deadline=read_seconds(spec["activeDeadlineSeconds"]),
    )


def _volumes_by_name(spec: Value) -> dict[str, Value]:
    declared: dict[str, Value] = {}
    for volume in spec["volumes"].items():
        if declared.setdefault(read_name(volume["name"]), volume) is not volume:
            volume["name"].fail("two volumes have the same name")
    return declared


def _note_unmodelled_settings(spec: Value, owner: str, notes: Notes) -> None:
    for each in spec["containers"].items():
        if each.peek("restartPolicy") not in (None, spec.peek("restartPolicy") or "Always"):
            notes.leave_out(f'the restartPolicy of container "{each.peek("name")}" of {owner}')
    if spec.peek("nodeSelector", "kubernetes.io/os") == "windows":
        notes.leave_out(f"the operating system of {owner}")


def _block_volumes(
    spec: Value, declared: dict[str, Value], claimed: Collection[str]
) -> Iterator[str]:
    """Yields the volumes that `volumeDevices` name, and refuses one that is not a claim."""
    for container in (*spec["initContainers"].items(), *spec["containers"].items()):
        for device in container["volumeDevices"].items():
            name = device["name"].text()
            if name not in claimed and not any(declared[name][each] for each in _CLAIMS):
                text = "can only use volume source type of PersistentVolumeClaim or Ephemeral"
                device["name"].fail(f"{text} for block mode")
            yield name


def _unmounted_claim(volume: Value, name: str, owner: str, notes: Notes) -> ClaimSource | None:
    """Reads a volume that no container uses, if it is a claim or an ephemeral one."""
    if claim := volume["persistentVolumeClaim"]:
        return ClaimSource(claim["claimName"].text(), claim["readOnly"].flag())
    if template := volume["ephemeral"]["volumeClaimTemplate"]:
        try:
            return ClaimSource("", template=read_claim(template, f"a volume of {owner}", notes))
        except InputError as error:  # released versions opened such files
            notes.leave_out(f'the unmounted volume "{name}" of {owner} ({error})')
    return None


def _skips_matching_root(policy: Value) -> bool:
    return policy.one_of(("Always", "OnRootMismatch"), "policy", "") == "OnRootMismatch"


def _read_container(
    item: Value, is_init: bool, volumes: Collection[str], pod: Value, owner: str, notes: Notes
) -> Container:
    name = read_name(item["name"])
    mounts = tuple(_read_mount(each, volumes) for each in item["volumeMounts"].items())
    needed = variables_needed(item)
    given = item["env"].items() if needed else ()
    env = tuple(
        _read_variable(each, pod, owner, notes) for each in given if each.peek("name") in needed
    )
    # `envFrom` is taken to have whatever no other entry sets.
    supplied = [each for each in needed if item["envFrom"] or each == _COMPLETION_INDEX]
    if supplied and item["envFrom"]:
        notes.assume(f"that envFrom sets whatever else a subPathExpr of {owner} needs")
    image, log = item["image"].content, item["terminationMessagePath"]
    words = [item["command"]] if is_template(item["command"].content) else item["command"].items()
    return Container(
        name,
        image if isinstance(image, str) else "",
        tuple(str(word.content) for word in words),
        mounts,
        (*((each, each.lower()) for each in supplied), *env),
        is_init and item["restartPolicy"].text("") == "Always",
        absolute_path(log.replaced("/" + (log.text("") or _USUAL_LOG).lstrip("/"))),
        registration_path=registration_path(item),
        devices=tuple(
            _read_device(each, volumes, mounts) for each in item["volumeDevices"].items()
        ),
        security=_read_security(item["securityContext"], pod["spec"]["securityContext"]),
        has_args=bool(item.peek("args")),
    )


def _read_security(own: Value, of_pod: Value) -> Security:
    """Reads a container's security context. Where it is silent, the pod's holds."""
    if not (own or of_pod):
        return Security()
    user, group, options = (
        own[field] or of_pod[field] for field in ("runAsUser", "runAsGroup", "seLinuxOptions")
    )
    others = filter(None, [of_pod["fsGroup"], *of_pod["supplementalGroups"].items()])
    return Security(
        user.number(0, most=2**32),
        tuple(each.number(0, most=2**32) for each in (group, *others)),
        SELinuxOptions(*(options[each].verbatim("") for each in SELinuxOptions._fields))
        if options.content
        else None,
        own["privileged"].flag(),
    )


def _read_variable(item: Value, pod: Value, owner: str, notes: Notes) -> tuple[str, str]:
    """Reads its name and value. The name in lower case stands for a value that is not known."""
    name, field = item["name"].verbatim(), item["valueFrom"]["fieldRef"]["fieldPath"].text("")
    if (field.startswith("metadata.") and "[" not in field) or field == "spec.nodeName":
        return name, f"$({field})"
    if found := SUBSCRIPTED.fullmatch(field):
        value = metadata_value(pod, found[1], found[2], owner, notes)
        return name, name.lower() if value is None else value
    if item["valueFrom"] and not field:
        notes.assume(f'that {name} is always "{name.lower()}" in a subPathExpr of {owner}')
    return name, name.lower() if item["valueFrom"] else item["value"].text("")


def _variable_sources(spec: Value) -> Iterator[tuple[str, str]]:
    """Yields the kind and name of each object without which a container's variables are unset."""
    for container in (*spec["initContainers"].items(), *spec["containers"].items()):
        for list_name, path, kind in (
            ("env", ("valueFrom", "secretKeyRef"), "secret"),
            ("env", ("valueFrom", "configMapKeyRef"), "configmap"),
            ("envFrom", ("secretRef",), "secret"),
            ("envFrom", ("configMapRef",), "configmap"),
        ):
            for entry in container.peek_items(list_name):
                name = entry.peek(*path, "name")
                if isinstance(name, str) and entry.peek(*path, "optional") != "true":
                    yield kind, name


def _read_volume_name(item: Value, volumes: Collection[str]) -> str:
    name = item["name"].text()
    if name not in volumes:
        item["name"].fail(f'the pod has no volume "{name}"{did_you_mean(name, volumes)}')
    return name


def _read_device(
    item: Value, volumes: Collection[str], mounts: Collection[VolumeMount]
) -> VolumeDevice:
    name = _read_volume_name(item, volumes)
    if any(each.volume == name for each in mounts):
        item["name"].fail("must not already exist in volumeMounts")
    return VolumeDevice(name, absolute_path(item["devicePath"]))


def _read_mount(item: Value, volumes: Collection[str]) -> VolumeMount:
    name = _read_volume_name(item, volumes)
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


def _templated_requests(spec: Value) -> Iterator[str]:
    """Yields the resources of which the pod asks for an amount that is a template."""
    for holder in (spec, *spec["initContainers"].items(), *spec["containers"].items()):
        for amounts in (holder.peek("resources", each) for each in ("limits", "requests")):
            if isinstance(amounts, dict):
                yield from (name for name, each in amounts.items() if is_template(each.content))


def _note_huge_pages(volumes: list[Value], requested: set[str], owner: str, notes: Notes) -> None:
    """The kubelet mounts huge pages only of a size that the pod requests."""
    sizes = [name.partition("-")[2] for name in requested if "hugepages-" in name]
    for volume in volumes:
        medium, _, size = str(volume.peek("emptyDir", "medium")).partition("-")
        if medium != "HugePages":
            continue
        if not (quantity(size) in map(quantity, sizes) if size else len(sizes) == 1):
            name = volume["name"].text()
            notes.leave_out(f'the huge pages of "{name}" in {owner}, which match no one request')
