"""A fix or a driver, as a value that can be sent to another process."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import lru_cache, wraps
from types import GeneratorType
from typing import Any, NamedTuple

from attrs import Factory, define, frozen

from volsim._errors import InputError
from volsim_models.core.causes.symptoms import OverrideCalledWithoutEnd, OverrideRaised
from volsim_models.core.errors import Failure, RunawayError
from volsim_models.core.protocol import Now, Pause, Sleep, Steps, Until

MOST_CALLS = 300_000  # of one override in one run
IN_PROPERTY = "in the property"  # the note on an error that no fix is to blame for


class Override(NamedTuple):
    """One overriding method of a fix or a driver."""

    patch: str
    method: str


@define
class OverrideCalls:
    """The calls of overrides in one run."""

    now: Now
    # For a replay without an override: after how many calls the model's own method takes over.
    limits: Mapping[Override, int] = Factory(dict)
    times: dict[Override, list[int]] = Factory(dict)

    def admit(self, override: Override) -> bool:
        """Counts a call, unless the override is past its limit."""
        times = self.times.setdefault(override, [])
        if len(times) == self.limits.get(override):
            return False
        if len(times) == MOST_CALLS:
            raise RunawayError(OverrideCalledWithoutEnd(*override, MOST_CALLS))
        times.append(self.now())
        return True


CALLS: ContextVar[OverrideCalls] = ContextVar("calls")  # of the run at hand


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
        return _load(self)[0]

    @property
    def classes(self) -> tuple[type, ...]:
        return _load(self)[1]

    @property
    def overrides(self) -> list[str]:
        """Such as Mounter.unmount."""
        return _load(self)[2]

    @property
    def drivers(self) -> list[str]:
        """The names of the CSI drivers that its classes confine themselves to."""
        return [name for each in self.classes if (name := getattr(each, "driver", ""))]


def blame(error: BaseException, patches: Iterable[Patch]) -> BaseException:
    """An error for the user, at the last line of theirs that ran."""
    files = {patch.file: patch for patch in patches}
    stack = traceback.extract_tb(error.__traceback__)
    frames = [each for each in stack if each.filename in files]
    if isinstance(error, InputError) or IN_PROPERTY in str(getattr(error, "__notes__", "")):
        return error
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    if not frames:
        return InputError(f"{', '.join(files)}: with this in place, the model fails with {what}")
    file, line, function, _ = frames[-1]
    who = "the file" if function == "<module>" else function
    if type(error).__name__ == "WouldBlock":
        what = "a call that can hang on a dead server; make it with `yield from patiently(...)`"
        return InputError(f"{file}:{line}: {who} makes {what}")
    return InputError(f"{file}:{line}: {who} raised {what}")


@lru_cache(maxsize=64)
def _load(patch: Patch) -> tuple[dict[str, Any], tuple[type, ...], list[str]]:
    from volsim._fixes.vetting import vet  # it imports all that a fix may

    namespace: dict[str, Any] = {"__name__": "volsim_fix", "__file__": patch.file}
    try:
        exec(compile(patch.source, patch.file, "exec"), namespace)
    except SyntaxError as error:
        raise InputError(f"{patch.file}:{error.lineno or 1}: not Python: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise blame(error, [patch]) from error
    overriding, names = vet(patch.file, patch.source, namespace), []
    for subclass, methods in overriding.items():
        for method in methods:
            waits = inspect.isgeneratorfunction(method.function)
            setattr(subclass, method.name, _counted(patch, subclass, method.name, waits))
            names.append(str(method))
    return namespace, tuple(overriding), names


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
        if not (isinstance(wait, Pause | Sleep | Until) or hasattr(wait, "poke")):
            frame, hint = steps.gi_frame, "a Pause or a Sleep, or `yield from` a method"
            assert frame
            where = f"{frame.f_code.co_filename}:{frame.f_lineno}: {frame.f_code.co_name}"
            raise InputError(f"{where} yields {wait!r:.40}; yield {hint}")
        value = yield wait
