"""The model's run beside the real one."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from volsim._json import Json
from volsim._text import printable
from volsim._tools.confirm.agreement import Comparison
from volsim._tools.confirm.staging import Staged
from volsim._views.story import told
from volsim._views.terminal.printer import Printer, styled
from volsim_models.core.layout import KUBELET

FORMAT = 1
STEADY = 0.9


def confirmation_json(staged: Staged, model: Json, real: Json, rows: list[Comparison]) -> Json:
    return {
        "format": FORMAT,
        "scenario": model["scenario"],
        "kubernetes": model["kubernetes"],
        "outcome": "agrees" if all(row.agrees for row in rows) else "differs",
        "facts": [row._asdict() for row in rows],
        "steadiness": round(staged.steadiness, 2),
        "unstaged": list(map(told, staged.unstaged)),
        "model": model,
        "real": real,
    }


def print_confirmation(
    console: Console, staged: Staged, real: Json, rows: list[Comparison]
) -> None:
    printer, result, differing = (
        Printer(console),
        staged.result,
        sum(not row.agrees for row in rows),
    )
    outcome = (
        f"{differing} of {len(rows)} facts differ" if differing else f"all {len(rows)} facts agree"
    )
    title = f"{result.scenario.title}, beside a real {real['release']}: "
    printer.line((title, "bold"), (outcome, "bold red" if differing else "bold green"))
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
    printer.heading(("The model's verdict: ", ""), styled(result.verdict))
    for signature in result.signatures:
        printer.item("  - ", f"{result.finding(signature).sentences()[0]} ({signature})")
    for step in (each for each in real["steps"] if "error" in each):
        printer.item(
            "A real step failed: ", f"{next(iter(step['step']))}: {step['error']}", "yellow"
        )
    if differing and staged.steadiness < STEADY:
        text = f"in the model too, only {staged.steadiness:.0%} of runs with small delays show it."
        printer.item("This is a narrow race: ", text, "yellow")
    _print_unstaged(printer, staged)
    for driver in (each for each in result.scenario.cluster.drivers if each.profile):
        printer.item("Stood in for: ", f"{driver.name}, by the lab's own {driver.kind} driver.")


def _print_unstaged(printer: Printer, staged: Staged) -> None:
    if staged.unstaged:
        printer.heading(
            ("These happen inside Kubernetes, and cannot be staged from outside:", "bold")
        )
    for each in map(told, staged.unstaged):
        printer.item("  - ", each)


def _shown(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(each.replace("Volume:", " ") for each in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else str(value)
