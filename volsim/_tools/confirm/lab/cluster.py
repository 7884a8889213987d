"""Brings up the cluster that a scenario asks for, and creates its first manifests."""

import json
import sys
from contextlib import suppress

from attrs import asdict

from volsim._json import Json
from volsim._scenario.scenario import Scenario
from volsim._tools.confirm.lab import api, image
from volsim._tools.confirm.lab.brief import Brief
from volsim._tools.confirm.lab.common import require, wait_until
from volsim._tools.confirm.lab.control_plane import ControlPlane
from volsim._tools.confirm.lab.node import Node
from volsim._tools.confirm.lab.process import Process
from volsim_models.api.specs import DriverSpec, NodeSpec
from volsim_models.core.releases import Change

_NODES = "/api/v1/nodes"


class Cluster:
    def __init__(self, scenario: Scenario, brief: Brief) -> None:
        self._spec, self._minor = spec, minor = scenario.cluster, scenario.release.minor
        waiting = {"/".join(each) for each in scenario.deferred}
        self._all = list(brief.manifests.values())
        self._initial = [item for key, item in brief.manifests.items() if key not in waiting]
        drivers = json.dumps([asdict(driver) for driver in spec.drivers])
        optional = Change.FORCE_DETACH_OPTIONAL in scenario.release
        flags = (
            ["--disable-force-detach-on-timeout"]
            if optional and not spec.force_detach_on_timeout
            else []
        )
        self.control_plane = ControlPlane(minor, [brief.controller_manager, *flags])
        self.attacher = Process(
            "attacher", [sys.executable, "-m", "volsim._tools.confirm.lab.attacher", drivers]
        )
        self.nodes = {
            node.name: Node(node, index, minor, drivers, brief.kubelet)
            for index, node in enumerate(spec.nodes, 1)
        }

    def start(self) -> None:
        self.control_plane.start()
        image.build()
        for node in self.nodes.values():
            node.boot()
        self.control_plane.wait()
        for driver in self._spec.drivers:
            api.create(self._driver_object(driver))
        for node in self.nodes.values():
            node.start_services()
        self.control_plane.controller_manager.start()
        self.attacher.start()
        if any("nodeName" not in spec for spec in filter(None, map(image.pod_spec, self._all))):
            self.control_plane.scheduler.start()
        require(lambda: sum(map(self._usable, api.items(_NODES))) == len(self.nodes), "the nodes")
        for spec in self._spec.nodes:
            api.request("PATCH", f"{_NODES}/{spec.name}", _traits(spec))

    def create_storage(self) -> None:
        """The first manifests that make no pods. Their claims get a moment to bind."""
        for name in {item["metadata"].get("namespace", "default") for item in self._all}:
            with suppress(api.ApiError):  # it is there already
                api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        for manifest in self._initial:
            if not image.pod_spec(manifest):
                api.create(manifest)
        claims = "/api/v1/persistentvolumeclaims"
        wait_until(lambda: all(c["status"]["phase"] == "Bound" for c in api.items(claims)), 10)

    def create_pods(self) -> None:
        for manifest in filter(image.pod_spec, self._initial):
            api.create(manifest)

    def _driver_object(self, driver: DriverSpec) -> Json:
        spec = {
            "attachRequired": driver.attach,
            "volumeLifecycleModes": ["Persistent", "Ephemeral"],
            "requiresRepublish": driver.republish,
            "fsGroupPolicy": driver.fs_group_policy,
        }
        return {
            "apiVersion": f"storage.k8s.io/{'v1' if self._minor >= 18 else 'v1beta1'}",
            "kind": "CSIDriver",
            "metadata": {"name": driver.name},
            "spec": spec,
        }

    def _usable(self, node: Json) -> bool:
        """Rid of its not-ready taint, and with all its drivers registered."""
        annotations = node["metadata"].get("annotations", {})
        registered = json.loads(annotations.get("csi.volume.kubernetes.io/nodeid", "{}"))
        return not node["spec"].get("taints") and len(registered) == len(self._spec.drivers)


def _traits(node: NodeSpec) -> Json:
    taints = [{"key": each.key, "effect": each.effect, "value": each.value} for each in node.taints]
    return {
        "metadata": {"labels": node.labels or {}},
        "spec": {"taints": taints, "unschedulable": node.unschedulable},
    }
