"""The step that writes a file."""

from typing import TYPE_CHECKING

from attrs import frozen

from volsim._scenario.reading.document import Value
from volsim._scenario.steps import arguments as types
from volsim._scenario.steps.base import Step, argument

if TYPE_CHECKING:
    from volsim._scenario.steps.reader import StepReader


@frozen
class WriteStep(Step):
    """Replace a file's content, or create the file, in a container or on a host."""

    verb = "write"
    example = "{node: node-1, path: /tmp/note, text: hello}"
    needs_one_of = ("pod",), ("node",)
    path: str = argument(types.PATH)
    text: str = argument(types.FREE_TEXT, "")
    pod: str = argument(types.POD, "")
    container: str = argument(types.CONTAINER, "")
    node: str = argument(types.NODE, "")

    def checked(self, reader: "StepReader", value: Value) -> Step:
        if bool(self.pod) == bool(self.node):
            value.fail("give either `pod` or `node`")
        return self
