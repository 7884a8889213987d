"""What the real drivers refuse, apart from access modes, which provisioning.py has."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import ClassVar, NamedTuple

from attrs import field, frozen

from volsim_models.api.specs import AwsEbsSource, DriverSpec
from volsim_models.backend.exports import (
    AZURE_FILE_DRIVER,
    CEPHFS_DRIVER,
    EFS_DRIVER,
    NFS_DRIVER,
    SMB_DRIVER,
)
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.claims import NoCopies, NoVolumesMade, ParametersClash
from volsim_models.core.causes.devices import FsTypeRefused, NoRawVolumes
from volsim_models.core.causes.objects import SharedDiskRefused
from volsim_models.csi.calls import RpcError
from volsim_models.csi.drivers.profiles import (
    AZURE_DISK,
    CINDER,
    JUICEFS,
    MOUNTPOINT,
    RBD,
    SECRETS_STORE,
    VSPHERE,
)
from volsim_models.csi.requests import AccessMode, Code, VolumeCapability

_READERS, _WRITERS = AccessMode.MULTI_NODE_READER_ONLY, AccessMode.MULTI_NODE_MULTI_WRITER


class Stage(Enum):
    """Where a volume meets a limit."""

    CLAIM = auto()  # at which no provisioner looks
    PROVISIONER = auto()  # before any call
    CREATE = auto()
    MOUNT = auto()  # the node's first call: to stage, or else to publish


class Holds(Enum):
    """In which of a driver's recent versions and set-ups a limit holds."""

    ALWAYS = auto()  # only such a limit is simulated
    LATELY = auto()  # in the newest, as it is shipped
    AT_TIMES = auto()  # in older ones, or until the user turns on what they need


class Use(NamedTuple):
    """What a claim or a volume asks of its driver."""

    settings: Mapping[str, str]  # a class's parameters, or a volume's attributes
    capabilities: Sequence[VolumeCapability] = ()
    volume: str = ""
    is_copy: bool = False
    is_inline: bool = False

    def setting(self, key: str) -> str:
        """Returns the value of a key in any letter case."""
        return next((v for k, v in self.settings.items() if k.lower() == key.lower()), "")

    def is_block(self, modes: Sequence[AccessMode]) -> bool:
        return any(each.is_block and each.access_mode in modes for each in self.capabilities)


@frozen
class Limit:
    """One thing that a driver refuses. `DriverSpec.waived` turns off those of an aspect."""

    aspect: ClassVar[str]
    text: str = field(default="", kw_only=True)  # the error, in which {} is the refused value
    stage: Stage = field(default=Stage.CREATE, kw_only=True)
    code: Code = field(default=Code.INVALID_ARGUMENT, kw_only=True)
    holds: Holds = field(default=Holds.ALWAYS, kw_only=True)

    def refused(self, use: Use) -> str:
        """Describes what it refuses of the use, if anything."""
        raise NotImplementedError

    def cause(self, driver: str, use: Use) -> Cause:
        raise NotImplementedError

    def message(self, use: Use) -> str:
        return self.text


@frozen
class NoProvisioning(Limit):
    aspect = "provisioning"

    def refused(self, use: Use) -> str:
        return "dynamic provisioning"

    def cause(self, driver: str, use: Use) -> Cause:
        return NoVolumesMade(driver)


@frozen
class NoCloning(Limit):
    aspect = "cloning"

    def refused(self, use: Use) -> str:
        return "cloning" if use.is_copy else ""

    def cause(self, driver: str, use: Use) -> Cause:
        return NoCopies(driver)


@frozen
class NoInline(Limit):
    """Only says that it is in doubt. The kubelet's refusal rests on `lifecycle_modes`."""

    aspect = "inline"

    def refused(self, use: Use) -> str:
        return "an inline volume" if use.is_inline else ""


@frozen
class NoBlock(Limit):
    aspect = "block"
    modes: tuple[AccessMode, ...] = tuple(AccessMode)

    def refused(self, use: Use) -> str:
        what = "the volumeMode Block" + ("" if self._is_total else " for several nodes")
        return what if use.is_block(self.modes) else ""

    def cause(self, driver: str, use: Use) -> Cause:
        if self._is_total:
            return NoRawVolumes(driver)
        return SharedDiskRefused(driver, "with that access mode")

    @property
    def _is_total(self) -> bool:
        return AccessMode.SINGLE_NODE_WRITER in self.modes


