"""Reads a lesson's Markdown into prose, transcripts and an exercise."""

import re
from pathlib import Path
from typing import NamedTuple, NoReturn

from attrs import Factory, define, field, frozen
from markdown_it import MarkdownIt

from volsim._errors import InputError
from volsim._learn.excerpt import Written
from volsim._learn.exercise import Exercise, read_exercise
from volsim._learn.folders import TEXT
from volsim._scenario.reading.document import Value, read_documents

MOST_BYTES = 1_000_000
_COMMAND = re.compile(r"(\$|(?:\[[^\]]*\] )?[\w.-]+\$) +(\S.*)")  # `$` or `[10s] node-1$`
_EXERCISE = re.compile(r"\s*<!--\s*exercise\b")


@define(eq=False)
class Command:
    file: str
    line: int
    prompt: str
    text: str
    written: list[Written] = Factory(list)
    typed: "list[Command]" = field(factory=list, repr=False)  # at its prompt, if it is a shell

    def fail(self, cause: str) -> NoReturn:
        raise InputError(f"{self.file}:{self.line}: {cause}")


class Prose(NamedTuple):
    markdown: str


class Transcript(NamedTuple):
    commands: list[Command]
    predicted: bool  # whether a block quote before it asks what it will print


@frozen
class Lesson:
    folder: Path
    title: str
    parts: list[Prose | Transcript]
    started: list[Command]  # those at the system's prompt
    exercise: Exercise | None


def read_lesson(folder: Path) -> Lesson:
    file = str(folder / TEXT)
    lines = _read_text(file).split("\n")
    tokens = MarkdownIt().parse("\n".join(lines))
    if not tokens or tokens[0].tag != "h1" or not tokens[1].content:
        raise InputError(f"{file}:1: a lesson starts with its title, as in `# Title`")
    parts, started, exercise, taken = list[Prose | Transcript](), list[Command](), None, 0
    for index, token in enumerate(tokens):
        is_transcript = token.type == "fence" and token.info.split()[:1] == ["console"]
        is_exercise = token.type == "html_block" and _EXERCISE.match(token.content)
        if not token.map or not (is_transcript or is_exercise):
            continue
        first, last = token.map
        where = Value(None, file, first + 1)
        if token.level:
            where.fail("this may not be inside a list or a block quote")
        parts.append(Prose("\n".join(lines[taken:first])))
        taken = last
        if is_transcript:
            if last - first < 2 or not lines[last - 1].strip().startswith(token.markup):
                where.fail("this block is never closed")
            commands = _read_commands(token.content, where, started)
            parts.append(Transcript(commands, tokens[index - 1].type == "blockquote_close"))
        elif exercise:
            where.fail("a lesson has only one exercise")
        else:
            exercise = read_exercise(_read_rules(token.content, where), folder)
    parts.append(Prose("\n".join(lines[taken:])))
    parts = [each for each in parts if not isinstance(each, Prose) or each.markdown.strip()]
    return Lesson(folder, tokens[1].content, parts, started, exercise)


def _read_text(file: str) -> str:
    try:
        with open(file, "rb") as opened:
            data = opened.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"{file}: larger than {MOST_BYTES // 1_000_000} MB")
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"{file}:{line}: not text in UTF-8") from None


def _read_commands(block: str, where: Value, started: list[Command]) -> list[Command]:
    commands: list[Command] = []
    for number, line in enumerate(block.rstrip("\n").split("\n"), where.line + 1):
        if not (found := _COMMAND.fullmatch(line.rstrip())):
            if not commands:
                raise InputError(f"{where.file}:{number}: expected a command, as in `$ volsim run`")
            commands[-1].written.append(Written(number, line.rstrip()))
            continue
        commands.append(command := Command(where.file, number, found[1], found[2]))
        if command.prompt == "$":
            started.append(command)
        elif started and started[-1].text.split()[1:2] == ["shell"]:
            started[-1].typed.append(command)
        else:
            command.fail(f"`{command.prompt}` must follow `$ volsim shell`, with no other `$`")
    return commands


def _read_rules(comment: str, where: Value) -> Value:
    text, closed, _ = _EXERCISE.sub("", comment, 1).partition("-->")
    if not closed:
        where.fail("this comment is never closed with -->")
    documents = read_documents(("\n" * (where.line - 1) + text).encode(), where.file)
    return documents[0] if documents else where
