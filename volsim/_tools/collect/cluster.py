"""Gathers a pod and all that bears on its volumes, with `kubectl get` alone."""

import json
import subprocess
from collections.abc import Iterator

from volsim._errors import InputError
from volsim._json import Json
from volsim._tools.collect.bundle import ClusterSnapshot
from volsim._tools.collect.scrubbing import scrubbed
from volsim._tools.driver_pods import is_controller, is_node_plugin
from volsim._tools.objects import Item, Objects
from volsim._tools.volumes import volumes_of

TIMEOUT_SECONDS = 60
_IN_NAMESPACE = {"Event": "events", "PersistentVolumeClaim": "persistentvolumeclaims"}
_IN_CLUSTER = {
    "PersistentVolume": "persistentvolumes",
    "StorageClass": "storageclasses",
    "VolumeAttachment": "volumeattachments",
    "Node": "nodes",
    "CSINode": "csinodes",
    "CSIDriver": "csidrivers",
}
_IN_ALL_NAMESPACES = {"Pod": "pods", "DaemonSet": "daemonsets"}


class _UnreadableError(Exception):
    """kubectl gave no objects. The message is its own."""


def collect_cluster(name: str, namespace: str | None, context: str | None) -> ClusterSnapshot:
    flags = [f"--context={context}"] if context else []
    try:
        pod = Item(_get("pod", name, *(["-n", namespace] if namespace else []), *flags))
    except _UnreadableError as error:
        raise InputError(f"kubectl cannot get pod {name}: {error}") from None
    found: list[Json] = []
    whole: list[str] = []
    notes: list[str] = []

    def gather(kind: str, resource: str, *scope: str) -> bool:
        try:
            items = Item(_get(resource, *scope, *flags)).each("items")
        except _UnreadableError as error:
            notes.append(f"{' '.join([resource, *scope])} could not be read: {error}")
            return False
        found.extend(each.data | {"kind": kind} for each in items if isinstance(each.data, dict))
        return True

    for resources, scope in (
        (_IN_NAMESPACE, ("-n", pod.namespace)),
        (_IN_CLUSTER, ()),
        (_IN_ALL_NAMESPACES, ("--all-namespaces",)),
    ):
        whole += [kind for kind, resource in resources.items() if gather(kind, resource, *scope)]
    if "Pod" not in whole:
        gather("Pod", "pods", "-n", pod.namespace)
    related = {(e.kind, e.namespace, e.name): e.data for e in _related(pod, Objects(found))}
    return ClusterSnapshot(pod.name, pod.namespace, scrubbed(list(related.values())), whole, notes)


def _get(*arguments: str) -> Json:
    command = ["kubectl", "get", *arguments, "-o", "json"]
    try:
        done = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS
        )
    except OSError as error:
        raise InputError(f"kubectl cannot be run: {error.strerror}; put it on the PATH") from None
    except subprocess.TimeoutExpired:
        raise _UnreadableError(f"no answer in {TIMEOUT_SECONDS} s") from None
    if done.returncode:
        last = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
        raise _UnreadableError(last[0] if last else f"exit status {done.returncode}")
    try:
        answer = json.loads(done.stdout)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise _UnreadableError("its output is not a JSON object")
    return answer


def _related(pod: Item, objects: Objects) -> Iterator[Item]:
    volumes = list(volumes_of(pod, pod.name, objects))
    claims = [each.claim for each in volumes if each.claim.name]
    bound = {each.persistent.name for each in volumes if each.persistent}
    drivers = {each.driver for each in volumes if each.driver}
    yield pod
    yield from claims
    yield from (user for claim in claims for user in objects.users_of(claim))
    is_waiting = any(claim.text("status", "phase") != "Bound" for claim in claims)
    for volume in objects.all("PersistentVolume"):
        if volume.name in bound or (is_waiting and volume.text("status", "phase") != "Bound"):
            yield volume
    for attachment in objects.all("VolumeAttachment"):
        if attachment.text("spec", "source", "persistentVolumeName") in bound:
            yield attachment
    yield from objects.all("StorageClass", "Node", "CSINode", "CSIDriver")
    for item in objects.all("Pod", "DaemonSet"):
        if any(is_node_plugin(item, each) or is_controller(item, each) for each in drivers):
            yield item
    names = {pod.name, *(claim.name for claim in claims)}
    yield from (e for e in objects.all("Event") if e.text("involvedObject", "name") in names)
