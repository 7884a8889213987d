"""A fix or a driver, as a value that can be sent to another process."""

import ast
import inspect
import traceback
from collections.abc import Callable, Container, Iterable
from functools import lru_cache, wraps
from types import GeneratorType
from typing import Any, NamedTuple

from attrs import frozen

from volsim._errors import InputError
from volsim._fixes.calls import CALLS, LineCounter, Override
from volsim._fixes.lines import ON_LINE, ON_LOOP, instrument
from volsim_models.core.causes.symptoms import OverrideRaised
from volsim_models.core.errors import Failure
from volsim_models.core.protocol import Pause, Sleep, Spread, Steps, Until, whole_milliseconds

IN_PROPERTY = "in the property"  # the note on an error that no fix is to blame for


class _Loaded(NamedTuple):
    namespace: dict[str, Any]
    classes: tuple[type, ...]
    overrides: list[str]
    lines: frozenset[int]
    immediate: set[str]  # the names of the overrides that cannot wait


@frozen
class Patch:
    name: str
    file: str
    source: str
    is_fix: bool = True  # or a driver, which `check` has on both of its sides

    @property
    def role(self) -> str:
        return "fix" if self.is_fix else "driver"

    @property
    def namespace(self) -> dict[str, Any]:
        return _load(self).namespace

    @property
    def classes(self) -> tuple[type, ...]:
        return _load(self).classes

    @property
    def overrides(self) -> list[str]:
        """The methods that it overrides, such as Mounter.unmount."""
        return _load(self).overrides

    @property
    def lines(self) -> frozenset[int]:
        """The lines on which its functions' statements begin."""
        return _load(self).lines

    @property
    def drivers(self) -> list[str]:
        """The names of the CSI drivers that its classes confine themselves to."""
        return [name for each in self.classes if (name := getattr(each, "driver", ""))]


def blame(
    error: BaseException, patches: Iterable[Patch], last_line: tuple[str, int] | None = None
) -> BaseException:
    """Returns an error for the user, at the last line of theirs that ran."""
    files = {patch.file: patch for patch in patches}
    frames = _frames_in(files, error)
    if isinstance(error, InputError) or IN_PROPERTY in str(getattr(error, "__notes__", "")):
        return error
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    if not frames and last_line:
        return InputError(f"{last_line[0]}:{last_line[1]}: after this, the model fails with {what}")
    if not frames:
        return InputError(f"{', '.join(files)}: with this in place, the model fails with {what}")
    file, line, function, _ = frames[-1]
    who = "the file" if function == "<module>" else function
    if type(error).__name__ == "WouldBlock":
        what = "a call that can hang on a dead server; make it with `yield from patiently(...)`"
        return InputError(f"{file}:{line}: {who} makes {what}")
    if isinstance(error, AttributeError) and type(error.obj).__module__.startswith("volsim_models"):
        what += "; docs/overridable.md lists what a fix may use"
    return InputError(f"{file}:{line}: {who} raised {what}")


def hang_in_override(error: BaseException, patches: Iterable[Patch]) -> str:
    """Describes a call that hangs in an override that has no way to wait, if this is one."""
    by_file = {patch.file: patch for patch in patches}
    own = _frames_in(by_file, error)
    if not own or own[0].name not in _load(by_file[own[0].filename]).immediate:
        return ""
    place = f"line {own[-1].lineno} of {by_file[own[-1].filename].name}"
    return f"a hang in {own[0].name}, where {place} waits for a server that does not answer"


def _frames_in(files: Container[str], error: BaseException) -> list[traceback.FrameSummary]:
    """Returns the error's frames that lie in these files, the outermost first."""
    return [each for each in traceback.extract_tb(error.__traceback__) if each.filename in files]


