"""Causes in pod workers and in the container runtime."""

from volsim_models.core.causes.base import Cause, Link, Mend, Routine, Wait, on_node
from volsim_models.core.goals import Goal, StartPod, StorageAnswers


class ContainersRunning(Wait):
    kind = "containers-running"
    sentence = "its containers have not stopped"
    pod: str

    @property
    def waits_for(self) -> Goal:
        return StartPod(self.pod)


class ContainersUncollected(Wait):
    kind = "containers-uncollected"
    sentence = "its containers died with the node, and the kubelet collects those once a minute"


class StopUnconfirmed(Wait):
    kind = "stop-unconfirmed"
    sentence = "only its kubelet can confirm that its containers have stopped"


class StopUnreported(Wait):
    kind = "stop-unreported"
    sentence = "its kubelet has yet to report that its containers stopped"


class WorkerUnfinished(Wait):
    kind = "worker-unfinished"
    sentence = "its worker has not finished"


class SyncInFlight(Wait):
    kind = "sync-hangs"
    sentence = "its sync has not returned"
    volume: str

    @property
    def waits_for(self) -> Goal:
        return StorageAnswers(self.volume)


class SyncLoopHangs(SyncInFlight):
    sentence = "the kubelet's sync loop hangs in a stat of {volume}, for a pod that has gone"


class ReconcilerHangs(SyncInFlight):
    sentence = "the kubelet's reconciler hangs in a stat of {volume}, which it found at start-up"


class WaitOutlivesPod(Routine):
    sentence = "its worker went on waiting after the pod was deleted"


class WaitCancelled(Routine):
    sentence = "the pod was deleted while it waited for its volumes"


class ContainerStartFails(Link):
    kind = "container-start"
    sentence = 'container "{container}" fails to start with {reason}'
    container: str
    reason: str


class ContainerBackOff(Cause):
    kind = "back-off"
    sentence = "a container that died restarts after a delay"


class SandboxLost(Cause):
    kind = "sandbox-lost"
    sentence = "its sandbox was lost, and a pod with restartPolicy: Never gets no other"
    mends = (Mend.DELETE_POD,)


class RuntimeCannotStat(Link):
    kind = "container-mount-error"
    sentence = "the runtime cannot stat {mount}"
    mount: str


class RuntimeCannotBind(Cause):
    kind = "container-mount-error"
    sentence = "the runtime cannot bind {mount} into the container: {errno}"
    mount: str
    errno: str


class MountsMultiply(Cause):
    kind = "mounts-multiply"
    sentence = (
        "each start of {container} mounts inside a Bidirectional volume, and that propagates to"
        " every copy that an earlier start left on the host"
    )
    container: str
    mount: str


class LeftOnHost(Cause):
    kind = "nested-in-bidirectional"
    sentence = (
        "{container} had it inside a Bidirectional mount, so it propagated to the host, where"
        " nothing unmounts it and each start adds more"
    )
    check = on_node(
        "findmnt -l -o TARGET | sort | uniq -cd", "the path's count grows with each start"
    )
    container: str


class TerminationLogLeftOnHost(LeftOnHost):
    sentence = (
        "the terminationMessagePath of {container} is inside a Bidirectional mount, so the file's"
        " bind propagated to the host, where nothing unmounts it"
    )


class AccessFails(Link):
    kind = "access-fails"
    sentence = "every access gives {errno}"
    errno: str


class WritesFail(AccessFails):
    sentence = "every write gives {errno}"


class AccessHangs(Link):
    kind = "access-fails"
    sentence = "every access hangs"


class RemountUnseen(Link):
    kind = "remount-unseen"
    sentence = (
        "the node has a working mount there again, which only HostToContainer would let it see"
    )


class WritesLandOnNode(Wait):
    kind = "writes-land-on-node"
    sentence = "what it writes to {target} lands on the disk of {node} itself"
    target: str
    node: str
