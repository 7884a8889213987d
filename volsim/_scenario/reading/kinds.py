"""Which documents are read, and what is kept of the others."""

from volsim._scenario.reading.document import Value

READ_KINDS = (
    *("Pod", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet"),
    *("Job", "CronJob", "PersistentVolume", "PersistentVolumeClaim", "StorageClass", "CSIDriver"),
    *("Secret", "ConfigMap", "Endpoints", "Node", "PriorityClass"),
)
_CLUSTER_WIDE = ("PersistentVolume", "StorageClass", "CSIDriver", "Node", "PriorityClass")
NAMESPACED_KINDS = tuple(each for each in READ_KINDS if each not in _CLUSTER_WIDE)
# The paths at which a kind that is not read shows that its pods have volumes.
VOLUME_PATHS = (
    ("spec", "template", "spec", "volumes"),
    ("spec", "jobTemplate", "spec", "template", "spec", "volumes"),
    ("spec", "volumeClaimTemplates"),
)
CRON_JOB = "volsim/cronjob"  # an annotation on the Job that stands for a CronJob
CRON_JOB_VERSION = "volsim/cronjob-version"  # another, if its apiVersion is not the Job's
ATTACHED_VOLUME = ("spec", "source", "persistentVolumeName")  # of a VolumeAttachment
ATTACHMENT_ERRORS = ("attachError", "detachError")
_IDENTITY = (("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace"))


def is_custom(document: Value) -> bool:
    """Says whether the kind is a custom one, which may share a name with one of Kubernetes'."""
    group, slash, _ = str(document.peek("apiVersion")).partition("/")
    return bool(slash) and "." in group and not group.endswith(".k8s.io") and "{{" not in group


def is_read(document: Value) -> bool:
    kind = document["kind"].text()
    if kind == "CronJob" and not document.peek(*VOLUME_PATHS[1][:-1], "containers"):
        return False
    return kind in READ_KINDS and not is_custom(document)


def pod_in(document: Value) -> Value:
    """Returns a Pod's manifest itself, or a workload's pod template."""
    return document if document.peek("kind") == "Pod" else document["spec"]["template"]


def outline(document: Value) -> Value:
    """Returns what is kept of a kind that is not read: its name, and whether it has volumes.

    A CSINode also keeps its drivers, and a VolumeAttachment its volume and which errors it has.
    """
    kept = document.replaced({})
    for path in (*_IDENTITY, ("metadata", "generateName")):
        if isinstance(text := document.peek(*path), str):
            _put(kept, path, document.replaced(text))
    for volumes in VOLUME_PATHS:
        if document.peek(*volumes):
            volume = document.replaced({"name": document.replaced("redacted")})
            _put(kept, volumes, document.replaced([volume]))
    is_dumped = document.peek("status") or document.peek("metadata", "uid")
    if is_dumped and document.peek("kind") == "VolumeAttachment":
        _put(kept, ("metadata", "uid"), document.replaced("dumped"))
        if isinstance(name := document.peek(*ATTACHED_VOLUME), str):
            _put(kept, ATTACHED_VOLUME, document.replaced(name))
        for error in ATTACHMENT_ERRORS:
            if document.peek("status", error):
                _put(kept, ("status", error, "message"), document.replaced("redacted"))
    if document.peek("kind") == "CSINode" and not is_custom(document):
        drivers = document["spec"]["drivers"]
        _put(kept, ("spec", "drivers"), drivers.replaced(list(map(_listing, drivers.items()))))
    return kept


def _listing(driver: Value) -> Value:
    """Returns the name and the limit in a CSINode's entry for a driver."""
    kept = driver.replaced({"name": driver["name"].required()})
    if count := driver["allocatable"]["count"]:
        _put(kept, ("allocatable", "count"), count)
    return kept


def job_of(cron_job: Value) -> Value:
    """Returns the Job that a CronJob starts, as `kubectl create job --from` would make it."""
    job = cron_job.replaced({})
    for path in (("metadata", "name"), ("metadata", "namespace"), ("metadata", "uid")):
        if cron_job.peek(*path):
            _put(job, path, cron_job[path[0]][path[1]])
    spec = cron_job["spec"]["jobTemplate"]["spec"]
    _put(job, ("metadata", "annotations", CRON_JOB), cron_job["metadata"]["name"].required())
    if cron_job.peek("apiVersion") not in (None, "batch/v1"):
        _put(job, ("metadata", "annotations", CRON_JOB_VERSION), cron_job["apiVersion"])
    _put(job, ("spec",), spec.replaced(dict(spec.mapping())))
    if not spec.peek("template", "spec", "restartPolicy"):
        _put(job, ("spec", "template", "spec", "restartPolicy"), spec.replaced("OnFailure"))
    if cron_job["spec"]["suspend"].flag():
        _put(job, ("spec", "suspend"), cron_job["spec"]["suspend"])
    identity = {"apiVersion": cron_job.replaced("batch/v1"), "kind": cron_job.replaced("Job")}
    return cron_job.replaced(identity | job.mapping())


def _put(document: Value, path: tuple[str, ...], value: Value) -> None:
    for key in path[:-1]:
        document = document.mapping().setdefault(key, document[key].replaced({}))
    document.mapping()[path[-1]] = value