@frozen
class SharedBlockNeeds(Limit):
    """A raw disk for several nodes needs a parameter that matches a pattern."""

    aspect = "shared block"
    modes: tuple[AccessMode, ...]
    key: str
    pattern: str
    wanted: str  # the pattern in words

    def refused(self, use: Use) -> str:
        value = use.setting(self.key)
        is_unfit = _is_plain(value) and not re.fullmatch(self.pattern, value.lower())
        return "a raw disk for several nodes" if is_unfit and use.is_block(self.modes) else ""

    def cause(self, driver: str, use: Use) -> Cause:
        return SharedDiskRefused(driver, f"unless the class's {self.key} is {self.wanted}")

    def message(self, use: Use) -> str:
        return self.text.format(_WRITERS if use.is_block([_WRITERS]) else _READERS)


@frozen
class Needs(Limit):
    """One of the keys must have a value. Scenarios often leave those out, so it is only noted."""

    aspect = "settings"
    keys: tuple[str, ...]
    holds: Holds = field(default=Holds.AT_TIMES, kw_only=True)

    def refused(self, use: Use) -> str:
        return "" if any(map(use.setting, self.keys)) else f"the lack of {self.keys[0]}"


@frozen
class FsTypes(Limit):
    """The fsType must be empty or one of these."""

    aspect = "fsType"
    types: tuple[str, ...]
    is_setting: bool = False  # whether it reads the parameter or attribute, and not the capability

    def refused(self, use: Use) -> str:
        return f"the fsType {found}" if (found := self._unknown(use)) else ""

    def cause(self, driver: str, use: Use) -> Cause:
        return FsTypeRefused(driver, self._unknown(use))

    def message(self, use: Use) -> str:
        return self.text.format(self._unknown(use))

    def _unknown(self, use: Use) -> str:
        asked = [each.fs_type for each in use.capabilities]
        given = filter(_is_plain, [use.setting("fsType")] if self.is_setting else asked)
        return next((each for each in given if each and each.lower() not in self.types), "")


@frozen
class Excludes(Limit):
    """A parameter's value rules out some values of another."""

    aspect = "parameters"
    key: str
    value: str
    other: str
    values: tuple[str, ...]  # in lower case

    def refused(self, use: Use) -> str:
        found = use.setting(self.other)
        clashes = (
            use.setting(self.key).lower() == self.value.lower() and found.lower() in self.values
        )
        return f"{self.other}: {found} beside {self.key}: {self.value}" if clashes else ""

    def cause(self, driver: str, use: Use) -> Cause:
        return ParametersClash(driver, self.refused(use))

    def message(self, use: Use) -> str:
        return self.text.format(use.setting(self.other))


def _is_plain(value: str) -> bool:
    """Says whether it is a value, and no template or placeholder that stands for one."""
    return bool(re.fullmatch(r"[a-z0-9.]*", value, re.IGNORECASE)) and not value.isupper()


_NO_PROVISIONING = NoProvisioning(stage=Stage.CLAIM)
_NO_CLONING = NoCloning(
    text="CSI driver does not support clone operations: "
    "controller CLONE_VOLUME capability is not reported",
    stage=Stage.PROVISIONER,
)
_NEW_CLONING = NoCloning(holds=Holds.AT_TIMES)
OPTIONAL_INLINE = NoInline(stage=Stage.MOUNT, holds=Holds.AT_TIMES)
_NO_BLOCK_SHARE = NoBlock(text="block volume capability not supported")
_AZURE_FILE_TYPES = "cifs", "smb", "nfs", "ext4", "ext3", "ext2", "xfs"
_AZURE_FILE_TEXT = (
    f"fsType({{}}) is not supported, supported fsType list: [{' '.join(_AZURE_FILE_TYPES)}]"
)

