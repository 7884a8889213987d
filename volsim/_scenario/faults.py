"""The kinds of fault that a search may add."""

from volsim_models.api.client import API_FAULTS
from volsim_models.csi.calls import CSI_FAULTS
from volsim_models.volume.kubelet_files import SYSCALL_FAULT

WORLD_FAULTS = (
    *("restart-kubelet", "restart-controller", "restart-driver", "restart-fuse", "reboot-node"),
    *("partition-node", "hang-storage", "crash-node", "hold-open", "kill-container"),
    *("force-delete", "slow-storage", "restart-provisioner", "restart-resizer"),
    *("restart-server", "refuse-access", "restart-registrar"),
    *("lose-device", "hold-device", "fail-disk"),
)
FAULTS = (*CSI_FAULTS, *API_FAULTS, SYSCALL_FAULT, *WORLD_FAULTS)
