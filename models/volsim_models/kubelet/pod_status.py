"""From what the runtime reports to the pod's API status, and to kubectl's STATUS column."""

from volsim_models.api.objects import ContainerStatus, Pod, PodStatus
from volsim_models.api.specs import Container
from volsim_models.core.errors import Failure
from volsim_models.core.releases import Change, Release
from volsim_models.kubelet.runtime import KILLED, ContainerState, RuntimeStatus


class StartError(Failure):
    """A container did not start. `reason` becomes its waiting reason."""

    reason = ""


def should_container_be_restarted(
    pod: Pod, container: Container, state: ContainerState | None, init: bool
) -> bool:
    """ShouldContainerBeRestarted."""
    if pod.deleting or state is None:
        return not pod.deleting
    if container.sidecar:
        return not state.running
    policy = pod.spec.restart_policy
    if state.running or policy == "Never":
        return False
    return state.exit_code != 0 or (policy == "Always" and not init)


def generate_api_pod_status(
    pod: Pod, runtime: RuntimeStatus, reasons: dict[str, StartError], stopped: bool = False
) -> PodStatus:
    """generateAPIPodStatus. `stopped` says that no container will run again."""
    waiting = "PodInitializing" if pod.spec.init_containers else "ContainerCreating"

    def convert(container: Container, init: bool) -> ContainerStatus:
        name = container.name
        state = runtime.containers.get(name)
        restarts = state.attempt if state else 0
        if name in reasons and should_container_be_restarted(pod, container, state, init):
            return ContainerStatus("waiting", reasons[name].reason, 0, restarts, bool(state))
        if state is None:
            return ContainerStatus("waiting", waiting)
        if state.running:
            return ContainerStatus("running", "", 0, restarts, True)
        return ContainerStatus("terminated", state.reason, state.exit_code, restarts, True)

    inits = tuple(
        convert(each, True)._replace(sidecar=each.sidecar) for each in pod.spec.init_containers
    )
    containers = tuple(convert(each, False) for each in pod.spec.containers)
    policy = "Never" if stopped else pod.spec.restart_policy
    phase = pod.status.phase if pod.status.finished else _get_phase(inits, containers, policy)
    return PodStatus(phase, inits, containers, reason=pod.status.reason)


def _get_phase(
    inits: tuple[ContainerStatus, ...], containers: tuple[ContainerStatus, ...], policy: str
) -> str:
    """getPhase."""
    if policy == "Never" and any(each.exit_code and not each.sidecar for each in inits):
        return "Failed"
    if not all(each.has_run for each in containers):
        return "Pending"
    if policy == "Always" or any(each.state != "terminated" for each in containers):
        return "Running"
    if not any(each.exit_code for each in containers):
        return "Succeeded"
    return "Failed" if policy == "Never" else "Running"


def terminated_status(status: PodStatus) -> PodStatus:
    """TerminatePod: whatever did not end by itself is recorded as lost."""
    lost = ContainerStatus("terminated", "ContainerStatusUnknown", KILLED)

    def end(statuses: tuple[ContainerStatus, ...]) -> tuple[ContainerStatus, ...]:
        return tuple(each if each.state == "terminated" else lost for each in statuses)

    initialized = all(each.state == "terminated" for each in status.init_containers)
    containers = end(status.containers) if initialized else status.containers
    phase = status.phase if status.finished else "Failed"
    return PodStatus(phase, end(status.init_containers), containers, reason=status.reason)


def status_word(pod: Pod, release: Release) -> str:
    """printPod."""
    status = pod.status
    if pod.deleting and not (status.finished and Change.TERMINAL_STATUS_SHOWN in release):
        return "Terminating"
    has_stopped = any(each.has_run and each.state == "terminated" for each in status.containers)
    if status.reason and not (has_stopped and Change.TERMINAL_PHASE_FIRST in release):
        return status.reason
    word = status.phase
    for index, init in enumerate(status.init_containers):
        if not (init.state == "terminated" and not init.exit_code) and not (
            init.sidecar and init.state == "running"
        ):
            busy = init.reason in ("", "PodInitializing")
            word = f"Init:{index}/{len(status.init_containers)}" if busy else f"Init:{init.reason}"
            if not (init.sidecar and any(each.has_run for each in status.containers)):
                return word
            break
    word = next((each.reason for each in status.containers if each.reason), word)
    running = any(each.state == "running" for each in status.containers)
    return "NotReady" if word == "Completed" and running else word
