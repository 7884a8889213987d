"""A healthy cluster, as `kubectl get all,pvc,pv,nodes,volumeattachments -A -o json` prints it."""

import copy
from random import Random

ZONE = "topology.kubernetes.io/zone"
DRIVER = "ebs.csi.aws.com"
TOKEN = {"projected": {"defaultMode": 420, "sources": [{"serviceAccountToken": {"path": "token"}}]}}
DISK = {"accessModes": ["ReadWriteOnce"], "storageClassName": "gp3"}
SIZE = {"storage": "10Gi"}


def pod_spec(volumes, claimed=()):
    mounts = [{"name": name, "mountPath": f"/{name}"} for name in (*volumes, *claimed)]
    container = {
        "name": "app",
        "image": "registry.example/app:1",
        "env": [{"name": "DB_PASSWORD", "value": "PWenv"}],
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
        "volumeMounts": mounts,
    }
    listed = [{"name": name, **source} for name, source in volumes.items()]
    return {"containers": [container], "schedulerName": "default-scheduler", "volumes": listed}


def claimed(name):
    return {"persistentVolumeClaim": {"claimName": name}}


class Cluster:
    """Each namespace has nine pods: five stateless ones, one with a disk, and a StatefulSet."""

    def __init__(self, pods):
        self.random, self.items = Random(1), []
        self.zones = {f"ip-{n}.internal": f"zone-{n % 3}" for n in range(max(3, pods // 20))}
        for node, zone in self.zones.items():
            status = {
                "conditions": [{"type": "Ready", "status": "True"}],
                "allocatable": {"cpu": "16", "memory": "64Gi", "pods": "110"},
            }
            labels = {"kubernetes.io/hostname": node, ZONE: zone}
            self.add("Node", node, labels=labels, spec={}, status=status)
        logs = pod_spec({"logs": {"hostPath": {"path": "/var/log"}}})
        agent = self.workload("DaemonSet", "logs", "kube-system", logs)
        for node in self.zones:
            self.pod(f"logs-{self.suffix()}", agent, node)
        for number in range((pods - len(self.zones)) // 9):
            self.team(f"team-{number}")

    def suffix(self):
        return f"{self.random.getrandbits(20):05x}"

    def add(self, kind, name, namespace=None, owner=None, labels=None, **fields):
        metadata = {"name": name, "namespace": namespace, "labels": labels, "uid": self.suffix()}
        if owner:
            reference = {"kind": owner["kind"], "name": owner["metadata"]["name"]}
            metadata["ownerReferences"] = [reference]
        metadata = {key: value for key, value in metadata.items() if value}
        self.items.append({"kind": kind, "metadata": metadata, **copy.deepcopy(fields)})
        return self.items[-1]

    def workload(self, kind, name, namespace, spec, owner=None, **fields):
        labels = {"app": name.partition("-")[0]}
        template = {"metadata": {"labels": labels}, "spec": spec}
        spec = {"selector": {"matchLabels": labels}, "template": template, **fields}
        return self.add(kind, name, namespace, owner, spec=spec, status={"observedGeneration": 1})

    def pod(self, name, owner, node, **volumes):
        template = copy.deepcopy(owner["spec"]["template"])
        spec, token = template["spec"] | {"nodeName": node}, f"kube-api-access-{self.suffix()}"
        spec["volumes"] += [{"name": n, **each} for n, each in (volumes | {token: TOKEN}).items()]
        spec["containers"][0]["volumeMounts"].append({"name": token, "mountPath": "/token"})
        namespace, labels = owner["metadata"]["namespace"], template["metadata"]["labels"]
        self.add("Pod", name, namespace, owner, labels, spec=spec, status={"phase": "Running"})

    def disk(self, name, namespace, node):
        volume = f"pvc-{self.suffix()}{self.suffix()}"
        spec = DISK | {"resources": {"requests": SIZE}, "volumeName": volume}
        self.add("PersistentVolumeClaim", name, namespace, spec=spec, status={"capacity": SIZE})
        in_zone = {"key": ZONE, "operator": "In", "values": [self.zones[node]]}
        spec = DISK | {
            "capacity": SIZE,
            "claimRef": {"name": name, "namespace": namespace},
            "csi": {"driver": DRIVER, "volumeHandle": f"vol-{volume}"},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [in_zone]}]}},
        }
        self.add("PersistentVolume", volume, spec=spec, status={"phase": "Bound"})
        self.add("VolumeAttachment", f"csi-{volume}", status={"attached": True})

    def team(self, namespace):
        nodes = list(self.zones)
        stateless = {"config": {"configMap": {"name": "web"}}}
        for name, count, volumes in (("web", 5, stateless), ("cache", 1, {"d": claimed("cache")})):
            spec = pod_spec(volumes)
            top = self.workload("Deployment", name, namespace, spec, replicas=count)
            self.workload("ReplicaSet", f"{name}-5f6d7", namespace, spec, top, replicas=0)
            new = self.workload("ReplicaSet", f"{name}-7c9d8", namespace, spec, top, replicas=count)
            for _ in range(count):
                self.pod(f"{name}-7c9d8-{self.suffix()}", new, node := self.random.choice(nodes))
        self.disk("cache", namespace, node)
        claim = {"metadata": {"name": "data"}, "spec": DISK | {"resources": {"requests": SIZE}}}
        spec = pod_spec({}, ["data"])
        fields = {"replicas": 3, "volumeClaimTemplates": [claim]}
        database = self.workload("StatefulSet", "db", namespace, spec, **fields)
        for ordinal in range(3):
            node = self.random.choice(nodes)
            self.pod(f"db-{ordinal}", database, node, data=claimed(f"data-db-{ordinal}"))
            self.disk(f"data-db-{ordinal}", namespace, node)


def dump(pods):
    return {"apiVersion": "v1", "kind": "List", "items": Cluster(pods).items}
