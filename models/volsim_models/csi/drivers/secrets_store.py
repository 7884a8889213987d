"""The node plugin of the Secrets Store CSI driver."""

from volsim_models.backend.cloud import Store
from volsim_models.core.causes.origins import Origin
from volsim_models.core.causes.servers import SettingLacking
from volsim_models.core.protocol import Steps
from volsim_models.csi.calls import Call, RpcError
from volsim_models.csi.drivers.plain import NodeService
from volsim_models.csi.requests import Code


class SecretsStoreService(NodeService):
    """Each target is a tmpfs, which a provider fills. The provider's store is the server."""

    def node_publish_volume(
        self, call: Call, store: Store, staging: str, target: str, read_only: bool
    ) -> Steps[None]:
        if "secretProviderClass" not in call.request.volume_context:
            cause = SettingLacking(store.name, "the attribute secretProviderClass")
            raise RpcError(Code.UNKNOWN, "secretProviderClass is not set", cause)
        if not read_only:
            cause = SettingLacking(store.name, "readOnly: true")
            raise RpcError(Code.INVALID_ARGUMENT, "Readonly is not true in request", cause)
        yield from super().node_publish_volume(call, store, staging, target, read_only)

    def connect(self, call: Call, store: Store, path: str) -> Steps[None]:
        try:
            yield from super().connect(call, store, path)
        except RpcError as error:
            pod = self.pod_at(path)
            failed = (
                f"failed to mount secrets store objects for pod {'/'.join(pod.key if pod else ())}"
            )
            text = f"{failed}, err: {error.description.rpartition('Output: ')[2]}"
            raise RpcError(Code.UNKNOWN, text, *error.causes) from None

    def mount_store(self, store: Store, path: str, origin: Origin) -> None:
        """What befalls the server later does not reach the tmpfs."""
        tmpfs = self.host.kernel.new_filesystem("tmpfs", "tmpfs", store.root, store.name)
        self.host.mount(tmpfs, path, origin)
