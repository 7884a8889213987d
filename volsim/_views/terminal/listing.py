"""Lists the shipped experiments, the modelled upstream changes and the overridable methods."""

from itertools import groupby
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from volsim._scenario.reports import report_of
from volsim._scenario.scenario import load
from volsim_models.core.releases import MINORS, STRUCTURAL, Change, Release

_UNSAFE = "Data is at risk"
_SYMPTOMS = {
    "pods-start": "A pod never starts",
    "pods-terminate": "A pod stays Terminating",
    "volumes-stay-usable": "A pod loses its volume",
    "nothing-leaks": "Something is left behind",
    **dict.fromkeys(
        ("volumes-are-reclaimed", "no-disk-outlives-volume"), "A disk is never deleted"
    ),
    "resizes-end": "A resize never ends",
    "pods-meet-deadline": "A pod is slow",
}


def listing(shipped: dict[str, Path]) -> list[dict[str, Any]]:
    """Returns a row for each experiment. Its summary is the first paragraph of its README."""
    rows = []
    for name, path in shipped.items():
        if "/" not in name:
            scenario = load([str(path)])
            paragraphs = path.with_name("README.md").read_text(encoding="utf-8").split("\n\n")
            report = report_of(name, path)
            fix = report.fix if report else None
            rows.append(
                {
                    "name": name,
                    "kubernetes": scenario.release.name,
                    "run": scenario.expect_run.verdict,
                    "explore": scenario.expect_explore.verdict,
                    "symptom": _SYMPTOMS.get(scenario.known_signature.partition("/")[0], _UNSAFE),
                    "upstream": report and report.url,
                    "fixedBy": (fix.pr or None) if fix else None,
                    "fixedIn": f"1.{fix.first_minor}" if fix else None,
                    "summary": " ".join(paragraphs[1].replace("`", "").split()),
                    "variants": [each for each in shipped if each.startswith(f"{name}/")],
                    "fixes": [each.stem for each in sorted(path.parent.glob("*.py"))],
                }
            )
    order = [_UNSAFE, *_SYMPTOMS.values()]
    return sorted(rows, key=lambda row: (order.index(row["symptom"]), _fixed_in(row)))


def _fixed_in(row: dict[str, Any]) -> int:
    """Returns the minor release that fixed an experiment's bug, or one beyond the newest."""
    return int(row["fixedIn"].removeprefix("1.")) if row["fixedIn"] else MINORS[-1] + 1


def print_listing(console: Console, rows: list[dict[str, Any]]) -> None:
    for symptom, group in groupby(rows, lambda row: row["symptom"]):
        table = Table(box=None, pad_edge=False, padding=(0, 1), expand=True)
        table.add_column(symptom, no_wrap=True, width=max(len(row["name"]) for row in rows))
        for heading in ("runs on", "fixed in"):
            table.add_column(heading, no_wrap=True)
        table.add_column("what happens", ratio=1)
        for row in group:
            variants = [f"  /{each.partition('/')[2]}" for each in row["variants"]]
            fixed = row["fixedIn"] or "-"
            race = " A race: explore it." if row["run"] != row["explore"] else ""
            fixes = f" Fixes: {', '.join(row['fixes'])}." if row["fixes"] else ""
            names = "\n".join([row["name"], *variants])
            table.add_row(names, row["kubernetes"], fixed, row["summary"] + race + fixes)
        console.print(table)
        console.print()
    console.print("Try `volsim run NAME`, `volsim explore NAME` or `volsim check FIX`.")


def changes(release: Release | None) -> list[dict[str, Any]]:
    """Returns a row for each modelled change, and says whether that release has it.

    A change can be switched with --fix and --revert if its pull request is known, unless it
    replaces a whole design.
    """
    return [
        {
            "pr": change.pr or None,
            "release": f"1.{change.first_minor}",
            "backports": list(change.backports),
            "summary": change.summary,
            "switchable": bool(change.pr) and change not in STRUCTURAL,
        }
        | ({"present": change in release} if release else {})
        for change in sorted(Change, key=lambda each: (each.first_minor, not each.pr, each.pr))
    ]


def print_changes(console: Console, rows: list[dict[str, Any]]) -> None:
    table, marked = Table(box=None, pad_edge=False), "present" in rows[0]
    for heading in ("from", "PR", *(["has it"] if marked else [])):
        table.add_column(heading, no_wrap=True)
    table.add_column("change")
    for row in rows:
        also = f" (also {', '.join(row['backports'])})" if row["backports"] else ""
        has = ["yes" if row.get("present") else "no"] if marked else []
        table.add_row(row["release"], _pr_cell(row), *has, row["summary"] + also)
    console.print(table)
    console.print("\n--fix PR backports a change, and --revert PR takes it out.")
    console.print("One with no number, or with one in brackets, comes only with its release.")


def _pr_cell(row: dict[str, Any]) -> str:
    if not row["pr"]:
        return "-"
    return str(row["pr"]) if row["switchable"] else f"({row['pr']})"


def print_methods(console: Console) -> None:
    from volsim._fixes.surface import overridable_methods

    table = Table("Go function", "the model's method", box=None, pad_edge=False)
    for method in overridable_methods():
        table.add_row(method.go_name, str(method))
    console.print(table)
    console.print("\n`volsim new fix METHOD` takes either name.")
