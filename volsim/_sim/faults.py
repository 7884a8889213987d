"""The faults that strike the world and not one call. Each pause of each task is a chance."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from volsim._engine.actors import Actor
from volsim._engine.choices import particular
from volsim._observe.pods import PodHistory
from volsim._scenario.faults import WORLD_FAULTS
from volsim._scenario.steps.base import Step
from volsim._scenario.steps.control import SleepStep
from volsim._scenario.steps.disks import DiskStep, HoldStep
from volsim._scenario.steps.failures import StartStep, StopStep
from volsim._scenario.steps.kubectl import DeleteStep
from volsim._scenario.steps.nodes import CloseStep, KillStep, OpenStep
from volsim._scenario.steps.timing import SlowStep
from volsim._sim.executors import follow_holder
from volsim_models.api.klog import go_duration
from volsim_models.api.objects import Pod
from volsim_models.backend.cloud import Store
from volsim_models.core import layout
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import MINUTE, SECOND, Spread
from volsim_models.kubelet.runtime import KILLED
from volsim_models.linux.errno import WouldBlock
from volsim_models.world.cluster import Cluster
from volsim_models.world.components import ComponentName, Part
from volsim_models.world.disks import DiskState
from volsim_models.world.host import Host
from volsim_models.world.servers import why_lacking

# A moment; past a status report; past a call's timeout; past an eviction and a forced detach.
OUTAGES = (SECOND, 20 * SECOND, 150 * SECOND, 15 * MINUTE)
SLOW_ANSWER = 6 * SECOND
_OUTAGE = Spread(OUTAGES[0], OUTAGES[0], OUTAGES[-1], "outage")
_SERVER_FAULTS = {
    "restart-server": {Part.SERVER: "the file server of {} is down"},
    "refuse-access": {
        Part.EXPORT: "{} is not exported",
        Part.DNS: "the name of the server of {} does not resolve",
        Part.CREDENTIALS: "the credentials of {} are revoked",
    },
}


class _Target(NamedTuple):
    text: str  # what happens to it
    strike: Callable[[], object]
    steps: tuple[Step, ...]  # that would do it, and undo it
    heal: Callable[[], object] | None = None


class Strike(NamedTuple):
    time: int
    story: str
    steps: tuple[Step, ...]  # the same, as a Scenario would have it


class WorldFaults:
    def __init__(
        self,
        cluster: Cluster,
        pod_history: PodHistory,
        left_off: set[ComponentName],
        kinds: Collection[str],
    ) -> None:
        self._cluster, self._pod_history, self._left_off = cluster, pod_history, left_off
        self.kinds = [kind for kind in WORLD_FAULTS if kind in kinds]
        self.strikes: list[Strike] = []
        self.healed = 0
        self._outages: dict[str, _Target] = {}  # by their texts

    def offer(self, actor: Actor, subject: str, site: str) -> None:
        if kind := actor.choose_fault(subject, f"{site}.strike", self._possible_kinds()):
            here = actor.name.partition("/")[2]
            hosts = sorted(self._running_hosts(), key=lambda host: host.name != here)
            engine, targets = actor.engine, list(self._targets(kind, hosts))
            strike = engine.departures[-1].label
            spread = Spread(0, 0, len(targets) - 1, "target")
            target = targets[engine.choose(particular(strike, "target"), spread) % len(targets)]
            story, steps = target.text, target.steps
            if target.heal:
                outage = engine.choose(particular(strike, "outage"), _OUTAGE)
                self._cluster.actor.after(outage, partial(self._heal, target.heal))
                story += f" for {go_duration(outage)}"
                steps = steps[0], SleepStep(outage), steps[1]
            self.strikes.append(Strike(engine.now, story, steps))
            target.strike()

    def particulars(self, kind: str) -> tuple[int, bool]:
        """Returns how many targets that kind of fault has now, and whether any of them heals."""
        targets = list(self._targets(kind, self._running_hosts())) if kind in WORLD_FAULTS else []
        return len(targets), any(target.heal for target in targets)

    def _possible_kinds(self) -> Iterator[str]:
        """Yields the kinds that have a target now; lazily, since most choosers seldom look."""
        hosts = self._running_hosts()
        yield from (kind for kind in self.kinds if any(self._targets(kind, hosts)))

    def _running_hosts(self) -> list[Host]:
        return [host for host in self._cluster.hosts.values() if host.kernel.running]

    def _heal(self, heal: Callable[[], object]) -> None:
        self.healed += 1
        _quietly(heal)

    def _targets(self, kind: str, hosts: list[Host]) -> Iterator[_Target]:
        cluster, outage = self._cluster, self._outage
        if kind == "restart-controller" and cluster.manager:
            yield outage(ComponentName(Part.CONTROLLER_MANAGER), "the controller manager is down")
        elif kind == "restart-provisioner" and cluster.provisioner and cluster.provisioner.is_busy:
            yield outage(ComponentName(Part.PROVISIONER), "the provisioner is down")
        elif kind == "restart-resizer" and cluster.resizer.component:
            yield outage(ComponentName(Part.RESIZER), "the resizer is down")
        elif kind in ("hang-storage", "slow-storage") or kind in _SERVER_FAULTS:
            for store in cluster.cloud.stores.values():
                yield from self._targets_in_storage(kind, store)
        elif kind == "force-delete":
            for life in self._pod_history.lives.values():
                if life.pod.deleting and life.gone is None:
                    delete = partial(cluster.api.delete, life.pod, 0)
                    step = DeleteStep((Pod.kind, self._pod_history.name_of(life.pod)), force=True)
                    yield _Target(f"pod {life.pod.name} is force-deleted", delete, (step,))
        for host in hosts:
            yield from self._targets_on(kind, host)

    def _targets_in_storage(self, kind: str, store: Store) -> Iterator[_Target]:
        volume, medium = store.name, store.medium
        if kind == "hang-storage" and medium.answering:
            name = ComponentName(Part.STORAGE, volume=volume)
            yield self._outage(name, f"the server of {volume} hangs")
        elif kind == "slow-storage" and not medium.latency:
            slow = partial(self._cluster.cloud.set_latency, medium)
            steps = SlowStep(volume, SLOW_ANSWER), SlowStep(volume, 0)
            text = f"the server of {volume} is slow"
            yield _Target(text, partial(slow, SLOW_ANSWER), steps, partial(slow, 0))
        elif kind in _SERVER_FAULTS and not (store.is_disk or medium.troubles):
            for part, text in _SERVER_FAULTS[kind].items():
                if not why_lacking(part, store):
                    yield self._outage(ComponentName(part, volume=volume), text.format(volume))

    def _targets_on(self, kind: str, host: Host) -> Iterator[_Target]:
        node, outage = host.name, self._outage
        match kind:
            case "restart-kubelet" if host.kubelet:
                yield outage(ComponentName(Part.KUBELET, node), f"the kubelet on {node} is down")
            case "restart-driver" if any(each.server for each in host.endpoints.values()):
                yield outage(ComponentName(Part.DRIVER, node), f"the node plugin on {node} is down")
            case "restart-registrar" if any(each.registered for each in host.endpoints.values()):
                yield outage(
                    ComponentName(Part.REGISTRAR, node), f"the registrar on {node} is down"
                )
            case "restart-fuse":
                for store in (each for fuse in host.fuse_services() for each in fuse.serving()):
                    text = f"the FUSE daemon of {store.name} on {node} is down"
                    yield outage(ComponentName(Part.FUSE, node, store.name), text)
            case "reboot-node":
                yield outage(ComponentName(Part.NODE, node), f"{node} is off")
            case "partition-node" if host.link.up:
                yield outage(
                    ComponentName(Part.NETWORK, node), f"{node} is cut off from the API server"
                )
            case "crash-node":
                crash = partial(self._crash, host)
                yield _Target(
                    f"{node} loses power for good",
                    crash,
                    (StopStep(ComponentName(Part.NODE, node)),),
                )
            case "kill-container":
                for uid, entry in host.runtime.pods.items():
                    for name in entry.running:
                        kill = partial(host.runtime.end, uid, name, KILLED)
                        step = KillStep(self._pod_history.name_of(entry.pod), name)
                        text = f'container "{name}" of pod {entry.pod.name} dies'
                        yield _Target(text, kill, (step,))
            case "lose-device":
                for store in self._disks_on(host):
                    text = f"the device of {store.name} is gone from {node}"
                    yield outage(ComponentName(Part.DEVICE, node, store.name), text)
            case "hold-device":
                for store in self._disks_on(host):
                    if not store.live_on(host.kernel):
                        yield self._holding_device(host, store)
            case "fail-disk":
                for store in self._disks_on(host):
                    yield from self._disk_failures(store, bool(store.live_on(host.kernel)))
            case "hold-open":
                for point in host.kernel.host.points:
                    if layout.pod_of(point):
                        yield self._holding(host, point)

    def _outage(self, name: ComponentName, text: str) -> _Target:
        """Returns a component's outage. It is cached, since every pause lists the targets."""
        if text not in self._outages:
            self._outages[text] = self._new_outage(name, text)
        return self._outages[text]

    def _new_outage(self, name: ComponentName, text: str) -> _Target:
        def stop() -> None:
            self._cluster.switch(name).stop()

        def heal() -> None:
            if name not in self._left_off:
                self._cluster.switch(name).start()

        return _Target(text, partial(_quietly, stop), (StopStep(name), StartStep(name)), heal)

    def _disks_on(self, host: Host) -> Iterator[Store]:
        for store in self._cluster.cloud.disks.values():
            is_there = host.name in store.attached or store.live_on(host.kernel)
            if is_there and host.name not in store.unplugged:
                yield store

    def _disk_failures(self, store: Store, is_mounted: bool) -> Iterator[_Target]:
        change = partial(self._cluster.disks.set_state, store)
        mend = DiskStep(store.name, DiskState.HEALTHY.value)
        for state in (DiskState.UNREADABLE, DiskState.FULL, DiskState.DAMAGED):
            text, step = f"the disk of {store.name} is {state}", DiskStep(store.name, state.value)
            heal = partial(change, DiskState.HEALTHY)
            yield _Target(text, partial(change, state), (step, mend), heal)
        if not is_mounted:
            return
        for state in (DiskState.READ_ONLY, DiskState.SHUT_DOWN):
            text = f"the filesystem of {store.name} fails ({state})"
            yield _Target(text, partial(change, state), (DiskStep(store.name, state.value),))

    def _holding_device(self, host: Host, store: Store) -> _Target:
        name, holders = f"holder-{len(self.strikes) + 1}", []

        def hold() -> None:
            holders.append(self._cluster.disks.hold(host.kernel.init, name, store))
            follow_holder(self._cluster, holders[0])

        text = f'process "{name}" on {host.name} has the device of {store.name} for itself'
        steps = HoldStep(name, host.name, store.name), CloseStep(name)
        return _Target(text, hold, steps, lambda: holders[0].exit())

    def _crash(self, host: Host) -> None:
        self._left_off.add(ComponentName(Part.NODE, host.name))
        host.power_off()

    def _holding(self, host: Host, point: str) -> _Target:
        name, holders = f"holder-{len(self.strikes) + 1}", []

        def hold() -> None:
            holders.append(process := host.kernel.init.spawn(name))
            follow_holder(self._cluster, process)
            with suppress(Failure, WouldBlock):
                process.open(point)

        text = f'process "{name}" on {host.name} holds {point} open'
        steps = OpenStep(name, point, node=host.name), CloseStep(name)
        return _Target(text, hold, steps, lambda: holders[0].exit())


def _quietly(action: Callable[[], object]) -> None:
    """Ignores the action's failure, since its node may have lost power meanwhile."""
    with suppress(Failure):
        action()
