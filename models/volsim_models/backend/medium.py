"""A disk or a file server, what is wrong with it, and what that does to its mounts."""

from collections.abc import Mapping
from enum import Enum

from attrs import define, field

from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.servers import HandlesForgotten, NotExported, ServerDown
from volsim_models.core.protocol import Signal
from volsim_models.linux.inodes import Filesystem, Health, Inode
from volsim_models.linux.kernel import Kernel


class Trouble(Enum):
    """What can be wrong with a server. Each value describes a volume of such a server."""

    HUNG = "does not answer"
    DOWN = "its server is down"
    UNEXPORTED = "not exported"
    UNRESOLVED = "its server's name does not resolve"
    REVOKED = "its credentials are revoked"

    __hash__ = object.__hash__  # Enum's own is slow


@define(eq=False)
class Medium:
    """A disk, or a server's filesystem. Several volumes may be folders of one."""

    server: str
    data: Inode = field(factory=Inode)
    filesystems: list[tuple[Kernel, Filesystem]] = field(factory=list)
    troubles: dict[Trouble, int] = field(factory=dict)  # and since when
    revoked: list[Mapping[str, str]] = field(factory=list)  # the data of Secrets
    forgets_handles: bool = False  # when it restarts
    name_is_unknown: bool = False  # while it does not resolve; otherwise DNS does not answer
    forgotten: dict[Filesystem, Cause] = field(factory=dict)  # those from before a restart
    latency: int = 0
    slow_since: int | None = None
    changed: Signal = field(factory=Signal)

    @property
    def answering(self) -> bool:
        return Trouble.HUNG not in self.troubles and Trouble.DOWN not in self.troubles

    def restarted(self, now: int) -> None:
        for _, each in self.filesystems:
            if self.forgets_handles and each.mounts and _has_handles(each):
                self.forgotten.setdefault(each, HandlesForgotten().at(now))

    def update_health(self, filesystem: Filesystem) -> bool:
        """Gives one of its filesystems the health that follows. Returns whether that changed."""
        before, troubles = (filesystem.health, filesystem.trouble), self.troubles
        if filesystem.health not in (Health.OK, Health.HUNG, Health.STALE):
            return False
        if Trouble.HUNG in troubles:
            filesystem.set_health(Health.HUNG, troubles[Trouble.HUNG])
        elif (since := troubles.get(Trouble.DOWN)) is not None:
            filesystem.set_health(Health.HUNG, since, ServerDown(filesystem.volume).at(since))
        elif restart := self.forgotten.get(filesystem):
            filesystem.set_health(Health.STALE, restart.time, restart)
        elif (since := troubles.get(Trouble.UNEXPORTED)) is not None and _has_handles(filesystem):
            filesystem.set_health(Health.STALE, since, NotExported(filesystem.volume).at(since))
        elif filesystem.health is not Health.OK:
            filesystem.set_health(Health.OK, None)
        return (filesystem.health, filesystem.trouble) != before


def _has_handles(filesystem: Filesystem) -> bool:
    """Says whether the kernel holds the server's file handles. A FUSE daemon goes by paths."""
    return not filesystem.type.startswith("fuse")
