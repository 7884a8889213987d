"""The steps of a generated workload. Every trouble ends, so that whatever stays stuck is a bug."""

from attrs import evolve

from volsim._json import Json
from volsim._tools.check.workloads.parts import (
    ATTACHED,
    CSI_DISKS,
    CSI_SHARES,
    DRIVER_OBJECT_CHANGES,
    IN_POD,
    OUTAGES,
    PLAIN_DISK,
    SERVER_OUTAGES,
    Scene,
    Workload,
)
from volsim_models.api.placement import OUT_OF_SERVICE
from volsim_models.core import layout
from volsim_models.csi.requests import Method

# By a scene's length: a moment; past a status report; past a call's timeout; past an eviction;
# past a timeout that a fix may bring.
DURATIONS = ("1s", "15s", "150s", "8m", "70m")
FAILURES = (1, 4, 12, 25, 45)
_AT_ONCE = "2s"
RESTS = ("1m", _AT_ONCE, "7m")

_CALLS = {
    "attach": (Method.CONTROLLER_PUBLISH, Method.CONTROLLER_UNPUBLISH),
    "stage": (Method.NODE_STAGE, Method.NODE_UNSTAGE),
    "publish": (Method.NODE_PUBLISH, Method.NODE_UNPUBLISH),
}
_ANSWERS: dict[str, Json] = {
    "fails": {"code": "Internal"},
    "times-out": {"code": "DeadlineExceeded", "effect": True},
    "fails-after-work": {"code": "Internal", "effect": True},
    "is-slow": {"delay": "14s", "times": 1},
    "outlasts": {"delay": "150s", "times": 1},
    "barely-outlasts": {"delay": "122s", "times": 1},
    "does-nothing": {"code": "OK", "effect": False, "times": 1},
    "hangs-up": {"code": "Unavailable", "effect": True},
    "is-aborted": {"code": "Aborted"},
    "times-out-idle": {"code": "DeadlineExceeded"},
    "is-exhausted": {"code": "ResourceExhausted"},
    "is-refused": {"code": "FailedPrecondition", "times": 1},
    "is-out-of-range": {"code": "OutOfRange", "times": 1},
}
_DISK_STATES = {"disk-full": "full", "filesystem-failed": "shut-down"}
_PLUGIN_FOLDERS = {
    "nfs": "nfs",
    "gce-pd": "gce-pd",
    "local": "local-volume",
    "secret": "secret",
    "config-map": "configmap",
    "projected": "projected",
    "empty-dir": "empty-dir",
}


def container_name(number: int) -> str:
    return f"app{number + 1}" if number else "app"


def steps_of(workload: Workload) -> list[Json]:
    return _Writer(workload).steps


