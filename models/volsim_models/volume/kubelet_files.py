"""The node's files as the kubelet sees them, and the faults that strike its calls."""

import json

from volsim_models.core.causes.kernel import SyscallFailed
from volsim_models.core.extension import helper
from volsim_models.core.protocol import Actor
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.node_files import NodeFiles
from volsim_models.volume import volume_data

SYSCALL_FAULT = "syscall-error"


def fail_by_fault(actor: Actor, call: str, path: str) -> None:
    """Raises EIO if a search makes this system call fail."""
    if actor.allows_fault(SYSCALL_FAULT) and actor.choose_fault(
        path, f"{call}.fault", (SYSCALL_FAULT,)
    ):
        raise SyscallError(Errno.EIO, call, path, SyscallFailed(call, path).at(actor.now))


class KubeletFiles(NodeFiles):
    """The node's files, with the CSI plugin's records."""

    @helper
    def load_volume_data(self, folder: str) -> dict[str, str]:
        """loadVolumeData: the keys and values of the vol_data.json in a folder."""
        volume_data.load(self._process, f"{folder}/mount")
        return dict(json.loads(self.read(f"{folder}/vol_data.json")))

    @helper
    def save_volume_data(self, folder: str, data: dict[str, str]) -> None:
        """saveVolumeData."""
        self.write(f"{folder}/vol_data.json", json.dumps(data))
