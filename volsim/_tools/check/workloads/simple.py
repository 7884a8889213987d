"""Workloads with one volume and one trouble, whose flat fields Hypothesis can draw and shrink."""

from typing import Any

from attrs import frozen

from volsim._tools.check.workloads.parts import (
    CSI_DISKS,
    CSI_SHARES,
    INJECTIONS,
    OTHER_PERSISTENT,
    STAGES,
    App,
    Mount,
    Scene,
    Workload,
)

_TROUBLES = (*INJECTIONS, "kubelet", "controller-manager", "node", "network", "holder", "fuse")
# The values of each field, simplest first. One that is listed twice is twice as likely.
OPTIONS: dict[str, tuple[Any, ...]] = {
    "volume": (*["disk"] * 3, *CSI_DISKS, *CSI_SHARES, *OTHER_PERSISTENT, "secret", "empty-dir"),
    "owner": ("Pod", "Pod", "StatefulSet", "Deployment"),
    "nodes": (1, 1, 2),
    "sub_path": (False, False, True),
    "ignores_sigterm": (False, False, True),
    "neighbour": (False, False, True),
    "action": ("delete", "delete", "create", "force-delete", "kill", "drain"),
    "stage": STAGES,
    "is_reversed": (False, True),
    "trouble": ("none", "none", *_TROUBLES),
}


@frozen
class SimpleWorkload:
    volume: str = "disk"
    owner: str = "Pod"
    nodes: int = 1
    sub_path: bool = False
    ignores_sigterm: bool = False
    neighbour: bool = False  # whether a second pod shares the volume
    action: str = "delete"
    stage: str = "attach"
    is_reversed: bool = False
    trouble: str = "none"

    def in_full(self) -> Workload:
        mounts = (Mount(sub_path="sub" if self.sub_path else ""),)
        apps = [App(mounts, self.owner, ignores_sigterm=self.ignores_sigterm)]
        if self.neighbour:
            apps.append(App(mounts))
        scene = Scene(
            0, self.action, self.trouble, self.stage, is_reversed=self.is_reversed, length=1
        )
        return Workload((self.volume,), tuple(apps), (scene,), self.nodes)
