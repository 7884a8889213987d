"""Brings up the cluster that a scenario asks for, and creates its first manifests."""

import json
from collections.abc import Callable
from contextlib import suppress

from volsim._json import Json
from volsim._scenario.scenario import Scenario
from volsim._scenario.steps.control import flattened
from volsim._scenario.steps.kubectl import ApplyStep, DeleteStep, PatchStep
from volsim._tools.confirm.lab import adapt, api, image, names
from volsim._tools.confirm.lab.common import program, require, wait_until
from volsim._tools.confirm.lab.control_plane import ControlPlane
from volsim._tools.confirm.lab.node import Node
from volsim._tools.confirm.lab.process import Process
from volsim._tools.confirm.lab.settings import LabInput
from volsim._tools.confirm.lab.sidecars.machinery import READY
from volsim._tools.confirm.lab.storage import cloud, nfs
from volsim_models.api.specs import NodeSpec
from volsim_models.core.releases import Change

_BINDING_TIME = 30  # seconds, after which a claim is taken to be one that cannot be bound


class Cluster:
    def __init__(self, scenario: Scenario, given: LabInput) -> None:
        self._spec, self._manifests = scenario.cluster, given.manifests
        self._initial = [
            manifest
            for manifest in given.manifests
            if not any(adapt.is_named(manifest, each) for each in scenario.deferred)
        ]
        self._may_attach = may_attach(scenario)
        never_forces = not self._spec.force_detach_on_timeout
        has_flag = Change.FORCE_DETACH_OPTIONAL in scenario.release
        flags = ["--disable-force-detach-on-timeout"] if never_forces and has_flag else []
        self.control_plane = ControlPlane(given.settings, flags)
        self.sidecars = {
            name: Process(name, program(f"sidecars.{name}"))
            for name in ("attacher", "provisioner", "resizer")
        }
        self.servers = {
            name: nfs.Server(name, address, given.settings)
            for name, address in nfs.addresses(given.settings).items()
        }
        self.nodes = {
            node.name: Node(node, index, given.settings, self.servers.values())
            for index, node in enumerate(self._spec.nodes, 1)
        }

    def start(self) -> None:
        plane = self.control_plane
        plane.start()
        image.build()
        self._register_static_volumes()
        for server in self.servers.values():
            server.boot()
        for node in self.nodes.values():
            node.boot()
        plane.wait()
        for manifest in self._initial:
            if manifest["kind"] == "CSIDriver":
                api.create(manifest)
        for node in self.nodes.values():
            node.start_services()
        plane.controller_manager.start()
        pods = filter(None, map(adapt.pod_spec, self._manifests))
        if any("nodeName" not in each for each in pods):
            plane.scheduler.start()
        self._require(self._are_nodes_usable, "the nodes")
        for spec in self._spec.nodes:
            api.request("PATCH", f"{api.NODES}/{spec.name}", _traits(spec))
        needed = self._needed_sidecars()
        for sidecar in needed:
            sidecar.start()
        self._require(lambda: all(READY in each.log.read_text() for each in needed), "the sidecars")

    def create_storage(self) -> None:
        """Creates the first manifests that make no pods, and waits for their claims to bind."""
        for name in {item["metadata"].get("namespace", "default") for item in self._manifests}:
            with suppress(api.ApiError):  # it is there already
                api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        others = [e for e in self._initial if not adapt.pod_spec(e) and e["kind"] != "CSIDriver"]
        for manifest in sorted(others, key=lambda each: each["kind"] == "PersistentVolumeClaim"):
            api.create(manifest)
        late = {
            each["metadata"]["name"]
            for each in others
            if each.get("volumeBindingMode") == "WaitForFirstConsumer"
        }

        def is_settled(claim: Json) -> bool:
            spec = claim["spec"]
            waits = spec.get("storageClassName") in late and not spec.get("volumeName")
            return waits or claim["status"]["phase"] == "Bound"

        wait_until(lambda: all(map(is_settled, api.items(api.CLAIMS))), _BINDING_TIME, 0.5)

    def create_pods(self) -> None:
        for manifest in filter(adapt.pod_spec, self._initial):
            api.create(manifest)

    def check_sidecars(self) -> None:
        """Ends the run if a sidecar has exited by itself."""
        for sidecar in self.sidecars.values():
            sidecar.check()

    def _require(self, condition: Callable[[], bool], what: str) -> None:
        """Waits for the condition, and gives up as soon as a component has exited."""
        processes = [self.control_plane.controller_manager, self.control_plane.scheduler]
        processes += [each for node in self.nodes.values() for each in (node.kubelet, node.plugin)]

        def holds() -> bool:
            for process in (*processes, *self.sidecars.values()):
                process.check()
            return condition()

        require(holds, what, period=0.5)

    def _register_static_volumes(self) -> None:
        for manifest in self._manifests:
            if manifest["kind"] == "PersistentVolume" and (csi := manifest["spec"].get("csi")):
                names.add(csi["volumeHandle"], manifest["metadata"]["name"])
                with cloud.editing(csi["volumeHandle"]) as volume:
                    volume.driver = csi["driver"]
                    volume.capacity = api.storage(manifest["spec"].get("capacity"))

    def _needed_sidecars(self) -> list[Process]:
        needed = {
            "attacher": self._may_attach,
            "provisioner": bool(self._spec.drivers),
            "resizer": any(each.get("allowVolumeExpansion") for each in self._manifests),
        }
        return [self.sidecars[name] for name in needed if needed[name]]

    def _are_nodes_usable(self) -> bool:
        """Says whether each node has lost its not-ready taint, and has registered its drivers."""
        expected = sum(not each.daemon_sets for each in self._spec.drivers)

        def is_usable(node: Json) -> bool:
            annotations = node["metadata"].get("annotations", {})
            registered = json.loads(annotations.get("csi.volume.kubernetes.io/nodeid", "{}"))
            return not node["spec"].get("taints") and len(registered) == expected

        return sum(map(is_usable, api.items(api.NODES))) == len(self.nodes)


def may_attach(scenario: Scenario) -> bool:
    """Says whether a VolumeAttachment can be made. A driver with no CSIDriver object gets them."""
    steps = flattened(scenario.steps or ())
    written = [e.reference for e in steps if isinstance(e, ApplyStep | DeleteStep | PatchStep)]
    changes_driver = any(kind == "csidriver" for kind, _ in (*written, *scenario.deferred))
    return any(changes_driver or each.attach for each in scenario.cluster.drivers)


def _traits(node: NodeSpec) -> Json:
    taints = [{"key": each.key, "effect": each.effect, "value": each.value} for each in node.taints]
    return {
        "metadata": {"labels": node.labels or {}},
        "spec": {"taints": taints, "unschedulable": node.unschedulable},
    }
