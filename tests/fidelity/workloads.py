"""The kinds of workload. Each function adds one to a draft, with the pods that it makes."""

from tests.fidelity.draft import Pod, Table, Volume
from tests.fidelity.volumes import VOLUMES, claim_template

WORKLOADS = Table()
# This taint keeps pods off the second node until they have started, since the scheduler breaks
# ties at random.
CLOSED = "example.com/closed"


def some_volume(draft):
    if draft.volumes and draft.chance(0.5):
        return draft.pick(*draft.volumes)
    draft.volumes.append(VOLUMES.draw(draft))
    return draft.volumes[-1]


def volume_mount(draft, name):
    mount = {"name": name, "mountPath": draft.pick(f"/{name}", f"/{name}", f"/v1/in/{name}")}
    if draft.chance(0.3):
        return mount | draft.pick({"subPath": "sub"}, {"subPath": "sub"}, {"subPathExpr": "$(SUB)"})
    propagation = draft.pick("HostToContainer", "Bidirectional") if draft.vm else "HostToContainer"
    return mount | draft.maybe(0.2, mountPropagation=propagation) | draft.maybe(0.1, readOnly=True)


def pod_spec(draft, volumes=None):
    """Returns a pod's spec, and each mount of its first container with that mount's volume."""
    volumes = dict(volumes or {"v1": some_volume(draft)})
    if draft.chance(0.35) and (second := some_volume(draft)) is not volumes["v1"]:
        volumes["v2"] = second
    mounts = [(volume_mount(draft, n), v) for n, v in volumes.items() if not v.is_block]
    app = {"name": "app", "image": "app", "volumeMounts": [mount for mount, _ in mounts]}
    app |= {"env": [{"name": "SUB", "value": "sub"}]} | draft.maybe(0.25, command=["app"])
    if devices := [
        {"name": n, "devicePath": f"/dev/{n}"} for n, v in volumes.items() if v.is_block
    ]:
        app["volumeDevices"] = devices
    other = {"name": "other", "image": "app", "volumeMounts": [{"name": "v1", "mountPath": "/v1"}]}
    spec = {
        "containers": [app],
        "volumes": [{"name": name, **each.source} for name, each in volumes.items() if each.source],
        "terminationGracePeriodSeconds": draft.pick(3, 10, 30),
        **draft.maybe(0.15, securityContext={"fsGroup": 7}),
    }
    if draft.chance(0.25) and not volumes["v1"].is_block:
        field = draft.pick("containers", "initContainers")
        if field == "initContainers" and draft.minor > 28:
            other |= draft.maybe(0.5, restartPolicy="Always")
        spec.setdefault(field, []).append(other)
    return spec, mounts


def place(draft, spec):
    """Returns the pod's likely node. That is the first, unless the pod selects another."""
    if len(draft.nodes) == 1:
        return draft.nodes[0]
    node = draft.pick(*draft.nodes)
    if draft.chance(0.3):
        spec["nodeSelector"] = {"kubernetes.io/hostname": node}
        spec["tolerations"] = [{"key": CLOSED, "operator": "Exists"}]
        return node
    if draft.chance(0.1):
        on = {"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}
        terms = [{"weight": 100, "preference": {"matchExpressions": [on]}}]
        spec["affinity"] = {
            "nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": terms}
        }
    return draft.nodes[0]


def controller(draft, kind, first_ordinal, count, spec, mounts, **fields):
    name, node = draft.new_name("web"), place(draft, spec)
    template = {"metadata": {"labels": {"app": name}}, "spec": spec}
    owner = draft.add(kind, name, spec={"template": template, **fields})
    draft.pods += [Pod(f"{name}-{first_ordinal + n}", owner, node, mounts) for n in range(count)]


@WORKLOADS.add(8)
def bare_pod(draft):
    name, (spec, mounts) = draft.new_name("p"), pod_spec(draft)
    binds_late = any("volumeBindingMode" in each for each in draft.manifests)
    if draft.chance(0.05 if binds_late else 0.5):  # which a pod that names its node never does
        node = spec["nodeName"] = draft.pick(*draft.nodes)
    else:
        node = place(draft, spec)
    spec |= draft.maybe(0.15, restartPolicy=draft.pick("Never", "OnFailure"))
    draft.pods.append(Pod(name, draft.add("Pod", name, spec=spec), node, mounts))


@WORKLOADS.add(3)
def deployment(draft):
    strategy = draft.maybe(0.4, strategy={"type": "Recreate"})
    controller(draft, "Deployment", 1, 1, *pod_spec(draft), replicas=1, **strategy)


@WORKLOADS.add(1)
def replica_set(draft):
    kind, replicas = draft.pick("ReplicaSet", "ReplicationController"), draft.pick(1, 2)
    controller(draft, kind, 1, replicas, *pod_spec(draft), replicas=replicas)


@WORKLOADS.add(3)
def stateful_set(draft):
    fields, own = {"replicas": draft.pick(1, 1, 2), "serviceName": "web"}, None
    if draft.chance(0.6):
        fields["volumeClaimTemplates"] = [{"metadata": {"name": "v1"}, **claim_template(draft)}]
        own = {"v1": Volume({})}
    fields |= draft.maybe(0.2, podManagementPolicy="Parallel")
    controller(draft, "StatefulSet", 0, fields["replicas"], *pod_spec(draft, own), **fields)


@WORKLOADS.add(1)
def daemon_set(draft):
    draft.needs(len(draft.nodes) == 1)  # with more, chance says which pod gets which name
    controller(draft, "DaemonSet", 1, 1, *pod_spec(draft))


@WORKLOADS.add(1)
def job(draft):
    spec, mounts = pod_spec(draft)
    controller(draft, "Job", 1, 1, spec | {"restartPolicy": "Never"}, mounts)
