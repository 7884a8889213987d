"""What was written for a release keeps working. tests/released holds such files, as they were."""

import inspect
import json
import runpy
import sys
from importlib import import_module

import pytest
from hypothesis import seed

import volsim
from tests.helpers import RECORDINGS, ROOT
from volsim import model
from volsim._cli import main
from volsim._fixes.patch import Patch
from volsim._scenario.scenario import Overrides, load
from volsim._sim.runs import quiet_run
from volsim._views.result_json import result_json

RELEASED = ROOT / "tests/released"
SURFACE = json.loads((RELEASED / "surface.json").read_text())
# Between them, these call every released method.
SCENARIOS = [
    *("shared-fuse-subpath", "overlay-subpath", "stage-timeout-forgotten"),
    *(
        str(RECORDINGS / name / "scenario.yaml")
        for name in (
            *("attach-and-detach-fail", "kubelet-down-force-delete-subpath", "publish-fails"),
            *("stage-timeout-pod-deleted", "missing-helper-nfs", "unmount-blocked-six-minutes"),
            *("fuse-rebind-kubelet-restart", "mount-inside-emptydir", "deployment-rollout"),
        )
    ),
]
NFS = """
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: app, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, nfs: {server: nas, path: /export}}]
"""


def parameters(function):
    """As surface.json has them: a name, with = if it has a default."""
    return [
        "*"
        if each.kind is each.VAR_POSITIONAL
        else each.name + ("=" if each.default is not each.empty else "")
        for each in inspect.signature(function).parameters.values()
    ]


def takes(function, released):
    """Says whether it has the released parameters in their order, and needs no others."""
    now = parameters(function)
    is_optional = (each == "*" or each.endswith("=") for each in now if each not in released)
    return [each for each in now if each in released] == released and all(is_optional)


def test_every_name_function_and_attribute_is_still_there():
    for module, names in SURFACE["names"].items():
        assert set(names) <= set(import_module(module).__all__)
    for name, released in SURFACE["functions"].items():
        module, _, function = name.rpartition(".")
        assert takes(getattr(sys.modules[module], function), released), name
    for name, released in SURFACE["helpers"].items():
        owner, method = name.split(".")
        assert takes(getattr(getattr(model, owner), method), ["self", *released]), name
    for name, attributes in SURFACE["attributes"].items():
        assert set(attributes) <= set(dir(getattr(volsim, name))), name


@pytest.mark.parametrize("command", SURFACE["commands"])
def test_every_command_still_has_its_flags(command):
    found = main
    for word in command.split():
        found = found.get_command(None, word)
    assert set(SURFACE["commands"][command]) <= {
        flag for each in found.params for flag in each.opts
    }


def passing_on(methods):
    """A fix that overrides each method with its released parameters, and changes nothing."""
    lines = ["from volsim import model", 'KUBERNETES = "1.34"']
    for number, name in enumerate(methods):
        owner, method = name.split(".")
        current = inspect.signature(getattr(getattr(model, owner), method)).parameters
        names = [each.rstrip("=") for each in SURFACE["overridable"][name]]
        declared = [
            str(current[each].replace(annotation=inspect.Parameter.empty)) for each in names
        ]
        lines += [
            f"class Fix{number}(model.{owner}):",
            f"    def {method}({', '.join(['self', *declared])}):",
            f"        return super().{method}({', '.join(names)})",
        ]
    return "\n".join(lines)


def test_an_override_of_each_released_method_is_called_and_changes_nothing(tmp_path):
    (tmp_path / "nfs.yaml").write_text(NFS)
    patches = tuple(
        Patch(name, f"{name}.py", passing_on([name])) for name in SURFACE["overridable"]
    )
    called = set()
    for source in (*SCENARIOS, str(tmp_path / "nfs.yaml")):
        plain = quiet_run(load([source]), {})
        patched = quiet_run(load([source], Overrides(patches=patches)), {})
        assert (patched.signatures, patched.ended) == (plain.signatures, plain.ended)
        called |= set(+patched.calls)
    assert called == set(SURFACE["overridable"])


def test_the_programs_of_the_released_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = runpy.run_path(str(RELEASED / "api_program.txt"))
    seed(0)(namespace["test_a_failed_call_strands_no_pod"])()
    assert namespace["race"].verdict == "unsafe"


def test_a_test_that_a_release_wrote():
    written = runpy.run_path(str(RELEASED / "written_test.txt"))
    assert written["SIGNATURE"] in written["replay"]().signatures
    assert written["SIGNATURE"] not in written["replay"](116138).signatures


def test_a_driver_that_a_release_wrote():
    scenario = volsim.load(RELEASED / "driver", drivers=[RELEASED / "driver/driver.py"])
    result = volsim.run(scenario)
    assert (result.verdict, result._run.calls["driver"] > 0) == ("ok", True)
    assert result_json(result._recorded)["format"] == 1
