"""kubectl describe. A line whose field is not modelled is left out."""

from typing import Any

import click
from attrs import evolve

from volsim._scenario.reading.document import Value, value_of
from volsim._scenario.reading.volume_sources import read_storage_class
from volsim._shell.kubectl import options, tables
from volsim._shell.kubectl.cells import NONE, human, modes, quantity
from volsim._shell.kubectl.events import events_of
from volsim._shell.kubectl.kinds import BY_NAME, find, read_wanted
from volsim._shell.kubectl.labels import labels_of
from volsim._shell.kubectl.sections import (
    Lines,
    container_lines,
    date,
    labelled,
    laid_out,
    listing,
    section,
    source_lines,
    table,
    volume_lines,
)
from volsim._shell.shell import Shell, pass_shell
from volsim_models.api import objects
from volsim_models.api.objects import ApiObject, Claim, ContainerStatus, Node, Pod, Workload
from volsim_models.api.specs import Container, PodSpec
from volsim_models.core.protocol import SECOND


@click.command()
@options.objects_argument
@options.namespace_option
@options.all_namespaces_option
@options.selector_option
@pass_shell
def describe(shell: Shell, /, words: tuple[str, ...], **flags: Any) -> None:
    """Show objects at length, with their events. The start of a name will do."""
    namespace = options.scope(shell, flags["namespace"], flags["all_namespaces"])
    items = []
    for kind, name in read_wanted(words):
        every = find(shell, [(kind, "")], namespace, flags["selector"])
        found = [each for each in every if each.name == name]
        found = found or [each for each in every if each.name.startswith(name)]
        if name and not found:
            shell.complain(kind.not_found(name))
        items += found
    for number, item in enumerate(items):
        shell.say(*(["", ""] if number else []), *laid_out(_lines(shell, item)))
    if not (items or shell.complaints):
        shell.complain(options.nothing_found(namespace))


def _lines(shell: Shell, item: ApiObject) -> Lines:
    yield "Name:", item.name
    if item.namespace:
        yield "Namespace:", item.namespace
    match item:
        case Pod():
            yield from _pod(shell, item)
        case Workload():
            yield from _workload(shell, item)
        case Node():
            yield from _node(shell, item)
        case Claim():
            yield from _claim(shell, item)
        case objects.PersistentVolume():
            yield from _volume(shell, item)
        case objects.VolumeAttachment():
            yield from _attachment(item)
        case objects.StorageClass():
            yield "IsDefaultClass:", "Yes" if item.is_default else "No"
            yield "Provisioner:", tables.provisioner_of(shell, item)
            yield "ReclaimPolicy:", item.reclaim_policy
            yield "VolumeBindingMode:", tables.binding_mode(item)
        case objects.Secret() | objects.ConfigMap():
            yield from labelled(labels_of(shell, item))
            yield from (("",), ("Data",), ("====",))
            yield from ((f"{key}:", "<not kept>") for key in sorted(item.data))
            yield ("",)
        case objects.Endpoints():
            yield from section("Subsets", [("Addresses:", ",".join(item.addresses) or NONE)])
    rows = [
        (each.event.type, each.event.reason, each.age(shell.run.now), each.source, text)
        for each in events_of(shell, item)
        for text in [each.event.message.strip()]
    ]
    yield from section("Events", table(("Type", "Reason", "Age", "From", "Message"), rows))


def _status(shell: Shell, item: ApiObject, phase: str, grace: int = 0) -> tuple[str, str]:
    """Returns the Status line. A pod's Terminating is counted from the end of its grace period."""
    if not item.deleting:
        return "Status:", phase
    lasted = shell.run.now - shell.run.deleted[item.uid] - grace
    return "Status:", f"Terminating (lasts {human(lasted)})"


def _controller(shell: Shell, item: ApiObject) -> Lines:
    if owner := shell.cluster.api.by_uid.get(item.owner):
        yield "Controlled By:", f"{BY_NAME[owner.kind].title}/{owner.name}"


