"""What blocked guards say that they wait for: the edges of the wait-for graph.

A goal is a tuple. Volumes go by the names that users know, and pods by UID.

    ("start", pod)                the pod's containers run
    ("go", pod)                   the deleted pod's object goes
    ("sweep", pod)                its directory is removed
    ("reconstruct", pod)          not a goal: which of its volumes a restarted kubelet gave up on
    ("set up", pod, volume)       the volume is mounted for the pod
    ("tear down", pod, volume)    and unmounted again
    ("unstage", node, volume)     the staged volume is unmounted
    ("close", node, volume)       the last reference to its filesystem goes
    ("release", node, volume)     the kubelet stops reporting it in use
    ("unreported", node, volume)  not a goal: why it stopped while it still had the volume
    ("attach", node, volume)      the controller attaches it
    ("detach", node, volume)      and detaches it
    ("detaching", node, volume)   not a goal: why the controller last began a detach, if by force
    ("attacher", node, volume)    the attacher does what the VolumeAttachment asks
    ("place", pod)                the scheduler gives the pod a node
    ("ready", node)               the node's kubelet reports again
    ("bind", namespace, claim)    the claim is bound
    ("answer", volume)            the volume's server answers
    ("unmount", node, path)       a mount that no component knows of is unmounted
"""

from collections.abc import Callable, Sequence

from volsim_models.core.errors import Causes, Goal

Guard = Callable[[], Sequence[Causes]]


class Waits:
    """For each goal, what one component's guard says: a chain of causes for each obstacle."""

    def __init__(self) -> None:
        self._guards: dict[Goal, Guard] = {}

    def block(self, goal: Goal, *obstacles: Causes) -> None:
        self._guards[goal] = lambda: obstacles

    def guard(self, goal: Goal, guard: Guard) -> None:
        """For a guard whose reasons change while it waits."""
        self._guards[goal] = guard

    def clear(self, goal: Goal) -> None:
        self._guards.pop(goal, None)

    def obstacles(self, goal: Goal) -> Sequence[Causes]:
        return self._guards[goal]() if goal in self._guards else ()
