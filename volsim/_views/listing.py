"""The shipped experiments, as a list."""

from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from volsim._scenario.scenario import load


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
        table.add_row(
            "\n".join([row["name"], *variants]), row["kubernetes"], verdict, row["summary"]
        )
    console.print(table)
    console.print("Try `volsim run NAME`, `volsim run NAME/control` or `volsim explore NAME`.")
