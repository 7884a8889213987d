"""What the executors of steps share."""

import re
from collections.abc import Callable

from attrs import Factory, define, evolve, field

from volsim._observe.pods import PodHistory
from volsim._scenario.references import Reference, references_to
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.base import Step
from volsim_models.api.objects import ApiObject, Pod
from volsim_models.api.server import ApiServer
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


class _ObjectsByName:
    """Finds an object by a step's reference to it, without going through them all each time."""

    def __init__(self, api: ApiServer) -> None:
        self._api = api
        self._uids: dict[Reference, str] = {}

    def find(self, reference: Reference) -> ApiObject | None:
        if self._uids.get(reference, "") not in self._api.by_uid:
            newest_first = reversed(list(self._api.everything()))
            self._uids = {each: item.uid for item in newest_first for each in references_to(item)}
        return self._api.by_uid.get(self._uids.get(reference, ""))


@define
class StepContext:
    scenario: Scenario
    cluster: Cluster
    pods: PodHistory
    left_off: set[ComponentName]  # stopped by a step, so that no fault's end starts them
    _objects: "_ObjectsByName" = field(init=False)
    processes: dict[str, Process] = Factory(dict)  # those that steps have started

    def __attrs_post_init__(self) -> None:
        self._objects = _ObjectsByName(self.cluster.api)

    def resolved(self, step: Step) -> Step:
        """Returns the step with a pod's UID for each alias or namespace in its path."""
        if "<" not in (path := getattr(step, "path", "")):
            return step
        changes = {"path": re.sub(r"<[^<>]+>", lambda found: self.pods.uid_for(found[0]), path)}
        return evolve(step, **changes)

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
        if item := self._objects.find(reference):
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
        for uid in re.findall(r"<[^<>]+>", path):
            if uid not in self.pods.lives:
                raise Failure(f"{uid} stands for a pod that has not been created")
        host = self.cluster.hosts[node]
        host.check_power()
        if host.kubelet:
            host.kubelet.disturbed()
        return host.kernel.init.by_hand()
