"""The volsim command. Slow imports wait until a command needs them."""

from typing import Any

import click

from volsim._cli import catalog, confirm, diagnose, learn, new, running, searching, shell, site
from volsim._errors import InputError
from volsim._text import printable


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(printable(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="volsim")
def main() -> None:
    """Simulate the Kubernetes volume lifecycle, find where it sticks, and say why.

    \b
    volsim run pod.yaml
    volsim run overlay-subpath --plot timeline.png
    volsim explore stage-timeout-forgotten --save race.json
    volsim replay race.json --kubernetes 1.20
    volsim diagnose app.yaml --symptom @describe.txt
    volsim check trust-umount

    The exit status is 0 for the expected outcome, 1 for another, and 2 for bad input.
    """


for _module in (running, searching, diagnose, confirm, catalog, new, shell, learn, site):
    for _command in _module.COMMANDS:
        main.add_command(_command)
