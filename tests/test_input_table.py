"""The table of Kubernetes' fields: it is whole, and the reader does as it says.

cases/input/schema.json has the fields of the kinds that volsim reads, with their types, from the
OpenAPI definitions of releases 1.25 to 1.37.
"""

import json
import re

import pytest

from tests.helpers import CASES, ROOT
from volsim._scenario.notes import Notes
from volsim._scenario.reading.document import value_of
from volsim._scenario.reading.field_table import Treatment, fields_of
from volsim._scenario.reading.kinds import READ_KINDS
from volsim._scenario.reading.secrets import Redactor
from volsim._scenario.reading.unread import note_unread, skipped_fields

SCHEMA = json.loads((CASES / "input/schema.json").read_text())
SAMPLES = {"string": "PWsample", "integer": 7, "boolean": False, "quantity": "1Gi"}


def paths_below(type, path=()):
    """Yields the path of each field that the table must have, as pairs of a type and a name."""
    for name, field_type in SCHEMA.get(type, {}).items():
        yield (here := (*path, (type, name)))
        if name in fields_of(type) and fields_of(type)[name].type != "any":
            yield from paths_below(field_type.strip("[]{}"), here)


PATHS = [path for kind in READ_KINDS for path in paths_below(kind)]


def is_reached(path):
    return all(fields_of(type)[name].is_read for type, name in path[:-1])


def with_treatment(treatment):
    found = (path for path in PATHS if path[-1][1] in fields_of(path[-1][0]) and is_reached(path))
    return [path for path in found if fields_of(path[-1][0])[path[-1][1]].treatment is treatment]


def sample(type):
    if type[0] in "[{":
        return [sample(type[1:-1])] if type[0] == "[" else {"k": sample(type[1:-1])}
    if type in SCHEMA:
        return {name: sample(each) for name, each in list(SCHEMA[type].items())[:1]}
    return SAMPLES.get(type, "PWsample")


def document_with(path):
    """Returns a manifest that has only that field."""
    data = sample(SCHEMA[path[-1][0]][path[-1][1]])
    for depth, (type, name) in enumerate(reversed(path)):
        data = {name: [data] if depth and SCHEMA[type][name].startswith("[") else data}
    return {"kind": path[0][0]} | data


def notes_on(path):
    note_unread(value_of(document_with(path), ""), path[0][0], "it", notes := Notes())
    return notes


def test_it_has_every_field_of_the_schema():
    assert {path[-1] for path in PATHS if path[-1][1] not in fields_of(path[-1][0])} == set()
    assert len({path[-1] for path in PATHS}) > 850


def test_its_types_are_those_of_the_schema():
    for type, name in {path[-1] for path in PATHS}:
        field, real = fields_of(type)[name], SCHEMA[type][name]
        own = "string" if field.type in ("word", "text", "setting") else field.type
        shape = "[%s]" if field.is_list else "{%s}" if field.is_mapping else "%s"
        assert field.type == "any" or shape % own == real, (type, name)


def test_each_undecided_field_is_named_wherever_it_stands():
    assert [
        path for path in with_treatment(Treatment.UNDECIDED) if not notes_on(path).unmodelled
    ] == []


def test_each_assumed_field_says_what_is_assumed():
    for path in with_treatment(Treatment.ASSUMED):
        assert [each[:5] for each in notes_on(path).assumed] == ["that "], path


def test_each_modelled_field_is_named_by_the_reader():
    files = (ROOT / "volsim/_scenario").rglob("*.py")
    quoted = {word for each in files for word in re.findall(r'"(\w+)"', each.read_text())}
    assert {path[-1] for path in with_treatment(Treatment.MODELLED) if path[-1][1] not in quoted} == {
        ("Container", "lifecycle"),  # these only hold fields that are assumed or undecided
        ("Lifecycle", "preStop"),
        ("PodSpec", "os"),
        ("VolumeProjection", "clusterTrustBundle"),  # these are read alike, whatever their names
        ("VolumeProjection", "podCertificate"),
        ("VolumeProjection", "serviceAccountToken"),
    }  # fmt: skip


@pytest.mark.parametrize("name", ["dnsPolicy", "imagePullPolicy", "enableServiceLinks"])
def test_an_irrelevant_field_is_named_as_skipped(name):
    path = next(each for each in with_treatment(Treatment.IRRELEVANT) if each[-1][1] == name)
    assert skipped_fields([document_with(path)]) == [name]


def test_no_free_text_is_kept_wherever_it_stands():
    hidden = [p for p in PATHS if fields_of(p[-1][0])[p[-1][1]].type in ("text", "any")]
    documents = [value_of({"metadata": {}} | document_with(path), "") for path in hidden]
    for each in documents:
        each["metadata"].mapping()["name"] = each.replaced("a")
    assert len(documents) > 200
    assert "PWsample" not in str([each.plain() for each in Redactor().redacted(documents)])
