"""What a fix or a driver of one's own may import. docs/overridable.md lists each public method.

Subclass one of the first group, and override methods of it. Anything that is not listed there is
private, and may change in any release.
"""

from volsim_models.api.client import Client
from volsim_models.api.objects import (
    Claim,
    Key,
    Node,
    PersistentVolume,
    Pod,
    StorageClass,
    VolumeAttachment,
)
from volsim_models.api.server import NotFoundError
from volsim_models.backend.cloud import Store
from volsim_models.controllers.attachdetach.cache import Volume
from volsim_models.controllers.attachdetach.controller import AttachDetachController
from volsim_models.controllers.persistentvolume.binder import Binder
from volsim_models.core.errors import Failure, TransientFailure, UncertainProgress
from volsim_models.core.protocol import MINUTE, SECOND, Pause, Sleep, Spread, Steps
from volsim_models.csi.calls import Call, RpcError
from volsim_models.csi.drivers.controller_service import ControllerService
from volsim_models.csi.drivers.expansion import ExpansionService
from volsim_models.csi.drivers.fuse import FuseService
from volsim_models.csi.drivers.juicefs import JuiceFsService
from volsim_models.csi.drivers.plain import MountInfo, NodeService
from volsim_models.csi.drivers.provisioning import ProvisioningService
from volsim_models.csi.requests import (
    CreatedVolume,
    CreateVolumeRequest,
    ExpandVolumeRequest,
    Request,
    VolumeCapability,
)
from volsim_models.csi.sidecars.attacher import Attacher
from volsim_models.csi.sidecars.deleter import Deleter
from volsim_models.csi.sidecars.provisioner import Provisioner
from volsim_models.csi.sidecars.resizer import Resizer
from volsim_models.kubelet.plugin_manager import PluginManager
from volsim_models.kubelet.pod_directories import PodDirectories
from volsim_models.kubelet.podworkers.phased import PodSync, PodWorkers
from volsim_models.kubelet.selinux import SELinux
from volsim_models.kubelet.volumemanager.block_operations import BlockOperations
from volsim_models.kubelet.volumemanager.cache import (
    ActualState,
    AttachedVolume,
    DesiredState,
    PodVolume,
)
from volsim_models.kubelet.volumemanager.found_volumes import Found, Recovery
from volsim_models.kubelet.volumemanager.manager import VolumeManager
from volsim_models.kubelet.volumemanager.node_expander import NodeExpander
from volsim_models.kubelet.volumemanager.operation_generator import OperationGenerator
from volsim_models.kubelet.volumemanager.populator import Populator
from volsim_models.kubelet.volumemanager.reconciler import Reconciler
from volsim_models.linux.devices import LoopDevice
from volsim_models.linux.files import patiently
from volsim_models.linux.mounts import Place
from volsim_models.linux.node_files import NodeFiles
from volsim_models.volume.block_paths import BlockPathHandler
from volsim_models.volume.csi_block import CsiBlockMapper
from volsim_models.volume.csi_plugin import CsiPlugin
from volsim_models.volume.kubelet_files import KubeletFiles
from volsim_models.volume.local import EmptyDirPlugin, LocalPlugin
from volsim_models.volume.mount_utils import Mounter
from volsim_models.volume.network import NfsPlugin
from volsim_models.volume.pending_operations import OperationKey, PendingOperations
from volsim_models.volume.plugin import Occasion, VolumeSpec
from volsim_models.volume.subpath import Subpather

__all__ = [  # noqa: RUF022
    # To subclass:
    "VolumeManager", "Populator", "Reconciler", "Recovery", "OperationGenerator",
    "PendingOperations", "PodWorkers", "PodDirectories", "Subpather", "Mounter", "CsiPlugin",
    "EmptyDirPlugin", "LocalPlugin", "NfsPlugin", "AttachDetachController", "Attacher", "Binder",
    "ControllerService", "NodeService", "FuseService", "JuiceFsService",
    "Provisioner", "Deleter", "ProvisioningService", "Resizer", "ExpansionService", "NodeExpander",
    "PluginManager",
    "BlockOperations", "CsiBlockMapper", "BlockPathHandler", "SELinux",
    # What they have:
    "ActualState", "DesiredState", "Client", "NodeFiles", "KubeletFiles",
    # What their methods are given:
    "AttachedVolume", "Call", "Found", "Key", "MountInfo", "Occasion", "OperationKey", "Place",
    "PodSync", "PodVolume", "Request", "Store", "Volume", "VolumeCapability", "VolumeSpec",
    "LoopDevice", "CreatedVolume", "CreateVolumeRequest", "ExpandVolumeRequest",
    # API objects:
    "Claim", "Node", "PersistentVolume", "Pod", "StorageClass", "VolumeAttachment",
    # To raise, and to wait:
    "Failure", "NotFoundError", "RpcError", "TransientFailure", "UncertainProgress",
    "MINUTE", "SECOND", "Pause", "Sleep", "Spread", "Steps", "patiently",
]  # fmt: skip
