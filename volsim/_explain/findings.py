"""A broken property, with its chain of causes."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen

from volsim._scenario.scenario import VERDICTS
from volsim._scenario.steps.base import Step
from volsim_models.core.causes.base import Cause, Causes, Thing
from volsim_models.core.causes.symptoms import (
    AttachmentLeaks,
    DirectoryLeaks,
    InUseMarkLeaks,
    MountLeaks,
)


class Rule(StrEnum):
    """The built-in properties. Each equals its name as a string."""

    NO_DETACH_UNDER_FILESYSTEM = "no-detach-under-live-filesystem"
    SINGLE_WRITER = "single-writer"
    NO_EMPTY_DIRECTORY = "no-container-on-empty-directory"
    NO_VOLUME_TAKEN = "no-volume-taken-from-container"
    NO_DATA_DELETED = "no-data-deleted"
    NO_DATA_FORMATTED = "no-data-formatted"
    NO_WRONG_DISK = "no-wrong-disk"
    CSI_ORDER = "csi-order"
    PODS_START = "pods-start"
    PODS_TERMINATE = "pods-terminate"
    VOLUMES_STAY_USABLE = "volumes-stay-usable"
    NOTHING_LEAKS = "nothing-leaks"
    CLAIMS_BIND = "claims-bind"
    DELETIONS_FINISH = "deletions-finish"
    VOLUMES_ARE_RECLAIMED = "volumes-are-reclaimed"
    NO_DISK_OUTLIVES_VOLUME = "no-disk-outlives-volume"
    RESIZES_END = "resizes-end"
    PODS_MEET_DEADLINE = "pods-meet-deadline"
    RUN_SETTLES = "run-settles"
    INPUT_IS_MODELLED = "input-is-modelled"
    LIFECYCLES_HOLD = "lifecycles-hold"


@frozen
class Remedy:
    """What came of one thing that an operator might try."""

    action: str
    steps: tuple[Step, ...]  # none if it is another release
    works: bool
    took: int | None
    breaks: tuple["Finding", ...]
    summary: str
    caution: str = ""  # what must be confirmed before it is done

    @property
    def outcome(self) -> str:
        """Whatever breaks a safety property harms, and so does a cure that breaks anything."""
        unsafe = any(each.verdict == "unsafe" for each in self.breaks)
        if unsafe or (self.works and self.breaks):
            return "harms"
        return "works" if self.works else "fails"


_LEAKED: dict[type[Cause], tuple[str, str]] = {
    MountLeaks: ("mount", "mounts"),
    DirectoryLeaks: ("pod directory", "pod directories"),
    InUseMarkLeaks: ("in-use mark", "in-use marks"),
    AttachmentLeaks: ("attachment", "attachments"),
}


@frozen
class Finding:
    verdict: str
    property: str
    subject: str
    since: int
    causes: Causes  # from the symptom to the root
    over_force: bool = False  # whether a forced detach went over the root cause
    also_leaked: Causes = ()  # the symptoms of the other things that leak for this root cause
    pod_names: Mapping[str, str] = field(factory=dict, eq=False)  # by UID, with their namespaces
    remedies: tuple[Remedy, ...] = ()
    assumes: tuple[str, ...] = field(default=(), eq=False)  # the assumptions that it rests on

    def signature(self) -> str:
        """The property and the kind of root cause, without names or times."""
        return f"{self.property}/{'forced-over-' if self.over_force else ''}{self.root().kind}"

    def root(self) -> Cause:
        return self.causes[-1]

    def pod(self) -> str:
        """The UID of the pod that the symptom is about, if it is about one."""
        return self.causes[0].name_of(Thing.POD)

    def sentences(self) -> list[str]:
        """One for each link of the chain."""
        symptom, *others = (cause.worded(self.pod_names) for cause in self.causes)
        counts = Counter(_LEAKED[type(each)] for each in self.also_leaked)
        more = ", ".join(f"{n} {one if n == 1 else many}" for (one, many), n in counts.items())
        return [f"{symptom} (and with it: {more})" if more else symptom, *others]

    def moments(self) -> list[int | None]:
        """For each link, when the record behind it happened."""
        return [self.since, *(cause.moment for cause in self.causes[1:])]


def severity(verdict: str) -> int:
    """Lower is worse."""
    return VERDICTS.index(verdict)
