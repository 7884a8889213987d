"""`make confirm`: `collect` and `diagnose` on real clusters. It needs root, kubectl and lsof."""

import json
import re
import sys

import pytest

from tests.helpers import CASES, RECORDINGS, volsim
from volsim._tools.confirm import launch


@pytest.fixture
def diagnosed(tmp_path, monkeypatch):
    """Runs a scenario in the lab, and returns the causes of the bundle that it gathers."""
    program = [sys.executable, "-c", (CASES / "collect/lab.py").read_text()]
    monkeypatch.setattr(launch, "program", lambda _: program)

    def causes(scenario):
        outcome = volsim("confirm", scenario, "--kubernetes", "1.34", "--logs", tmp_path)
        assert outcome.exit_code in (0, 1), outcome.stderr
        (bundle := tmp_path / "bundle").mkdir()
        for name in ("cluster.json", "node.json"):
            (tmp_path / f"{name}.log").rename(bundle / name)
        return json.loads(volsim("diagnose", bundle, "--json").stdout)["causes"]

    return causes


def test_it_names_the_one_process_on_the_subpath_among_those_that_lsof_lists(diagnosed, tmp_path):
    (cause,) = diagnosed(CASES / "collect/one-holder.yaml")
    assert (cause["basis"], cause["kind"]) == ("observed", "open-file")
    rows = [row.split() for row in (tmp_path / "lsof.log").read_text().splitlines()[1:]]
    pod = json.loads((tmp_path / "bundle/cluster.json").read_text())["items"][0]
    through_a = {row[1] for row in rows if f"/{pod['metadata']['uid']}/" in row[-1]}
    on_the_file = {row[1] for row in rows if row[-1].endswith("/log")}
    assert (len(on_the_file), len(through_a)) == (4, 1)
    assert set(re.findall(r"PID (\d+)", cause["cause"][-1])) == through_a


def test_it_names_the_neighbours_mount_that_covers_a_live_subpath(diagnosed):
    (cause,) = diagnosed(RECORDINGS / "covered-live-subpath/scenario.yaml")
    assert (cause["basis"], cause["kind"]) == ("observed", "propagated-submount")
    assert cause["cause"][-1].endswith("/volume-subpaths/pv-1/app/0, of pod default/b")
