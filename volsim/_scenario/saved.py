"""Builds the scenario of a counterexample, which an earlier volsim may have saved.

Earlier ones kept whole manifests, with fields that Kubernetes lacks and values that are now
redacted. A ReplicaSet is named for a digest of its template, so redacting renames it.
"""

import re
from contextlib import suppress

from volsim._engine.choices import Plan
from volsim._errors import InputError
from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.secrets import Redactor
from volsim._scenario.reading.sorting import check_object_count
from volsim._scenario.scenario import Overrides, Scenario, assemble
from volsim_models.api.objects import Deployment

_REVISION = re.compile(r"(?<=-)[0-9a-f]{10}\b")


def build_saved(
    documents: list[Value], plan: Plan, name: str, origin: str, overrides: Overrides
) -> tuple[Scenario, Plan]:
    """Returns the scenario, and the plan with the names that its ReplicaSets have now."""
    check_object_count(documents)
    before = {}
    if any(_REVISION.search(label.subject) for label in plan):
        with suppress(InputError):
            before = _revisions(assemble(documents, name, origin, overrides, Notes()))
    redacted = Redactor(is_strict=False).redacted(documents)
    scenario = assemble(redacted, name, origin, overrides, Notes())
    renamed = {before[k]: now for k, now in _revisions(scenario).items() if k in before}

    def translated(subject: str) -> str:
        return _REVISION.sub(lambda found: renamed.get(found[0], found[0]), subject)

    return scenario, {k._replace(subject=translated(k.subject)): v for k, v in plan.items()}


def _revisions(scenario: Scenario) -> dict[object, str]:
    """Returns the revision of each Deployment, and of each that a step has patched."""
    given = {each.key: each for each in scenario.objects if isinstance(each, Deployment)}
    found: dict[object, str] = {key: each.revision for key, each in given.items()}
    for index, each in enumerate(scenario.patched):
        if isinstance(each, Deployment):
            found[index] = each.revision
    return found
