"""What each container and each CSI call is given. A check reports what a fix takes away."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from volsim_models.csi.calls import Call
from volsim_models.csi.requests import Request
from volsim_models.kubelet.runtime import RunningContainer, RuntimePod
from volsim_models.world.cluster import Cluster


class Recipient(NamedTuple):
    kind: str  # "a container", or a CSI method
    name: str


class Handover(NamedTuple):
    """What one recipient was given, over all its starts or calls."""

    time: int  # of the first
    always: frozenset[str]
    ever: frozenset[str]


class Handovers:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.given: dict[Recipient, Handover] = {}
        cluster.journal.observers.append(self._call_changed)
        for host in cluster.hosts.values():
            host.runtime.observers.append(self._container_started)

    def _note(self, recipient: Recipient, things: Iterable[str]) -> None:
        now = frozenset(things)
        time, always, ever = self.given.get(recipient, (self._cluster.actor.now, now, now))
        self.given[recipient] = Handover(time, always & now, ever | now)

    def _call_changed(self, call: Call) -> None:
        if not call.over and call.method.has_node:
            recipient = Recipient(call.method, f"the call for {call.subject} on {call.node}")
            self._note(recipient, _in_request(call.request))

    def _container_started(self, entry: RuntimePod, running: RunningContainer) -> None:
        name = f'container "{running.spec.name}" of pod {entry.pod.uid.strip("<>")}'
        self._note(Recipient("a container", name), _in_container(running))


def _in_request(request: Request) -> Iterator[str]:
    yield from (f"the secret {key}" for key in request.secrets)
    yield from (f"{key} in its publish context" for key in request.publish_context)
    yield from (f"{key} in its volume context" for key in request.volume_context)
    yield from (f"the mount flag {flag}" for flag in request.mount_flags)
    if request.staging_target_path:
        yield "a staging path"
    if capability := request.volume_capability:
        yield f"readonly: {str(request.readonly).lower()}"
        yield f"the access type {'block' if capability.is_block else 'mount'}"
        if capability.fs_type:
            yield f"the fsType {capability.fs_type}"


def _in_container(running: RunningContainer) -> Iterator[str]:
    process = running.processes[0]
    for mount in process.namespace.mounts:
        if mount.parent:
            yield f"a {'read-only' if mount.read_only else 'writable'} mount at {mount.point}"
            if mount.filesystem.volume and mount.filesystem.type != "tmpfs":
                yield f"{mount.filesystem.volume}{mount.root.path()} at {mount.point}"
            if owner := mount.root.owner:
                yield f"owner {owner.user}:{owner.group} and mode {owner.mode:o} at {mount.point}"
            if mount.master or mount.group:
                yield f"mount propagation at {mount.point}"
    yield from (f"the device of {each.volume} at {each.target}" for each in running.devices)
    yield from (f"the group {each}" for each in running.spec.security.groups)
    if process.level:
        yield f"the SELinux level {process.level}"
