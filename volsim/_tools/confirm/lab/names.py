"""The names that the model gives to volumes, for the handles that drivers know them by."""

from volsim._tools.confirm.lab.common import shared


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


def for_claim(claim: str, uid: str) -> str:
    """Names the PV that is provisioned for a claim as the model does: pvc-data, pvc-data-2, ..."""
    with shared("claims") as claims:
        uids = claims.setdefault(claim, [])
        if uid not in uids:
            uids.append(uid)
    serial = uids.index(uid) + 1
    return f"pvc-{claim}" if serial == 1 else f"pvc-{claim}-{serial}"
