"""Tells of manifests whose API version the release no longer serves."""

from collections.abc import Iterable

from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import Value
from volsim._scenario.reading.kinds import CRON_JOB, CRON_JOB_VERSION
from volsim._scenario.reading.validation import accepted_though
from volsim_models.core.releases import Release

# The first minor release that serves none of the kinds that volsim reads in that version.
_REMOVED_IN = {
    **dict.fromkeys(("v1beta1", "v1beta2", "v1beta3"), 1),
    **dict.fromkeys(("extensions/v1beta1", "apps/v1beta1", "apps/v1beta2"), 16),
    "batch/v2alpha1": 21,
    **dict.fromkeys(("storage.k8s.io/v1beta1", "scheduling.k8s.io/v1beta1"), 22),
    **dict.fromkeys(("batch/v1beta1", "policy/v1beta1"), 25),
}


def note_removed_versions(documents: Iterable[Value], release: Release, notes: Notes) -> None:
    for document in documents:
        kind, name, version = _as_written(document)
        if version in _REMOVED_IN and release.minor >= _REMOVED_IN[version]:
            words = f'no matches for kind "{kind}" in version "{version}"'
            notes.assume(accepted_though(f"{kind.lower()}/{name}", "apiVersion", words))


def _as_written(document: Value) -> tuple[str, str, str]:
    """Returns its kind, name and API version, or those of the CronJob that it stands for."""
    if cron_job := document.peek("metadata", "annotations", CRON_JOB):
        version = document.peek("metadata", "annotations", CRON_JOB_VERSION)
        return "CronJob", str(cron_job), str(version)
    name = document.peek("metadata", "name") or "?"
    return document["kind"].text(), str(name), str(document.peek("apiVersion"))
