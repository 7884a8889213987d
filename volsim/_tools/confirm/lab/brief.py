"""What the lab is told: a scenario's documents, and the manifests to create for them."""

import json
from pathlib import Path
from typing import NamedTuple

from volsim._json import Json

FILE = "brief.json"


class Brief(NamedTuple):
    name: str
    documents: list[Json]
    manifests: dict[str, Json]  # by KIND/NAME, with the kind in lower case
    kubelet: str
    controller_manager: str

    def write(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(self))

    @classmethod
    def read(cls, folder: Path) -> "Brief":
        return cls(*json.loads((folder / FILE).read_text()))

    def volume_names(self) -> dict[str, str]:
        """Of the PVs, by their CSI handles."""
        volumes = [item for item in self.manifests.values() if "csi" in item.get("spec", {})]
        return {pv["spec"]["csi"]["volumeHandle"]: pv["metadata"]["name"] for pv in volumes}
