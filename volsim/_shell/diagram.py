"""The cluster's parts and what each holds now. `diagram` prints it, and the site draws it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal

from attrs import frozen

from volsim._observe.ground_truth import MountChange
from volsim._observe.state import volume_names
from volsim._shell.narration import stamp
from volsim._shell.session import Session
from volsim._text import printable
from volsim._views.labels import PodLabels, mount_label, uid_in
from volsim_models.api.expansion import claim_state
from volsim_models.api.objects import Claim, Node, PersistentVolume, Pod, VolumeAttachment
from volsim_models.core import layout
from volsim_models.core.causes.base import name_in
from volsim_models.csi.calls import Call
from volsim_models.csi.requests import Code, Method
from volsim_models.linux.inodes import Health
from volsim_models.linux.mounts import Mount
from volsim_models.world.cluster import Cluster
from volsim_models.world.host import Host

MOST_LINES, MOST_CALLS, MOST_NODES = 10, 4, 4
Tone = Literal["settled", "changing", "trouble"]
Role = Callable[[Mount], str]  # says what a mount is for
# The senders of the calls that the attach/detach controller has no part in.
_SIDECARS = {
    Method.CREATE_VOLUME: "provisioner",
    Method.DELETE_VOLUME: "provisioner",
    Method.CONTROLLER_EXPAND: "resizer",
}


@frozen
class Line:
    text: str
    tone: Tone = "settled"
    references: int | None = None  # of a mount
    detail: str = ""  # such as a mount's whole path


@frozen
class Part:
    """One component's box. Its calls are drawn as arrows from the box before it."""

    title: str
    lines: list[Line]
    calls: list[Line]
    is_down: bool = False


@frozen
class Column:
    """The control plane, or a node."""

    title: str
    parts: list[Part]
    is_cut_off: bool = False  # from the API server


@frozen
class Diagram:
    time: str
    api_server: Part
    control_plane: Column
    nodes: list[Column]
    more_nodes: int


def diagram_of(session: Session) -> Diagram:
    """Describes the cluster now, with the calls that still run or ended in the last command."""
    cluster, since = session.run.cluster, session.state.began
    calls = [c for c in cluster.journal.calls if not c.over or (c.answered or c.arrived) >= since]
    busy = {pod.node for pod in cluster.api.all(Pod)}
    hosts = list(cluster.hosts.values())
    shown = sorted(hosts, key=lambda host: host.name not in busy)[:MOST_NODES]
    return Diagram(
        stamp(session.run.now),
        _part("API server", _objects(session)),
        _control_plane(cluster, [call for call in calls if call.method.is_controller]),
        [_node(cluster, host, calls, _roles(session, host)) for host in hosts if host in shown],
        len(hosts) - len(shown),
    )


def _part(title: str, lines: Iterable[Line], calls: Iterable[Call] = (), down: str = "") -> Part:
    """Makes a box with at most MOST_LINES lines. What is not settled is the last to be left out."""
    kept = [Line(down, "trouble"), *lines] if down else list(lines)
    if len(kept) > MOST_LINES:
        first = sorted(kept, key=lambda line: line.tone == "settled")[: MOST_LINES - 1]
        kept = [*first, Line(f"and {len(kept) - len(first)} more")]
    return Part(title, kept, _arrows(list(calls)), bool(down))


def _arrows(calls: list[Call]) -> list[Line]:
    """Returns the last few calls. A repeated call is listed once, with its latest outcome."""
    repeats: dict[tuple[str, str, str], list[Call]] = {}
    for call in calls:
        key = call.method, call.subject, call.node
        repeats[key] = [*repeats.pop(key, []), call]
    arrows = []
    for *earlier, call in list(repeats.values())[-MOST_CALLS:]:
        has_failed = call.over and call.code is not Code.OK
        tone: Tone = "trouble" if has_failed else _tone(call.code is Code.OK)
        outcome = (call.code or "no answer") if call.over else "running"
        times = f" (try {len(earlier) + 1})" if earlier else ""
        about = (f"on {call.node}, " if call.node else "") + f"at {stamp(call.arrived)}"
        sender = f", from the {_SIDECARS[call.method]}" if call.method in _SIDECARS else ""
        text = f"{call.method} {call.subject}{sender}: {outcome}{times}"
        arrows.append(Line(text, tone, detail=about))
    return arrows


