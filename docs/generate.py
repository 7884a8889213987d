"""Writes releases.md from the release table: python docs/generate.py."""

from pathlib import Path

from volsim._views.listing import changes
from volsim_models.releases import MINORS, RECORDED

PAGE = Path(__file__).with_name("releases.md")
PULL = "https://github.com/kubernetes/kubernetes/pull"


def row(change):
    number = f"[{change['pr']}]({PULL}/{change['pr']})" if change["pr"] else ""
    cells = change["release"], number, ", ".join(change["backports"]), change["summary"]
    return f"| {' | '.join(cells)} |"


def page():
    recorded = ", ".join(f"1.{minor}.{patch}" for minor, patch in RECORDED.items())
    others = ", ".join(f"1.{minor}" for minor in MINORS if minor not in RECORDED)
    rows = "\n".join(map(row, changes(None)))
    return f"""# Releases

<!-- Written by docs/generate.py. -->

volsim models 1.{MINORS[0]}, and 1.{MINORS[1]} to 1.{MINORS[-1]}.
Any other release is refused, with the nearest.

- **Checked against a real cluster:** {recorded}. A minor release means that patch.
- **From upstream's source and notes only:** {others}. A minor release means its `.0`.

A full version, such as `1.22.1`, has the backports below that came before it.

## Changes

A release is a set of these changes, which `volsim changes` lists too. `--fix PR` backports one, and
`--revert PR` takes one out. A change with no number comes only with its release, and so do the
three whole designs (26351, 26801 and 69824). Where a change falls between two recorded releases
and has no number, its release is an estimate.

| from | PR | also in | change |
| --- | --- | --- | --- |
{rows}
"""


if __name__ == "__main__":
    PAGE.write_text(page())