def execute(patch: Patch, namespace: dict[str, Any]) -> frozenset[int]:
    """Runs the file, instrumented, and returns the lines that it will report."""
    counter = LineCounter(patch.name, patch.file)
    namespace |= {ON_LINE: counter.on_line, ON_LOOP: counter.on_loop}
    try:
        tree, lines = instrument(ast.parse(patch.source, patch.file))
        exec(compile(tree, patch.file, "exec"), namespace)
    except SyntaxError as error:
        raise InputError(f"{patch.file}:{error.lineno or 1}: not Python: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise blame(error, [patch]) from error
    return lines


@lru_cache(maxsize=64)
def _load(patch: Patch) -> _Loaded:
    from volsim._fixes.vetting import vet  # it imports all that a fix may

    namespace: dict[str, Any] = {"__name__": "volsim_fix", "__file__": patch.file}
    lines = execute(patch, namespace)
    overriding, names, immediate = vet(patch.file, patch.source, namespace), [], set()
    for subclass, methods in overriding.items():
        for method in methods:
            waits = inspect.isgeneratorfunction(method.function)
            setattr(subclass, method.name, _counted(patch, subclass, method.name, waits))
            names.append(str(method))
            if not waits:
                immediate.add(method.name)
    return _Loaded(namespace, tuple(overriding), names, lines, immediate)


def _counted(patch: Patch, subclass: type, name: str, waits: bool) -> Callable[..., Any]:
    """Wraps an override to count its calls. One of a method that waits need not wait itself."""
    override, key = getattr(subclass, name), Override(patch.name, name)

    @wraps(override)
    def call(self: object, *arguments: Any, **named: Any) -> Any:
        if CALLS.get().admit(key):
            return override(self, *arguments, **named)
        return getattr(super(subclass, self), name)(*arguments, **named)

    @wraps(override)
    def steps(*arguments: Any, **named: Any) -> Steps[Any]:
        try:
            result = call(*arguments, **named)
            return (yield from _checked(result)) if inspect.isgenerator(result) else result
        except Failure as error:
            if not error.causes and _raised_in(error) == patch.file:
                error.because(OverrideRaised(patch.role, patch.name, name, error.message))
            raise

    return steps if waits else call


def _raised_in(error: Exception) -> str:
    """The name of the file whose code raised it."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame.f_code.co_filename


def _checked(steps: "GeneratorType[Any, Any, Any]") -> Steps[Any]:
    """Passes its waits on, and refuses anything else that it yields."""
    value = None
    while True:
        try:
            wait = steps.send(value)
        except StopIteration as end:
            return end.value
        try:
            wait = _valid(wait)
        except TypeError as error:
            raise InputError(f"{_place_of(steps)} yields {_named(wait)}; {error}") from None
        value = yield wait


def _valid(wait: Any) -> Any:
    """Returns the wait with its times as integers, or raises TypeError."""
    if isinstance(wait, Sleep):
        return Sleep(whole_milliseconds(wait.duration), wait.purpose)
    if isinstance(wait, Pause):
        if not (isinstance(wait.site, str) and isinstance(wait.spread, Spread)):
            raise TypeError("a Pause takes a name, and may take a Spread")
        if all(type(each) is int for each in wait.spread[:3]):
            return wait
        typical, least, most = map(whole_milliseconds, wait.spread[:3])
        return wait._replace(spread=Spread(typical, least, most, wait.spread.kind))
    if isinstance(wait, Until) or hasattr(wait, "poke"):
        return wait
    raise TypeError("yield a Pause or a Sleep, or `yield from` a method")


def _named(wait: object) -> str:
    return f"a {type(wait).__name__}" if isinstance(wait, Pause | Sleep) else f"{wait!r:.40}"


def _place_of(steps: "GeneratorType[Any, Any, Any]") -> str:
    """Returns the file, line and function at which the user's innermost generator stands."""
    while inspect.isgenerator(inner := steps.gi_yieldfrom):
        if inner.gi_code.co_filename != steps.gi_code.co_filename:
            break
        steps = inner
    assert steps.gi_frame
    return f"{steps.gi_code.co_filename}:{steps.gi_frame.f_lineno}: {steps.gi_code.co_name}"
