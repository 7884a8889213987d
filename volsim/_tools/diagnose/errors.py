"""The rules of evidence: which lines are errors that stand, and which have passed or follow."""

from typing import NamedTuple

from volsim._tools.diagnose.documented.catalogue import Level, Match, hold, match_for
from volsim._tools.diagnose.facts import Facts
from volsim._tools.diagnose.names import names_for
from volsim._tools.diagnose.subject import Subject
from volsim._tools.diagnose.symptom import Line, Stage, Symptom

_ORDER = (Stage.PROVISION, Stage.SCHEDULE, Stage.ATTACH, Stage.MOUNT, Stage.CONTAINER)
# The events that say that a stage has ended well.
_ENDS = {
    "ProvisioningSucceeded": Stage.PROVISION,
    "Scheduled": Stage.SCHEDULE,
    "SuccessfulAttachVolume": Stage.ATTACH,
    **dict.fromkeys(("Pulled", "Created", "Started"), Stage.MOUNT),
}


class Error(NamedTuple):
    line: Line
    facts: frozenset[str]
    match: Match | None
    names: dict[str, str]
    follows: bool = False  # from another error that was given

    @property
    def kind(self) -> str:
        return self.match.entry.kind if self.match else ""

    @property
    def level(self) -> Level | None:
        if self.follows:
            return Level.FOLLOWS
        return self.match.entry.level if self.match else None

    @property
    def is_telling(self) -> bool:
        """Whether it can support a cause."""
        return self.line.is_error if self.level is None else self.level > Level.FOLLOWS

    @property
    def hides_cause(self) -> bool:
        """Whether it is a wrapper or a bare timeout, whose cause is in another log or object."""
        if not (self.match and self.match.entry.gather):
            return False
        conditions = self.match.entry.cause_if
        return not (conditions and hold(conditions, self.facts))


class Errors(NamedTuple):
    standing: list[Error]  # those that tell most come first
    passed: dict[Line, str]  # with what shows that each has passed or is harmless
    earlier: list[Error]  # those of the passed that once held the pod up

    def of_kind(self, *kinds: str) -> list[Error]:
        return [each for each in self.standing if each.kind in kinds]


def errors_in(symptom: Symptom, subject: Subject, facts: Facts) -> Errors:
    errors = []
    for line in symptom.lines:
        around = facts.around(line)
        match = match_for(line, around) if _may_match(line) else None
        if not match and "bare-answer" in around:
            around |= {f"stage-{Stage.PROVISION}", f"stage-{Stage.ATTACH}"}
            match = match_for(line, around)
        if line.status and match and match.entry.level is not Level.UNRELATED:
            match = None
        if match or not (line.status or line.is_info):
            names = names_for(line, subject) | (match.names if match else {})
            errors.append(Error(line, around, match, names))
    places = {line: place for place, line in enumerate(symptom.lines)}
    ends = [each for each in symptom.lines if each.reason in _ENDS]
    passed = {e.line: why for e in errors if (why := _why_passed(e, errors, ends, places, subject))}
    known = [each for each in errors if each.match and each.line not in passed]
    errors = [each._replace(follows=any(_follows(each, e) for e in known)) for each in errors]

    def weight(error: Error) -> tuple[int, ...]:
        is_own = error.line.pod in ("", subject.name)
        level = error.level or 0
        if error.match and facts.has(error.match.entry.lacks, error.names.get("name", "")):
            level = min(level, Level.GENERAL)  # the object may have been made since
        return is_own and error.is_telling, level, places[error.line]

    errors.sort(key=weight, reverse=True)
    earlier = [
        each
        for each in errors
        if each.line in passed and each.level is Level.PRECISE and each.line.stage in _ORDER[2:]
    ]
    return Errors([each for each in errors if each.line not in passed], passed, earlier)


def _may_match(line: Line) -> bool:
    """Of what is marked as information, only events and messages about volumes can matter."""
    return not line.is_info or bool(line.reason) or line.stage not in (Stage.APP, Stage.OTHER)


def _follows(error: Error, other: Error) -> bool:
    """Whether an error is a known consequence of the other, or an unknown copy of its answer."""
    if not error.match:
        answer = _answer_in(error.line.plain)
        return bool(answer) and other.is_telling and answer in other.line.plain
    assert other.match
    pairs = (error.line.pod, other.line.pod), (error.line.volume, other.line.volume)
    is_same_subject = all(one == two or not (one and two) for one, two in pairs)
    return is_same_subject and error.kind in other.match.entry.leads_to


def _answer_in(text: str) -> str:
    """Returns a gRPC answer, or else the last three links of a chain of errors."""
    text = text.rstrip('" ')
    if "code = " in text:
        return text.rpartition("code = ")[2]
    links = text.split(": ")
    return ": ".join(links[-3:]) if len(links) > 3 else ""


def _why_passed(
    error: Error, errors: list[Error], ends: list[Line], places: dict[Line, int], subject: Subject
) -> str:
    line = error.line
    if error.match and error.level is Level.HARMLESS:
        return error.match.entry.means
    if line.stage not in _ORDER or error.level is Level.FOLLOWS:
        return ""
    stage, is_own = _ORDER.index(line.stage), line.pod in ("", subject.name)
    if line.stage is Stage.SCHEDULE and is_own and subject.node:
        return f"the pod has since been scheduled to {subject.node}"
    for end in (each for each in ends if _belong_together(each, line)):
        ended = _ORDER.index(_ENDS[end.reason])
        if ended >= stage and (line.stage is Stage.SCHEDULE or places[end] > places[line]):
            return f"a later event says {end.reason}"
    for other in (e for e in errors if e.is_telling and _belong_together(e.line, line)):
        is_later = places[other.line] > places[line]
        if other.line.stage in _ORDER[stage + 1 :] and (is_later or line.stage is Stage.SCHEDULE):
            return f"the pod has since reached the {other.line.stage} stage"
    later = (each.line for each in errors if places[each.line] > places[line])
    if error.kind == "driver-not-registered" and any(_is_answer(each, line) for each in later):
        return "the driver has answered since"
    return ""


def _is_answer(answer: Line, line: Line) -> bool:
    """Whether it is an error of the node plugin itself, about the same pod or volume."""
    is_same = bool(line.volume) and answer.volume == line.volume and answer.pod == line.pod
    is_drivers = answer.stage is Stage.MOUNT and "rpc error" in answer.text
    return is_drivers and (is_same or _belong_together(answer, line))


def _belong_together(one: Line, other: Line) -> bool:
    """Whether both are events of one object, and not about two of its volumes."""
    is_same_volume = not (one.volume and other.volume) or one.volume == other.volume
    are_events = bool(one.reason and other.reason)
    is_same_object = one.pod == other.pod and bool(one.pod or one.table == other.table)
    return are_events and is_same_object and is_same_volume
