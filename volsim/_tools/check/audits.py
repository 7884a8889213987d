"""What two audited runs show that a fix has broken, though no property has."""

from volsim._observe.conduct import Conduct
from volsim._sim.result import Result
from volsim._tools.check.comparison import Difference, broken


def new_lapses(before: Result, after: Result) -> dict[str, Difference]:
    """Compares two runs that differ only by the fix. One with a finding is no yardstick."""
    if before.findings or after.findings:
        return {}
    # Each release leaves files after some failures, so those count only after the same attempts.
    excused = () if before.effort.has_same_attempts(after.effort) else (Conduct.TIDIES_UP,)
    found = [
        broken(rule, lapse.details, before, after, lapse.time)
        for rule, lapse in after.lapses.items()
        if rule not in (*before.lapses, *excused)
    ]
    for recipient, new in after.handovers.items():
        if (old := before.handovers.get(recipient)) and (lost := old.always - new.ever):
            what = f"{recipient.kind} is given less"
            details = f"{recipient.name} lacks {min(lost)}"
            found.append(Difference(what, details, before, after, new.time))
    return {each.what: each for each in reversed(found)}
