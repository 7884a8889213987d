"""What the executors of steps share."""

import re
from collections.abc import Callable

from attrs import Factory, define

from volsim._observe.pods import PodHistory
from volsim._scenario.references import Reference, references_to
from volsim._scenario.scenario import Scenario
from volsim_models.api.objects import ApiObject, Pod
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import SECOND, Pause, Signal, Spread, Steps, Until
from volsim_models.kubelet.runtime import RunningContainer
from volsim_models.linux.process import Process
from volsim_models.world.cluster import Cluster
from volsim_models.world.components import ComponentName
from volsim_models.world.host import Host

REACTION = Spread(50, 50, 3 * SECOND)  # from a wait's end to the next step


class TimedOutError(Failure):
    """What a step waited for did not come."""


class FalseAssertionError(Failure):
    """What an `assert` step states is false."""


@define
class StepContext:
    scenario: Scenario
    cluster: Cluster
    pods: PodHistory
    left_off: set[ComponentName]  # stopped by a step, so that no fault's end starts them
    processes: dict[str, Process] = Factory(dict)  # those that steps have started

    def until(self, reached: Callable[[], bool], changed: Signal, timeout: int) -> Steps[None]:
        """Waits for a condition, which can change only when the signal fires."""
        if reached():
            return
        actor = self.cluster.actor
        deadline = actor.now + timeout
        while not reached():
            if not (yield Until(changed, deadline - actor.now)):
                raise TimedOutError("timed out")
        yield Pause("wait", REACTION)

    def find(self, reference: Reference) -> ApiObject:
        """Returns the object that a step names. Of pods with one name, that is the newest."""
        kind, name = reference
        if kind == Pod.kind and (life := self.pods.find(name)):
            return life.pod
        for item in self.cluster.api.everything():
            if reference in references_to(item):
                return item
        raise Failure(f'there is no {kind} "{name}" at this point')

    def container(self, pod_name: str, name: str) -> tuple[Host, RunningContainer]:
        """Returns a running container and its host. With no name, it is the pod's first."""
        pod = self.find((Pod.kind, pod_name))
        assert isinstance(pod, Pod)
        name = name or pod.spec.containers[0].name
        host = self.cluster.hosts.get(pod.node)
        if not host or not (running := host.runtime.running(pod.uid, name)):
            raise Failure(f"container {name} is not running")
        return host, running

    def shell_on(self, node: str, path: str = "") -> Process:
        """Returns a process on the host, for a command that a person types about that path."""
        for uid in re.findall(r"<[^>/]+>", path):
            if uid not in self.pods.lives:
                raise Failure(f"{uid} stands for a pod that has not been created")
        host = self.cluster.hosts[node]
        host.check_power()
        if host.kubelet:
            host.kubelet.disturbed()
        return host.kernel.init.by_hand()
