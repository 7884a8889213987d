"""Reads a lesson's Markdown into prose, transcripts, goals and an exercise."""

import re
from pathlib import Path
from typing import NamedTuple, NoReturn

from attrs import Factory, define, field, frozen
from markdown_it import MarkdownIt

from volsim._errors import InputError
from volsim._learn.excerpt import Written
from volsim._learn.exercise import Exercise, read_exercise
from volsim._learn.folders import TEXT
from volsim._learn.goals import Goal, read_goal
from volsim._scenario.reading.document import Value, read_documents

MOST_BYTES = 1_000_000
USUAL_COLUMNS = 100
_COMMAND = re.compile(r"(\$|(?:\[[^\]]*\] )?[\w.-]+(?::\S+)?\$) +(\S.*)")  # or `[1s] a$`
_COMMENT = re.compile(r"\s*<!--\s*(exercise\b|(?:goal|lesson)(?=\s+(?:want|hint|columns):))")
_NEEDS_ANSWER = "a goal needs a `console` block after it, with one answer typed into a shell"
_TWICE = {
    "exercise": "a lesson has only one exercise",
    "lesson": "a lesson has only one comment with its settings",
    "goal": f"the goal before this one has no answer; {_NEEDS_ANSWER}",
}


@define(eq=False)
class Command:
    file: str
    line: int
    prompt: str
    text: str
    written: list[Written] = Factory(list)
    typed: "list[Command]" = field(factory=list, repr=False)  # at its prompt, if it is a shell

    def fail(self, cause: str) -> NoReturn:
        """Raises an error at the command's line. One that a student typed has no file."""
        raise InputError(f"{self.file}:{self.line}: {cause}" if self.file else cause)


class Prose(NamedTuple):
    markdown: str


class Transcript(NamedTuple):
    commands: list[Command]
    predicted: bool  # whether a block quote before it asks what it will print
    goal: Goal | None = None  # if the commands are the answer to a task that the student does


@frozen
class Lesson:
    folder: Path
    title: str
    parts: list[Prose | Transcript]
    started: list[Command]  # those at the system's prompt
    exercise: Exercise | None
    stated_columns: int  # 0 unless it says how wide it is

    @property
    def columns(self) -> int:
        return self.stated_columns or USUAL_COLUMNS


def read_lesson(folder: Path) -> Lesson:
    file = str(folder / TEXT)
    lines = _read_text(file).split("\n")
    tokens = MarkdownIt().parse("\n".join(lines))
    if not tokens or tokens[0].tag != "h1" or not tokens[1].content:
        raise InputError(f"{file}:1: a lesson starts with its title, as in `# Title`")
    parts: list[Prose | Transcript] = []
    started: list[Command] = []
    comments: dict[str, Value] = {}  # by their first word; a goal's only until its answer
    taken = 0  # how many lines have been read
    for index, token in enumerate(tokens):
        is_transcript = token.type == "fence" and token.info.split()[:1] == ["console"]
        comment = _COMMENT.match(token.content) if token.type == "html_block" else None
        if not token.map or not (is_transcript or comment):
            continue
        first, last = token.map
        where = Value(None, file, first + 1)
        if token.level:
            where.fail("this may not be inside a list or a block quote")
        parts.append(Prose("\n".join(lines[taken:first])))
        taken = last
        if comment:
            if comment[1] in comments:
                where.fail(_TWICE[comment[1]])
            comments[comment[1]] = _read_rules(token.content, where)
            continue
        if last - first < 2 or not lines[last - 1].strip().startswith(token.markup):
            where.fail("this block is never closed")
        commands = _read_commands(token.content, where, started)
        goal = _read_goal_of(commands, comments.pop("goal")) if "goal" in comments else None
        parts.append(Transcript(commands, tokens[index - 1].type == "blockquote_close", goal))
    if "goal" in comments:
        comments["goal"].fail(_NEEDS_ANSWER)
    parts.append(Prose("\n".join(lines[taken:])))
    parts = [each for each in parts if not isinstance(each, Prose) or each.markdown.strip()]
    exercise = read_exercise(comments["exercise"], folder) if "exercise" in comments else None
    settings = comments.get("lesson", Value(None, file, 1)).only("columns")
    columns = settings["columns"].number(0, least=60, most=200)
    return Lesson(folder, tokens[1].content, parts, started, exercise, columns)


def _read_goal_of(answer: list[Command], rules: Value) -> Goal:
    """Reads a goal. Its answer may open a shell, and after that only types into it."""
    typed = answer[1:] if answer[0].prompt == "$" else answer
    if not typed or any(command.prompt == "$" for command in typed):
        rules.fail(_NEEDS_ANSWER)
    return read_goal(rules)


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
    text, closed, _ = _COMMENT.sub("", comment, 1).partition("-->")
    if not closed:
        where.fail("this comment is never closed with -->")
    documents = read_documents(("\n" * (where.line - 1) + text).encode(), where.file)
    return documents[0] if documents else where
