"""Finds the upstream bug reports that a finding resembles."""

from volsim._explain.findings import Finding
from volsim._scenario.reports import Report, reports_with
from volsim._sim.result import Result
from volsim_models.core.causes.symptoms import OverrideDecided
from volsim_models.core.records import Event, LogLine


def resembled(result: Result, finding: Finding) -> list[Report]:
    """Returns the reports with its signature whose fix is absent and whose message the run has.

    A finding that a user's fix has decided resembles none.
    """
    if any(isinstance(each, OverrideDecided) and each.role == "fix" for each in finding.causes):
        return []

    def shows(message: str) -> bool:
        records = (record for _, _, record, _ in result.trace)
        return any(isinstance(r, Event | LogLine) and message in r.message for r in records)

    kinds = {each.kind for cause in finding.causes for each in cause.with_origins()}
    return [
        report
        for report in reports_with(finding.signature())
        if report.fix not in result.scenario.release.changes
        and (not report.message or shows(report.message))
        and (not report.cause or report.cause in kinds)
    ]


def fix_status(report: Report) -> str:
    """Says in which release, and by which pull request, a reported bug was fixed."""
    if not (fix := report.fix):
        return "no fix is known"
    return f"fixed in 1.{fix.first_minor}" + (f" by {fix.pr}" if fix.pr else "")
