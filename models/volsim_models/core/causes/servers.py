"""Why a file server or a storage API does not serve a volume."""

from volsim_models.core.causes.base import Cause, Fact, Mend, kubectl, on_node

_EXPORTS = on_node(
    "showmount -e SERVER || smbclient -N -L SERVER", "the path is not listed for this node"
)


class ServerDown(Cause):
    kind = "server-down"
    sentence = "the file server of {volume} is not running"
    check = on_node("nc -zvw5 SERVER 2049 445", "the connections are refused")
    mends = (Mend.START_SERVER,)
    volume: str


class HandlesForgotten(Cause):
    kind = "server-restarted"
    sentence = "the file server restarted, and gave its files new handles"
    check = on_node("stat {path}", "it says `Stale file handle`, and a new mount elsewhere works")


class NotExported(Cause):
    kind = "not-exported"
    sentence = "the server does not export {volume} to the nodes"
    check = _EXPORTS
    mends = (Mend.EXPORT,)
    volume: str


class NameNotResolved(Cause):
    kind = "server-not-resolved"
    sentence = "the nodes cannot resolve the name of the server of {volume}"
    check = on_node("getent hosts SERVER", "it prints nothing")
    mends = (Mend.MEND_DNS,)
    volume: str


class MountOptionLacking(Fact):
    kind = "mount-option-lacking"
    sentence = "the server accepts only mounts with {option}, which {volume} lacks in mountOptions"
    check = on_node("mount -v -t TYPE -o OPTION SERVER:PATH /mnt", "it works only with the option")
    volume: str
    option: str


class SecretRefused(Cause):
    kind = "credentials-refused"
    sentence = "the back end has revoked the credentials that are in the Secret of {volume}"
    check = kubectl(
        "get secrets -n NAMESPACE", "the volume's Secret is older than the key or the password"
    )
    mends = (Mend.RENEW_SECRET,)
    volume: str


class IdentityRefused(Cause):
    kind = "identity-refused"
    sentence = "the role or the account with which the cluster reaches {volume} may not use it"
    check = kubectl(
        "get events -A --field-selector type=Warning", "one says unauthorized, or denied"
    )
    mends = (Mend.GRANT_ACCESS,)
    volume: str


class SettingLacking(Fact):
    kind = "volume-setting-lacking"
    sentence = "the driver needs {setting}, which {volume} lacks"
    check = kubectl("get pods -n NAMESPACE -o yaml", "the pod's csi volume lacks it")
    volume: str
    setting: str
