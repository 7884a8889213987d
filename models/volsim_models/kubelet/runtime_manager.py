"""kubeGenericRuntimeManager: starts, restarts and stops a pod's containers."""

from volsim_models.api.component import Component
from volsim_models.api.klog import go_duration, go_list, quote
from volsim_models.api.objects import Pod
from volsim_models.api.specs import Container
from volsim_models.core.causes.pods import ContainerBackOff, ContainerStartFails, SandboxLost
from volsim_models.core.errors import Failure
from volsim_models.core.goals import StartPod
from volsim_models.core.protocol import SECOND, Signal, Steps, Until
from volsim_models.core.records import FailedAttempt
from volsim_models.core.releases import Change, Phrase, Release
from volsim_models.kubelet.container_mounts import ContainerMounts
from volsim_models.kubelet.pod_status import StartError, should_container_be_restarted
from volsim_models.kubelet.runtime import ContainerState, Runtime, RuntimeStatus

FIRST_BACKOFF, LONGEST_BACKOFF = 10 * SECOND, 300 * SECOND
SHORTEST_GRACE = 2 * SECOND


class BackOffError(StartError):
    reason = "CrashLoopBackOff"


class RuntimeManager:
    def __init__(self, component: Component, runtime: Runtime, mounts: ContainerMounts) -> None:
        self._component, self._log = component, component.log
        self._runtime, self._mounts = runtime, mounts
        self.reasons: dict[str, dict[str, StartError]] = {}  # by UID and container
        self._backoffs: dict[str, dict[str, tuple[int, int]]] = {}  # the delay, and when it was set

    def sync_pod(self, pod: Pod, status: RuntimeStatus) -> Steps[None]:
        """SyncPod."""
        earlier = status.containers
        if earlier and not status.sandbox:
            if pod.spec.restart_policy == "Never":
                lost_at = max(each.finished_at for each in earlier.values())
                self._component.waits.block(StartPod(pod.uid), (SandboxLost().at(lost_at),))
                return
            status = self._lose_sandbox(pod, status)
        containers = self._containers_to_start(pod, status)
        if containers and not status.sandbox:
            yield from self._runtime.run_pod_sandbox(pod)
        reasons = self.reasons.setdefault(pod.uid, {})
        errors = []
        for container in containers:
            try:
                self._do_back_off(pod, container, earlier.get(container.name))
                exits = pod.spec.completes or container in pod.spec.init_containers
                yield from self._start_container(pod, container, exits and not container.sidecar)
                reasons.pop(container.name, None)
            except StartError as error:
                reasons[container.name] = error
                errors.append((container.name, error))
        if errors:
            raise _aggregate(errors)

    def kill_pod(self, pod: Pod, grace: int | None = None) -> Steps[None]:
        """KillPod: its containers all at once, its sidecars one by one, then its sandbox."""
        actor = self._component.actor
        deadline = actor.now + (self._grace_period(pod) if grace is None else grace)
        sidecars = [each.name for each in reversed(pod.spec.init_containers) if each.sidecar]
        status = self._runtime.get_pod_status(pod.uid)
        running = [name for name, state in status.containers.items() if state.running]
        stopping, stopped = {name for name in running if name not in sidecars}, Signal()

        def kill_container(name: str) -> Steps[None]:
            self._log.event(pod, "Killing", f"Stopping container {name}")
            left = max(deadline - actor.now, SHORTEST_GRACE)
            yield from self._runtime.stop_container(pod.uid, name, left)
            stopping.discard(name)
            stopped.fire()

        for name in sorted(stopping):
            actor.start(pod.uid, kill_container(name))
        while stopping:
            yield Until(stopped)
        for name in sidecars:
            if name in running:
                yield from kill_container(name)
        yield from self._runtime.stop_pod_sandbox(pod.uid)

    def forget(self, uid: str) -> None:
        self.reasons.pop(uid, None)
        self._backoffs.pop(uid, None)

    def _grace_period(self, pod: Pod) -> int:
        """calculateEffectiveGracePeriod. For a time it took a force delete's 0 to mean unset."""
        release = self._component.release
        zero_is_unset = (
            Change.POD_WORKER_PHASES in release and Change.FORCE_DELETE_KILLS_AT_ONCE not in release
        )
        if pod.deleting and (pod.deletion_grace or not zero_is_unset):
            return pod.deletion_grace
        return pod.spec.grace_period

    def _lose_sandbox(self, pod: Pod, status: RuntimeStatus) -> RuntimeStatus:
        """podSandboxChanged, and purgeInitContainers: in a new sandbox they all run again."""
        if pod.uid not in self._runtime.pods:
            return status
        text = "Pod sandbox changed, it will be killed and re-created."
        self._log.event(pod, "SandboxChanged", text)
        self._runtime.remove_containers(pod.uid, [each.name for each in pod.spec.init_containers])
        return self._runtime.get_pod_status(pod.uid)

    def _containers_to_start(self, pod: Pod, status: RuntimeStatus) -> list[Container]:
        """computePodActions."""
        states = status.containers

        def is_due(container: Container, init: bool) -> bool:
            return should_container_be_restarted(pod, container, states.get(container.name), init)

        due = []
        initialized = any(states[c.name].running for c in pod.spec.containers if c.name in states)
        for container in pod.spec.init_containers:
            state = states.get(container.name)
            done = state and (
                state.running if container.sidecar else not (state.running or state.exit_code)
            )
            if not done and (container.sidecar or not initialized):
                if is_due(container, True):
                    due.append(container)
                if not initialized:
                    return due
        return due + [each for each in pod.spec.containers if is_due(each, False)]

    def _do_back_off(self, pod: Pod, container: Container, last: ContainerState | None) -> None:
        """doBackOff. It counts from the last exit, so a container that never ran has none."""
        if last is None:
            return
        now, name = self._component.actor.now, container.name
        backoffs = self._backoffs.setdefault(pod.uid, {})
        delay, set_at = backoffs.get(name, (0, now))
        if last.finished_at - set_at > 2 * LONGEST_BACKOFF:
            delay = 0
        if now - last.finished_at >= delay:
            backoffs[name] = min(2 * delay or FIRST_BACKOFF, LONGEST_BACKOFF), now
            return
        earlier = self.reasons[pod.uid].get(name)
        causes = earlier.causes if earlier else (ContainerBackOff().at(last.finished_at), *last.why)
        which = self._component.release.says(Phrase.BACK_OFF).format(
            container=name, pod=pod.described
        )
        text = f"Back-off restarting failed container{which}"
        self._log.warning_event(pod, "BackOff", text, causes)
        text = (
            f"back-off {go_duration(delay)} restarting failed container={name} pod={pod.described}"
        )
        raise BackOffError(text, *causes)

    def _start_container(self, pod: Pod, container: Container, exits: bool) -> Steps[None]:
        """startContainer."""
        log, name = self._log, container.name
        log.event(pod, "Pulled", f'Container image "{container.image}" already present on machine')
        reason = "CreateContainerConfigError"
        try:
            mounts = yield from self._mounts.make_mounts(pod, container)
            devices = self._mounts.make_block_volumes(pod, container)
            reason = "CreateContainerError"
            yield from self._runtime.create_container(pod, name, mounts, devices)
            level = yield from self._mounts.label(pod, container, mounts)
            log.event(pod, "Created", f"{self._component.release.says(Phrase.CREATED)} {name}")
            reason, container = "RunContainerError", self._mounts.with_volume_groups(pod, container)
            yield from self._runtime.start_container(pod, container, mounts, exits, devices, level)
        except Failure as failure:
            cause = ContainerStartFails(name, reason)
            error = StartError(failure.message, cause, *failure.causes)
            error.reason = reason
            self._report(pod, container, error)
            raise error from None
        log.event(pod, "Started", f"Started container {name}")

    def _report(self, pod: Pod, container: Container, error: StartError) -> None:
        actor, release = self._component.actor, self._component.release
        if actor.recording:
            actor.record(FailedAttempt("StartContainer", StartPod(pod.uid), error.causes))
            if error.reason != "CreateContainerConfigError":
                self._log_runtime_error(pod, container, error)
        text = f"Error: {error}"
        if error.reason == "RunContainerError":  # recordContainerEvent
            text = text.replace(self._runtime.container_id(pod, container.name), container.name)
        self._log.warning_event(pod, "Failed", text, error.causes)
        if not actor.recording:
            return
        failed = f"start failed in pod {pod.described}: {error.reason}: {error}"
        kind = "init container" if container in pod.spec.init_containers else "container"
        if Change.UNHANDLED_ERRORS_STRUCTURED in release:
            is_brief = Change.START_FAILURE_OMITS_SPEC in release
            shown = container.name if is_brief else _dump(container, release)
            unhandled = Failure(f"{kind} {shown} {failed}", *error.causes)
            self._log.error_s(
                unhandled.message, "Unhandled Error", unhandled, logger="UnhandledError"
            )
        elif Change.START_FAILURE_NAMES_POD in release:
            self._log.error(f"{kind} {_dump(container, release)} {failed}", error.causes)
        else:
            self._log.error(f"{kind} start failed: {error.reason}: {error}", error.causes)

    def _log_runtime_error(self, pod: Pod, container: Container, error: StartError) -> None:
        creating = error.reason == "CreateContainerError"
        call, key = (
            ("CreateContainer in sandbox", "podSandboxID")
            if creating
            else ("StartContainer", "containerID")
        )
        id = self._runtime.container_id(pod, "" if creating else container.name)
        failure = Failure(f"rpc error: code = Unknown desc = {error}", *error.causes)
        plain = f'{call} "{id}" from runtime service failed: {failure}'
        self._log.error_s(plain, f"{call} from runtime service failed", failure, **{key: id})


