"""The commands of kubectl that change objects. Each comes down to scenario steps."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from volsim._errors import InputError
from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import value_of
from volsim._scenario.reading.manifests import READERS, read_manifest
from volsim._scenario.references import references_to
from volsim._shell.data import Data
from volsim._shell.kubectl import options
from volsim._shell.kubectl.apply import read_files
from volsim._shell.kubectl.kinds import BY_NAME, find, read_wanted
from volsim._shell.narration import stamp
from volsim._shell.shell import Refusal, Shell, pass_shell
from volsim._shell.timing import read_duration
from volsim_models.api import objects
from volsim_models.api.objects import ApiObject, Pod

_FORCED = (
    "Warning: Immediate deletion does not wait for confirmation that the running resource has been"
    " terminated. The resource may continue to run on the cluster indefinitely."
)
_SCALABLE = objects.Deployment | objects.StatefulSet | objects.ReplicaSet
_all_option = click.option("--all", "everything", is_flag=True)


def reference_to(shell: Shell, item: ApiObject) -> str:
    if isinstance(item, objects.VolumeAttachment):
        return "/".join(references_to(item)[1])
    return f"{item.kind}/{shell.session.step_name(item)}"


def chosen(shell: Shell, words: Sequence[str], flags: dict[str, Any]) -> list[ApiObject]:
    wanted, selector = read_wanted(words), flags.get("selector", "")
    if not (all(name for _, name in wanted) or selector or flags.get("everything")):
        raise InputError("give a name" + (", -l LABELS or --all" if "everything" in flags else ""))
    namespace = options.scope(shell, flags.get("namespace"))
    items = find(shell, wanted, namespace, selector, flags.get("ignore_not_found", False))
    if not (items or shell.complaints or flags.get("ignore_not_found")):
        raise Refusal("No resources found")
    return items


def patch_each(
    shell: Shell,
    patches: Sequence[tuple[ApiObject, Data]],
    outcome: str,
    is_unchanged: Callable[[ApiObject], bool] = lambda item: False,
) -> None:
    steps = [{"patch": {"object": reference_to(shell, i), "merge": merge}} for i, merge in patches]
    if not steps:
        return
    holder, before = value_of({"kind": "Scenario", "steps": steps}, "patch"), shell.run.scenario
    performed = shell.perform(shell.session.redacted([holder])[0]["steps"])
    for (item, _), each in zip(patches, performed, strict=True):
        if each.error:
            shell.say(f"Error from server: {each.error}")
            shell.has_failed = True
        else:
            remark = " (no change)" if is_unchanged(item) else ""
            shell.say(f"{BY_NAME[item.kind].naming(item.name)} {outcome}{remark}")
    shell.tell_notes(before.notes)


@click.command()
@options.objects_argument
@options.files_option
@options.namespace_option
@options.selector_option
@_all_option
@click.option("--force", is_flag=True, help="Remove a pod at once.")
@click.option("--grace-period", type=int, default=-1, metavar="0", help="Only 0, with --force.")
@click.option("--wait", is_flag=True, help="Let time pass until the pods have gone.")
@click.option("--timeout", default="2m", metavar="DURATION", help="Of --wait.")
@click.option("--ignore-not-found", is_flag=True)
@pass_shell
def delete(shell: Shell, /, words: tuple[str, ...], files: tuple[str, ...], **flags: Any) -> None:
    """Delete objects. Unlike the real one, it waits only with --wait."""
    force, grace = flags["force"], flags["grace_period"]
    if grace > 0 or (grace == 0 and not force):
        raise InputError("--grace-period: only 0 with --force is modelled")
    items = chosen(shell, words, flags) if words or not files else []
    for document in read_files(shell, files, flags["namespace"]):
        if document["kind"].text() in READERS:
            item = read_manifest(document, Notes())
            wanted = [(BY_NAME[item.kind], item.name)]
            items += find(shell, wanted, item.namespace, quiet=flags["ignore_not_found"])
    names = [reference_to(shell, item) for item in items]
    steps: list[Data] = [{"delete": {"object": n, "force": True} if force else n} for n in names]
    timeout = stamp(read_duration(flags["timeout"], "--timeout"))
    waited = [item for item in items if flags["wait"] and isinstance(item, Pod)]
    gone = {"status": "Gone", "timeout": timeout}
    steps += [{"wait": {"pod": shell.session.step_name(pod), **gone}} for pod in waited]
    performed = shell.perform(steps) if steps else []
    if force and items:
        shell.say(_FORCED)
    for item, each in zip(items, performed, strict=False):
        kind = BY_NAME[item.kind]
        done = f'{kind.name}{kind.suffix} "{item.name}" {"force deleted" if force else "deleted"}'
        shell.say(kind.not_found(item.name) if each.error else done)
    for pod, each in zip(waited, performed[len(items) :], strict=True):
        if each.error and pod.uid in shell.cluster.api.by_uid:
            shell.complain(f"error: timed out waiting for the condition on pods/{pod.name}")


@click.command()
@options.objects_argument
@click.option("--replicas", type=click.IntRange(0), required=True, metavar="N")
@options.namespace_option
@options.selector_option
@_all_option
@pass_shell
def scale(shell: Shell, /, words: tuple[str, ...], replicas: int, **flags: Any) -> None:
    """Set how many pods a workload has."""
    items = chosen(shell, words, flags)
    if others := [item.kind for item in items if not isinstance(item, _SCALABLE)]:
        raise InputError(f"a {others[0]} cannot be scaled")
    patch_each(shell, [(item, {"spec": {"replicas": replicas}}) for item in items], "scaled")


@click.command()
@options.objects_argument
@click.option("--for", "goal", required=True, metavar="delete|condition=Ready")
@click.option("--timeout", default="30s", metavar="DURATION")
@options.namespace_option
@options.selector_option
@_all_option
@pass_shell
def wait(shell: Shell, /, words: tuple[str, ...], goal: str, timeout: str, **flags: Any) -> None:
    """Let time pass until pods run, or have gone."""
    status = {"delete": "Gone", "condition=ready": "Running"}.get(goal.lower())
    items = chosen(shell, words, flags | {"ignore_not_found": status == "Gone"})
    if not status or not all(isinstance(item, Pod) for item in items):
        raise InputError("only pods can be waited for, with --for=delete or --for=condition=Ready")
    goals = {"status": status, "timeout": stamp(read_duration(timeout, "--timeout"))}
    steps = [{"wait": {"pod": shell.session.step_name(item), **goals}} for item in items]
    for item, each in zip(items, shell.perform(steps) if steps else [], strict=True):
        replaced = status == "Gone" and item.uid not in shell.cluster.api.by_uid
        if each.error and not replaced:
            shell.complain(f"error: timed out waiting for the condition on pods/{item.name}")
        else:
            shell.say(f"pod/{item.name} condition met")
