"""What a snapshot of the node shows: who keeps a mount busy, and who has claimed a device."""

import re
from collections.abc import Iterator

from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.explanation import Explanation
from volsim._tools.diagnose.observed.case import Case, observed
from volsim._tools.diagnose.observed.mount_tables import Holder, MountTables
from volsim._tools.diagnose.subject import paths_in
from volsim_models.linux import propagation
from volsim_models.linux.mounts import Mount

MOST_HOLDERS = 3
_POD_FOLDER = re.compile(r"/pods/([0-9a-f-]{36})/")


def busy_mounts(case: Case) -> Iterator[Explanation]:
    errors, uid = case.errors.of_kind("mount-busy", "still-a-mount-point"), case.subject.pod.uid
    if not case.snapshot or not (errors or (case.is_terminating and uid)):
        return
    tables = MountTables(case.snapshot)
    for error in errors:
        mounts = filter(None, map(tables.at, reversed(paths_in(error.line))))
        if found := next(filter(None, (_why_busy(case, tables, m, [error]) for m in mounts)), None):
            yield found
    if not errors and not case.subject.pod.condition("Ready").is_true("status"):
        own = (each for each in reversed(tables.host) if f"/pods/{uid}/" in each.point)
        yield from list(filter(None, (_why_busy(case, tables, m, []) for m in own)))[:1]


def _why_busy(
    case: Case, tables: MountTables, mount: Mount, errors: list[Error]
) -> Explanation | None:
    """Follows the kernel's own order: holders, child mounts, and then copies that are held."""
    busy = f"{mount.point} cannot be unmounted"
    if mount.holders:
        return _held(case, errors, "open-file", [busy], tables.holders[mount])
    for child in mount.children.values():
        copies = [each for each in propagation.counterparts(child) if each in tables.host]
        pods = [each for each in copies if _pod_of(each) not in ("", _pod_of(mount))]
        # A copy that covers a whole mount shows where someone mounted; the others lie inside one.
        pods.sort(key=lambda each: not (each.parent and each.mountpoint is each.parent.root))
        chain = [busy, f"another mount sits inside it, at {child.point}"]
        advice = f"Find what mounted {child.point}, and unmount it."
        if pods:
            owner = _pod_name(case, _pod_of(pods[0]))
            chain.append(f"propagation ties that to the mount at {pods[0].point}, of {owner}")
            advice = f"Delete {owner}, or unmount that mount once it is not needed there."
        check = case.check("findmnt -R {path}", "it lists that mount inside", path=mount.point)
        return observed("propagated-submount" if pods else "submount", errors, chain, check, advice)
    if copy := propagation.busy_counterpart(mount):
        owner = f", of {_pod_name(case, _pod_of(copy))}" if _pod_of(copy) else ""
        chain = [busy, f"the unmount propagates to its copy at {copy.point}{owner}"]
        return _held(case, errors, "open-file-in-copy", chain, tables.holders[copy])
    return None


def _held(
    case: Case, errors: list[Error], kind: str, chain: list[str], holders: list[Holder]
) -> Explanation:
    by_pid = {each.process.pid: each for each in reversed(holders)}
    shown = [by_pid[pid] for pid in sorted(by_pid)[:MOST_HOLDERS]]
    texts = [_holding(case, each) for each in shown]
    if more := len(by_pid) - len(shown):
        texts.append(f"{more} more processes do too")
    pid = shown[0].process.pid
    check = case.check(f"ls -l /proc/{pid}/fd /proc/{pid}/cwd", "it still has that path")
    pids = ", ".join(str(each.process.pid) for each in shown)
    advice = f"End process {pids}, or make it close the file. The kubelet retries by itself."
    return observed(kind, errors, [*chain, "; ".join(texts)], check, advice)


def _holding(case: Case, holder: Holder) -> str:
    process = holder.process
    pod = f", in {_pod_name(case, process.pod)}" if process.pod else ""
    how = "as its working directory" if holder.is_cwd else "open"
    return f'process "{process.name}" (PID {process.pid}{pod}) has {holder.path} {how} through it'


def _pod_of(mount: Mount) -> str:
    found = _POD_FOLDER.search(mount.point)
    return found[1] if found else ""


def _pod_name(case: Case, uid: str) -> str:
    named = (f"pod {p.namespace}/{p.name}" for p in case.objects.all("Pod") if p.uid == uid)
    return next(named, f"the pod with the UID {uid}")


def claimed_devices(case: Case) -> Iterator[Explanation]:
    if not case.snapshot:
        return
    for error in case.errors.of_kind("device-claimed")[:1]:
        named = paths_in(error.line)
        for device in case.snapshot.devices:
            if set(device.paths) & set(named) and any("mpath-" in each for each in device.holders):
                yield observed(
                    "device-claimed",
                    [error],
                    [f"multipathd has taken {device.paths[0]} into a device-mapper map"],
                    case.check("lsblk {path}", "an mpath device is under it", path=device.paths[0]),
                    "Blacklist the device in /etc/multipath.conf, and restart multipathd.",
                )