def _aggregate(errors: list[tuple[str, StartError]]) -> Failure:
    """It is a back-off only if nothing was tried."""
    texts = [
        f'failed to "StartContainer" for "{name}" with {e.reason}: {quote(e)}' for name, e in errors
    ]
    text = texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"
    waiting = any(isinstance(error, BackOffError) for _, error in errors)
    tried = any(not isinstance(error, BackOffError) for _, error in errors)
    return (BackOffError if waiting and not tried else Failure)(text, *errors[0][1].causes)


def _dump(container: Container, release: Release) -> str:
    """Go's %+v of a container. Fields that volsim does not read show their defaults."""
    mounts = "".join(
        f"VolumeMount{{Name:{mount.volume},ReadOnly:{str(mount.read_only).lower()},"
        f"MountPath:{mount.path},SubPath:{mount.sub_path},"
        f"MountPropagation:{f'*{mount.propagation}' if mount.propagation else 'nil'},"
        f"SubPathExpr:{mount.sub_path_expr},{release.says(Phrase.LAST_MOUNT_FIELDS)}}},"
        for mount in container.mounts
    )
    policy = "*Always" if container.sidecar else "nil"
    return (
        f"&Container{{Name:{container.name},Image:{container.image},"
        f"Command:{go_list(list(container.command))},Args:[],WorkingDir:,Ports:[]ContainerPort{{}},"
        "Env:[]EnvVar{},Resources:ResourceRequirements{Limits:ResourceList{},"
        f"Requests:ResourceList{{}},{release.says(Phrase.RESOURCE_FIELDS)}}},"
        f"VolumeMounts:[]VolumeMount{{{mounts}}},LivenessProbe:nil,"
        "ReadinessProbe:nil,Lifecycle:nil,TerminationMessagePath:/dev/termination-log,"
        "ImagePullPolicy:IfNotPresent,SecurityContext:nil,Stdin:false,StdinOnce:false,TTY:false,"
        "EnvFrom:[]EnvFromSource{},TerminationMessagePolicy:File,VolumeDevices:[]VolumeDevice{},"
        f"StartupProbe:nil,{release.says(Phrase.LAST_CONTAINER_FIELDS).format(policy=policy)}}}"
    )
