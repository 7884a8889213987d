"""What a run can be found guilty of."""

from attrs import frozen

from volsim._scenario.scenario import VERDICTS
from volsim._scenario.steps import Step
from volsim_models.core.errors import Causes


@frozen
class Remedy:
    """What came of one thing that an operator might try."""

    action: str
    steps: tuple[Step, ...]  # none if it is another release
    works: bool
    took: int | None
    breaks: tuple["Finding", ...]
    summary: str

    @property
    def mark(self) -> str:
        return "fails" if not self.works else "harms" if self.breaks else "works"


@frozen
class Finding:
    verdict: str
    property: str
    subject: str
    since: int
    causes: Causes  # from the symptom to the root
    manner: str = ""  # tells apart two ways in which one root cause breaks one property
    leaked: tuple[str, ...] = ()  # for a leak, each thing's kind: mount, pod, volume, attachment
    remedies: tuple[Remedy, ...] = ()

    def signature(self) -> str:
        """The property and the kind of root cause, without names or times."""
        kind = next((cause.kind for cause in reversed(self.causes) if cause.kind), "unexplained")
        return f"{self.property}/{self.manner}{kind}"


def severity(verdict: str) -> int:
    """Lower is worse."""
    return VERDICTS.index(verdict)
