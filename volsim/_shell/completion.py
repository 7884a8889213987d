"""Completes commands, flags, names and paths when Tab is pressed."""

import glob
import os
import re
from collections.abc import Iterable

import click

from volsim._scenario.steps.registry import STEPS
from volsim._shell.commands import COMMANDS
from volsim._shell.filters import FILTERS
from volsim._shell.interpreter import ALIASES
from volsim._shell.kubectl.executing import TOOLS, TOOLS_FOR_MOUNTS
from volsim._shell.kubectl.kinds import BY_NAME, KINDS, SPELLINGS, Kind
from volsim._shell.node.command import FILE_TOOLS, MOUNT_TOOLS
from volsim._shell.node.paths import Files
from volsim._shell.node.services import VERBS
from volsim._shell.shell import Shell
from volsim._shell.why import names_to_ask_about
from volsim_models.world.components import ComponentName, Part


def last_word(text: str) -> str:
    return re.split(r"[ |;&]", text)[-1]


def completions(shell: Shell, text: str) -> list[str]:
    """Returns the words that may replace the last word of `text`, which is empty after a space."""
    text = re.split(";|&&", text)[-1]
    *before, last = text.rpartition("|")[2].split(" ")
    words = [word for word in before if word not in ("", "sudo", "-")]
    if "|" in text:
        offered: Iterable[str] = () if words else FILTERS
    else:
        offered = _offered(shell, words, last, shell.node)
    return sorted({each for each in offered if each.startswith(last) and each.isprintable()})


def _offered(shell: Shell, words: list[str], last: str, node: str) -> Iterable[str]:
    if not words:
        return [*COMMANDS, *(f"{verb}:" for verb in STEPS if verb not in COMMANDS)]
    name, hosts = ALIASES.get(words[0], words[0]), shell.cluster.hosts
    if name == "ssh" and words[1:]:
        return _offered(shell, words[2:], last, words[1] if words[1] in hosts else node)
    if not (command := COMMANDS.get(name)):
        return _for_step(shell, name.rstrip(":")) if len(words) == 1 else ()
    if isinstance(command, click.Group):
        return _for_kubectl(shell, command, words[1:], last)
    if last.startswith("-"):
        return _flags(command)
    if name == "ssh" or words[-1] == "--node":
        return hosts
    match name, len(words):
        case "help", 1:
            return [*COMMANDS, *STEPS]
        case "help", 2:
            return getattr(COMMANDS.get(words[1]), "commands", ())
        case "why", 1:
            return names_to_ask_about(shell)
        case (("save" | "plot"), _):
            return _files(last)
        case "systemctl", 1:
            return VERBS
        case "crictl", 1:
            return "ps", "pods"
        case (("systemctl" | "journalctl"), _):
            return ["kubelet"] if name == "systemctl" or words[-1] == "-u" else ()
    if command not in (*FILE_TOOLS, *MOUNT_TOOLS) or not hosts[node].kernel.running:
        return ()
    return _paths(Files(shell, None if node == shell.node else node), last)


def _flags(command: click.Command) -> list[str]:
    shown = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    return [flag for each in shown for flag in each.opts]


def _for_kubectl(shell: Shell, kubectl: click.Group, words: list[str], last: str) -> Iterable[str]:
    if not words:
        return kubectl.commands
    verb, *rest = words
    if not (command := kubectl.commands.get(verb)):
        return ()
    if "--" in rest:
        return (*TOOLS, *TOOLS_FOR_MOUNTS, "sh") if rest[-1] == "--" else ()
    if last.startswith("-"):
        return _flags(command)
    match words[-1]:
        case "-f" | "--filename":
            return _files(last)
        case "-o" | "--output":
            return "wide", "name", "yaml", "json", "jsonpath="
        case "-n" | "--namespace":
            return [item.namespace for item in shell.cluster.api.everything() if item.namespace]
        case "rollout":
            return "restart", "status"
    if verb in ("drain", "cordon", "uncordon", "exec"):
        return _names(shell, BY_NAME["pod" if verb == "exec" else "node"])
    spelt, slash, _ = last.partition("/")
    if slash and spelt in SPELLINGS:
        return [f"{spelt}/{name}" for name in _names(shell, SPELLINGS[spelt])]
    if kind := next((SPELLINGS[word] for word in rest if word in SPELLINGS), None):
        return _names(shell, kind)
    return [each.plural for each in KINDS] + [each.short for each in KINDS if each.short and last]


def _for_step(shell: Shell, verb: str) -> Iterable[str]:
    hosts = shell.cluster.hosts
    match verb:
        case "apply":
            return [f"{item.kind}/{item.name}" for item in shell.run.scenario.objects]
        case "delete":
            return [f"{kind.name}/{name}" for kind in KINDS for name in _names(shell, kind)]
        case "drain":
            return hosts
        case "start" | "stop" | "restart":
            volumes = _names(shell, BY_NAME["persistentvolume"])
            return [
                str(ComponentName(part, node, volume))
                for part in Part
                for node in (hosts if part.is_on_node else [""])
                for volume in (volumes if part.serves_volume else [""])
            ]
    return ()


def _names(shell: Shell, kind: Kind) -> list[str]:
    return [item.name for item in shell.cluster.api.all(kind.model)] if kind.model else []


def _files(start: str) -> list[str]:
    return [
        each + ("/" if os.path.isdir(each) else "") for each in glob.glob(glob.escape(start) + "*")
    ]


def _paths(files: Files, start: str) -> list[str]:
    folder, slash, _ = start.rpartition("/")
    paths = [folder + slash + name for name in files.names_in(folder + slash)]
    return [path + ("/" if files.names_in(path) else "") for path in paths]
