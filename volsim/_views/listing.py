"""The shipped experiments and the modelled upstream changes, as lists."""

from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from volsim._scenario.scenario import load
from volsim_models.releases import STRUCTURAL, Change, Release


def listing(shipped: dict[str, Path]) -> list[dict[str, Any]]:
    """An experiment's summary is the first paragraph of its README."""
    rows = []
    for name, path in shipped.items():
        if "/" not in name:
            scenario = load([str(path)])
            paragraphs = path.with_name("README.md").read_text(encoding="utf-8").split("\n\n")
            rows.append(
                {
                    "name": name,
                    "kubernetes": scenario.release.name,
                    "run": scenario.expect_run.verdict,
                    "explore": scenario.expect_explore.verdict,
                    "summary": " ".join(paragraphs[1].replace("`", "").split()),
                    "variants": [each for each in shipped if each.startswith(f"{name}/")],
                    "fixes": [each.stem for each in sorted(path.parent.glob("*.py"))],
                }
            )
    return rows


def print_listing(console: Console, rows: list[dict[str, Any]]) -> None:
    table = Table(box=None, pad_edge=False, padding=(0, 1, 1, 1))
    for heading in ("experiment", "release", "verdict"):
        table.add_column(heading, no_wrap=True)
    table.add_column("what happens")
    for row in rows:
        verdict = row["run"] if row["run"] == row["explore"] else f"{row['explore']}\n(explore)"
        variants = [f"  /{each.partition('/')[2]}" for each in row["variants"]]
        fixes = f" Fixes: {', '.join(row['fixes'])}." * bool(row["fixes"])
        table.add_row(
            "\n".join([row["name"], *variants]), row["kubernetes"], verdict, row["summary"] + fixes
        )
    console.print(table)
    console.print("Try `volsim run NAME`, `volsim explore NAME` or `volsim check FIX`.")


def changes(release: Release | None) -> list[dict[str, Any]]:
    """One whose pull request is not known, or that is a whole design, comes only with a release."""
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
    for heading in ("from", "PR", *["has it"] * marked):
        table.add_column(heading, no_wrap=True)
    table.add_column("change")
    for row in rows:
        number = str(row["pr"]) if row["switchable"] else f"({row['pr']})" if row["pr"] else "-"
        also = f" (also {', '.join(row['backports'])})" * bool(row["backports"])
        has = ["yes" if row.get("present") else "no"] * marked
        table.add_row(row["release"], number, *has, row["summary"] + also)
    console.print(table)
    console.print("\n--fix PR backports a change, and --revert PR takes it out.")
    console.print("One with no number, or with one in brackets, comes only with its release.")


def print_methods(console: Console) -> None:
    from volsim._fixes.surface import overridable_methods

    table = Table("Go function", "the model's method", box=None, pad_edge=False)
    for method in overridable_methods():
        table.add_row(method.go_name, str(method))
    console.print(table)
    console.print("\n`volsim new fix METHOD` takes either name.")
