"""How a file server or a storage API refuses, and what a mount helper then prints."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from volsim_models.backend.cloud import Store
from volsim_models.backend.medium import Trouble
from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.servers import (
    IdentityRefused,
    MountOptionLacking,
    NameNotResolved,
    NotExported,
    SecretRefused,
    ServerDown,
)
from volsim_models.core.protocol import SECOND, Purpose, Sleep, Steps
from volsim_models.linux.commands import CommandError
from volsim_models.linux.kernel import Kernel

# The waits of mount.nfs, which tries for two minutes.
NFS_RETRIES = tuple(each * SECOND for each in (1, 2, 4, 8, *[10] * 11))


class _Words(NamedTuple):
    """What one mount helper prints. With no `down`, it waits for a server that is not running."""

    unresolved: str = "cannot resolve {server}"
    down: str = ""
    unexported: str = "{source} does not exist"
    denied: str = "access to {source} is denied"


_SEE_CIFS = "\nRefer to the mount.cifs(8) manual page (e.g. man mount.cifs)"
_NFS_NO_DNS = "mount.nfs: Resource temporarily unavailable"
_NFS_DENIED = "mount.nfs: access denied by server while mounting {source}"
_WORDS = {
    "nfs": _Words(
        "mount.nfs: Failed to resolve server {server}: Name or service not known",
        "mount.nfs: Connection refused",
        _NFS_DENIED,
        _NFS_DENIED,
    ),
    "cifs": _Words(
        "mount error: could not resolve address for {server}: Unknown error",
        "mount error(111): could not connect to {server}Unable to find suitable address.",  # sic
        f"mount error(2): No such file or directory{_SEE_CIFS}",
        f"mount error(13): Permission denied{_SEE_CIFS}",
    ),
    "ceph": _Words(
        "server name not found: {server} (Name or service not known)",
        "",
        "mount error 2 = No such file or directory",
        "mount error 13 = Permission denied",
    ),
}


class MountAttempt(NamedTuple):
    """One run of a mount helper. Its methods raise CommandError where the helper would fail."""

    store: Store
    kernel: Kernel
    type: str
    source: str
    options: Collection[str]
    secrets: Mapping[str, str]

    def reach(self, timeout: int | None = None) -> Steps[None]:
        """Resolves the server's name, and connects unless the node already has a connection.

        It leaves the waiting to a caller whose timeout would come before the helper gives up.
        """
        medium, name, words = self.store.medium, self.store.name, _WORDS.get(self.type, _Words())
        is_nfs, is_cut_short = self.type == "nfs", bool(timeout and timeout < sum(NFS_RETRIES))
        if is_nfs and not medium.name_is_unknown:
            yield from self._retry_while(Trouble.UNRESOLVED, timeout)
            words = words._replace(unresolved="mount timed out" if is_cut_short else _NFS_NO_DNS)
        if (since := medium.troubles.get(Trouble.UNRESOLVED)) is not None:
            raise self._error(words.unresolved, NameNotResolved(name).at(since))
        if Trouble.DOWN not in medium.troubles or not words.down:
            return
        if is_nfs:
            if self.store.live_on(self.kernel) or is_cut_short:
                return
            yield from self._retry_while(Trouble.DOWN, timeout)
        if (since := medium.troubles.get(Trouble.DOWN)) is not None:
            raise self._error(words.down, ServerDown(name).at(since))

    def _retry_while(self, trouble: Trouble, timeout: int | None) -> Steps[None]:
        """nfsmount_fg."""
        left = timeout or sum(NFS_RETRIES)
        for wait in NFS_RETRIES:
            if trouble in self.store.medium.troubles and left > 0:
                yield Sleep(min(wait, left), Purpose.POLL)
                left -= wait

    def log_in(self) -> None:
        """Asks a server that answers for the export."""
        store, words = self.store, _WORDS.get(self.type, _Words())
        if cause := why_unauthorized(store, self.secrets):
            raise self._error(words.denied, cause)
        if (since := store.medium.troubles.get(Trouble.UNEXPORTED)) is not None:
            raise self._error(words.unexported, NotExported(store.name).at(since))
        given = (each for options in self.options for each in options.split(","))
        if store.needed_option and _plain(store.needed_option) not in map(_plain, given):
            raise self._error(words.denied, MountOptionLacking(store.name, store.needed_option))

    def _error(self, text: str, cause: Cause) -> CommandError:
        server = self.store.medium.server.lstrip("/")
        return CommandError(text.format(server=server, source=self.source), cause)


def _plain(option: str) -> str:
    return option.replace("nfsvers=", "vers=")


def why_unauthorized(store: Store, secrets: Mapping[str, str]) -> Cause | None:
    """Returns why the back end refuses these credentials. With none, it goes by who is asking."""
    since = store.medium.troubles.get(Trouble.REVOKED)
    if since is None or (secrets and secrets not in store.medium.revoked):
        return None
    return (SecretRefused if secrets else IdentityRefused)(store.name).at(since)
