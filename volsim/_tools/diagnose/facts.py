"""What is known around one error, as the words that a documented entry's conditions use."""

import re
from collections.abc import Iterator

from volsim._tools.diagnose.plugin_facts import PLUGIN_POD, of_node_plugin
from volsim._tools.diagnose.records import Form
from volsim._tools.diagnose.subject import Subject, paths_in
from volsim._tools.diagnose.symptom import UID, Line, Stage, Symptom
from volsim._tools.objects import Item, Objects
from volsim._tools.volumes import CONFIG_SOURCES, MIGRATED, Volume

# Kinds of storage, by what a driver's name, a source's field or a message has.
_STORAGE = {
    "efs": r"\befs\b|\bfs-[0-9a-f]{8}",
    "nfs": r"\bnfs|\befs\b|filestore",
    "azure-file": r"azure-?file|file\.csi\.azure|\.file\.core\.",
    "smb": r"cifs|\bsmb\b|azure-?file|file\.csi\.azure",
    "ceph": r"ceph|\brbd\b|\brados\b|\bmds\b|\brook\b|Volume ID 0001-00[0-9a-f]{2}-",
    "gluster": r"gluster",
    "network": r"\bnfs|\befs\b|filestore|cifs|\bsmb\b|azure-?file|file\.csi|cephfs|gluster|lustre",
    "mountpoint": r"s3\.csi\.aws|mount-s3|mountpoint-s3",
    "fuse": r"fuse|\bs3\b|s3fs|goofys|geesefs|rclone|juicefs|seaweedfs|blob\.csi|gluster",
    "secrets-store": r"secrets[- ]store",
    "longhorn": r"longhorn|not ready for workloads|hasn.t been attached yet|attachmentID|nsmounter",
    "iscsi": r"iscsi|\biqn\.",
    "san": r"iscsi|\bfc\b|fibre|multipath|nvme-?(of|tcp)",
    "lustre": r"lustre|\bfsx\.",
    "ebs": r"\bebs\b|awsElasticBlockStore",
    "gce": r"gce-?p|pd\.csi",
    "azure-disk": r"azure-?disk|disk\.csi\.azure",
    "vsphere": r"vsphere",
    "disk": r"\bebs\b|awsElastic|gce-?p|pd\.csi|azure-?disk|disk\.csi|vsphere|cinder|\brbd\b|iscsi",
    "hostpath": r"hostpath|local-path",
    "xfs": r"\bxfs\b",
}
_PROTOCOLS = frozenset(("nfs", "smb", "network", "fuse", "iscsi", "san", "xfs"))
# What the symptom as a whole may say.
_SAID = {
    "other-root": r"microk8s|\bk0s\b|/opt/rke|--root-dir",
    "restarted": r"Starting kubelet|has been rebooted",
    "provisioner-active": r"External provisioner is provisioning|failed to provision volume",
    "consumer-placed": r"Successfully assigned|External provisioner is|provision volume|PreBind"
    r"|for a volume to be created|(Attach|Mount)Volume|mount volumes|Successfully provisioned",
    "kubelet-contained": r"\bRKE1?\b|/opt/rke|hyperkube|containerized kubelet",
    "fips": r"\bFIPS\b",
    "detach-fails": r"DetachVolume\.Detach failed",
    "detach-forced": r"expired, force detaching",
}
# What one message may say.
_WORDED = {
    "chown": r"chown|chmod|changing (ownership|permissions)",
    "denied": r"(?i)permission denied",
    "config-path": r"/\.\.(data|20\d\d)",
    "subpath": r"volume-subpaths",
    "whole-volume": r'mounting "[^"]*/volumes/kubernetes\.io~',
    "host-source": r'mounting "/(?![^"]*/pods/)',
    "service-name": r"\.svc\b|\.cluster\.local\b|privatelink",
    "dns-silent": r"server misbehaving|\budp\b|i/o timeout|Temporary failure|EAI_AGAIN"
    r"|mount\.nfs4?: Resource temporarily",
    "no-such-host": r"no such host|ENOTFOUND|service not known",
    "short-name": r"resolve (server|address for) [\w-]+:",
    "windows": r"\b[A-Za-z]:(?![/:])\s?(var|k)|SmbGlobalMapping|csi-proxy",
    "nodes-refuse": r"Insufficient|Too many pods|were unschedulable"
    r"|taint \{(?!node-role)",
    "same-twice": r'(/plugins/kubernetes\.io/[^\s"\]]+)[\s"].*references \[\S*\1\]',
    "other-staging": r'/([^/\s"]+/globalmount)".*references \[(?![^\]]*/\1)[^\]]*/globalmount',
    "old-staging": r'/csi/(?!pv/)[^/\s"]+/\w+/globalmount".*references \[[^\]]*/csi/pv/',
    "of-attach": r"AttachVolume\.Attach failed",
    "of-delete": r"(?i)VolumeFailedDelete|\bDeleteVolume|volume deletion failed"
    r"|(failed to|could not|error) delet\w+ (the )?(\w+ )?(volume|disk)",
    "nouuid": r"\bnouuid\b",
    "kubelet-path": r"/kubelet/|/volumes/kubernetes\.io~|volume-subpaths",
}
_OF_OBJECTS = (
    *("subpath", "bidirectional", "fsgroup", "tolerations", "read-only-root", "mount-options"),
    *("provisioned", "migrated", "immediate", "late-binding", "cloned"),
    *("in-volume", "config-path", "about-file", "many-nodes", "other-terminating", "node-down"),
    *("nodes-ready", "sibling-running", "plugin-unready", "no-tolerations", "replacement"),
    *("driver-topology", "static", "shared-claim", "bare-answer", "plugin-running"),
    *("plugin-stopped", "classless", "pod-known", "storage-unknown", "spec-unknown"),
)
KINDS_OF_STORAGE = frozenset(_STORAGE)
KNOWN = frozenset((*_STORAGE, *_SAID, *_WORDED, *_OF_OBJECTS, *(f"stage-{e}" for e in Stage)))

