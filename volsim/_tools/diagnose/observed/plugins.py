"""Why a driver's node plugin or controller does not serve."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.explanation import Explanation
from volsim._tools.diagnose.observed.case import Case, observed
from volsim._tools.diagnose.observed.placement import obstacle
from volsim._tools.driver_pods import is_controller, is_node_plugin, registration_folder
from volsim._tools.objects import Item

_PODS_ON_NODE = "kubectl get pods -A -o wide --field-selector spec.nodeName={node}"
_ROOTS_BY_LABEL = {"microk8s.io/cluster": "/var/snap/microk8s/common/var/lib/kubelet"}


def node_plugin(case: Case) -> Iterator[Explanation]:
    kinds = (
        "driver-not-registered",
        "driver-socket-dead",
        "no-topology",
        "plugin-lacks-kubelet-root",
    )
    for error in case.errors.of_kind(*kinds)[:1]:
        if not (driver := error.names.get("driver")):
            return
        node = error.names.get("node", "")
        found = [
            each for each in case.objects.all("DaemonSet", "Pod") if is_node_plugin(each, driver)
        ]
        here = [each for each in found if node and each.node == node]
        if here and here[0].is_unready:
            yield _not_ready(case, error, here[0], f"the node plugin of {driver} on {node}")
        elif found and node and not here and (absent := _absent(case, error, found, node)):
            yield absent
        elif found:
            yield from _other_root(case, error, (here or found)[0])
        else:
            yield from _not_installed(case, error, driver)


def controller(case: Case) -> Iterator[Explanation]:
    for error in case.errors.of_kind("no-provisioner", "attach-timed-out", "binding-timed-out")[:1]:
        if not (driver := error.names.get("driver")):
            return
        pods = [each for each in case.objects.all("Pod") if is_controller(each, driver)]
        if pods and all(
            each.is_unready or each.text("status", "phase") == "Pending" for each in pods
        ):
            yield _not_ready(case, error, pods[0], f"the controller of {driver}")
        elif not pods and "/" not in driver:
            yield from _not_installed(case, error, driver)


def _not_ready(case: Case, error: Error, pod: Item, role: str) -> Explanation:
    statuses = pod.each("status", "containerStatuses")
    states = [
        f"{each.text('name')} is in {reason}"
        for each in statuses
        if (reason := each.text("state", "waiting", "reason"))
    ]
    details = f": its container {states[0]}" if states else ""
    return observed(
        "driver-down",
        [error],
        [f"{role}, pod {pod.namespace}/{pod.name}, is not ready{details}"],
        case.check(
            "kubectl logs {pod} -n {namespace} --all-containers --tail=30",
            "it shows why the pod does not come up",
            pod=pod.name,
            namespace=pod.namespace,
        ),
        "Mend that pod. The volume's operation is then retried by itself.",
    )


def _absent(case: Case, error: Error, plugins: list[Item], name: str) -> Explanation | None:
    node = case.objects.find("Node", name)
    sets = [each for each in plugins if each.kind == "DaemonSet"]
    obstacles = [obstacle(each.pod_spec, _without_conditions(node)) for each in sets if node]
    is_barred = bool(obstacles) and all(obstacles)
    if not (is_barred or "Pod" in case.objects.whole_kinds or len(plugins) > len(sets)):
        return None
    chain = [f"no node plugin of {error.names['driver']} runs on {name}"]
    if is_barred:
        chain.append(f"the DaemonSet {sets[0].name} is not scheduled there: {name} {obstacles[0]}")
    return observed(
        "plugin-not-scheduled",
        [error],
        chain,
        case.check(_PODS_ON_NODE, "it lists no pod of the driver", node=name),
        f"Give the driver's DaemonSet the tolerations and node selector to run on {name}.",
        doubt="" if is_barred else "why the plugin is not there",
    )


def _without_conditions(node: Item) -> Item:
    """Returns the node without Kubernetes' own taints, which a DaemonSet's pods tolerate."""
    taints = node.each("spec", "taints")
    own = [each.data for each in taints if not each.text("key").startswith("node.kubernetes.io/")]
    return Item({"metadata": node.at("metadata").data, "spec": {"taints": own}})


def _other_root(case: Case, error: Error, plugin: Item) -> Iterator[Explanation]:
    root, folder = _kubelet_root(case), registration_folder(plugin)
    if root and folder != f"{root}/plugins_registry":
        yield observed(
            "other-kubelet-root",
            [error],
            [
                f"the node plugin {plugin.name} registers in {folder}",
                f"the kubelet's root directory is {root}, so it never sees that registration",
            ],
            case.check(
                "ls {path}", "it has no socket of the driver", path=f"{root}/plugins_registry"
            ),
            f"Install the driver with {root} as its kubelet directory.",
            doubt="whether one of the two is a link to the other",
        )


def _kubelet_root(case: Case) -> str:
    if case.snapshot:
        return case.snapshot.kubelet_root
    if found := re.search(r"(/[\w./-]+)/pods/[0-9a-f-]{36}/volume", case.symptom.text):
        return found[1]
    labels = case.objects.find("Node", case.subject.node).labels
    return next((root for label, root in _ROOTS_BY_LABEL.items() if label in labels), "")


def _not_installed(case: Case, error: Error, driver: str) -> Iterator[Explanation]:
    objects = case.objects
    on_nodes = (each for node in objects.all("CSINode") for each in node.each("spec", "drivers"))
    known = {each.text("name") for each in on_nodes} | {d.name for d in objects.all("CSIDriver")}
    if driver in known or not {"CSINode", "CSIDriver"} <= objects.whole_kinds:
        return
    similar = "".join(f", though {each} is" for each in get_close_matches(driver, known, 1, 0.8))
    migrated = (
        ["CSI migration hands this in-tree volume to it"] if "migrated" in error.facts else []
    )
    yield observed(
        "driver-not-installed",
        [error],
        [*migrated, f"{driver} is not installed{similar}: no CSIDriver or CSINode names it"],
        case.check("kubectl get csidrivers", "it is not listed"),
        f"Install {driver}, or correct the driver's name in the class or the volume.",
    )
