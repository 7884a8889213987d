"""The kinds of fault that a search may add."""

from volsim_models.api.client import API_FAULTS
from volsim_models.csi.calls import CSI_FAULTS

WORLD_FAULTS = (
    *("restart-kubelet", "restart-controller", "restart-driver", "restart-fuse", "reboot-node"),
    *("partition-node", "hang-storage", "crash-node", "hold-open", "kill-container"),
    "force-delete",
)
FAULTS = (*CSI_FAULTS, *API_FAULTS, *WORLD_FAULTS)
