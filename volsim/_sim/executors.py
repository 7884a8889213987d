"""What each step that acts does to the model.

An executor raises Failure if its step cannot be done. One that would hang on a dead server fails
too, so that the next step can run.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import singledispatch

from volsim._scenario.references import references_to
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.disks import DiskStep, HoldStep
from volsim._scenario.steps.failures import (
    DetachStep,
    HealStep,
    InjectStep,
    RestartStep,
    StartStep,
    StopStep,
)
from volsim._scenario.steps.files import WriteStep
from volsim._scenario.steps.kubectl import ApplyStep, DeleteStep, DrainStep, PatchStep, TaintStep
from volsim._scenario.steps.nodes import (
    CloseStep,
    InstallStep,
    KillStep,
    MkdirStep,
    MountStep,
    OpenStep,
    RemoveStep,
    ShareStep,
    UmountStep,
    UnshareStep,
)
from volsim._scenario.steps.timing import SlowStep
from volsim._sim.context import StepContext
from volsim._sim.relabelling import relabelled
from volsim_models.api.admission import validate_update
from volsim_models.api.expansion import admit_request
from volsim_models.api.objects import (
    Claim,
    DaemonSet,
    Node,
    PersistentVolume,
    Pod,
    VolumeAttachment,
    Workload,
)
from volsim_models.api.server import ApiServer, NotFoundError
from volsim_models.core import layout
from volsim_models.core.causes.attachments import (
    AttachmentDeletedByHand,
    AttachmentFinalizerRemoved,
    DetachedByHand,
)
from volsim_models.core.causes.origins import MountedByHand
from volsim_models.core.errors import Failure
from volsim_models.core.lifecycles import HOLDER, Machine
from volsim_models.core.protocol import COMMAND, REQUEST, SECOND, Pause, Sleep, Steps
from volsim_models.core.topics import Topic
from volsim_models.csi.calls import Injection
from volsim_models.csi.requests import Method
from volsim_models.kubelet.runtime import KILLED
from volsim_models.linux import commands, files
from volsim_models.linux.errno import WouldBlock
from volsim_models.linux.process import Process
from volsim_models.world.cluster import Cluster
from volsim_models.world.components import Part
from volsim_models.world.disks import DiskState

AFTER_APPLY = 200  # time for a new object to be seen
RESTART_GAP = 200
FUSE_START = 200  # starting a daemon is one command, which the step waits for


@singledispatch
def execute(step: Step, context: StepContext) -> Steps[None] | None:
    raise NotImplementedError(f"the model has no executor for `{step.verb}`")


# On the API server


@execute.register
def _apply(step: ApplyStep, context: StepContext) -> Steps[None]:
    yield Pause("apply", REQUEST)
    scenario = context.scenario
    items = scenario.objects if step.index is None else [scenario.patched[step.index]]
    if not (item := next((each for each in items if step.reference in references_to(each)), None)):
        raise Failure(f"nothing in the input needs {'/'.join(step.reference)}")
    context.cluster.api.create(item)
    yield Sleep(AFTER_APPLY)


@execute.register
def _patch(step: PatchStep, context: StepContext) -> Steps[None]:
    yield Pause("patch", REQUEST)
    item, changes = context.find(step.reference), dict(step.changes)
    if step.refusal:
        raise Failure(step.refusal)
    completed = None if step.index is None else context.scenario.patched[step.index]
    if "template" in changes and isinstance(completed, Workload):
        changes["template"] = completed.template
    if "labels" in changes:
        labels = changes.pop("labels")
        changes |= relabelled(context.scenario, item, labels)
    if isinstance(item, Pod | Workload) and "edited_fields" in changes:
        changes["edited_fields"] = *item.edited_fields, *changes["edited_fields"]
    if isinstance(item, VolumeAttachment) and item.finalizers and not changes["finalizers"]:
        why = AttachmentFinalizerRemoved()
        context.cluster.notes.write(Topic.STILL_ATTACHED, item.node, item.volume, why)
    if isinstance(item, PersistentVolume) and item.claim and changes.get("claim"):
        namespace, name = changes["claim"]  # the binder has written what the manifest lacks
        changes["claim"] = namespace or item.claim[0], name or item.claim[1]
    validate_update(item, changes)
    if isinstance(item, Claim) and changes.get("request", item.request) != item.request:
        changes |= _begin_resize(context, item, changes["request"])
    context.cluster.api.patch(item, **changes)


def _begin_resize(context: StepContext, claim: Claim, request: float) -> dict[str, float]:
    """Admits the request, and returns the claim's other changes.

    An assumed volume has no size. It gets one only now, since a shell can resize any claim later.
    """
    cluster = context.cluster
    admit_request(cluster.api, cluster.release, claim, request)
    changes: dict[str, float] = {"resize_asked_at": cluster.actor.now}
    volume = cluster.api.find(PersistentVolume, ("", claim.volume))
    if volume and not volume.capacity:
        changes["capacity"] = cluster.api.patch(volume, capacity=1).capacity
    return changes


@execute.register
def _delete(step: DeleteStep, context: StepContext) -> Steps[None]:
    (kind, name), pods = step.reference, context.pods
    if kind == Pod.kind:
        yield from context.until(lambda: bool(pods.find(name)), pods.changed, 5 * SECOND)
    yield Pause("delete", REQUEST)
    cluster, found = context.cluster, context.find(step.reference)
    if isinstance(found, VolumeAttachment):
        cluster.notes.write(Topic.DETACH_BEGUN, found.node, found.volume, AttachmentDeletedByHand())
    cluster.api.delete(found, 0 if step.force else None)


@execute.register
def _taint(step: TaintStep, context: StepContext) -> Steps[None]:
    yield Pause("taint", REQUEST)
    node = context.cluster.api.get(Node, ("", step.node))
    context.cluster.api.patch(node, taints=tuple(dict.fromkeys((*node.taints, step.taint))))


@execute.register
def _drain(step: DrainStep, context: StepContext) -> Steps[None]:
    """kubectl drain --ignore-daemonsets --force, without the wait for the pods to go."""
    api = context.cluster.api
    yield Pause("cordon", REQUEST)
    api.patch(api.get(Node, ("", step.node)), unschedulable=True)
    for pod in [each for each in api.all(Pod) if each.node == step.node]:
        if is_evicted_by_drain(pod, api):
            yield Pause("evict", REQUEST)
            with suppress(NotFoundError):
                api.delete(pod)


def is_evicted_by_drain(pod: Pod, api: ApiServer) -> bool:
    return not (pod.stays_in_drain or isinstance(api.by_uid.get(pod.owner), DaemonSet))


# On components, drivers and disks


@execute.register
def _stop(step: StopStep, context: StepContext) -> Steps[None]:
    yield Pause("stop", COMMAND)
    context.cluster.switch(step.component).stop()
    context.left_off.add(step.component)


@execute.register
def _start(step: StartStep, context: StepContext) -> Steps[None]:
    yield Pause("start", COMMAND)
    context.left_off.discard(step.component)
    context.cluster.switch(step.component).start()
    yield Sleep(FUSE_START if step.component.part is Part.FUSE else 0)


@execute.register
def _restart(step: RestartStep, context: StepContext) -> Steps[None]:
    yield from _stop(StopStep(step.component), context)
    yield Sleep(RESTART_GAP)
    yield from _start(StartStep(step.component), context)


@execute.register
def _inject(step: InjectStep, context: StepContext) -> None:
    context.cluster.journal.injections.append(
        Injection(
            step.call, step.code, step.delay, step.has_effect, step.times, step.node, step.volume
        )
    )
    if step.call is Method.NODE_PUBLISH:
        for host in context.cluster.hosts.values():
            host.driver_disturbed()


@execute.register
def _heal(step: HealStep, context: StepContext) -> None:
    injections = context.cluster.journal.injections
    injections[:] = [each for each in injections if each.method is not step.call]


@execute.register
def _slow(step: SlowStep, context: StepContext) -> Steps[None]:
    yield Pause("slow", COMMAND)
    cluster = context.cluster
    cluster.cloud.set_latency(cluster.store_named(step.volume).medium, step.latency)


@execute.register
def _detach(step: DetachStep, context: StepContext) -> Steps[None]:
    yield Pause("detach", COMMAND)
    cluster = context.cluster
    cluster.cloud.detach(cluster.store_named(step.volume), step.node, (DetachedByHand(),))


@execute.register
def _disk(step: DiskStep, context: StepContext) -> Steps[None]:
    yield Pause("disk", COMMAND)
    cluster = context.cluster
    cluster.disks.set_state(cluster.store_named(step.volume), DiskState(step.state))


@execute.register
def _hold_device(step: HoldStep, context: StepContext) -> Steps[None]:
    yield Pause("hold", COMMAND)
    _check_unused(step.name, context)
    store, process = context.cluster.store_named(step.volume), context.shell_on(step.node)
    _hold(context.cluster.disks.hold(process, step.name, store), context)


# On a node


@execute.register
def _kill(step: KillStep, context: StepContext) -> Steps[None]:
    yield Pause("kill", COMMAND)
    host, running = context.container(step.pod, step.container)
    host.runtime.end(context.find((Pod.kind, step.pod)).uid, running.spec.name, KILLED)


@execute.register
def _open(step: OpenStep, context: StepContext) -> Steps[None]:
    yield Pause("open", COMMAND)
    _check_unused(step.name, context)
    if step.pod:
        family = context.container(step.pod, step.container)[1].processes
    else:
        family = [context.shell_on(step.node, step.path)]
    process = family[0].spawn(step.name)
    try:
        with _failing_instead_of_hanging():
            if step.cwd:
                process.chdir(step.path)
            else:
                if not files.exists(process, step.path):
                    process.create(step.path)
                process.open(step.path)
    except Failure:
        process.exit()
        raise
    family.append(process)
    _hold(process, context)


@execute.register
def _write(step: WriteStep, context: StepContext) -> Steps[None]:
    yield Pause("write", COMMAND)
    if step.pod:
        running = context.container(step.pod, step.container)[1]
        process, pod = running.processes[0].by_hand(), context.find((Pod.kind, step.pod))
        assert isinstance(pod, Pod)
        context.pods.writes_of(pod, running.spec.name).append(step.path)
    else:
        process = context.shell_on(step.node, step.path)
    with _failing_instead_of_hanging():
        filesystem = process.resolve(layout.parent(step.path)).mount.filesystem
        if filesystem in context.cluster.cloud.cut_off:
            raise Failure(f"{step.path}: input/output error")
        process.write(step.path, step.text)


@execute.register
def _unshare(step: UnshareStep, context: StepContext) -> Steps[None]:
    yield Pause("unshare", COMMAND)
    _check_unused(step.name, context)
    _hold(context.shell_on(step.node).unshare(step.name, step.propagation), context)


@execute.register
def _close(step: CloseStep, context: StepContext) -> Steps[None]:
    yield Pause("close", COMMAND)
    if step.name not in context.processes:
        raise Failure(f'process "{step.name}" never started')
    context.processes[step.name].exit()


@execute.register
def _mkdir(step: MkdirStep, context: StepContext) -> Steps[None]:
    yield Pause("mkdir", COMMAND)
    with _failing_instead_of_hanging():
        files.mkdir_all(context.shell_on(step.node, step.path), step.path)


@execute.register
def _remove(step: RemoveStep, context: StepContext) -> Steps[None]:
    yield Pause("remove", COMMAND)
    shell = context.shell_on(step.node, step.path)
    shell.removing = step.path.rstrip("/")
    with _failing_instead_of_hanging():
        files.remove_all(shell, step.path)


@execute.register
def _mount(step: MountStep, context: StepContext) -> Steps[None]:
    yield from _mkdir(MkdirStep(step.node, step.path), context)
    shell = context.shell_on(step.node, step.path)
    shell.mount(shell.kernel.new_filesystem("tmpfs"), step.path, MountedByHand())


@execute.register
def _umount(step: UmountStep, context: StepContext) -> Steps[None]:
    yield Pause("umount", COMMAND)
    with _failing_instead_of_hanging():
        commands.umount_now(context.shell_on(step.node, step.path), step.path, step.lazy)


@execute.register
def _share(step: ShareStep, context: StepContext) -> Steps[None]:
    yield Pause("share", COMMAND)
    with _failing_instead_of_hanging():
        context.shell_on(step.node, step.path).set_propagation(step.path, "shared", recursive=True)


@execute.register
def _install(step: InstallStep, context: StepContext) -> Steps[None]:
    yield Pause("install", COMMAND)
    host = context.cluster.hosts[step.node]
    host.check_power()
    host.kernel.missing_helpers.discard(step.helper)


def follow_holder(cluster: Cluster, process: Process) -> None:
    """Puts a holding process's start and exit into its lifecycle."""
    machine = Machine(cluster.actor, HOLDER, process.name)
    machine.fire("opened")
    process.exited.listeners.append(lambda: machine.fire("exited"))


def _hold(process: Process, context: StepContext) -> None:
    context.processes[process.name] = process
    follow_holder(context.cluster, process)


def _check_unused(name: str, context: StepContext) -> None:
    if name in context.processes and context.processes[name].alive:
        raise Failure(f'process "{name}" is still running')


@contextmanager
def _failing_instead_of_hanging() -> Iterator[None]:
    try:
        yield
    except WouldBlock as blocked:
        volume = blocked.filesystem.volume
        raise Failure(f"it would hang: the server of {volume} does not answer") from None
