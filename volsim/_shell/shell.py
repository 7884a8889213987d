"""What each command is given: the session, where the user is, and where its output goes."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from volsim._engine.actors import Entry
from volsim._scenario.notes import Notes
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


class Login(NamedTuple):
    """Where commands run: on a node, or in a container there."""

    node: str = ""  # empty for the first node
    pod: str = ""  # its UID
    container: str = ""
    directory: str = "/"


class Shell:
    def __init__(
        self,
        session: Session,
        invoke: Callable[["Shell", list[str]], None],
        run_line: Callable[["Shell", str], None],
    ) -> None:
        self.session = session
        # For the commands that run others:
        self.invoke, self.run_line = partial(invoke, self), partial(run_line, self)
        self.logins = [Login()]  # `ssh` and `kubectl exec` add one, and `exit` removes it
        spaces = [item.namespace for item in self.run.scenario.objects if pod_spec_of(item)]
        self.namespace = "default" if "default" in spaces or not spaces else spaces[0]
        self.status, self.over = 0, False
        self.width: int | None = None  # in columns, if the output is not for this terminal
        self.printed: list[str] = []  # by the earlier commands of the line
        # Of the command in hand:
        self.line, self.here_document = "", ""
        self.filtered, self.has_failed = False, False
        self.depth = 0  # how many commands it runs inside of
        self.output: list[str] = []
        self.complaints: list[str] = []  # as on standard error, so that no filter drops them

    @property
    def run(self) -> LiveRun:
        return self.session.run

    @property
    def cluster(self) -> Cluster:
        return self.run.cluster

    @property
    def login(self) -> Login:
        return self.logins[-1]

    @property
    def node(self) -> str:
        hosts = self.cluster.hosts
        return self.login.node if self.login.node in hosts else next(iter(hosts))

    @property
    def container(self) -> Process | None:
        """The first process of the container that the user is in, while that runs."""
        runtime = self.cluster.hosts[self.node].runtime
        running = runtime.running(self.login.pod, self.login.container)
        return running.processes[0] if running else None

    @property
    def prompt(self) -> str:
        login = self.login
        place = self.run.pods.lives[login.pod].pod.name if login.pod else self.node
        if folder := login.directory.rpartition("/")[2]:
            place += f":{printable(folder)}"
        return f"[{stamp(self.run.now)}] {place}$ "

    @contextmanager
    def logged_in(self, login: Login) -> Iterator[None]:
        """Runs the commands inside it at that place, and then comes back."""
        before, self.logins = self.logins, [*self.logins, login]
        try:
            yield
        finally:
            self.logins = before

    def leave_ended_containers(self) -> None:
        while self.login.pod and not self.container:
            self.logins = self.logins[:-1]
            self.remark("The container is not running, so its shell has ended.")
        while self.login.pod and self.cluster.hosts[self.node].trouble():
            self.logins = self.logins[:-1]
            self.remark("The kubelet cannot be reached, so the container's shell has ended.")

    def say(self, *lines: str) -> None:
        self.output += [row for line in lines for row in printable(line).split("\n")]

    def remark(self, text: str) -> None:
        """Says something beside the output, such as what is not modelled."""
        self.complaints.append(printable(text))

    def complain(self, text: str) -> None:
        """Says that the command has failed."""
        self.has_failed = True
        self.remark(text)

    @contextmanager
    def console(self) -> Iterator["Console"]:
        """Gives a console for a view to print on. Views escape control characters themselves."""
        from rich.console import Console

        file = io.StringIO()
        styled = self.width is None and sys.stdout.isatty() and not self.filtered
        plain: Data = {"highlight": False, "markup": False, "emoji": False}
        yield Console(file=file, force_terminal=styled, width=self.width, **plain)
        self.output += file.getvalue().splitlines()

    def perform(self, steps: Sequence[Data], **changes: Any) -> list[Performed]:
        return self.session.perform(self.line, steps, **changes)[0]

    def tell_news(self, entries: Sequence[Entry]) -> None:
        if entries:
            self.say(*narrate(news(self.run.trace, entries[0], entries[-1])))

    def tell_notes(self, before: Notes) -> None:
        """Says what is assumed or not modelled now, and was not before."""
        after = self.run.scenario.notes
        if assumed := [each for each in after.assumed if each not in before.assumed]:
            self.say(f"Assumed: {'; '.join(assumed)}.")
        if unmodelled := [each for each in after.unmodelled if each not in before.unmodelled]:
            self.say(f"Not modelled: {'; '.join(unmodelled)}.")

    def tell_errors(self, performed: Iterable[Performed]) -> None:
        for each in performed:
            if isinstance(each.error, FalseAssertionError):
                self.say(f"assert: false: {each.error}")
                self.status = max(self.status, 1)
            elif each.error:
                verb = f"{each.step.verb}: "
                self.say(verb + str(each.error).removeprefix(verb))
            self.has_failed |= bool(each.error)


pass_shell = click.make_pass_decorator(Shell)
