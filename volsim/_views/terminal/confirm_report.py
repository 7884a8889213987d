"""Shows the model's run beside the real one."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from volsim._json import Json
from volsim._text import printable
from volsim._tools.confirm.agreement import Comparison
from volsim._tools.confirm.confirmation import Confirmation
from volsim._views.story import describe_departure
from volsim._views.terminal.printer import Printer, styled
from volsim._views.terminal.run_report import print_notes
from volsim_models.core.layout import KUBELET

FORMAT = 1
STEADY = 0.9  # a finding that shows in a smaller share of runs with small delays is a narrow race


def confirmation_json(confirmation: Confirmation) -> Json:
    staged, model, race = confirmation.staged, confirmation.model, confirmation.race
    return {
        "format": FORMAT,
        "scenario": model["scenario"],
        "kubernetes": model["kubernetes"],
        "outcome": confirmation.outcome,
        "facts": [row._asdict() for row in confirmation.rows],
        "tries": confirmation.tries,
        "race": race
        and [
            {"label": list(each.label), "value": each.value, "text": describe_departure(each)}
            for each in race.departures
        ],
        "steadiness": round(staged.steadiness, 2),
        "unstaged": list(map(describe_departure, staged.unstaged)),
        "labAssumed": confirmation.assumed,
        "model": model,
        "real": confirmation.real,
    }


def print_confirmation(console: Console, confirmation: Confirmation) -> None:
    printer, staged, real = Printer(console), confirmation.staged, confirmation.real
    result = staged.result
    _print_miss(printer, confirmation)
    title = f"{result.scenario.title}, beside a real {real['release']}: "
    printer.line((title, "bold"), _headline(confirmation))
    console.print()
    shown = [row for row in confirmation.rows if not (row.agrees and row.is_detail)]
    console.print(_table(shown, console.width))
    if hidden := len(confirmation.rows) - len(shown):
        printer.line((f"{hidden} more facts of claims and volumes agree; --json has them.", "dim"))
    printer.heading(("The model's verdict: ", ""), styled(result.verdict))
    for signature in result.signatures:
        printer.item("  - ", f"{result.finding(signature).sentences()[0]} ({signature})")
    for step in (each for each in real["steps"] if "error" in each):
        text = f"{next(iter(step['step']))}: {step['error']}"
        printer.item("A real step failed: ", text, "yellow")
    if staged.unstaged:
        printer.heading(("These happen inside Kubernetes, and cannot be staged:", "bold"))
    for each in staged.unstaged:
        printer.item("  - ", describe_departure(each))
    console.print()
    print_notes(printer, result.scenario, result.assumed)
    printer.line(("On the real cluster:", "dim"))
    for text in confirmation.assumed:
        printer.item("  - ", text)


def _print_miss(printer: Printer, confirmation: Confirmation) -> None:
    """Says before all else that a difference may be no error of the model."""
    steadiness, tries = confirmation.staged.steadiness, confirmation.tries
    if confirmation.outcome != "differs" or not (confirmation.race or steadiness < STEADY):
        return
    missed = "This try missed" if tries == 1 else f"All {tries} tries missed"
    if confirmation.race:
        text = f"{missed} a race. The model gives what the cluster did with this other timing:"
    else:
        text = (
            f"{missed} what may be a narrow race: in the model too, only {steadiness:.0%} "
            "of the runs with small delays show it."
        )
    printer.item("", text, "bold yellow")
    if confirmation.race:
        for each in confirmation.race.departures:
            printer.item("  - ", describe_departure(each))
    printer.item("", f"--tries {max(5, 2 * tries)} repeats the run until the two agree.")
    printer.console.print()


def _headline(confirmation: Confirmation) -> tuple[str, str]:
    differing, total = len(confirmation.differing), len(confirmation.rows)
    text = f"{differing} of {total} facts differ" if differing else f"all {total} facts agree"
    if confirmation.tries > 1:
        text += f", on try {confirmation.tries}"
    if confirmation.outcome == "undecided":
        left_out = "; ".join(confirmation.staged.result.unmodelled)
        return f"undecided. The model leaves out {left_out}. Apart from that, {text}", "bold yellow"
    return text, "bold red" if differing else "bold green"


def _table(rows: list[Comparison], width: int) -> Table:
    table = Table("", "fact", "the model", "Kubernetes", box=None, pad_edge=False)
    for column in table.columns[1:]:
        column.overflow = "fold"
    for column in table.columns[2:]:
        column.max_width = width // 4
    for row in rows:
        fact = row.fact.replace(f"{KUBELET}/", "")
        cells = ("=" if row.agrees else "≠", fact, _shown(row.model), _shown(row.real))
        table.add_row(*(Text(printable(each)) for each in cells), style="" if row.agrees else "red")
    return table


def _shown(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(each.replace("Volume:", " ") for each in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else str(value)
