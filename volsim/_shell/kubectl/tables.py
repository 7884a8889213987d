"""The columns of `kubectl get`."""

from volsim._shell.kubectl.cells import NONE, UNKNOWN, human, modes, pairs, quantity
from volsim._shell.shell import Shell
from volsim_models.api import objects
from volsim_models.api.objects import ApiObject, Claim, Node, PersistentVolume, Pod, Workload
from volsim_models.api.placement import UNREACHABLE, UNSCHEDULABLE, matches_node
from volsim_models.csi.sidecars.provisioner import NODE_LOCAL

Row = dict[str, object]
_ROLE = "node-role.kubernetes.io/"


def row_of(shell: Shell, item: ApiObject, wide: bool) -> Row:
    columns, more = _columns(shell, item)
    row = {"NAME": item.name, **columns, "AGE": age_of(shell, item)}
    if isinstance(item, objects.StorageClass) and item.is_default:
        row["NAME"] = f"{item.name} (default)"
    if isinstance(item, Node):
        row["VERSION"] = f"v{shell.cluster.release.name}"
    return row | (more if wide else {})


def age_of(shell: Shell, item: ApiObject) -> str:
    return human(shell.run.now - shell.run.created[item.uid])


def pods_of(shell: Shell, workload: ApiObject) -> list[Pod]:
    owned = shell.cluster.api.owned_by(workload.uid)
    below = [pod for each in owned if isinstance(each, Workload) for pod in pods_of(shell, each)]
    return [each for each in owned if isinstance(each, Pod)] + below


def phase_of(item: Claim | PersistentVolume) -> str:
    return "Terminating" if item.deleting else item.phase


def volume_of(shell: Shell, claim: Claim) -> PersistentVolume | None:
    volume = shell.cluster.api.find(PersistentVolume, ("", claim.volume))
    return volume if claim.phase == "Bound" else None


def written(shell: Shell, item: ApiObject, *path: str) -> object:
    """Reads from the manifest a field that the model does not keep."""
    value: object = shell.session.current((item.kind, item.name), item.namespace)
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def provisioner_of(shell: Shell, item: objects.StorageClass) -> str:
    known = UNKNOWN if item.provisioner == NODE_LOCAL else item.provisioner
    return str(written(shell, item, "provisioner") or known)


def binding_mode(item: objects.StorageClass) -> str:
    return "WaitForFirstConsumer" if item.waits_for_consumer else "Immediate"


def roles_of(node: Node) -> str:
    labels = sorted(node.labels or {})
    return ",".join(key.removeprefix(_ROLE) for key in labels if key.startswith(_ROLE)) or NONE


def selector_of(shell: Shell, item: Workload) -> str:
    top = shell.cluster.api.by_uid.get(item.owner, item)
    selector = written(shell, top, "spec", "selector")
    if isinstance(selector, dict) and "matchExpressions" not in selector:
        labels = selector.get("matchLabels", selector)
        return pairs(labels) if isinstance(labels, dict) else UNKNOWN
    return UNKNOWN


def job_status(job: objects.Job) -> str:
    if job.has_enough:
        return "Complete"
    if job.has_failed:
        return "Failed"
    return "Running" if job.replicas else "Suspended"


def _columns(shell: Shell, item: ApiObject) -> tuple[Row, Row]:
    """Returns the columns between NAME and AGE, and those that -o wide adds."""
    classes: Row = {"VOLUMEATTRIBUTESCLASS": "<unset>"} if shell.cluster.release.minor >= 29 else {}
    match item:
        case Pod():
            return _pod(shell, item)
        case Workload():
            return _workload(shell, item)
        case Node():
            status = "Ready" if item.ready else "NotReady"
            if item.unschedulable:
                status += ",SchedulingDisabled"
            more = "INTERNAL-IP", "EXTERNAL-IP", "OS-IMAGE", "KERNEL-VERSION", "CONTAINER-RUNTIME"
            return {"STATUS": status, "ROLES": roles_of(item)}, dict.fromkeys(more, UNKNOWN)
        case Claim():
            volume = volume_of(shell, item)
            return {
                "STATUS": phase_of(item),
                "VOLUME": item.volume,
                "CAPACITY": quantity(item.capacity) if volume else "",
                "ACCESS MODES": modes(volume.access_modes) if volume else "",
                "STORAGECLASS": item.storage_class or "",
                **classes,
            }, {"VOLUMEMODE": written(shell, item, "spec", "volumeMode") or "Filesystem"}
        case PersistentVolume():
            return {
                "CAPACITY": quantity(item.capacity),
                "ACCESS MODES": modes(item.access_modes),
                "RECLAIM POLICY": item.reclaim_policy,
                "STATUS": phase_of(item),
                "CLAIM": "/".join(item.claim or ()),
                "STORAGECLASS": item.storage_class,
                **classes,
                "REASON": "",
            }, {"VOLUMEMODE": written(shell, item, "spec", "volumeMode") or "Filesystem"}
        case objects.StorageClass():
            return {
                "PROVISIONER": provisioner_of(shell, item),
                "RECLAIMPOLICY": item.reclaim_policy,
                "VOLUMEBINDINGMODE": binding_mode(item),
                "ALLOWVOLUMEEXPANSION": str(
                    written(shell, item, "allowVolumeExpansion") is True
                ).lower(),
            }, {}
        case objects.VolumeAttachment():
            attached = str(item.attached).lower()
            driver = item.source.driver
            return {
                "ATTACHER": driver,
                "PV": item.volume,
                "NODE": item.node,
                "ATTACHED": attached,
            }, {}
        case objects.Secret():
            return {"TYPE": written(shell, item, "type") or "Opaque", "DATA": len(item.data)}, {}
        case objects.ConfigMap():
            return {"DATA": len(item.data)}, {}
    assert isinstance(item, objects.Endpoints)
    return {"ENDPOINTS": ",".join(item.addresses)}, {}


