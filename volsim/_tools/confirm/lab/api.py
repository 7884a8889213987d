"""A minimal client for the lab's API server."""

import json
import ssl
from collections.abc import Iterator
from http.client import HTTPResponse, HTTPSConnection

from volsim._json import Json
from volsim._tools.confirm.lab.common import API_ADDRESS, STATE

TOKEN = "lab"
CERTIFICATE = STATE / "tls.crt"
TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io"  # the columns that kubectl prints
_CLUSTER_WIDE = {
    "namespace",
    "node",
    "persistentvolume",
    "storageclass",
    "csidriver",
    "volumeattachment",
}


class ApiError(Exception):
    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"{status}: {body.decode()}")
        self.status = status


def collection(kind: str, api_version: str = "v1", namespace: str = "default") -> str:
    kind = kind.lower()
    plural = kind if kind == "endpoints" else kind + ("es" if kind.endswith("s") else "s")
    scope = "" if kind in _CLUSTER_WIDE else f"/namespaces/{namespace}"
    return f"/{'apis' if '/' in api_version else 'api'}/{api_version}{scope}/{plural}"


def collection_of(manifest: Json) -> str:
    namespace = manifest["metadata"].get("namespace", "default")
    return collection(manifest["kind"], manifest["apiVersion"], namespace)


def request(method: str, path: str, body: Json | None = None) -> Json:
    with _send(method, path, body) as response:
        reply: Json = json.load(response)
    return reply


def create(manifest: Json) -> None:
    request("POST", collection_of(manifest), manifest)


def items(path: str) -> list[Json]:
    return list(request("GET", path)["items"])


def exists(path: str) -> bool:
    try:
        _send("GET", path).close()
    except (OSError, ApiError):
        return False
    return True


def watch(path: str, accept: str = "*/*") -> Iterator[tuple[str, Json]]:
    """Changes from now on, as (ADDED | MODIFIED | DELETED, object)."""
    now = request("GET", path)["metadata"]["resourceVersion"]
    query = f"?watch=true&timeoutSeconds=86400&includeObject=Object&resourceVersion={now}"
    events = map(json.loads, _send("GET", path + query, accept=accept))
    return ((event["type"], event["object"]) for event in events)


def _send(method: str, path: str, body: Json | None = None, accept: str = "*/*") -> HTTPResponse:
    context = ssl.create_default_context(cafile=CERTIFICATE)
    connection = HTTPSConnection(API_ADDRESS, 6443, context=context)
    content = "application/merge-patch+json" if method == "PATCH" else "application/json"
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": content, "Accept": accept}
    connection.request(method, path, None if body is None else json.dumps(body), headers)
    response = connection.getresponse()
    if response.status >= 400:
        raise ApiError(response.status, response.read())
    return response
