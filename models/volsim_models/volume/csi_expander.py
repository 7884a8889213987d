"""The kubelet's NodeExpandVolume: pkg/volume/csi/expander.go."""

from collections.abc import Mapping

from volsim_models.api.objects import Secret
from volsim_models.api.server import ApiError
from volsim_models.api.specs import CsiSource
from volsim_models.core import layout
from volsim_models.core.causes.resizes import NodeExpansionUnsupported
from volsim_models.core.errors import Failure, TransientFailure
from volsim_models.core.protocol import Steps
from volsim_models.core.releases import Change
from volsim_models.csi.calls import RpcError
from volsim_models.csi.requests import INFEASIBLE, ExpandVolumeRequest, Method
from volsim_models.volume.csi_plugin import NAME, CsiPlugin
from volsim_models.volume.plugin import VolumeSpec


class NotSupportedError(Failure):
    """OperationNotSupported: the driver has no NodeExpandVolume."""


def node_expand(plugin: CsiPlugin, spec: VolumeSpec, path: str, size: int) -> Steps[None]:
    """NodeExpand. An RpcError keeps its code."""
    source, endpoint, release = spec.source, plugin.endpoint_of(spec), plugin.release
    assert isinstance(source, CsiSource)
    if not endpoint.registered:
        text = f"driver name {source.driver} not found in the list of registered CSI drivers"
        raise TransientFailure(text, *endpoint.why_unregistered())
    try:
        plugin.get_capabilities(endpoint)
    except RpcError as error:
        text = f"Expander.NodeExpand failed to check if node supports expansion : {error}"
        raise Failure(text, *error.causes) from None
    if not endpoint.driver.expands_on_node:
        text = f"NodeExpand is not supported by the CSI driver {source.driver}"
        if Change.UNSUPPORTED_EXPANSION_IS_FINE not in release:
            found = f"Expander.NodeExpand found CSI plugin {NAME}/{source.driver}"
            text = f"{found} to not support node expansion"
        raise NotSupportedError(text, NodeExpansionUnsupported(source.driver))
    request = ExpandVolumeRequest(
        source.handle,
        layout.block_staging(spec.name, plugin.host.root)
        if spec.is_block
        else plugin.get_device_mount_path(spec),
        volume_context=dict(source.attributes),
        secrets=(yield from _read_secret(plugin, source)),
        required_bytes=size,
        volume_path=path,
    )
    try:
        yield from plugin.call(spec, Method.NODE_EXPAND, request)
    except RpcError as error:
        is_infeasible = error.code in INFEASIBLE and Change.INFEASIBLE_EXPANSION_KNOWN in release
        failed = "Expander.NodeExpand failed to expand the volume"
        error.message = f"{failed} {'' if is_infeasible else ': '}{error}"
        raise


def _read_secret(plugin: CsiPlugin, source: CsiSource) -> Steps[Mapping[str, str]]:
    key = source.secrets.node_expand
    if key is None or Change.NODE_EXPAND_SECRET not in plugin.release:
        return {}
    try:
        return (yield from plugin.client.get(Secret, key)).data
    except ApiError as error:
        raise error.within(
            f"expander.NodeExpand failed to get NodeExpandSecretRef {'/'.join(key)}: {NAME}: "
            f"failed to find the secret {key[1]} in the namespace {key[0]} with error"
        ) from None
