"""Turns the runs that show a symptom into causes, in the user's own names."""

import re
import shlex
from collections.abc import Callable

from volsim._tools.diagnose.explanation import Basis, Confidence, Explanation, Run
from volsim._tools.diagnose.simulated.checks import check_for
from volsim._tools.diagnose.simulated.search import Candidate, Search
from volsim._tools.diagnose.subject import Subject
from volsim._tools.remedies.trial import with_remedies_for

MOST_CAUSES = 5
_LACKS_OUTPUT = re.compile(r"exit status \d+\W*$")
_MADE_UP = re.compile(r'process "(agent|daemon|writer)"')  # the names that troubles give holders


def simulated(search: Search, subject: Subject) -> list[Explanation]:
    return [_explanation(each, search, subject) for each in search.causes[:MOST_CAUSES]]


def _explanation(candidate: Candidate, search: Search, subject: Subject) -> Explanation:
    finding = with_remedies_for(candidate.result, candidate.finding)
    renamed, check = _renaming(search, subject), check_for(finding)
    given = {"POD": subject.name, "NODE": subject.node, "NAMESPACE": subject.namespace}
    command = re.sub(
        r"\b(POD|NODE|NAMESPACE)\b(?! DRIVER_POD)",
        lambda found: shlex.quote(given[found[0]] or found[0]),
        check.command,
    )
    remedies = [
        (each.outcome, _MADE_UP.sub("that process", renamed(each.summary)))
        for each in finding.remedies
    ]
    working = [summary for outcome, summary in remedies if outcome == "works"]
    confidence, why = _confidence(candidate, search)
    return Explanation(
        Basis.SIMULATED,
        candidate.root,
        tuple(_MADE_UP.sub("some process", renamed(each)) for each in finding.sentences()),
        tuple(candidate.evidence.explained),
        confidence,
        why,
        check._replace(command=command),
        f"{working[0]}." if working else "",
        tuple(renamed(each.text) for each in candidate.hypothesis if each.text),
        run=Run(candidate.result, finding, search.share(candidate)),
        remedies=tuple(remedies),
    )


def _confidence(candidate: Candidate, search: Search) -> tuple[Confidence, str]:
    if any(_LACKS_OUTPUT.search(line.plain) for line in candidate.evidence.explained):
        return Confidence.POSSIBLE, "a run fails alike, but your error lacks the command's output"
    if len(search.causes) > 1:
        return Confidence.POSSIBLE, "a run gives the same error, and so do others"
    return Confidence.LIKELY, "a run gives the same error, and no other cause does"


def _renaming(search: Search, subject: Subject) -> Callable[[str], str]:
    """A run names the pod and the node itself where the manifests do not."""
    if not (cast := search.cast):
        return str
    names = {cast.pod.name: subject.name, cast.node: subject.node or "the node"}
    names = {old: new for old, new in names.items() if old and new and new not in cast.nodes}
    if not subject.name.startswith(subject.maker.name):
        names.pop(cast.pod.name, None)
    if subject.pod.uid:
        names[f"<{cast.pod.name}>"] = subject.pod.uid
    return lambda text: re.sub(
        r"<[\w.-]+>(?=/)|[\w.-]*\w", lambda word: names.get(word[0], word[0]), text
    )
