"""What a fix or a driver of one's own may import. docs/overridable.md lists each public method.

Subclass one of the first group, and override methods of it. Anything that is not listed there is
private, and may change in any release.
"""

from volsim_models.control.attach_detach import AttachDetachController
from volsim_models.control.attacher import Attacher
from volsim_models.control.attachments import Volume
from volsim_models.errors import Failure, TransientFailure, UncertainProgress
from volsim_models.linux.files import patiently
from volsim_models.linux.mounts import Place
from volsim_models.node.caches import ActualState, AttachedVolume, DesiredState, PodVolume
from volsim_models.node.found_volumes import Found, Recovery
from volsim_models.node.operation_generator import OperationGenerator
from volsim_models.node.pod_directories import PodDirectories
from volsim_models.node.populator import Populator
from volsim_models.node.reconciler import Reconciler
from volsim_models.node.subpath import Subpather
from volsim_models.node.volume_manager import VolumeManager
from volsim_models.objects import Pod, VolumeAttachment
from volsim_models.operations import OperationKey, PendingOperations
from volsim_models.protocol import MINUTE, SECOND, Pause, Sleep, Steps
from volsim_models.storage.calls import Call, RpcError
from volsim_models.storage.cloud import Store
from volsim_models.storage.csi import CsiPlugin
from volsim_models.storage.driver import ControllerService, NodeService
from volsim_models.storage.fuse import FuseService
from volsim_models.storage.juicefs import JuiceFsService
from volsim_models.storage.local import EmptyDirPlugin
from volsim_models.storage.mount_utils import Mounter
from volsim_models.storage.network import NfsPlugin
from volsim_models.storage.plugin import Occasion, VolumeSpec

__all__ = [  # noqa: RUF022
    # To subclass:
    "VolumeManager", "Populator", "Reconciler", "Recovery", "OperationGenerator",
    "PendingOperations", "PodDirectories", "Subpather", "Mounter", "CsiPlugin", "EmptyDirPlugin",
    "NfsPlugin", "AttachDetachController", "Attacher", "ControllerService", "NodeService",
    "FuseService", "JuiceFsService",
    # What their methods are given:
    "ActualState", "AttachedVolume", "Call", "DesiredState", "Found", "Occasion", "OperationKey",
    "Place", "Pod", "PodVolume", "Store", "Volume", "VolumeAttachment", "VolumeSpec",
    # To raise, and to wait:
    "Failure", "RpcError", "TransientFailure", "UncertainProgress",
    "MINUTE", "SECOND", "Pause", "Sleep", "Steps", "patiently",
]  # fmt: skip
