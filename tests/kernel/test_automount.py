import pytest

from tests.kernel.sides import ModelSide

AUTOMOUNT = "/v/tracing"
# Each operation, and the mount points that it leaves besides /v.
STEPS = [
    (("stat", AUTOMOUNT), []),
    (("bind_unopened", AUTOMOUNT, "/t"), ["/t"]),
    (("stat", "/t"), ["/t"]),
    (("bind", "/t", "/c", True), ["/c", "/t", "/t", AUTOMOUNT]),
    (("umount", "/c", "plain"), ["/t", "/t", AUTOMOUNT]),
    (("umount", "/t", "plain"), ["/t"]),
    (("open", "file", "/t"), ["/t", "/t", AUTOMOUNT]),
    (("umount", "/v", "plain"), ["/t", "/t", AUTOMOUNT]),
    (("close", "file"), ["/t", "/t", AUTOMOUNT]),
    (("umount", "/t", "plain"), ["/t"]),
    (("umount", "/t", "plain"), []),
    (("stat", f"{AUTOMOUNT}/missing"), [AUTOMOUNT]),
]


@pytest.mark.parametrize("which", ["model", "real"])
def test_what_triggers_an_automount_and_what_takes_it_away(which, request):
    side = ModelSide() if which == "model" else request.getfixturevalue("real")

    def points():
        tables = side.tables() if which == "model" else side.do("observe", None)["tables"]
        return sorted(
            point for line in tables["host"] if (point := line.split()[4]) not in ("/", "/o")
        )

    if which == "real":
        side.do("reset", None)
    side.do("propagate", "host", "/", "shared", False)
    for path in ("/v", "/t", "/c"):
        side.do("mkdir", "host", path)
    if refusal := side.do("automounting", "host", "/v"):
        pytest.skip(f"debugfs with its tracing folder cannot be mounted here: {refusal}")
    for (operation, *arguments), left in STEPS:
        side.do(operation, "host", *arguments)
        assert points() == sorted(["/v", *left]), (operation, *arguments)
    assert side.do("umount", "host", "/v", "plain") is None
    assert points() == []
