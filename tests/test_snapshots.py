"""Verdicts, signatures, calls and choice labels stay as they were released.

test_recordings.py compares the recordings' snapshots, so that each is run only once.
"""

import json

import pytest

from tests import snapshots

SAVED = json.loads(snapshots.FILE.read_text())


@pytest.mark.parametrize("name", [each for each in snapshots.names() if each.endswith(".json")])
def test_a_counterexample_gives_its_snapshot(name):
    assert snapshots.surveyed(name)[1] == SAVED[name]
