"""vol_data.json: what the CSI plugin keeps beside a mount, so that it can undo it later."""

import json

from volsim_models.api.specs import CsiSource
from volsim_models.core import layout
from volsim_models.core.causes.plugins import VolumeDataDamaged, VolumeDataLost
from volsim_models.core.errors import Failure
from volsim_models.linux import files
from volsim_models.linux.errno import Errno, SyscallError
from volsim_models.linux.process import Process

_PREFIX = "kubernetes.io/csi"
LABEL = "seLinuxMountContext"


def file_beside(mount_path: str) -> str:
    return f"{layout.parent(mount_path)}/vol_data.json"


def save(
    process: Process, mount_path: str, name: str, source: CsiSource, attachment: str, label: str
) -> None:
    """saveVolumeData."""
    content = {
        "attachmentID": attachment,
        "driverName": source.driver,
        "nodeName": process.kernel.name,
        "specVolID": name,
        "volumeHandle": source.handle,
        "volumeLifecycleMode": "Ephemeral" if source.inline else "Persistent",
    }
    if layout.is_of_raw_device(mount_path):
        del content["volumeLifecycleMode"]
    elif not layout.pod_of(mount_path):
        content = {key: content[key] for key in ("driverName", "volumeHandle")}
    if label:
        content[LABEL] = label
    files.mkdir_all(process, layout.parent(mount_path))
    process.write(file_beside(mount_path), json.dumps(content, separators=(",", ":")))


def load(process: Process, mount_path: str) -> CsiSource:
    """loadVolumeData. The file may be missing, empty or damaged."""
    path = file_beside(mount_path)
    try:
        text = process.read(path)
    except SyscallError as error:
        if error.errno is Errno.EISDIR:  # a folder can be opened, and fails when it is read
            raise _damaged(path, str(error)) from None
        if error.errno is Errno.ENOENT:
            error.causes = (VolumeDataLost(path).after(process.kernel.deletion_of(path)),)
        raise error.within(f"{_PREFIX}: failed to open volume data file [{path}]") from None
    try:
        content = json.loads(text)
        inline = content.get("volumeLifecycleMode") == "Ephemeral"
        return CsiSource(content["driverName"], content["volumeHandle"], inline=inline)
    except (ValueError, KeyError, AttributeError):
        raise _damaged(path, "invalid character in JSON" if text.strip() else "EOF") from None


def _damaged(path: str, problem: str) -> Failure:
    message = f"{_PREFIX}: failed to parse volume data file [{path}]: {problem}"
    return Failure(message, VolumeDataDamaged(path))
