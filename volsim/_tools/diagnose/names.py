"""Puts the user's own names into sentences and commands."""

import re
import shlex
from collections.abc import Mapping

from volsim._tools.diagnose.subject import Subject
from volsim._tools.diagnose.symptom import UID, Line, Stage

# What stands for each name where it is not known.
UNKNOWN = {
    "pod": "the pod",
    "namespace": "its namespace",
    "node": "the node",
    "volume": "the volume",
    "claim": "the claim",
    "driver": "the driver",
    "server": "the server",
    "port": "its port",
    "path": "the path",
    "name": "that",
    "type": "file of that type",
    "other": "the other pod",
    "uid": "its UID",
}
_PLACEHOLDER = re.compile(rf"(?<!{{){{({'|'.join(UNKNOWN)})}}|({{{{|}}}})")
# An unmount's error has the pod's name for a volume; paths and objects have that of its PV.
_POD_FOLDER = re.compile(r"/pods/([\w-]+)/volumes/kubernetes\.io~[\w-]+/(\w[\w.-]*\w)(?![\w.-])")
_UNMOUNT = re.compile(
    r'(?:TearDown failed|NewUnmounter failed|subPath mounts) for volume "[^"]*" '
    rf'\(UniqueName: "kubernetes\.io/[\w-]+/(?:{UID.pattern}-(?P<own>[\w.-]+)"|[^"]*\^)'
)
_PROVISIONED = re.compile(rf"\bpvc-{UID.pattern}")
# A detach fails on the node that the volume leaves, which need not be the pod's.
_NODE = re.compile(r'tach failed for volume "[^"]*"(?: \(UniqueName: [^)]*\))? on node "([\w.-]+)"')
_SERVER = re.compile(r"(?:^|\s)(?://([\w.-]+)/|([\w.-]+):/(?!/))")


def names_for(line: Line, subject: Subject) -> dict[str, str]:
    """Returns the names that a line and the subject's objects give."""
    volumes = subject.volumes_in(line)
    names = {"pod": line.pod or subject.name, "namespace": line.namespace or subject.namespace}
    names |= {"node": subject.node if line.pod in ("", subject.name) else ""}
    if node := _NODE.search(line.plain):
        names["node"] = node[1]
    if len(volumes) == 1:
        volume, attributes = volumes[0], volumes[0].source.mapping("volumeAttributes")
        is_unbound = volume.claim_name and volume.known_as == volume.name
        names |= {"volume": "" if is_unbound else volume.known_as}
        names |= {"claim": volume.claim_name, "driver": volume.driver}
        names |= {"server": volume.source.text("server") or attributes.get("server", "")}
        if volume.mounts and line.stage is Stage.APP:
            names["path"] = volume.mounts[0].text("mountPath")
    if server := _SERVER.search(line.plain):
        names |= {"server": server[1] or server[2], "port": "445" if server[1] else "2049"}
    if folder := _POD_FOLDER.search(line.plain):
        return names | {"uid": folder[1], "volume": folder[2]}
    if unmount := _UNMOUNT.search(line.plain):
        provisioned = _PROVISIONED.search(line.plain)
        known = names.get("volume", "") if any(v.name == line.volume for v in volumes) else ""
        return names | {
            "volume": unmount["own"] or known or (provisioned[0] if provisioned else "")
        }
    is_own_name = len(volumes) == 1 and volumes[0].persistent and volumes[0].name == line.volume
    return names | ({"volume": line.volume} if line.volume and not is_own_name else {})


def worded(template: str, names: Mapping[str, str]) -> str:
    def fill(found: re.Match[str]) -> str:
        return found[2][0] if found[2] else names.get(found[1]) or UNKNOWN[found[1]]

    return _PLACEHOLDER.sub(fill, template)


def command(template: str, names: Mapping[str, str]) -> str:
    """Each name is quoted for a shell. One that is unknown, or reads as a flag, is in capitals."""

    def fill(found: re.Match[str]) -> str:
        if found[2]:
            return found[2][0]
        name = names.get(found[1], "")
        return shlex.quote(name) if name and not name.startswith("-") else found[1].upper()

    return _PLACEHOLDER.sub(fill, template)
