"""The causes for the parts of the control plane that are down."""

from volsim_models.core.causes.base import Cause
from volsim_models.core.causes.claims import ProvisionerDown
from volsim_models.core.causes.components import AttacherDown, ControllerManagerDown
from volsim_models.world.cluster import Cluster


def manager_down(cluster: Cluster) -> Cause:
    return ControllerManagerDown().at(cluster.manager_stopped_at)


def attacher_down(cluster: Cluster) -> Cause:
    return AttacherDown().at(cluster.attacher_stopped_at)


def provisioner_down(cluster: Cluster) -> Cause:
    return ProvisionerDown().at(cluster.provisioner_stopped_at)
