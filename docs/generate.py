"""Writes the pages that follow from the code: python docs/generate.py."""

import sys
import textwrap
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from volsim._fixes.surface import introduced_by, offered_classes, patchable_classes
from volsim._tools.new_fix import usage
from volsim._views.terminal.listing import changes
from volsim.model import ActualState, Client, DesiredState, KubeletFiles, NodeFiles
from volsim_models.core.causes.catalogue import entries
from volsim_models.core.lifecycles import LIFECYCLES
from volsim_models.core.releases import GATES, MINORS, RECORDED

PULL = "https://github.com/kubernetes/kubernetes/pull"


def row(change):
    number = f"[{change['pr']}]({PULL}/{change['pr']})" if change["pr"] else ""
    cells = change["release"], number, ", ".join(change["backports"]), change["summary"]
    return f"| {' | '.join(cells)} |"


def releases():
    recorded = ", ".join(f"1.{minor}.{patch}" for minor, patch in RECORDED.items())
    others = ", ".join(f"1.{minor}" for minor in MINORS if minor not in RECORDED)
    rows = "\n".join(map(row, changes(None)))
    gates = "\n".join(
        f"| `{name}` | 1.{first} | 1.{change.first_minor} | 1.{locked} | {change.summary} |"
        for name, (change, first, locked, _) in GATES.items()
    )
    return f"""# Releases

<!-- Written by docs/generate.py. -->

volsim models 1.{MINORS[0]}, and 1.{MINORS[1]} to 1.{MINORS[-1]}.
Any other release is refused, with the nearest.

- **Can be run as a real cluster:** {recorded}. A minor release means that patch.
  [Fidelity](fidelity.md#against-real-clusters) says how many of them the tests have recordings of.
- **From upstream's source and reports only:** {others}. A minor release means its `.0`.

A full version, such as `1.22.1`, has the backports below that came before it. Some of their
patches are from release notes, and others are inferred from the date of the cherry-pick.

## Changes

A release is a set of these changes, which `volsim changes` lists too. `--fix PR` backports one, and
`--revert PR` takes one out. A change with no number comes only with its release, and so do the
three whole designs (26351, 26801 and 69824). Where a change falls between two recorded releases
and has no number, its release is an estimate.

| from | PR | also in | change |
| --- | --- | --- | --- |
{rows}

## Feature gates

A Scenario's `featureGates` turns these on or off, in every component at once. Any other gate makes
the verdict `undecided`. Before 1.27 a real cluster has `ReadWriteOncePod` off, so a run that
needs it lists it as assumed.

| gate | from | on in the model from | always on from | change |
| --- | --- | --- | --- | --- |
{gates}
"""


def class_section(owner):
    methods = sorted(introduced_by(owner), key=lambda each: not each.go_name)
    cells = [(usage(m, ""), m.go_name or "(call only)", summary(m.function)) for m in methods]
    rows = ["| `{}` | {} | {} |".format(*each) for each in cells]
    parents = [each.__name__ for each in owner.__mro__[1:] if each in offered_classes()]
    also = f" It has the methods of `{parents[0]}`." if parents else ""
    table = ["", "| method | in Go | notes |", "| --- | --- | --- |", *rows] if rows else []
    about = " ".join(owner.__doc__.split())  # it names the attributes that a fix may use
    return "\n".join([f"### {owner.__name__}", "", about + also, *table])


def summary(documented):
    return " ".join((documented.__doc__ or "").split("\n\n")[0].split())