_OF_FILES = re.compile(
    r"(?i)/\w|mkdir|chown|chmod|touch|open|director|folder|file|writ|ownership|volume"
)
_NOT_OF_FILES = re.compile(r"(?i)\b(bind|listen|dial|setrlimit|sysctl|publickey|exec)\b|\.sock\b")
_USUAL_OPTIONS = frozenset(
    ("defaults", "rw", "ro", "bind", "nouuid", "noatime", "discard", "_netdev")
)
_UNREADY = ("CrashLoopBackOff", "Error", "ImagePullBackOff", "ErrImagePull")
_FRAME = re.compile(r"(?i)failed for volume|failed to provision|for a volume to be created")
_BEFORE_THE_POD = (Stage.PROVISION, Stage.ATTACH, Stage.MOUNT)
_UNREGISTERED = re.compile(r"(?:driver name|does not contain driver) ([\w.-]+)")
_USUAL_TAINTS = re.compile(r"node\.kubernetes\.io/")


class Facts:
    def __init__(self, symptom: Symptom, subject: Subject, objects: Objects) -> None:
        self._symptom, self._subject, self._objects = symptom, subject, objects
        text = symptom.text
        self._storage = _storage_in(text)
        self._general = {name for name, said in _SAID.items() if re.search(said, text, re.I)}
        self._general |= {*_of_pod(subject.maker), *_of_records(symptom, subject)}
        if subject.maker or subject.name:
            self._general.add("pod-known")
        if _are_all_ready(symptom, objects):
            self._general.add("nodes-ready")
        framed = (each for each in symptom.lines if each.is_error and _FRAME.search(each.plain))
        self._failing = [each.stage for each in framed if each.stage in _BEFORE_THE_POD][-1:]
        claims = objects.all("PersistentVolumeClaim")
        if claims and not (self._failing or subject.maker or objects.all("PersistentVolume")):
            self._failing = [Stage.PROVISION]

    def around(self, line: Line) -> frozenset[str]:
        volumes = self._subject.volumes_in(line)
        storage = _storage_in(" ".join([line.plain, *map(_description, volumes)]))
        if storage <= _PROTOCOLS and not (storage and volumes):
            storage |= self._storage  # other lines may say whose protocol it is
        own = {fact for volume in volumes for fact in _of_volume(volume)}
        if not (storage or any(each.type or each.driver for each in volumes)):
            own.add("storage-unknown")
        return frozenset({*self._general, *storage, *own, *self._of_line(line, volumes)})

    def has(self, kind: str, name: str) -> bool:
        """Whether that object was given, in any namespace."""
        return bool(kind and self._objects.find(kind, name))

    def _of_line(self, line: Line, volumes: list[Volume]) -> Iterator[str]:
        yield from (f"stage-{each}" for each in self._stages_of(line))
        text, paths = line.plain, paths_in(line)
        mounted = [each for each in volumes if any(map(each.mount_of, paths))]
        tops = [mount.text("mountPath") for each in volumes for mount in each.mounts]
        is_above = any(top.startswith(path) for top in tops for path in paths)
        is_elsewhere = self._subject.maker and paths and not (mounted or is_above)
        if mounted:
            yield "in-volume"
        if any(each.type in CONFIG_SOURCES for each in mounted):
            yield "config-path"
        if mounted or (_OF_FILES.search(text) and not (is_elsewhere or _NOT_OF_FILES.search(text))):
            yield "about-file"
        said = f"{line.reason} {text}"
        yield from (name for name, pattern in _WORDED.items() if re.search(pattern, said))
        options = re.search(r" -o (\S+)", text)
        if options and not _USUAL_OPTIONS.issuperset(options[1].split(",")):
            yield "mount-options"
        if _is_bare_answer(line) and not self._failing:
            yield "bare-answer"
        if line.stage in (Stage.ATTACH, Stage.MOUNT) and any(map(self._is_shared, volumes)):
            yield "shared-claim"
        if named := _UNREGISTERED.search(text):
            yield from of_node_plugin(named[1], self._symptom, self._subject, self._objects)
        if self._replaces_holder(text):
            yield "replacement"
        if _is_provisioned(line.volume):
            yield "provisioned"
        if re.search(r"/kubelet/p", text) and not re.search(r"(?<![\w-])/var/lib/kubelet/", text):
            yield "other-root"

    def _stages_of(self, line: Line) -> list[Stage]:
        """Beside a failing volume operation, a line that names no call is likely the driver's."""
        if line.stage in (Stage.APP, Stage.OTHER) and line.is_error and not line.reason:
            return [line.stage, *self._failing]
        return self._failing if _is_bare_answer(line) and self._failing else [line.stage]

    def _is_shared(self, volume: Volume) -> bool:
        """Whether several pods have the volume's claim, by a dump or by their workloads."""
        users = [
            each
            for each in self._objects.pod_makers
            if volume.claim_name in each.claim_names and each.namespace == volume.claim.namespace
        ]
        live = [e for e in users if (e.kind == "Pod" or not e.uid) and not e.is_deleted]
        replicas = (each.text("spec", "replicas") for each in users)
        return len(live) > 1 or any(each not in ("", "0", "1") for each in replicas)

    def _replaces_holder(self, text: str) -> bool:
        """Whether the pod that has the volume is of the same ReplicaSet, which wants only one."""
        maker, holder = self._subject.maker, re.search(r"used by pod\(s\) ([\w.-]+)-\w+", text)
        is_single = maker.kind == "Deployment" and maker.text("spec", "replicas") in ("", "1")
        return bool(is_single and holder and holder[1] == self._subject.name.rpartition("-")[0])


