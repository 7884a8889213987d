"""The prompt on a terminal."""

from prompt_toolkit import PromptSession

from volsim._shell.interpreter import interpret
from volsim._shell.shell import Shell


def at_terminal(shell: Shell) -> None:
    """Its history stays in memory, since a line may hold a Secret's value."""
    session = PromptSession[str]()
    while not shell.over:
        try:
            line = session.prompt(shell.prompt)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        interpret(shell, line, lambda: None)
