"""A short run of `make planted`."""

import pytest

from tests.planted.trial import judge


@pytest.mark.parametrize("first", range(0, 80, 40))
def test_a_finding_cites_the_planted_trouble_and_only_what_the_trace_has(first):
    judged = [each for seed in range(first, first + 40) for each in judge(seed)]
    assert judged
    assert [each for each in judged if each.outcome != "cited"] == []
