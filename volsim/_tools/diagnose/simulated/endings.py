"""What may have become of the pod. These are everyday events, and assume little."""

from volsim._json import Json
from volsim._tools.diagnose.simulated.assumptions import Assumption, Steps, spare_node
from volsim._tools.diagnose.simulated.cast import Cast


def endings(cast: Cast) -> list[Assumption]:
    name, pod = cast.pod.name, f"pod/{cast.pod.name}"
    deleted = _deletions(cast)
    forced = ({"delete": {"object": pod, "force": True}}, *_again(cast) * (cast.owner == pod))
    found = [
        Assumption("", 0),
        Assumption(f"{cast.owner} is deleted", 0.1, ending=deleted),
        Assumption(f"a container of pod {name} restarts", 0.2, ending=({"kill": {"pod": name}},)),
        Assumption(f"pod {name} is force-deleted and replaced", 0.5, ending=forced),
        _replaced(cast, {"sleep": "45s"}),
    ]
    if cast.owner != pod or cast.others:
        found.append(Assumption(f"pod {name} is deleted", 0.15, ending=({"delete": pod},)))
    if cast.owner.startswith("deployment/"):
        restart = {"spec": {"template": {"metadata": {"annotations": {"restartedAt": "now"}}}}}
        rollout = ({"patch": {"object": cast.owner, "merge": restart}},)
        found.append(Assumption(f"{cast.owner} is rolled out", 0.3, ending=rollout))
    return found


def hasty_endings(cast: Cast) -> list[Assumption]:
    """Returns endings that interrupt an operation, for a search of the timing."""
    found = [endings(cast)[1], _replaced(cast, {"sleep": "2s"})]
    drivers = [each.driver for each in cast.volumes if each.driver]
    if drivers:
        text = f"{cast.owner} is deleted while its volume is being mounted"
        call = "NodeStageVolume" if drivers[0].stage else "NodePublishVolume"
        found.append(Assumption(text, 0.4, ending=_deletions(cast), trigger=call))
    if drivers and drivers[0].stage:
        found.append(_replaced(cast, {"wait": {"call": "NodeUnstageVolume"}}))
    if drivers and drivers[0].attach:
        text = f"pod {cast.pod.name} moves to another node while its volume is being attached"
        moved = (*_deletions(cast), _gone(cast), *_again(cast, spare_node(cast)))
        call = "ControllerPublishVolume"
        found.append(Assumption(text, 0.6, ending=moved, trigger=call, spare_node=True))
    return found


def _deletions(cast: Cast) -> Steps:
    return tuple({"delete": each} for each in (cast.owner, *cast.others))


def _gone(cast: Cast) -> Json:
    return {"wait": {"pod": cast.pod.name, "status": "Gone"}}


def _again(cast: Cast, node: str = "") -> Steps:
    if not node:
        return ({"apply": cast.owner},)
    pinned: Json = {"spec": {"nodeName": node}}
    merge = pinned if cast.owner.startswith("pod/") else {"spec": {"template": pinned}}
    return ({"apply": {"object": cast.owner, "merge": merge}},)


def _replaced(cast: Cast, pause: Json) -> Assumption:
    steps = (*_deletions(cast), _gone(cast), pause, *_again(cast))
    return Assumption(f"{cast.owner} is deleted, and soon applied again", 0.3, ending=steps)