class _Writer:
    """Writes the steps, and follows which pods they have created, and where."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload
        self.steps: list[Json] = []
        self._present: set[int] = set()
        self._nodes = [app.node if app.owner == "Pod" else 0 for app in workload.apps]
        self._pods_made = [0] * len(workload.apps)
        first_actions = {scene.app: scene.action for scene in reversed(workload.scenes)}
        apps = range(len(workload.apps))
        first = [app for app in apps if first_actions.get(app) != "create"]
        self._start(*first, before_claims=workload.has_late_claims)
        if workload.uptime_hours:
            self._add(sleep=f"{workload.uptime_hours}h")
        for scene in workload.scenes:
            self._play(scene)
        if not workload.keeps_running:
            if workload.scenes and RESTS[workload.scenes[-1].rest] != _AT_ONCE:
                for app in sorted(self._present):  # so that a pod that never starts is noticed
                    self._add(wait={"pod": self._pod(app), "status": "Running", "timeout": "5m"})
            self.steps += [{"delete": self._object(app)} for app in sorted(self._present)]

    def _add(self, **step: object) -> None:
        self.steps.append(step)

    def _object(self, app: int) -> str:
        return f"{self._workload.apps[app].owner.lower()}/{self._workload.app_name(app)}"

    def _pod(self, app: int) -> str:
        latest = f"-{max(1, self._pods_made[app])}"
        number = {"StatefulSet": "-0", "Deployment": latest, "Job": latest}
        return self._workload.app_name(app) + number.get(self._workload.apps[app].owner, "")

    def _node(self, app: int) -> str:
        return self._workload.node_name(self._nodes[app])

    def _start(self, *apps: int, before_claims: bool = False) -> None:
        workload = self._workload
        for app in apps:
            self._create(app)
        if before_claims:
            self._add(sleep="20s")
            for volume in sorted({m.volume for app in apps for m in workload.apps[app].mounts}):
                if workload.volumes[volume] not in IN_POD:
                    self._add(apply=f"pvc/{workload.claim_name(volume)}")
        self.steps += [{"wait": {"pod": self._pod(app), "status": "Running"}} for app in apps]

    def _create(self, app: int) -> None:
        written = self._workload.apps[app]
        if written.owner == "Pod" and self._nodes[app] != written.node:
            merge = {"spec": {"nodeName": self._node(app)}}
            self._add(apply={"object": self._object(app), "merge": merge})
        else:
            self._add(apply=self._object(app))
        self._present.add(app)
        self._pods_made[app] += 1

    def _delete(self, app: int, force: bool = False) -> None:
        """Deletes the pod for good, and so its owner too."""
        if not (force and self._workload.apps[app].owner == "Pod"):
            self._add(delete=self._object(app))
        if force:
            self._add(delete={"object": f"pod/{self._pod(app)}", "force": True})
        self._present.discard(app)

    def _play(self, scene: Scene) -> None:
        app = scene.app
        if scene.action == "create" and app in self._present:
            self._delete(app)
            self._add(sleep="45s")
        elif scene.action != "create" and app not in self._present:
            self._start(app)
        beginning, ending = self._trouble(scene)
        waits = scene.begins_at_call and scene.trouble not in _ANSWERS
        also_begins, also_ends = self._trouble(evolve(scene, trouble=scene.also, length=1))
        if scene.also in _ANSWERS:
            also_begins = self._injection(scene, scene.also)
        self.steps += also_begins
        self.steps += [] if waits else beginning
        self._act(scene)
        if waits or scene.is_reversed:
            self.steps.append(self._moment_of_call(scene))
        self.steps += beginning if waits else []
        if scene.is_reversed and app in self._present:
            self._delete(app)
        elif scene.is_reversed:
            self._add(delete={"object": f"pod/{self._pod(app)}", "force": True})
            self._create(app)
        self.steps += ending + also_ends
        self._add(sleep=RESTS[scene.rest])

    def _act(self, scene: Scene) -> None:
        app, action = scene.app, scene.action
        if action == "create":
            self._create(app)
        elif action in ("delete", "force-delete"):
            self._delete(app, force=action == "force-delete")
        elif action == "kill":
            self._add(kill={"pod": self._pod(app)})
        elif action == "update":
            self._update(app)
        elif action == "resize-unused":
            self._delete(app)
            self._add(sleep="45s")
            self._change_claim(app, "resize")
            self._add(sleep="5s")
            self._create(app)
        elif action in ("resize", "reclaim"):
            self._change_claim(app, action)
        elif action != "none":
            self._replace(app, action)

    def _change_claim(self, app: int, action: str) -> None:
        """Grows the app's first claim, or deletes it and makes it anew if no other app has it."""
        workload = self._workload
        volume = workload.apps[app].mounts[0].volume
        claim = f"pvc/{workload.claim_name(volume)}"
        users = sum(any(m.volume == volume for m in each.mounts) for each in workload.apps)
        if workload.provisions(volume) and action == "resize":
            merge = {"spec": {"resources": {"requests": {"storage": f"{len(self.steps)}Gi"}}}}
            self._add(patch={"object": claim, "merge": merge})
        elif workload.provisions(volume) and users == 1:
            self._delete(app)
            self._add(wait={"pod": self._pod(app), "status": "Gone"})
            self._add(delete=claim)
            self._add(sleep="30s")
            self._add(apply=claim)

    def _update(self, app: int) -> None:
        """Changes the pod's ConfigMaps, and then restarts a container."""
        for volume in sorted({mount.volume for mount in self._workload.apps[app].mounts}):
            if self._workload.volumes[volume] in ("config-map", "projected"):
                merge = {"data": {"sub": f"step {len(self.steps)}"}}
                name = f"configmap/{self._workload.claim_name(volume)}"
                self._add(patch={"object": name, "merge": merge})
        self._add(sleep="100s")
        self._add(kill={"pod": self._pod(app)})

    def _replace(self, app: int, action: str) -> None:
        """Makes the pod again: on the same node, or for `move` and `drain` on the next."""
        node, is_bare = self._node(app), self._workload.apps[app].owner == "Pod"
        moves = action != "replace" and self._workload.nodes > 1
        if is_bare:
            self._delete(app, force=action != "drain")
            if action == "drain":
                self._add(wait={"pod": self._pod(app), "status": "Gone", "timeout": "1m"})
            self._nodes[app] += moves
            self._create(app)
            return
        if moves:
            self._add(drain=node)
            self._add(sleep="1s")
            self._add(patch={"object": f"node/{node}", "merge": {"spec": {"unschedulable": False}}})
        else:
            self._add(delete=f"pod/{self._pod(app)}")
        self._nodes[app] += moves
        self._pods_made[app] += 1

    def _call(self, scene: Scene) -> Method | None:
        """Gives the scene's CSI call, or the nearest one that the pod's volumes bring about."""
        if scene.action in ("resize", "resize-unused"):
            return Method.NODE_EXPAND if scene.at_undoing else Method.CONTROLLER_EXPAND
        if scene.action == "reclaim":
            return Method.DELETE_VOLUME if scene.at_undoing else Method.CREATE_VOLUME
        kinds = {self._workload.volumes[m.volume] for m in self._workload.apps[scene.app].mounts}
        stages = ["publish"] if kinds & {*CSI_DISKS, *CSI_SHARES, "inline-csi"} else []
        stages += ["stage"] if kinds & {*ATTACHED, "network", "fuse"} else []
        stages += ["attach"] if kinds & set(ATTACHED) else []
        if not stages:
            return None
        undoes = {"create": False, "delete": True, "force-delete": True}
        stage = scene.stage if scene.stage in stages else stages[-1]
        return _CALLS[stage][undoes.get(scene.action, scene.at_undoing)]

    def _moment_of_call(self, scene: Scene) -> Json:
        call = self._call(scene)
        return {"wait": {"call": call.value, "timeout": "1m"}} if call else {"sleep": "300ms"}

    def _trouble(self, scene: Scene) -> tuple[list[Json], list[Json]]:
        """Gives the steps that begin the trouble, and those that let it last and end it."""
        trouble, node = scene.trouble, self._node(scene.app)
        lasts: Json = {"sleep": DURATIONS[scene.length]}
        if trouble in _ANSWERS:
            return self._injection(scene, trouble), []
        if component := self._component(scene):
            return [{"stop": component}], [lasts, {"start": component}]
        if trouble == "out-of-service":
            return [{"stop": f"node/{node}"}], [
                {"sleep": "1m"},
                {"taint": {"node": node, "key": OUT_OF_SERVICE, "effect": "NoExecute"}},
                lasts,
                {"patch": {"object": f"node/{node}", "merge": {"spec": {"taints": None}}}},
                {"start": f"node/{node}"},
            ]
        if trouble == "node-deleted":
            return [{"delete": f"node/{node}"}], [lasts, {"restart": f"kubelet/{node}"}]
        return self._mishap(scene, lasts)

    def _injection(self, scene: Scene, trouble: str) -> list[Json]:
        if trouble not in _ANSWERS or not (call := self._call(scene)):
            return []
        answer = {"times": FAILURES[scene.length]} | _ANSWERS[trouble]
        if scene.code and trouble == scene.trouble:
            answer["code"] = scene.code
        return [{"inject": {"call": call.value, **answer}}]

    def _component(self, scene: Scene) -> str:
        """Gives the name of what the scene stops, if it stops anything."""
        trouble, node = scene.trouble, self._node(scene.app)
        volume = self._workload.apps[scene.app].mounts[0].volume
        kind, name = self._workload.volumes[volume], self._workload.volume_name(volume)
        if trouble == "fuse":
            return f"fuse/{node}/{name}" if kind in ("fuse", "juicefs") else ""
        if trouble == "storage":
            return "" if kind in (*IN_POD, "local") else f"storage/{name}"
        if trouble == "device-gone":
            return f"device/{node}/{name}" if kind in (*CSI_DISKS, "gce-pd") else ""
        if trouble in SERVER_OUTAGES:
            has_it = kind in (*CSI_SHARES, "nfs") or (
                kind in CSI_DISKS and trouble == "credentials"
            )
            return f"{trouble}/{name}" if has_it else ""
        if trouble in ("controller-manager", "attacher", "provisioner", "resizer"):
            return trouble
        return f"{trouble}/{node}" if trouble in (*OUTAGES, "registrar") else ""

    def _mishap(self, scene: Scene, lasts: Json) -> tuple[list[Json], list[Json]]:
        trouble, node = scene.trouble, self._node(scene.app)
        volume = self._workload.apps[scene.app].mounts[0].volume
        kind, name = self._workload.volumes[volume], self._workload.volume_name(volume)
        at = {"node": node, "path": self._first_mount_point(scene.app)}
        if trouble == "holder":
            holder = f"backup-{len(self.steps)}"
            return [{"open": {"as": holder, **at, "cwd": True}}], [lasts, {"close": holder}]
        if trouble == "unmounted":
            return [{"umount": at}], []
        if trouble == "detached" and kind in (*CSI_DISKS, "gce-pd"):
            return [{"detach": {"volume": name, "node": node}}], []
        if trouble == "device-held" and kind in (*CSI_DISKS, "gce-pd"):
            holder = f"multipathd-{len(self.steps)}"
            hold = {"hold": {"as": holder, "node": node, "volume": name}}
            return [hold], [lasts, {"close": holder}]
        if trouble in _DISK_STATES and kind in (*CSI_DISKS, "gce-pd"):
            states = _DISK_STATES[trouble], "healthy"
            fails, recovers = ({"disk": {"volume": name, "state": each}} for each in states)
            return [fails], [lasts, recovers]
        if trouble == "claim-deleted" and kind not in IN_POD:
            return [{"delete": f"pvc/{self._workload.claim_name(volume)}"}], []
        if trouble == "volume-removed" and not (
            kind in IN_POD or self._workload.provisions(volume)
        ):
            unprotected = {"object": f"pv/{name}", "merge": {"metadata": {"finalizers": None}}}
            removal: list[Json] = [{"delete": f"pv/{name}"}, {"patch": unprotected}]
            return removal, [lasts, {"apply": f"pv/{name}"}]
        if trouble == "object-missing" and kind in ("config-map", "projected"):
            config_map = f"configmap/{self._workload.claim_name(volume)}"
            return [{"delete": config_map}], [lasts, {"apply": config_map}]
        if trouble in DRIVER_OBJECT_CHANGES and kind == "disk" and not self._workload.driver:
            driver, merge = f"csidriver/{PLAIN_DISK}", {"spec": DRIVER_OBJECT_CHANGES[trouble]}
            return [{"delete": driver}, {"apply": {"object": driver, "merge": merge}}], [lasts]
        if trouble == "attachment-deleted" and kind in ATTACHED:
            return [{"delete": f"volumeattachment/{name}"}], []
        if trouble == "volume-data-damaged" and kind in (*CSI_DISKS, *CSI_SHARES):
            folder = f"{layout.PODS}/<{self._pod(scene.app)}>/volumes/kubernetes.io~csi/{name}"
            folder = layout.block_data(name) if kind == "raw-disk" else folder
            emptied = {"write": {"node": node, "path": f"{folder}/vol_data.json", "text": ""}}
            return [{"stop": f"kubelet/{node}"}, emptied], [lasts, {"start": f"kubelet/{node}"}]
        if trouble == "slow" and kind not in (*IN_POD, "local"):
            slow, quick = ({"slow": {"volume": name, "latency": each}} for each in ("6s", "0s"))
            return [slow], [lasts, quick]
        return [], []

    def _first_mount_point(self, app: int) -> str:
        workload, pod = self._workload, f"{layout.PODS}/<{self._pod(app)}>"
        mount = workload.apps[app].mounts[0]
        kind = workload.volumes[mount.volume]
        name = (workload.claim_name if kind in IN_POD else workload.volume_name)(mount.volume)
        if kind == "raw-disk":
            return layout.block_target(f"<{self._pod(app)}>", name)
        if mount.sub_path:
            return f"{pod}/volume-subpaths/{name}/{container_name(mount.container)}/0"
        if kind in _PLUGIN_FOLDERS:
            return f"{pod}/volumes/kubernetes.io~{_PLUGIN_FOLDERS[kind]}/{name}"
        return f"{pod}/volumes/kubernetes.io~csi/{name}/mount"
