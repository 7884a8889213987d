"""The timeline as a picture."""

from volsim._views.timeline import Timeline


def render(timeline: Timeline, format: str) -> bytes:
    """`format` is png, svg or pdf."""
    raise NotImplementedError