def _is_bare_answer(line: Line) -> bool:
    """Whether it is a driver's answer that does not say to which call."""
    names_call = line.reason or re.search(r"[Mm]ount|MapVolume|Node[A-Z]", line.plain)
    return line.stage is Stage.MOUNT and not names_call


def _storage_in(text: str) -> set[str]:
    text = re.sub(r"(?i)stale NFS file handle|\(e\.g\. nfs, cifs\)", "", text)
    return {name for name, pattern in _STORAGE.items() if re.search(pattern, text, re.IGNORECASE)}


def _description(volume: Volume) -> str:
    parameters = volume.storage_class.mapping("parameters")
    parameters |= volume.source.mapping("volumeAttributes")
    details = (parameters.get(key, "") for key in ("protocol", "mounter", "fsType"))
    provisioner = volume.storage_class.text("provisioner")
    return " ".join(
        [volume.type, volume.driver, provisioner, volume.source.text("fsType"), *details]
    )


def _is_provisioned(name: str) -> bool:
    """Whether a provisioner gave a volume its name, which shows that its driver is installed."""
    return bool(UID.fullmatch(name.partition("-")[2]))  # after a prefix, which is pvc by default


def _of_volume(volume: Volume) -> Iterator[str]:
    claim, storage_class = volume.claim.at("spec"), volume.storage_class
    is_late = storage_class.text("volumeBindingMode") == "WaitForFirstConsumer"
    has_provisioner = storage_class.text("provisioner") not in ("", "kubernetes.io/no-provisioner")
    holds = {
        "subpath": any(each.text("subPath") for each in volume.mounts),
        "bidirectional": any(m.text("mountPropagation") == "Bidirectional" for m in volume.mounts),
        "mount-options": volume.persistent.each("spec", "mountOptions"),
        "provisioned": _is_provisioned(volume.known_as) and volume.type not in MIGRATED,
        "static": volume.persistent and not (has_provisioner or volume.known_as.startswith("pvc-")),
        "migrated": volume.type in MIGRATED or storage_class.text("provisioner") in MIGRATED,
        "immediate": storage_class and not is_late,
        "late-binding": is_late,
        "classless": claim and not (claim.text("storageClassName") or storage_class or volume.type),
        "driver-topology": volume.driver and volume.type not in MIGRATED,
        "many-nodes": "ReadWriteMany" in claim.texts("accessModes"),
        "cloned": claim.at("dataSource") or claim.at("dataSourceRef"),
    }
    return (name for name, value in holds.items() if value)


