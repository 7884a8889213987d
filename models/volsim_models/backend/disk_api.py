"""The cloud's own calls for GCE PD and AWS EBS disks, which the in-tree plugins make."""

from volsim_models.api.specs import AwsEbsSource, GcePdSource
from volsim_models.backend.cloud import Cloud, Store
from volsim_models.core.causes.attachments import AttachedTwice, VolumesReadOnlyIgnored
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import SECOND, Pause, Spread, Steps

OPERATION = Spread(5 * SECOND, 5 * SECOND, 30 * SECOND)
# Of the disk, the node that wants it, and the node that has it.
_PD_IN_USE = "googleapi: Error 400: The disk resource '{0}' is already being used by '{2}'"
_EBS_IN_USE = (
    'Error attaching EBS volume "{0}" to instance "{1}" since volume is currently attached to "{2}"'
)


def attach_disk(cloud: Cloud, store: Store, node: str, read_only: bool) -> Steps[None]:
    """instances.attachDisk. It refuses even the instance that has the disk already."""
    is_ebs = isinstance(store.source, AwsEbsSource)
    read_only &= not is_ebs
    is_for_readers = isinstance(store.source, GcePdSource) and store.source.read_only
    why = (VolumesReadOnlyIgnored(),) if is_for_readers and not read_only else ()

    def check() -> None:
        if user := node if node in store.attached else store.in_the_way(node, read_only):
            text = (_EBS_IN_USE if is_ebs else _PD_IN_USE).format(store.handle, node, user)
            if user == node:
                raise Failure(text, AttachedTwice(node, store.name))
            raise Failure(text, *why, store.held_by(user))

    check()
    yield Pause("attachDisk", OPERATION)
    check()
    cloud.attach(store, node, read_only)


def detach_disk(cloud: Cloud, store: Store, node: str) -> Steps[None]:
    """instances.detachDisk."""
    if node in store.attached:
        yield Pause("detachDisk", OPERATION)
        cloud.detach(store, node)
