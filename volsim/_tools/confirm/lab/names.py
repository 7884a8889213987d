"""The names that the model gives to volumes and pods, for what the real cluster calls them."""

from functools import partial

from volsim._json import Json
from volsim._tools.confirm.lab.common import shared, wait_until


def add(handle: str, name: str) -> None:
    """Notes a name for the handle. Several PVs may have one handle."""
    with shared("names") as names:
        if name not in names.setdefault(handle, []):
            names[handle].append(name)


def by_handle() -> dict[str, list[str]]:
    with shared("names") as names:
        return names


def name_of(handle: str) -> str:
    """Returns the handle's last name, or the handle itself if it has none."""
    return by_handle().get(handle, [handle])[-1]


def handle_of(name: str) -> str:
    for handle, known in by_handle().items():
        if name in known:
            return handle
    raise LookupError(f"no driver has a volume called {name}")


def add_pod(real: str, modelled: str) -> None:
    with shared("pods") as pods:
        pods[real] = modelled


def _pods() -> dict[str, str]:
    with shared("pods") as pods:
        return pods


def _is_known_pod(name: str) -> bool:
    return name in _pods()


def for_claim(metadata: Json) -> str:
    """Names the PV that is provisioned for a claim as the model does: pvc-data, pvc-data-2, ...

    An ephemeral volume's claim is named after its pod, whose name may be a generated one.
    """
    claim, uid = metadata["name"], metadata["uid"]
    for pod in [e["name"] for e in metadata.get("ownerReferences", ()) if e["kind"] == "Pod"][:1]:
        wait_until(partial(_is_known_pod, pod), timeout=10)
        claim = claim.replace(pod, _pods().get(pod, pod), 1)
    with shared("claims") as claims:
        uids = claims.setdefault(claim, [])
        if uid not in uids:
            uids.append(uid)
    serial = uids.index(uid) + 1
    return f"pvc-{claim}" if serial == 1 else f"pvc-{claim}-{serial}"