def _objects(session: Session) -> Iterator[Line]:
    cluster = session.run.cluster
    for pod in cluster.api.all(Pod):
        status = session.run.pods.lives[pod.uid].status
        where = f" on {pod.node}" if pod.node else ""
        deleted = ", deleted" if pod.deleting and status != "Terminating" else ""
        is_settled = (pod.status.ready or pod.status.finished) and not pod.deleting
        yield Line(f"pod {pod.name}: {status}{where}{deleted}", _tone(is_settled))
    for claim in cluster.api.all(Claim):
        state = f"Bound to {claim.volume}" if claim.phase == "Bound" else claim.phase
        is_settled = claim_state(claim) == "Bound"
        if claim.phase == "Bound" and not (is_settled or claim.deleting):
            state += f", {claim_state(claim)}"
        deleted = ", deleted" if claim.deleting else ""
        yield Line(f"claim {claim.name}: {state}{deleted}", _tone(is_settled))
    for volume in cluster.api.all(PersistentVolume):
        if volume.phase != "Bound" or volume.deleting:  # else its claim's line names it
            deleted = ", deleted" if volume.deleting else ""
            tone = "trouble" if volume.phase == "Failed" else _tone(not volume.deleting)
            yield Line(f"PV {volume.name}: {volume.phase}{deleted}", tone)
    for each in cluster.api.all(VolumeAttachment):
        state = "attached" if each.attached else "to attach"
        if each.deleting:
            state = "to detach"
        text = f"VolumeAttachment: {each.volume} on {each.node}, {state}"
        has_error = each.attach_error or each.detach_error
        yield Line(text, "trouble" if has_error else _tone(state == "attached"))
    for node in cluster.api.all(Node):
        if not node.ready:
            yield Line(f"{node.name} is NotReady", "trouble")
        if node.volumes_in_use:
            names = ", ".join(volume_names(cluster, node.volumes_in_use))
            yield Line(f"{node.name} reports in use: {names}")


def _tone(is_settled: bool) -> Tone:
    return "settled" if is_settled else "changing"


def _belief(thing: str, goal: str, is_wanted: bool, state: str) -> Line:
    """Words one entry of a desired state beside its entry in the actual state."""
    if is_wanted and state == goal:
        return Line(f"{thing}: {state}")
    return Line(f"{thing}: {state}, but {'wanted' if is_wanted else 'not wanted'}", "changing")


def _control_plane(cluster: Cluster, calls: list[Call]) -> Column:
    beliefs = []
    volumes = cluster.attach_detach.state.volumes if cluster.attach_detach else {}
    for volume in volumes.values():
        for node in volume.desired | volume.actual:
            state = volume.actual[node].machine.state if node in volume.actual else "not attached"
            thing = f"{volume.name} on {node}"
            beliefs.append(_belief(thing, "attached", node in volume.desired, state))
    parts = [
        _part("attach/detach controller", beliefs, down="" if cluster.manager else "stopped"),
        _part("CSI driver: controller", (), calls, "" if cluster.attacher else "stopped"),
        _part("disks and servers", _stores(cluster)),
    ]
    return Column("control plane", parts)


def _stores(cluster: Cluster) -> Iterator[Line]:
    for store in cluster.cloud.stores.values():
        if store.deletion:
            yield Line(f"disk {store.name}: deleted", "trouble" if store.attached else "settled")
        elif troubles := " and ".join(each.value for each in store.medium.troubles):
            yield Line(f"{store.name}: {troubles}", "trouble")
        elif store.unplugged:
            nodes = ", ".join(store.unplugged)
            yield Line(f"disk {store.name}: its device is gone from {nodes}", "trouble")
        elif store.needs_attachment:
            yield Line(f"disk {store.name}: attached to {', '.join(store.attached) or 'no node'}")
        else:
            yield Line(f"{store.name}: reached over the network")
    for unique_name, disk in cluster.cloud.inventory.disks.items():
        if disk.exists and unique_name not in cluster.cloud.stores:
            yield Line(f"{disk.name}: not used yet")


def _node(cluster: Cluster, host: Host, calls: list[Call], role: Role) -> Column:
    own = [call for call in calls if call.node == host.name and not call.method.is_controller]
    beliefs = list(_kubelet(host))
    if not host.link.up:
        beliefs.insert(0, Line("cannot reach the API server", "trouble"))
    for name in (name for name, each in host.endpoints.items() if not each.registered):
        beliefs += [Line(f"{name} is not registered", "trouble")] if host.kubelet else []
    plugin_is_up = all(endpoint.server for endpoint in host.endpoints.values())

    def why_down(is_up: bool) -> str:
        if not host.kernel.running:
            return "powered off"
        return "" if is_up else "stopped"

    parts = [
        _part("kubelet", beliefs, down=why_down(bool(host.kubelet))),
        _part("CSI driver: node plugin", (), own, why_down(plugin_is_up)),
        _part("mounts", _mounts(cluster, host, role), down=why_down(is_up=True)),
    ]
    return Column(host.name, parts, is_cut_off=not (host.kubelet and host.link.up))


