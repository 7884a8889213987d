"""Small workloads that come to no harm by themselves."""

from hashlib import sha256

PODS = "/var/lib/kubelet/pods"
RELEASES = ["1.17", "1.20", "1.22", "1.24", "1.25", "1.27", "1.29", "1.31", "1.34", "1.37"]
DRIVERS = {
    "disk": {"kind": "disk"},
    "locking": {"kind": "disk", "lock": True},
    "trusting": {"kind": "disk", "checksStaging": False},
    "network": {"kind": "network"},
    "unstaged": {"kind": "network", "stage": False},
    "fuse": {"kind": "fuse", "recover": "rebind"},
}
IN_TREE = {
    "nfs": {"nfs": {"server": "nas", "path": "/export"}},
    "gce-pd": {"gcePersistentDisk": {"pdName": "pv-1"}},
    "local-volume": {"local": {"path": "/mnt/disk"}},
}
IN_POD = {
    "secret": {"secret": {"secretName": "conf"}},
    "configmap": {"configMap": {"name": "conf"}},
}


def manifest(kind, name, **fields):
    return {"kind": kind, "metadata": {"name": name}, **fields}


class Workload:
    """One pod or one replica with one volume, perhaps a neighbour, and what becomes of them."""

    def __init__(self, random):
        pick = random.choice
        self.release = pick(RELEASES)
        self.volume = pick([*DRIVERS, *DRIVERS, "disk", "disk", *IN_TREE, *IN_POD])
        self.kind = pick(["Pod", "Pod", "StatefulSet", "Deployment"])
        self.nodes = pick([1, 1, 2])
        self.sub_path, self.stubborn, self.neighbour = (random.random() < 0.3 for _ in range(3))
        self.sequel = pick(["none", "restart", "replace", "replace", "keep"])
        self.resizes = self.volume in DRIVERS and random.random() < 0.15
        self.owner = f"{self.kind.lower()}/a"
        self.pod = {"Pod": "a", "StatefulSet": "a-0", "Deployment": "a-1"}[self.kind]

    def steps(self):
        running = {"wait": {"pod": self.pod, "status": "Running"}}
        steps = [{"apply": self.owner}, running, {"sleep": "12s"}]
        if self.resizes:
            larger = {"spec": {"resources": {"requests": {"storage": "2Gi"}}}}
            steps += [{"patch": {"object": "pvc/data", "merge": larger}}, {"sleep": "2m"}]
        if self.sequel == "restart":
            steps += [{"kill": {"pod": self.pod}}, {"sleep": "30s"}]
        if self.sequel == "replace":
            steps += [{"delete": f"pod/{self.pod}"}, {"sleep": "1m"}]
            steps += [{"apply": self.owner}] if self.kind == "Pod" else []
            steps += [{"sleep": "30s"}]
        if self.sequel != "keep":
            steps += [{"delete": self.owner}]
            steps += [{"delete": "pod/b"}] if self.neighbour else []
            steps += [{"sleep": "1m"}, {"delete": "pvc/data"}] if self.resizes else []
        return steps

    def paths(self):
        """The pod's mount first, and then the other paths that belong to its volume."""
        name = "data" if self.volume in IN_POD else "pv-1"
        top = f"{PODS}/<{self.pod}>"
        paths = [f"{top}/volumes/kubernetes.io~{self.volume}/{name}"]
        if self.volume in DRIVERS:
            by_handle = f"example.com/{sha256(b'vol-1').hexdigest()}"
            folder = by_handle if self.release >= "1.24" else "pv/pv-1"
            staging = f"/var/lib/kubelet/plugins/kubernetes.io/csi/{folder}/globalmount"
            paths = [f"{top}/volumes/kubernetes.io~csi/pv-1/mount", staging]
        return paths + ([f"{top}/volume-subpaths/{name}/app/0"] if self.sub_path else [])

    def documents(self, steps):
        nodes = [{"name": f"node-{n + 1}", "directories": ["/mnt/disk"]} for n in range(self.nodes)]
        spec = {"kubernetes": self.release, "nodes": nodes, "steps": steps}
        spec["deferred"] = [self.owner]
        if self.volume in DRIVERS:
            spec["drivers"] = [{"name": "example.com", **DRIVERS[self.volume]}]
        pods = [self._workload()]
        if self.neighbour:
            pods.append(manifest("Pod", "b", spec={"nodeName": "node-1", **self._pod_spec()}))
        header = manifest("Scenario", "planted", apiVersion="volsim/v1", spec=spec)
        return [header, *self._storage(), *pods]

    def _storage(self):
        if self.volume in IN_POD:
            kind = "Secret" if self.volume == "secret" else "ConfigMap"
            return [manifest(kind, "conf", data={"sub": "MQ=="})]
        shared = self.volume in ("network", "unstaged", "fuse", "nfs")
        modes = {"accessModes": ["ReadWriteMany" if shared else "ReadWriteOnce"]}
        csi = {"csi": {"driver": "example.com", "volumeHandle": "vol-1"}}
        volume = {**modes, "capacity": {"storage": "1Gi"}, **IN_TREE.get(self.volume, csi)}
        claim = {**modes, "resources": {"requests": {"storage": "1Gi"}}, "volumeName": "pv-1"}
        classes = []
        if self.resizes:
            fields = {"provisioner": "example.com", "allowVolumeExpansion": True}
            classes.append(manifest("StorageClass", "fast", **fields))
            volume |= {"storageClassName": "fast", "persistentVolumeReclaimPolicy": "Delete"}
            claim |= {"storageClassName": "fast"}
        return [
            *classes,
            manifest("PersistentVolume", "pv-1", spec=volume),
            manifest("PersistentVolumeClaim", "data", spec=claim),
        ]

    def _pod_spec(self):
        mount = {"name": "data", "mountPath": "/data"}
        mount |= {"subPath": "sub"} if self.sub_path else {}
        app = {"name": "app", "volumeMounts": [mount]}
        app |= {"command": ["sleep"]} if self.stubborn else {}
        source = IN_POD.get(self.volume, {"persistentVolumeClaim": {"claimName": "data"}})
        return {"containers": [app], "volumes": [{"name": "data", **source}]}

    def _workload(self):
        if self.kind == "Pod":
            return manifest("Pod", "a", spec=self._pod_spec())
        return manifest(self.kind, "a", spec={"template": {"spec": self._pod_spec()}})