def _pod(shell: Shell, pod: Pod) -> Lines:
    spec, status = pod.spec, pod.status
    yield "Node:", pod.node or NONE
    yield from labelled(labels_of(shell, pod))
    yield _status(shell, pod, status.phase, pod.deletion_grace)
    if pod.deleting:
        yield "Termination Grace Period:", f"{pod.deletion_grace // SECOND}s"
    yield from _controller(shell, pod)
    states = {
        container.name: _state(shell, pod, container, each)
        for pair in (
            (spec.init_containers, status.init_containers),
            (spec.containers, status.containers),
        )
        for container, each in zip(*pair, strict=False)
    }
    yield from _containers(spec, states)
    conditions = [("Ready", str(status.ready))] if status.containers else []
    conditions.append(("PodScheduled", str(bool(pod.node))))
    yield from section("Conditions", [("Type", "Status"), *conditions])
    yield from volume_lines(spec)


def _containers(spec: PodSpec, states: dict[str, Lines]) -> Lines:
    for title, listed in ("Init Containers", spec.init_containers), ("Containers", spec.containers):
        parts = [section(c.name, container_lines(c, states.get(c.name, ()))) for c in listed]
        if parts:
            yield from section(title, (line for part in parts for line in part))


def _state(shell: Shell, pod: Pod, container: Container, status: ContainerStatus) -> Lines:
    key = pod.uid, container.name
    starts, exits = shell.run.starts[key], shell.run.exits[key]
    yield "State:", status.state.capitalize()
    if status.state != "running" and status.reason:
        yield "  Reason:", status.reason
    if status.state == "terminated":
        yield "  Exit Code:", status.exit_code
    if status.state != "waiting" and starts:
        yield "  Started:", date(starts[-1])
    if status.state == "terminated" and exits:
        yield "  Finished:", date(exits[-1])
    done = container in pod.spec.init_containers and status.reason == "Completed"
    yield "Ready:", str(status.state == "running" or done)
    yield "Restart Count:", status.restarts


def _workload(shell: Shell, item: Workload) -> Lines:
    row, pods = tables.row_of(shell, item, wide=False), tables.pods_of(shell, item)
    yield "CreationTimestamp:", date(shell.run.created[item.uid])
    yield "Selector:", tables.selector_of(shell, item)
    yield from labelled(labels_of(shell, item))
    yield from _controller(shell, item)
    match item:
        case objects.Deployment():
            total, ready = sum(not pod.deleting for pod in pods), int(str(row["AVAILABLE"]))
            counts = f"{item.replicas} desired | {row['UP-TO-DATE']} updated | {total} total"
            yield "Replicas:", f"{counts} | {ready} available | {max(0, total - ready)} unavailable"
            yield "StrategyType:", "Recreate" if item.recreate else "RollingUpdate"
        case objects.StatefulSet():
            yield "Replicas:", f"{item.replicas} desired | {len(pods)} total"
            yield "Update Strategy:", "OnDelete" if item.updates_on_delete else "RollingUpdate"
        case objects.DaemonSet():
            yield "Desired Number of Nodes Scheduled:", row["DESIRED"]
            yield "Current Number of Nodes Scheduled:", row["CURRENT"]
        case objects.Job():
            yield "Parallelism:", item.replicas
            yield "Completions:", item.completions
        case _:
            yield "Replicas:", f"{row['CURRENT']} current / {item.replicas} desired"
    if not isinstance(item, objects.Deployment):
        phases = [pod.status.phase.replace("Pending", "Waiting") for pod in pods]
        words = "Running", "Waiting", "Succeeded", "Failed"
        yield "Pods Status:", " / ".join(f"{phases.count(word)} {word}" for word in words)
    claims = item.claim_templates if isinstance(item, objects.StatefulSet) else ()
    own = {k: v for k, v in item.template.volumes.items() if all(k != c.name for c in claims)}
    spec = evolve(item.template, volumes=own)
    template = *labelled(spec.labels), *_containers(spec, {}), *volume_lines(spec)
    yield from section("Pod Template", template)
    if isinstance(item, objects.StatefulSet):
        given = value_of(tables.written(shell, item, "spec", "volumeClaimTemplates"), "").items()
        parts = map(_claim_template, claims, given)
        yield from section("Volume Claims", (line for part in parts for line in part))