def _pod(shell: Shell, pod: Pod) -> tuple[Row, Row]:
    run, status = shell.run, pod.status
    lasting = [each for each in pod.spec.all_containers if each.sidecar] + [*pod.spec.containers]
    statuses = [each for each in status.init_containers if each.sidecar] + [*status.containers]
    word = run.pods.lives[pod.uid].status
    counted = status.init_containers if word.startswith("Init:") else statuses
    restarts = str(sum(each.restarts for each in counted))
    exits = [time for each in pod.spec.all_containers for time in run.exits[pod.uid, each.name]]
    if restarts != "0" and exits and shell.cluster.release.minor >= 22:
        restarts += f" ({human(run.now - max(exits))} ago)"
    ready = f"{sum(each.state == 'running' for each in statuses)}/{len(lasting)}"
    more: Row = {"IP": UNKNOWN, "NODE": pod.node or NONE}
    more |= {"NOMINATED NODE": NONE, "READINESS GATES": NONE}
    return {"READY": ready, "STATUS": word, "RESTARTS": restarts}, more


def _workload(shell: Shell, item: Workload) -> tuple[Row, Row]:
    pods = pods_of(shell, item)
    if not isinstance(item, objects.StatefulSet):
        pods = [pod for pod in pods if not pod.deleting and not pod.status.finished]
    ready = sum(pod.status.ready for pod in pods)
    updated = sum(pod.revision == item.revision for pod in pods)
    more: Row = {
        "CONTAINERS": ",".join(each.name for each in item.template.containers),
        "IMAGES": ",".join(each.image for each in item.template.containers),
    }
    if isinstance(item, objects.StatefulSet):
        return {"READY": f"{ready}/{item.replicas}"}, more
    more["SELECTOR"] = selector_of(shell, item)
    if isinstance(item, objects.Deployment):
        return {
            "READY": f"{ready}/{item.replicas}",
            "UP-TO-DATE": updated,
            "AVAILABLE": ready,
        }, more
    if isinstance(item, objects.Job):
        done = f"{len(item.succeeded)}/{item.completions}"
        status: Row = {"STATUS": job_status(item)} if shell.cluster.release.minor >= 30 else {}
        return status | {"COMPLETIONS": done, "DURATION": _job_duration(shell, item)}, more
    if isinstance(item, objects.DaemonSet):
        selector = written(shell, item, "spec", "template", "spec", "nodeSelector")
        return {
            "DESIRED": nodes_for(shell, item),
            "CURRENT": len(pods),
            "READY": ready,
            "UP-TO-DATE": updated,
            "AVAILABLE": ready,
            "NODE SELECTOR": pairs(selector if isinstance(selector, dict) else {}),
        }, more
    return {"DESIRED": item.replicas, "CURRENT": len(pods), "READY": ready}, more


def _job_duration(shell: Shell, job: objects.Job) -> str:
    run = shell.run
    ends = [times[-1] for (uid, _), times in run.exits.items() if times and uid in job.succeeded]
    end = max(ends) if ends and job_status(job) == "Complete" else run.now
    return human(end - run.created[job.uid])


def nodes_for(shell: Shell, item: objects.DaemonSet) -> int:
    """Counts desiredNumberScheduled. A DaemonSet tolerates the taints that the cluster adds."""
    placement = item.template.placement
    return sum(
        matches_node(placement.node_terms, node.name, node.labels)
        and all(
            taint.key in (UNREACHABLE, UNSCHEDULABLE)
            or taint.effect == "PreferNoSchedule"
            or placement.toleration_of(taint)
            for taint in node.taints
        )
        for node in shell.cluster.api.all(Node)
    )
