"""Answers the page's requests. This runs in Pyodide, in a worker."""

import gc
import json
import pkgutil
import time
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

import volsim
from volsim._collector import tune_collector
from volsim._errors import InputError
from volsim._json import Json
from volsim._shell.json_path import values_at
from volsim._site.playground import Playground
from volsim._text import printable
from volsim._views.terminal.progress import REPORT_INSTEAD

if TYPE_CHECKING:
    from volsim._site.lessons import OpenLesson

LESSONS = Path(volsim.__file__).with_name("_lesson_files")
REPORT_PERIOD = 0.2  # seconds
# What needs a terminal, a real cluster or the machine that writes the site.
_NOT_FOR_A_PAGE = (
    *("volsim.__main__", "volsim._tools.confirm.", "volsim._site.build", "volsim._site.packages"),
    *("volsim._shell.terminal", "volsim._learn.presenter"),
)


def import_for_the_shell() -> None:
    """Imports what the shell would only when it first needs it, so that no command is slow."""
    import_module("networkx")
    values_at(".a", {})


def import_everything() -> None:
    """Imports all that a page may come to need, so that the build knows what to compile."""
    import_for_the_shell()
    import_module("quantiphy")
    for module in pkgutil.walk_packages(volsim.__path__, "volsim."):
        if not module.name.startswith(_NOT_FOR_A_PAGE):
            try:
                import_module(module.name)
            except ModuleNotFoundError as error:
                if error.name != "matplotlib":
                    raise


class Backend:
    def __init__(
        self,
        volsim: click.Group,
        post: Callable[[str], None],
        is_asked_to_stop: Callable[[], bool],
    ) -> None:
        """`post` sends the page an event, as JSON, while a request is under way."""
        self._volsim, self._post, self._is_asked_to_stop = volsim, post, is_asked_to_stop
        self._playground = Playground(volsim, self._show)
        self._lesson: OpenLesson | None = None
        self._stopped, self._reported_at = False, 0.0
        gc.freeze()  # imports keep all that they make, so worker.js has turned the collector off
        gc.enable()
        tune_collector()

    def answer(self, request: str) -> str:
        """Carries out a request such as ["lesson.enter", "step"], and returns the reply."""
        name, *arguments = json.loads(request)
        self._stopped = False
        token = REPORT_INSTEAD.set(self._report)
        try:
            return json.dumps({"result": self._method(name)(*arguments)})
        except InputError as error:
            return json.dumps({"error": printable(str(error))})
        except KeyboardInterrupt:
            return json.dumps({"error": "Stopped."})
        except ModuleNotFoundError as error:
            return json.dumps({"error": f"this needs {error.name}, which a browser does not have"})
        finally:
            REPORT_INSTEAD.reset(token)

    def _method(self, name: str) -> Callable[..., object]:
        if name in ("lesson.open", "playground.open_shell"):
            import_for_the_shell()
        if name == "lesson.open":
            return self._open_lesson
        owner, _, method = name.partition(".")
        found: Callable[..., object] = getattr(
            self._lesson if owner == "lesson" else self._playground, method
        )
        return found

    def _open_lesson(self, name: str, position: int | None) -> Json:
        from volsim._site.lessons import OpenLesson

        if self._lesson:
            self._lesson.close()
        self._lesson = OpenLesson(LESSONS / name, self._volsim, self._show, lambda: self._stopped)
        return self._lesson.start(position)

    def _show(self, event: Json) -> None:
        self._post(json.dumps(event))

    def _report(self, text: str, share: float, found: Collection[str]) -> None:
        if time.monotonic() >= self._reported_at + REPORT_PERIOD:
            self._reported_at = time.monotonic()
            self._show({"kind": "progress", "text": text, "share": share, "found": list(found)})
            self._stopped |= self._is_asked_to_stop()
        if self._stopped:
            raise KeyboardInterrupt
