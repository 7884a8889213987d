"""What each command is given: the session, where the user is, and where its output goes."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from volsim._engine.engine import Entry
from volsim._shell.data import Data
from volsim._shell.live import LiveRun
from volsim._shell.narration import narrate, news, stamp
from volsim._shell.session import Session
from volsim._sim.context import FalseAssertionError
from volsim._sim.script import Performed
from volsim._text import printable
from volsim_models.api.objects import pod_spec_of
from volsim_models.linux.process import Process
from volsim_models.world.cluster import Cluster

if TYPE_CHECKING:
    from rich.console import Console


class Refusal(Exception):
    """What a real tool would print as it fails. The command itself was sound."""


class Shell:
    def __init__(self, session: Session, invoke: Callable[["Shell", list[str]], None]) -> None:
        self.session = session
        self.invoke = partial(invoke, self)  # for the commands that run others
        self.logins: list[str] = []  # the nodes that `ssh` has led to
        self.container: Process | None = None  # during `kubectl exec`
        spaces = [item.namespace for item in self.run.scenario.objects if pod_spec_of(item)]
        self.namespace = "default" if "default" in spaces or not spaces else spaces[0]
        self.status, self.over = 0, False
        # Of the command in hand:
        self.line, self.here_document, self.filtered = "", "", False
        self.output: list[str] = []
        self.complaints: list[str] = []  # as on standard error, so that no filter drops them

    @property
    def run(self) -> LiveRun:
        return self.session.run

    @property
    def cluster(self) -> Cluster:
        return self.run.cluster

    @property
    def node(self) -> str:
        hosts = self.cluster.hosts
        return self.logins[-1] if self.logins and self.logins[-1] in hosts else next(iter(hosts))

    @property
    def prompt(self) -> str:
        return f"[{stamp(self.run.now)}] {self.node}$ "

    def say(self, *lines: str) -> None:
        self.output += [row for line in lines for row in printable(line).split("\n")]

    def complain(self, text: str) -> None:
        self.complaints.append(printable(text))

    @contextmanager
    def console(self) -> Iterator["Console"]:
        """Gives a console for a view to print on. Views escape control characters themselves."""
        from rich.console import Console

        file, styled = io.StringIO(), sys.stdout.isatty() and not self.filtered
        yield Console(file=file, force_terminal=styled, highlight=False, markup=False, emoji=False)
        self.output += file.getvalue().splitlines()

    def perform(self, steps: Sequence[Data], **changes: Any) -> list[Performed]:
        return self.session.perform(self.line, steps, **changes)[0]

    def tell_news(self, entries: Sequence[Entry]) -> None:
        if entries:
            self.say(*narrate(news(self.run.trace, entries[0], entries[-1])))

    def tell_errors(self, performed: Iterable[Performed]) -> None:
        for each in performed:
            if isinstance(each.error, FalseAssertionError):
                self.say(f"assert: false: {each.error}")
                self.status = max(self.status, 1)
            elif each.error:
                verb = f"{each.step.verb}: "
                self.say(verb + str(each.error).removeprefix(verb))


pass_shell = click.make_pass_decorator(Shell)