def overridable():
    sections = "\n\n".join(map(class_section, patchable_classes()))
    caches = "\n\n".join(
        map(class_section, (DesiredState, ActualState, Client, NodeFiles, KubeletFiles))
    )
    return f"""# What a fix may use

<!-- Written by docs/generate.py. -->

Everything on this page is imported from `volsim.model`, and keeps working in later releases.
[Fixes](fixes.md) shows how to use it. A method that names a Go function may be overridden.
One that is shown with `yield from` takes time.

## Classes to subclass

A subclass of a driver's service with `driver = "NAME"` applies to that driver alone.

{sections}

## What they have

`name` is a volume's unique name, and `uid` a pod's UID. The events are `mounted`, `unmounted`,
`outcome unknown`, `failed for good` and `unmount failed`.

{caches}

## Arguments

| class | public attributes |
| --- | --- |
| `PodVolume` (`use`) | `name` (the unique one), `outer_name`, `pod`, `spec`, `path`, `attachable` |
| `AttachedVolume` | `name`, `spec`, `pods` (its keys are UIDs), `device_may_be_mounted` |
| `VolumeSpec` | `name`, `read_only`, `access_modes` |
| `Pod` | `name`, `namespace`, `uid`, `deleting` |
| `Volume` (the controller's) | `name`, `unique_name` |
| each API object | `name`, `key`, `uid`, `deleting`, `finalizers` |
| `VolumeAttachment` | `volume`, `node`, `attached`, `attach_error`, `detach_error` |
| `Node` | `ready`, `volumes_in_use`, `volumes_attached` |
| `PersistentVolume` | `phase`, `claim` (its key), `claim_uid`, `reclaim_policy`, `capacity` |
| | `provisioned_by` (empty if it is static), `pre_resize_capacity`, `csi_driver` |
| `Claim` (a PersistentVolumeClaim) | `phase`, `volume`, `request`, `storage_class` |
| | `selected_node`, `capacity`, `allocated`, `resize_status`, `conditions` |
| | `access_modes`, `skips_node_expansion` (the annotation) |
| `StorageClass` | `provisioner`, `reclaim_policy`, `waits_for_consumer` |
| `PodSync` | `pod` |
| `MountInfo` | `point`, `root`, `device`, `volume` |
| `OperationKey(volume, pod="", node="")` | `volume`, `pod`, `node` |
| `Found` | `uid`, `name` |
| `Call` | `method`, `node`, `volume`, `pod`, `request` |
| `Request` | `volume_id`, `staging_target_path`, `target_path`, `volume_capability`, `readonly` |
| | `publish_context`, `volume_context`, `secrets` (digests stand for the values) |
| `CreateVolumeRequest` | `name`, `required_bytes`, `volume_capabilities`, `parameters` |
| | `preferred_topologies` (each has labels; the best is first) |
| `ExpandVolumeRequest` | `required_bytes`, `volume_path` |
| `CreatedVolume(volume_id, volume_context, topology)` | those three |
| `RpcError(code, description)` | `code`, such as `"Aborted"`; `description` |
| `VolumeCapability` | `access_mode`, such as `"SINGLE_NODE_WRITER"`; `fs_type`, `mount_flags` |
| `Store` (what lies behind a volume) | `name`, `handle`, `attached` (its keys are nodes) |
| `Occasion` | `FIRST`, `REMOUNT`, `FOUND` |
| `Place` | `path` |
| `Failure(message)`, a Go error | `message` |
| `UncertainProgress`, `TransientFailure`, `NotFoundError` | as `Failure`, of which they are kinds |

`Pause(name)`, `Sleep(duration)`, `SECOND`, `MINUTE`, `patiently` and the type `Steps` are for
[waiting](fixes.md#3-translate-the-patch). `Pause(name, Spread(typical, least, most))` gives a pause
other times than the usual 0 to 3 s.
"""


def diagram(lifecycle):
    """In Mermaid. Events that lead the same way share an arrow."""
    ids = {state: state.replace(" ", "_") for state in lifecycle.table}
    lines = [f'state "{state}" as {name}' for state, name in ids.items() if name != state]
    lines.append(f"[*] --> {next(iter(ids.values()))}")
    for state, events in lifecycle.table.items():
        for target in dict.fromkeys(events.values()):
            label = ", ".join(event for event in events if events[event] == target)
            lines.append(f"{ids[state]} --> {ids[target]}: {label}")
    return "\n  ".join(["stateDiagram-v2", "direction LR", *lines])


def lifecycles():
    sections = "\n".join(
        f"## The {each.name}\n\nKept by {each.keeper}.\n\n```mermaid\n{diagram(each)}\n```\n"
        for each in LIFECYCLES
    )
    return f"""# Lifecycles

<!-- Written by docs/generate.py. -->

Each diagram is drawn from a table in [lifecycles.py](../models/volsim_models/core/lifecycles.py),
which the model enforces as it runs. A table covers every release, so an old one may never reach a
state.
[`--html`](page.md) shows the same machines, with the current states lit.

A state is what its keeper believes, and that can differ from the truth. `uncertain` means that a
call may or may not have taken effect. `found` means that the keeper has restarted, and has come
upon traces of the volume.

{sections}"""


def cause_rows(group):
    """One row for each kind of cause."""
    by_kind = defaultdict(list)
    for entry in group:
        by_kind[entry.kind].append(entry)
    for kind, alike in by_kind.items():
        sentences = "<br>".join(dict.fromkeys(each.sentence for each in alike))
        checks = dict.fromkeys(f"`{each.check.command}`" for each in alike if each.check)
        mends = dict.fromkeys(mend.value for each in alike for mend in each.mends)
        cells = f"`{kind}`", sentences, "<br>".join(checks), "; ".join(mends)
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def causes():
    roots = [each for each in entries() if each.explains]
    sections = []
    for module, group in groupby(roots, lambda each: each.__module__):
        rows = "\n".join(cause_rows(group))
        title = module.rpartition(".")[2].replace("_", " ").capitalize()
        head = "| kind | says | check | mend |\n| --- | --- | --- | --- |"
        sections.append(f"## {title}\n\n{summary(sys.modules[module])}\n\n{head}\n{rows}\n")
    body = "\n".join(sections)
    links = {each.kind for each in entries()} - {each.kind for each in roots}
    others = textwrap.fill(
        ", ".join(f"`{kind}`" for kind in sorted(links)), 120, break_on_hyphens=False
    )
    return f"""# Causes

<!-- Written by docs/generate.py. -->

A finding's chain ends in one of these root causes, and the kind is the second half of its
signature. A check only reads, and shows whether a real cluster has the cause. Each mend is
[tried on a replay](commands.md#remedies).

{body}
## Links

These kinds lie on the way from a symptom to a root cause:

{others}.
"""


PAGES = {
    "causes.md": causes,
    "lifecycles.md": lifecycles,
    "releases.md": releases,
    "overridable.md": overridable,
}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page())
