"""Pods that live until their activeDeadlineSeconds, at which the model does not fail them."""

from collections.abc import Iterator

from volsim._observe.pods import PodHistory, PodLife


def pods_past_deadline(pods: PodHistory, now: int | None) -> Iterator[str]:
    """Yields what is then not modelled. `now` is None at rest, when what lives, lives for good."""
    if life := next((each for each in pods.lives.values() if _lives_until_it(each, now)), None):
        yield f"the end of pod/{pods.name_of(life.pod)} at its activeDeadlineSeconds"


def _lives_until_it(life: PodLife, now: int | None) -> bool:
    pod = life.pod
    if (deadline := pod.spec.active_deadline) is None:
        return False
    if pod.dumped_phase:  # its age is not known
        return pod.dumped_phase not in ("Succeeded", "Failed")
    ended = life.finished or life.gone or now
    return ended is None or ended - life.created >= deadline
