"""KIND/NAME, as steps and kubectl name an object."""

from volsim._scenario.reading.document import Value
from volsim._text import did_you_mean
from volsim_models.api.objects import ApiObject, VolumeAttachment

# A kind in lower case, and a name. The name may begin with its namespace: prod/db-0.
Reference = tuple[str, str]

SHORT_KINDS = {
    "po": "pod",
    "pv": "persistentvolume",
    "pvc": "persistentvolumeclaim",
    "sc": "storageclass",
    "cm": "configmap",
    "ep": "endpoints",
    "deploy": "deployment",
    "rs": "replicaset",
    "rc": "replicationcontroller",
    "sts": "statefulset",
    "ds": "daemonset",
    "job": "job",
    "no": "node",
    "secret": "secret",
    "csidriver": "csidriver",
    "volumeattachment": "volumeattachment",
}
KIND_SPELLINGS = SHORT_KINDS | {
    spelling: kind
    for kind in SHORT_KINDS.values()
    for spelling in (kind, kind + ("es" if kind[-1] == "s" else "s"))
}


def read_reference(value: Value) -> Reference:
    kind, slash, name = value.text().partition("/")
    if not slash or not name:
        value.fail(f"expected KIND/NAME, such as pod/web-0, but found {value.text()[:80]!r}")
    word = kind.lower().partition(".")[0]  # kubectl prints deployment.apps/web
    if word not in KIND_SPELLINGS:
        hint = did_you_mean(kind, SHORT_KINDS.values())
        value.fail(f'"{kind}" is not a kind that is modelled{hint}')
    return KIND_SPELLINGS[word], name.lower()


def references_to(item: ApiObject) -> tuple[Reference, Reference]:
    """Returns the object's reference without its namespace, and with it.

    A VolumeAttachment's own name is a hash, so it goes by PV, and by NODE/PV.
    """
    if isinstance(item, VolumeAttachment):
        return (item.kind, item.volume), (item.kind, f"{item.node}/{item.volume}")
    return (item.kind, item.name), (item.kind, f"{item.namespace}/{item.name}")
