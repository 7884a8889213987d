"""The pod under suspicion, and what a healthy run shows of its volumes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from volsim._json import Json
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.control import SleepStep
from volsim._sim.simulation import Simulation
from volsim_models.api.migration import migrated
from volsim_models.api.objects import ApiObject, Claim, PersistentVolume, Pod, pod_spec_of
from volsim_models.api.specs import (
    ClaimSource,
    CsiSource,
    DriverSpec,
    Source,
    VolumeMount,
    name_for,
)
from volsim_models.core import layout
from volsim_models.core.protocol import MINUTE

MOST_VOLUMES = 3


class Volume(NamedTuple):
    name: str  # as steps call it
    source: Source
    claim: str
    driver: DriverSpec | None
    mount: VolumeMount
    points: tuple[str, ...]  # on the host: its subPath, its mount for the pod, and its staging
    path: str  # the pod's folder for it


class Cast(NamedTuple):
    pod: Pod
    owner: str  # the manifest that makes it, as KIND/NAME
    others: tuple[str, ...]  # the manifests that make its neighbours
    neighbour: str  # a pod on its node that has one of its claims
    nodes: tuple[str, ...]  # its own first
    volumes: tuple[Volume, ...]
    documents: list[Json]  # without the Scenario, and without the workloads that share nothing
    events: int  # what a run of it costs

    @property
    def node(self) -> str:
        return self.nodes[0]


def suspected(scenario: Scenario, suspect: tuple[str, ...]) -> tuple[list[Json], list[str]]:
    """Returns the manifests that matter, and the workloads among them, the suspect first.

    The suspect is given by its kind in lower case, its namespace and its name.
    """
    makers = [item for item in scenario.objects if pod_spec_of(item)]
    first = max(makers, key=lambda item: (_key(item) == suspect, item.name == suspect[-1]))
    sharing = [item for item in makers if item is not first and _claims(item) & _claims(first)]
    dropped = {_key(item) for item in makers} - {_key(item) for item in (first, *sharing)}
    documents = [
        each
        for each in scenario.documents
        if each["kind"] != "Scenario" and _key_of(each) not in dropped
    ]
    return documents, [f"{item.kind}/{item.name}" for item in (first, *sharing)]


def _key(item: ApiObject) -> tuple[str, ...]:
    return item.kind, *item.key


def _key_of(document: Json) -> tuple[str, ...]:
    metadata = document["metadata"]
    return document["kind"].lower(), metadata.get("namespace") or "default", metadata.get("name")


def _claims(item: ApiObject) -> set[tuple[str, str]]:
    spec = pod_spec_of(item)
    return {(item.namespace, name) for name in spec.claims if name} if spec else set()


def _is_named(name: str, symptom: str) -> bool:
    return bool(re.search(rf"[\"/ ]{re.escape(name)}(-[\w-]+)?[\"_/ \n]", f" {symptom}\n"))


def cast_of(plain: Scenario, documents: list[Json], makers: list[str], symptom: str) -> Cast | None:
    """`plain` has those documents. None if its workload makes no pod."""
    run = Simulation(evolve(plain, steps=(SleepStep(3 * MINUTE),)), recording=False)
    run.settle()
    api, pods = run.cluster.api, [life.pod for life in run.pods.lives.values()]

    def maker(item: ApiObject) -> str:
        owner = api.by_uid.get(item.owner)
        return maker(owner) if owner else f"{item.kind}/{item.name}"

    own = [run.pods.lives[each.uid] for each in pods if maker(each) == makers[0]]
    if not own:
        return None
    pod = own[0].pod
    beside = (each for each in pods if each is not pod and each.node == pod.node)
    neighbour = next((each.name for each in beside if _claims(each) & _claims(pod)), "")
    nodes = sorted(run.cluster.hosts, key=lambda name: name != pod.node)
    volumes = sorted(_volumes(run, pod), key=lambda each: _dullness(each, symptom))
    kept = tuple(volumes[:MOST_VOLUMES])
    others = tuple(makers[1:])
    return Cast(pod, makers[0], others, neighbour, tuple(nodes), kept, documents, run.events)


def _dullness(volume: Volume, symptom: str) -> tuple[bool, ...]:
    named = _is_named(volume.name, symptom) or _is_named(volume.mount.volume, symptom)
    return not named, not volume.claim, not volume.mount.sub_path


def _volumes(run: Simulation, pod: Pod) -> Iterator[Volume]:
    cluster = run.cluster
    host = cluster.hosts.get(pod.node)
    mounts = host.kernel.host.table() if host else []
    uses = (
        host.kubelet.volumes.get_mounted_volumes_for_pod(pod.uid) if host and host.kubelet else {}
    )
    for outer, source in pod.spec.volumes.items():
        claim = source.claim if isinstance(source, ClaimSource) else ""
        if isinstance(source, ClaimSource):
            bound = cluster.api.find(Claim, (pod.namespace, claim))
            if not (volume := bound and cluster.api.find(PersistentVolume, ("", bound.volume))):
                continue
            name, source = volume.name, volume.source
        else:
            name = name_for(source, outer)
        served = migrated(source, cluster.release)
        driver = cluster.cloud.drivers[served.driver] if isinstance(served, CsiSource) else None
        own = [m for each in pod.spec.containers for m in each.mounts if m.volume == outer]
        mount = max(own, key=lambda each: bool(each.sub_path), default=VolumeMount(outer, ""))
        path, points = "", []
        if use := uses.get(outer):
            top = layout.subpaths_directory(pod.uid, use.plugin.host.root)
            path, subpaths = use.path, f"{top}/{use.spec.name}/"
            points = [each.point for each in mounts if each.point.startswith(subpaths)][-1:]
            staging = use.device_plugin and use.device_plugin.get_device_mount_path(use.spec)
            points += [each.point for each in reversed(mounts) if each.point in (path, staging)]
        yield Volume(name, source, claim, driver, mount, tuple(points), path)