def _of_pod(maker: Item) -> Iterator[str]:
    if not maker:
        yield "spec-unknown"
    if maker.pod_spec.text("securityContext", "fsGroup"):
        yield "fsgroup"
    tolerated = (each.text("key") for each in maker.pod_spec.each("tolerations"))
    if any(not _USUAL_TAINTS.match(key) for key in tolerated):
        yield "tolerations"
    elif maker:
        yield "no-tolerations"  # so its node has no taint that keeps a DaemonSet off
    if any(each.is_true("securityContext", "readOnlyRootFilesystem") for each in maker.containers):
        yield "read-only-root"


def _are_all_ready(symptom: Symptom, objects: Objects) -> bool:
    """Whether several nodes are listed, as objects or as rows, and each of them is ready."""
    states = [each.condition("Ready").is_true("status") for each in objects.all("Node")]
    states += [each.reason == "Ready" for each in symptom.records if each.kind == "node"]
    return len(states) > 1 and all(states)


def _of_records(symptom: Symptom, subject: Subject) -> Iterator[str]:
    for record in symptom.records:
        if record.reason == "Terminating" and record.kind == "pod" and record.name != subject.name:
            yield "other-terminating"
        is_sibling = record.name.rpartition("-")[0] == subject.name.rpartition("-")[0] != ""
        if record.reason == "Running" and is_sibling and record.name != subject.name:
            yield "sibling-running"
        if record.reason in _UNREADY and PLUGIN_POD.search(record.name):
            yield "plugin-unready"
        if record.reason in ("NotReady", "NodeNotReady"):
            yield "node-down"
        if record.reason == "SuccessfulAttachVolume":
            yield "provisioned"
        is_field = record.form is Form.FIELD and record.name == subject.name
        if is_field and re.search(r":No(Schedule|Execute)\b", record.text):
            yield from () if _USUAL_TAINTS.match(record.text) else ("tolerations",)