def _claim_template(claim: Claim, manifest: Value) -> Lines:
    yield "Name:", claim.name
    yield "StorageClass:", read_storage_class(manifest) or ""
    yield "Capacity:", quantity(claim.request)
    yield "Access Modes:", f"[{' '.join(claim.access_modes)}]"


def _node(shell: Shell, node: Node) -> Lines:
    yield "Roles:", tables.roles_of(node)
    yield from labelled(node.labels or {})
    taints = (
        f"{t.key}={t.value}:{t.effect}" if t.value else f"{t.key}:{t.effect}" for t in node.taints
    )
    yield from listing("Taints", sorted(taints))
    yield "Unschedulable:", node.unschedulable
    ready = ("True", "KubeletReady") if node.ready else ("Unknown", "NodeStatusUnknown")
    yield from section("Conditions", table(("Type", "Status", "Reason"), [("Ready", *ready)]))
    pods = [p for p in shell.cluster.api.all(Pod) if p.node == node.name and not p.status.finished]
    pods.sort(key=lambda pod: pod.key)
    rows = [(f"  {p.namespace}", p.name, tables.age_of(shell, p)) for p in pods]
    yield "Non-terminated Pods:", f"({len(pods)} in total)"
    yield from (("  Namespace", "Name", "Age"), ("  ---------", "----", "---"), *rows)


def _claim(shell: Shell, claim: Claim) -> Lines:
    row = tables.row_of(shell, claim, wide=True)
    yield "StorageClass:", row["STORAGECLASS"]
    yield _status(shell, claim, claim.phase)
    yield "Volume:", claim.volume
    yield from labelled(labels_of(shell, claim))
    yield "Finalizers:", f"[{' '.join(claim.finalizers)}]"
    yield "Capacity:", row["CAPACITY"]
    yield "Access Modes:", row["ACCESS MODES"]
    yield "VolumeMode:", row["VOLUMEMODE"]
    pods = (pod for pod in shell.cluster.api.all(Pod) if pod.namespace == claim.namespace)
    yield from listing("Used By", sorted(pod.name for pod in pods if claim.name in pod.spec.claims))
    if conditions := [(each, "True") for each in claim.conditions]:
        yield from section("Conditions", [("Type", "Status"), *conditions])


def _volume(shell: Shell, volume: objects.PersistentVolume) -> Lines:
    yield from labelled(volume.labels)
    yield "Finalizers:", f"[{' '.join(volume.finalizers)}]"
    yield "StorageClass:", volume.storage_class
    yield _status(shell, volume, volume.phase)
    yield "Claim:", "/".join(volume.claim or ())
    yield "Reclaim Policy:", volume.reclaim_policy
    yield "Access Modes:", modes(volume.access_modes)
    yield "Capacity:", quantity(volume.capacity)
    terms = (
        (f"  Term {n}:", f"{each.key} {each.operator.lower()} [{', '.join(each.values)}]")
        for n, term in enumerate(volume.node_terms)
        for each in term
    )
    heading = [("Required Terms:", "")] if volume.node_terms else []
    yield from section("Node Affinity", [*heading, *terms])
    yield from section("Source", ((f"  {name}", x) for name, x in source_lines(volume.source)))


def _attachment(item: objects.VolumeAttachment) -> Lines:
    spec = [("Attacher:", item.source.driver), ("Node Name:", item.node)]
    source = section("Source", [("Persistent Volume Name:", item.volume)])
    yield from section("Spec", [*spec, *source])
    yield from section("Status", [("Attached:", item.attached)])
    for title, message in ("Attach", item.attach_error), ("Detach", item.detach_error):
        if message:
            yield from ((f"  {title} Error:",), ("    Message:", message))
