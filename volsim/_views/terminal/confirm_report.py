"""The model's run beside the real one."""

from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from volsim._text import printable
from volsim._tools.confirm.agreement import Comparison
from volsim._tools.confirm.staging import Staged
from volsim._views.terminal.printer import Page, styled
from volsim_models.core.layout import KUBELET

FORMAT = 1
STEADY = 0.9
Json = dict[str, Any]


def confirmation_json(staged: Staged, model: Json, real: Json, rows: list[Comparison]) -> Json:
    return {
        "format": FORMAT,
        "scenario": model["scenario"],
        "kubernetes": model["kubernetes"],
        "outcome": "agrees" if all(row.agrees for row in rows) else "differs",
        "facts": [row._asdict() for row in rows],
        "steadiness": round(staged.steadiness, 2),
        "unstaged": staged.unstaged,
        "model": model,
        "real": real,
    }


def print_confirmation(
    console: Console, staged: Staged, real: Json, rows: list[Comparison]
) -> None:
    page, result, differing = Page(console), staged.result, sum(not row.agrees for row in rows)
    outcome = (
        f"{differing} of {len(rows)} facts differ" if differing else f"all {len(rows)} facts agree"
    )
    title = f"{result.scenario.title}, beside a real {real['release']}: "
    page.line((title, "bold"), (outcome, "bold red" if differing else "bold green"))
    table = Table("", "fact", "the model", "Kubernetes", box=None, pad_edge=False)
    for column in table.columns[1:]:
        column.overflow = "fold"
    for column in table.columns[2:]:
        column.max_width = console.width // 4
    for row in rows:
        cells = (
            "=" if row.agrees else "≠",
            row.fact.replace(f"{KUBELET}/", ""),
            _shown(row.model),
            _shown(row.real),
        )
        table.add_row(*(Text(printable(each)) for each in cells), style="" if row.agrees else "red")
    console.print()
    console.print(table)
    page.heading(("The model's verdict: ", ""), styled(result.verdict))
    for signature in result.signatures:
        page.item("  - ", f"{result.finding(signature).causes[0].text} ({signature})")
    for step in (each for each in real["steps"] if "error" in each):
        page.item("A real step failed: ", f"{next(iter(step['step']))}: {step['error']}", "yellow")
    if differing and staged.steadiness < STEADY:
        text = f"in the model too, only {staged.steadiness:.0%} of runs with small delays show it."
        page.item("This is a narrow race: ", text, "yellow")
    _print_unstaged(page, staged)
    for driver in (each for each in result.scenario.cluster.drivers if each.profile):
        page.item("Stood in for: ", f"{driver.name}, by the lab's own {driver.kind} driver.")


def _print_unstaged(page: Page, staged: Staged) -> None:
    if staged.unstaged:
        page.heading(("These happen inside Kubernetes, and cannot be staged from outside:", "bold"))
    for each in staged.unstaged:
        page.item("  - ", each)


def _shown(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(each.replace("Volume:", " ") for each in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else str(value)
