"""A simulation that stands still after its last step, as the shell looks at it."""

from collections import defaultdict
from typing import NamedTuple

from volsim._errors import InputError
from volsim._scenario.scenario import Scenario
from volsim._shell.kernel_log import KernelLog
from volsim._sim.simulation import Simulation
from volsim_models.api.objects import ApiObject, Lease
from volsim_models.kubelet.runtime import RunningContainer, RuntimePod


class KubeletStart(NamedTuple):
    entry: int  # how long the trace was
    time: int
    pid: int


class LiveRun:
    """Performs the steps, and notes the times that kubectl shows but the model does not keep."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.created: dict[str, int] = {}  # by UID
        self.deleted: dict[str, int] = {}
        # Each object that has had a KIND/NAME, with the time of its creation.
        self.objects_named: dict[str, list[tuple[int, ApiObject]]] = defaultdict(list)
        self.starts: dict[tuple[str, str], list[int]] = defaultdict(list)  # by UID and container
        self.exits: dict[tuple[str, str], list[int]] = defaultdict(list)
        self.kubelets: dict[str, list[KubeletStart]] = defaultdict(list)  # by node
        self.kernel_logs: dict[str, KernelLog] = {}
        self.simulation = simulation = Simulation(scenario)
        self.cluster, self.pods = simulation.cluster, simulation.pods
        self.trace, self.performed = simulation.trace, simulation.performed
        for item in self.cluster.api.everything():
            self._object_changed(None, item)
        self.cluster.api.observers.append(self._object_changed)
        for host in self.cluster.hosts.values():
            host.runtime.observers.append(self._container_started)
            self.kernel_logs[host.name] = KernelLog(host.kernel, self.cluster.cloud)
        simulation.finish_steps()
        if simulation.cut_short:
            raise InputError(": ".join(simulation.cut_short.sentences()))

    @property
    def now(self) -> int:
        return self.simulation.now

    def _object_changed(self, old: ApiObject | None, new: ApiObject | None) -> None:
        if new:
            if not old:
                self.created[new.uid] = self.now
                self.objects_named[f"{new.kind}/{new.name}"].append((self.now, new))
            if new.deleting:
                self.deleted.setdefault(new.uid, self.now)
            if isinstance(new, Lease):  # a kubelet renews its lease when it starts
                self._look_for_kubelet(new.name)

    def _look_for_kubelet(self, node: str) -> None:
        processes = self.cluster.hosts[node].kernel.processes.values()
        pid = next((each.pid for each in processes if each.name == "kubelet"), 0)
        if pid and all(start.pid != pid for start in self.kubelets[node]):
            self.kubelets[node].append(KubeletStart(len(self.trace), self.now, pid))

    def _container_started(self, entry: RuntimePod, running: RunningContainer) -> None:
        key = entry.pod.uid, running.spec.name
        self.starts[key].append(self.now)
        running.processes[0].exited.listeners.append(lambda: self.exits[key].append(self.now))
