"""Serves VolumeAttachments as external-attacher does. Its argument is the drivers, as JSON."""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain

from volsim._json import Json
from volsim._tools.confirm.lab import api, calls, cloud
from volsim_models.api.specs import DriverSpec
from volsim_models.core.protocol import SECOND

ATTACHMENTS = api.collection("VolumeAttachment", "storage.k8s.io/v1")
_FIRST_RETRY, _LAST_RETRY = 1, 300
_pool = ThreadPoolExecutor(64)


def _call(attachment: Json, driver: DriverSpec, detach: bool) -> str | None:
    """Make the controller call; return the error as a gRPC client would print it."""
    spec = attachment["spec"]
    pv = api.request("GET", f"/api/v1/persistentvolumes/{spec['source']['persistentVolumeName']}")
    volume, node = pv["spec"]["csi"]["volumeHandle"], spec["nodeName"]
    method = "ControllerUnpublishVolume" if detach else "ControllerPublishVolume"
    deadline = time.monotonic() + (timeout := driver.attacher_timeout / SECOND)

    def work() -> None:
        if detach == (node in cloud.attached_nodes(volume)):
            time.sleep((driver.detach_time if detach else driver.attach_time) / SECOND)
        if detach:
            cloud.detach(volume, node)
        else:
            cloud.attach(volume, node, driver.kind == "disk" and not driver.attach_is_no_op)

    call = {"call": method, "node": node, "volume": volume}
    try:
        _pool.submit(calls.serve, call, work, lambda: time.monotonic() < deadline).result(timeout)
    except calls.CallError as error:
        return f"rpc error: code = {error.code} desc = {error}"
    except TimeoutError:
        return "rpc error: code = DeadlineExceeded desc = context deadline exceeded"
    return None


def _sync(path: str, driver: DriverSpec) -> bool:
    """One attempt to bring an attachment to its wanted state; False asks for a retry."""
    attachment = api.request("GET", path)
    detach = "deletionTimestamp" in attachment["metadata"]
    if not detach:
        if attachment["status"]["attached"]:
            return True
        finalizer = f"external-attacher/{driver.name.replace('.', '-')}"
        api.request("PATCH", path, {"metadata": {"finalizers": [finalizer]}})
    if error := _call(attachment, driver, detach):
        status: Json = {"detachError" if detach else "attachError": {"message": error}}
    else:
        status = {"attached": not detach, "attachError": None, "detachError": None}
    api.request("PATCH", f"{path}/status", {"status": status})
    if detach and not error:
        api.request("PATCH", path, {"metadata": {"finalizers": None}})
    return not error


def _serve(path: str, driver: DriverSpec, changed: threading.Event) -> None:
    failures = 0
    while True:
        changed.wait(min(_FIRST_RETRY * 2 ** (failures - 1), _LAST_RETRY) if failures else None)
        changed.clear()
        with suppress(api.ApiError):  # deleted meanwhile
            failures = 0 if _sync(path, driver) else failures + 1


def main(described: str) -> None:
    drivers = {fields["name"]: DriverSpec(**fields) for fields in json.loads(described)}
    workers: dict[str, threading.Event] = {}
    seen = set()
    changes = (attachment for _, attachment in api.watch(ATTACHMENTS))
    for attachment in chain(api.items(ATTACHMENTS), changes):
        metadata, driver = attachment["metadata"], drivers.get(attachment["spec"]["attacher"])
        wish = (metadata["uid"], "deletionTimestamp" in metadata)
        if driver and wish not in seen:
            seen.add(wish)
            path = f"{ATTACHMENTS}/{metadata['name']}"
            if path not in workers:
                workers[path] = threading.Event()
                threading.Thread(target=_serve, args=(path, driver, workers[path])).start()
            workers[path].set()


if __name__ == "__main__":
    main(sys.argv[1])