def _kubelet(host: Host) -> Iterator[Line]:
    if not host.kubelet:
        return
    desired, actual = host.kubelet.volumes.desired.volumes, host.kubelet.volumes.actual.volumes
    for unique in desired | actual:
        wanted, known = desired.get(unique), actual.get(unique)
        if known and known.device_may_be_mounted:
            state = "staged" if known.device.state == "mounted" else "staging is uncertain"
            yield _belief(known.spec.known_as, "staged", bool(wanted), state)
        uses = {uid: each.use for uid, each in known.pods.items()} if known else {}
        for uid, use in (uses | (wanted.pods if wanted else {})).items():
            state = known.pods[uid].machine.state if known and uid in known.pods else "not mounted"
            thing = f"{use.spec.known_as} for {name_in(uid)}"
            yield _belief(thing, "mounted", bool(wanted and uid in wanted.pods), state)


def _mounts(cluster: Cluster, host: Host, role: Role) -> Iterator[Line]:
    """Yields the host's mounts, then those of volumes in other namespaces, and those in none."""
    kernel = host.kernel
    if kernel.running:
        for mount in kernel.host.table():
            if mount.parent:
                yield _mount(cluster, mount, role(mount))
    pods = {
        running.processes[0].namespace: entry.pod.name
        for entry in host.runtime.pods.values()
        for running in entry.running.values()
    }
    for namespace in dict.fromkeys(process.namespace for process in kernel.processes.values()):
        if namespace is kernel.host:
            continue
        for mount in namespace.table():
            if mount.filesystem.volume and namespace in pods:
                yield _mount(cluster, mount, f"{mount.point} inside pod {pods[namespace]}")
            elif mount.filesystem.volume:
                yield _mount(cluster, mount, f"{role(mount)}, in {namespace.owner}")
    held = (file.place.mount for process in kernel.processes.values() for file in process.files)
    for mount in dict.fromkeys(each for each in held if not each.namespace):
        yield _mount(cluster, mount, f"{role(mount)}, unmounted lazily", "trouble")


def _roles(session: Session, host: Host) -> Role:
    """Names the host's mounts from the records that the timeline is drawn from."""
    records = (entry.record for entry in session.run.trace)
    last = {e.path: e for e in records if isinstance(e, MountChange) and e.node == host.name}
    return lambda mount: _role(mount, last.get(mount.point))


def _role(mount: Mount, record: MountChange | None) -> str:
    volume = record.volume if record else mount.filesystem.volume
    if "/volumeDevices/" in mount.point:
        what = "device" if "/volumeDevices/publish/" in mount.point else "map"
        return f"{volume} {what} for {name_in(uid_in(mount.point))}"
    if found := layout.pod_volume_of(mount.point):
        uid, name = found
        is_sub_path = layout.below_pods(mount.point).startswith(f"{uid}/volume-subpaths")
        return f"{'subPath of ' if is_sub_path else ''}{name} for {name_in(uid)}"
    label = mount_label(record, PodLabels(())) if record and volume else mount.point
    return label.replace(layout.PODS, "…")


def _mount(cluster: Cluster, mount: Mount, text: str, tone: Tone = "settled") -> Line:
    if holders := list(islice(dict.fromkeys(file.process.name for file in mount.holders), 3)):
        text += f", held by {', '.join(holders)}"
    if mount.filesystem in cluster.cloud.cut_off:
        text, tone = f"{text}, with its disk gone", "trouble"
    elif mount.filesystem.condition != Health.OK.value:
        text, tone = f"{text}, {mount.filesystem.condition}", "trouble"
    return Line(text, tone, mount.references, mount.point)


def as_text(diagram: Diagram) -> list[str]:
    """Draws the parts one below the other, with an arrow for each call."""
    rows = list(_box(diagram.api_server, ""))
    for column in (diagram.control_plane, *diagram.nodes):
        rows.append(f"{column.title}:")
        for part in column.parts:
            rows += [f"    ↓ {call.text}" for call in part.calls]
            rows += _box(part, "  ")
    if diagram.more_nodes:
        rows.append(f"and {diagram.more_nodes} more nodes")
    return list(map(printable, rows))


def _box(part: Part, indent: str) -> Iterator[str]:
    yield f"{indent}[{part.title}]"
    for line in part.lines:
        count = "" if line.references is None else f" (references: {line.references})"
        yield f"{indent}  │ {line.text}{count}"
