"""Verdicts, signatures, calls and choice labels stay as they were released."""

import json

import pytest

from tests import snapshots

SAVED = json.loads(snapshots.FILE.read_text())


@pytest.mark.parametrize("name", snapshots.names())
def test_a_run_gives_its_snapshot(name):
    assert snapshots.snapshot(name) == SAVED[name]
