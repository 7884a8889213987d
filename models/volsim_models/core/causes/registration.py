"""Causes in how a node and a driver's node plugin are set up, and in its registration."""

from volsim_models.core.causes.base import Fact, Mend, on_node


class MountNotShared(Fact):
    kind = "mount-not-shared"
    sentence = "{point} on {node} is a private mount, and {propagation} needs a shared one"
    check = on_node("findmnt -o TARGET,PROPAGATION /", "it says private")
    mends = (Mend.MAKE_SHARED,)
    node: str
    point: str
    propagation: str