# By profile, in the order in which the driver checks. GCE PD and Longhorn have none.
LIMITS: dict[str, tuple[Limit, ...]] = {
    AwsEbsSource.driver: (
        _NEW_CLONING,
        NoBlock((_READERS,), text="Volume capabilities not supported"),
        SharedBlockNeeds(
            (_WRITERS,),
            "type",
            "io2",
            "io2",
            text="CreateDisk: multi-attach is only supported for io2 volumes",
            code=Code.INTERNAL,
        ),
        FsTypes(
            ("ext2", "ext3", "ext4", "xfs", "ntfs"),
            text="NodeStageVolume: invalid fstype {}",
            stage=Stage.MOUNT,
        ),
        FsTypes(("ext3", "ext4", "xfs", "ntfs"), stage=Stage.MOUNT, holds=Holds.LATELY),
    ),
    EFS_DRIVER: (
        _NO_CLONING,
        NoBlock(text="Volume capabilities not supported: only filesystem volumes are supported"),
        FsTypes(("efs", "s3files"), text="Volume fstype not supported: invalid fstype: {}"),
        Needs(("provisioningMode",)),
        Needs(("fileSystemId", "fileSystemIdConfigRef", "fileSystemIdSecretRef")),
    ),
    AZURE_DISK: (
        *(
            Excludes(
                key,
                "PremiumV2_LRS",
                "cachingMode",
                ("readonly", "readwrite"),
                text="Failed parsing disk parameters: "
                "cachingMode {} is not supported for PremiumV2_LRS",
            )
            for key in ("skuName", "storageAccountType")
        ),
        SharedBlockNeeds(
            (_READERS, _WRITERS),
            "maxShares",
            r"[2-9]|\d\d+",
            "2 or more",
            text="access mode: {} is not supported for non-shared disk",
        ),
    ),
    RBD: (
        Needs(("clusterID",)),
        Needs(("pool", "topologyConstrainedPools")),
    ),
    NFS_DRIVER: (
        _NEW_CLONING,
        OPTIONAL_INLINE,
        _NO_BLOCK_SHARE,
        Needs(("server",)),
        Needs(("server",), stage=Stage.MOUNT),
        Needs(("share",), stage=Stage.MOUNT),
    ),
    SMB_DRIVER: (
        _NEW_CLONING,
        OPTIONAL_INLINE,
        _NO_BLOCK_SHARE,
        Needs(("source",)),
        Needs(("source",), stage=Stage.MOUNT),
    ),
    JUICEFS: (_NO_CLONING, NoBlock(text="Volume Capabilities not fully supported")),
    VSPHERE: (
        _NO_CLONING,
        NoBlock((_READERS, _WRITERS), holds=Holds.LATELY),
        FsTypes(("ext3", "ext4", "xfs", "ntfs", "nfs", "nfs4"), holds=Holds.LATELY),
    ),
    CINDER: (NoInline(stage=Stage.MOUNT, holds=Holds.LATELY),),
    CEPHFS_DRIVER: (
        NoBlock(text="block volume not supported", code=Code.UNIMPLEMENTED),
        Needs(("clusterID",)),
        Needs(("fsName",)),
    ),
    AZURE_FILE_DRIVER: (
        _NEW_CLONING,
        NoBlock(
            text="CreateVolume Volume capabilities not valid: driver does not support block volumes"
        ),
        FsTypes(_AZURE_FILE_TYPES, is_setting=True, text=_AZURE_FILE_TEXT),
        FsTypes(_AZURE_FILE_TYPES, is_setting=True, text=_AZURE_FILE_TEXT, stage=Stage.MOUNT),
    ),
    MOUNTPOINT: (
        _NO_PROVISIONING,
        Needs(("bucketName",), stage=Stage.MOUNT),
    ),
    SECRETS_STORE: (_NO_PROVISIONING,),
}


def limit_met(driver: DriverSpec, stage: Stage, use: Use) -> Limit | None:
    """Returns the first limit in force that refuses the use at that stage."""
    for limit in LIMITS.get(driver.profile, ()):
        is_in_force = limit.holds is Holds.ALWAYS and limit.aspect not in driver.waived
        if is_in_force and limit.stage is stage and limit.refused(use):
            return limit
    return None


def check_limits(driver: DriverSpec, stage: Stage, use: Use) -> None:
    """Fails a call that the real driver refuses."""
    if limit := limit_met(driver, stage, use):
        raise RpcError(limit.code, limit.message(use), limit.cause(driver.name, use))
