"""Errors that carry both upstream's text and, in plain words, what lies behind it."""

from typing import NamedTuple, Self

Goal = tuple[str, ...]  # something that ought to happen; `waits` lists the kinds


class Cause(NamedTuple):
    """One link in a chain from a symptom to its root."""

    text: str
    kind: str = ""  # what sort of root cause this is, without names or times; part of a signature
    about: tuple[str, ...] = ()  # the thing concerned, such as ("holder", "backup")
    waits_for: Goal = ()  # where the chain goes on, if that is blocked too


Causes = tuple[Cause, ...]


class Failure(Exception):
    """A Go error."""

    def __init__(self, message: str, *causes: Cause) -> None:
        super().__init__(message)
        self.message = message
        self.causes = causes

    def within(self, context: str, *causes: Cause) -> Self:
        """Put `context: ` before the message, and these causes before the earlier ones."""
        self.message = f"{context}: {self.message}"
        return self.because(*causes)

    def because(self, *causes: Cause) -> Self:
        """Put these causes, which are nearer to the symptom, before the earlier ones."""
        self.causes = causes + self.causes
        return self

    def __str__(self) -> str:
        return self.message


class UncertainProgress(Failure):
    """UncertainProgressError: the work may have been done, or may still be going on."""


class TransientFailure(Failure):
    """TransientOperationFailure: nothing was tried, so nothing has changed."""


class RunawayError(Exception):
    """Something grows for real, beyond what can be simulated. It ends the run."""

    def __init__(self, *causes: Cause) -> None:
        super().__init__(causes[0].text)
        self.causes = causes
