"""What Jupyter shows of a result."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

import volsim
from tests.helpers import RUNNING, header, pod


def shown(value):
    """The cell's HTML, and how many timelines it has."""
    cell = DisplayFormatter().format(value)[0]["text/html"]
    pictures = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', cell)
    assert all(ElementTree.fromstring(b64decode(each)).tag.endswith("svg") for each in pictures)
    return cell, len(pictures)


def test_a_result_shows_its_summary_and_its_timeline():
    cell, timelines = shown(volsim.run("missing-mount-helper"))
    assert "missing-mount-helper on Kubernetes 1.2: stuck" in cell
    assert "because the node has no mount.glusterfs helper program" in cell
    assert timelines == 1


@pytest.mark.site
def test_a_search_shows_its_worst_finding_and_how_it_comes_about():
    cell, timelines = shown(volsim.explore("stage-timeout-forgotten", runs=30))
    assert "Searched 30 runs" in cell
    assert "does its work, but answers DeadlineExceeded" in cell
    assert timelines == 1


@pytest.mark.site
def test_a_check_shows_the_run_without_the_fix_and_with_it():
    cell, timelines = shown(volsim.check("trust-umount", runs=1))
    assert re.findall(r"Kubernetes 1.17(.*)</b>", cell) == [": stuck", " with trust-umount: ok"]
    assert timelines == 2


def test_markup_in_a_name_stays_text():
    text = header(RUNNING).replace("name: test", "name: <i>x</i>") + pod(volume="emptyDir: {}")
    cell, _ = shown(volsim.run(volsim.loads(text)))
    assert "&lt;i&gt;x&lt;/i&gt;" in cell and "<i>" not in cell
