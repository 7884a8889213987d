"""The table of Kubernetes' fields, which says what volsim does with each."""

from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_name("kubernetes_fields.txt")


class Treatment(StrEnum):
    MODELLED = "modelled"
    IRRELEVANT = "irrelevant"
    ASSUMED = "assumed"
    UNDECIDED = "undecided"
    AS_ITS_HOLDER = "-"


class Occasion(StrEnum):
    """When a field matters."""

    ALWAYS = ""
    SCHEDULING = "scheduling"
    STOP = "stop"
    ROLLOUT = "rollout"


class Field(NamedTuple):
    """One line of the table, whose heading explains the types and the treatments."""

    type: str  # of the value, or of each item of a list or a mapping
    is_list: bool
    is_mapping: bool
    treatment: Treatment
    occasion: Occasion
    exceptions: tuple[str, ...]
    words: str

    @property
    def is_read(self) -> bool:
        return self.treatment in (Treatment.MODELLED, Treatment.AS_ITS_HOLDER)


@cache
def fields_of(type: str) -> dict[str, Field]:
    """Returns the fields of one of Kubernetes' types, by name. Any other type has none."""
    return dict(map(_read_line, _lines_by_type().get(type, ())))


def types() -> list[str]:
    return list(_lines_by_type())


@cache
def _lines_by_type() -> dict[str, list[str]]:
    _, *blocks = (block.splitlines() for block in TABLE.read_text("utf-8").split("\n\n"))
    return {type: lines for type, *lines in blocks}


def _read_line(line: str) -> tuple[str, Field]:
    name, type, treated, *words = line.split()
    treatment, _, exceptions = treated.partition(":")
    treatment, _, occasion = treatment.partition("@")
    return name, Field(
        type=type.strip("[]{}"),
        is_list=type.startswith("["),
        is_mapping=type.startswith("{"),
        treatment=Treatment(treatment),
        occasion=Occasion(occasion),
        exceptions=tuple(exceptions.split("|")),
        words=" ".join(words),
    )
