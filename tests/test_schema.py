import json

import pytest
import yaml
from jsonschema import Draft7Validator

from tests.helpers import RECORDINGS, header, volsim
from volsim._scenario import scenario
from volsim._scenario.reading import drivers, nodes
from volsim._scenario.reading.sources import experiments
from volsim._scenario.steps.registry import STEPS

SCHEMA = json.loads(volsim("schema").stdout)


def errors(text):
    documents = yaml.load_all(text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader)
    return [e.message for each in documents for e in Draft7Validator(SCHEMA).iter_errors(each)]


def test_it_is_a_schema_that_every_shipped_scenario_meets():
    Draft7Validator.check_schema(SCHEMA)
    for path in (*experiments().values(), *RECORDINGS.glob("*/scenario.yaml")):
        assert errors(path.read_text()) == [], path


def test_it_has_the_readers_fields_and_steps():
    spec = SCHEMA["then"]["properties"]["spec"]["properties"]
    assert set(spec) == set(scenario.FIELDS)
    assert set(spec["nodes"]["items"]["properties"]) == set(nodes.FIELDS)
    assert set(spec["drivers"]["items"]["properties"]) == set(drivers.FIELDS)
    assert set(SCHEMA["definitions"]["step"]["properties"]) == set(STEPS)


@pytest.mark.parametrize("step", ["slep: 1s", "wait: {pod: a}", "parallel: [[heal: Mount]]"])
def test_it_refuses_a_wrong_step(step):
    assert errors(header(step))
