"""What the commands and the API pass on to pictures and pages."""

from xml.etree import ElementTree

import volsim as api
from tests.helpers import CASES, ROOT, volsim

TWO_NODES = CASES / "pictures/two-nodes.yaml"


def texts(path):
    return list(ElementTree.parse(path).getroot().itertext())


def test_the_flags_and_the_api_choose_the_same_lanes_and_window(tmp_path):
    command, program = tmp_path / "command.svg", tmp_path / "program.svg"
    volsim("run", TWO_NODES, "--plot", command, "--lanes", "pod,outage", "--from", 5, "--to", "1m")
    api.run(api.load(TWO_NODES)).plot(program, lanes=["pod", "outage"], start=5, end="1m")
    assert texts(command) == texts(program)
    assert {"pod db-0", "5s", "60s"} <= set(texts(command))
    assert "pv-1 attachment" not in texts(command)


def test_a_race_can_be_drawn_as_a_timeline(tmp_path):
    race, path = ROOT / "tests/counterexamples/stage-timeout-forgotten.json", tmp_path / "a.svg"
    volsim("replay", race, "--plot", path, "--picture", "timeline")
    assert "pv-1 attachment" in texts(path)


def test_a_bad_window_is_refused_before_the_run(tmp_path):
    outcome = volsim("run", TWO_NODES, "--plot", tmp_path / "a.svg", "--from", "soon")
    assert (outcome.exit_code, outcome.stdout, list(tmp_path.iterdir())) == (2, "", [])
