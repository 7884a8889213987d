"""A minimal client for the lab's API server."""

import json
import math
import re
import ssl
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from http.client import HTTPResponse, HTTPSConnection

from volsim._json import Json
from volsim._tools.confirm.lab.common import API_ADDRESS, STATE

TOKEN = "lab"
CERTIFICATE = STATE / "tls.crt"
TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io"  # the columns that kubectl prints
MERGE, STRATEGIC = "application/merge-patch+json", "application/strategic-merge-patch+json"
NODES, PODS = "/api/v1/nodes", "/api/v1/pods"
CLAIMS, VOLUMES = "/api/v1/persistentvolumeclaims", "/api/v1/persistentvolumes"
_STORAGE = "/apis/storage.k8s.io/v1"
ATTACHMENTS, CLASSES = f"{_STORAGE}/volumeattachments", f"{_STORAGE}/storageclasses"
CSI_NODES = f"{_STORAGE}/csinodes"
_CLUSTER_WIDE = ("namespace", "node", "persistentvolume", "storageclass", "csidriver")
_UNITS = {
    **{f"{prefix}i": Decimal(1024**power) for power, prefix in enumerate("KMGTPE", 1)},
    **{prefix: Decimal(1000**power) for power, prefix in enumerate("kMGTPE", 1)},
    "m": Decimal("0.001"),
}


class ApiError(Exception):
    """The server's refusal of a request, with its own message."""

    def __init__(self, status: int, body: bytes) -> None:
        is_status = body.startswith(b"{")
        super().__init__(json.loads(body).get("message", "") if is_status else body.decode())
        self.status = status


def collection(kind: str, api_version: str = "v1", namespace: str = "default") -> str:
    kind = kind.lower()
    plural = kind if kind == "endpoints" else kind + ("es" if kind.endswith("s") else "s")
    scope = "" if kind in _CLUSTER_WIDE else f"/namespaces/{namespace}"
    return f"/{'apis' if '/' in api_version else 'api'}/{api_version}{scope}/{plural}"


def collection_of(manifest: Json) -> str:
    namespace = manifest["metadata"].get("namespace", "default")
    return collection(manifest["kind"], manifest["apiVersion"], namespace)


def claim_path(claim: Json) -> str:
    metadata = claim["metadata"]
    return f"{collection('PersistentVolumeClaim', 'v1', metadata['namespace'])}/{metadata['name']}"


def request(method: str, path: str, body: Json | None = None, patch_type: str = MERGE) -> Json:
    content = patch_type if method == "PATCH" else "application/json"
    with _send(method, path, body, {"Content-Type": content}) as response:
        reply: Json = json.load(response)
    return reply


def create(manifest: Json) -> None:
    request("POST", collection_of(manifest), manifest)


def items(path: str) -> list[Json]:
    return list(request("GET", path)["items"])


def find(path: str) -> Json | None:
    """Returns the object, or None if there is none."""
    try:
        return request("GET", path)
    except ApiError as error:
        if error.status != 404:
            raise
    return None


def is_up() -> bool:
    """Says whether the server answers, and has made its default namespace."""
    try:
        return find("/api/v1/namespaces/default") is not None
    except (OSError, ApiError):
        return False


def watch(path: str, accept: str = "*/*") -> tuple[list[Json], Iterator[tuple[str, Json]]]:
    """Returns the objects that exist, and the changes from then on, each with its event's type."""
    listed = request("GET", path)
    since = listed["metadata"]["resourceVersion"]
    query = f"?watch=true&timeoutSeconds=86400&includeObject=Object&resourceVersion={since}"
    events = map(json.loads, _send("GET", path + query, None, {"Accept": accept}))
    return listed["items"], ((event["type"], event["object"]) for event in events)


def storage(resources: Json | None) -> int:
    """Returns the bytes of the `storage` entry of a capacity or a request, or 0 if it has none."""
    quantity = str((resources or {}).get("storage", 0))
    number = re.sub(r"[A-Za-z]+$", "", quantity)
    return math.ceil(Decimal(number) * _UNITS.get(quantity.removeprefix(number), 1))


def quantity(size: int) -> str:
    """Writes a number of bytes with the largest binary unit that divides it."""
    for unit in ("Ti", "Gi", "Mi", "Ki"):
        if size % _UNITS[unit] == 0:
            return f"{size // _UNITS[unit]}{unit}"
    return str(size)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context(cafile=CERTIFICATE)


def _send(method: str, path: str, body: Json | None, headers: dict[str, str]) -> HTTPResponse:
    connection = HTTPSConnection(API_ADDRESS, 6443, context=_tls())
    headers = headers | {"Authorization": f"Bearer {TOKEN}"}
    connection.request(method, path, None if body is None else json.dumps(body), headers)
    response = connection.getresponse()
    if response.status >= 400:
        raise ApiError(response.status, response.read())
    return response
