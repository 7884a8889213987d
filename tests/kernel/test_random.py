import pytest

from tests.kernel.machine import compare
from tests.kernel.sides import Both
from volsim_models.linux import busy


def test_random_operations_have_the_same_outcomes_and_leave_the_same_mounts(real):
    outcomes = compare(real, examples=100, random_seed=1)
    errors = {outcome for _, outcome in outcomes}
    assert errors >= {"EBUSY", "EINVAL", "ENOENT", "ENOTDIR", "ENOTEMPTY", "ENOTCONN", "EROFS"}
    assert min(outcomes["umount", "ok"], outcomes["umount", "EBUSY"], outcomes["bind", "ok"]) > 0


def test_the_comparison_notices_a_model_that_is_never_busy(real, monkeypatch):
    monkeypatch.setattr(busy, "why_busy", lambda mount: ())
    both = Both(real)
    both.do("open", "host", "holder", "/o")
    with pytest.raises(AssertionError):
        both.do("umount", "host", "/o", "plain")
