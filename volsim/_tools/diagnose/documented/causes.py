"""Turns an entry that matches an error into a cause, or into a lead where it has none."""

from volsim._tools.diagnose.documented.catalogue import Entry, Level, Reason, hold
from volsim._tools.diagnose.errors import Error
from volsim._tools.diagnose.explanation import Alternative, Basis, Confidence, Explanation, Lead
from volsim._tools.diagnose.facts import KINDS_OF_STORAGE
from volsim._tools.diagnose.names import command, worded
from volsim_models.core.causes.base import Check

MOST_REASONS = 3


def documented(error: Error) -> Explanation:
    assert error.match
    entry, names = error.match.entry, error.names
    ranked = _ranked(entry, error.facts)
    is_pointed_to = sum(_is_pointed_to(each, error.facts) for each in ranked) == 1
    reasons = [
        Alternative(*(worded(text, names) for text in (each.cause, each.shows, each.advice)))
        for each in ranked
    ]
    chain = [error.line.text, worded(entry.means, names)]
    confirms, advice = worded(entry.check.confirms, names), worded(entry.advice, names)
    is_sure, why = entry.level > Level.VAGUE, "this is what the error's author says of it"
    if entry.level is Level.GENERAL:
        why = "this is what such an error means at that step"
    elif not is_sure:
        why = "the error says little, and this is its usual reason"
    if reasons:
        confirms, advice = f"it shows this: {reasons[0].shows}", reasons[0].advice
    if len(reasons) == 1:
        chain.append(reasons.pop().cause)
    elif reasons:
        is_sure, why = is_pointed_to, "the error has several known reasons, and "
        why += "what you gave points to the first" if is_sure else "only the check tells which"
        meant = reasons[:1] if is_sure else reasons
        confirms = f"it shows this: {'; or this: '.join(each.shows for each in meant)}"
        mends = (f"{each.shows} → {each.advice.removesuffix('.')}" for each in meant)
        advice = f"Mend only what the check shows: {'; '.join(mends)}."
    return Explanation(
        Basis.DOCUMENTED,
        (is_pointed_to and ranked[0].kind) or entry.kind,
        tuple(chain),
        (error.line,),
        Confidence.LIKELY if is_sure else Confidence.POSSIBLE,
        why,
        entry.check._replace(command=command(entry.check.command, names), confirms=confirms),
        advice,
        alternatives=tuple(reasons),
        source=entry.source,
    )


def lead(error: Error) -> Lead:
    assert error.match
    entry, names = error.match.entry, error.names
    check = Check(
        entry.check.where, command(entry.check.command, names), worded(entry.gather, names)
    )
    return Lead(entry.kind, error.line, worded(entry.means, names), check, entry.source)


def _ranked(entry: Entry, facts: frozenset[str]) -> list[Reason]:
    """First come the reasons that the evidence points to, then those usual for such storage."""

    def rank(reason: Reason) -> tuple[bool, bool]:
        return not _is_pointed_to(reason, facts), facts.isdisjoint(reason.favoured_by)

    fitting = [each for each in entry.reasons if hold(each.when, facts)] or entry.reasons
    return sorted(fitting, key=rank)[:MOST_REASONS]


def _is_pointed_to(reason: Reason, facts: frozenset[str]) -> bool:
    """The kind of storage only makes a reason commoner, and is no evidence for it."""
    return not (facts - KINDS_OF_STORAGE).isdisjoint(reason.favoured_by)
