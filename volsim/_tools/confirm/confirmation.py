"""What has come of running a scenario on both the model and a real cluster."""

from typing import NamedTuple

from volsim._json import Json
from volsim._sim.result import Result
from volsim._tools.confirm.agreement import Comparison
from volsim._tools.confirm.staging import Staged


class Confirmation(NamedTuple):
    staged: Staged
    model: Json
    real: Json  # the last try's recording
    rows: list[Comparison]
    tries: int  # how many were made
    race: Result | None  # a run of the model with other timing that does agree, if one was found
    assumed: list[str]  # by the lab

    @property
    def differing(self) -> list[Comparison]:
        return [row for row in self.rows if not row.agrees]

    @property
    def outcome(self) -> str:
        """Is `undecided` if the model leaves part of the input out, whatever the facts are."""
        if self.staged.result.unmodelled:
            return "undecided"
        return "differs" if self.differing else "agrees"
