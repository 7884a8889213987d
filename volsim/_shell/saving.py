"""Saves a session as a scenario file."""

import shlex
from pathlib import Path

import yaml

from volsim._errors import InputError
from volsim._output import check_writable, write_whole
from volsim._scenario.fix_files import shipped_fixes
from volsim._scenario.reading.document import value_of
from volsim._scenario.scenario import Overrides, build
from volsim._shell.data import Data
from volsim._shell.session import Session
from volsim_models.api.objects import pod_spec_of


def save_session(session: Session, path: Path, force: bool) -> str:
    """Writes the file, and returns the command that replays it, with a flag for each fix."""
    scenario = session.run.scenario
    if not any(map(pod_spec_of, scenario.objects)):
        raise InputError("save: nothing here makes a pod yet, and a scenario needs one")
    check_writable(path, session.inputs)
    if path.is_file() and not force:
        raise InputError(f"{path}: it exists; `save --force` replaces it")
    text = yaml.dump_all(_documents(session), Dumper=_Dumper, sort_keys=False, width=1000)
    flags = [word for pr in scenario.fixes for word in ("--fix", str(pr))]
    for patch in session.overrides.patches:
        flags += ["--fix" if patch.is_fix else "--driver", _given_as(patch.name, patch.file)]
    write_whole(path, text.encode())
    return shlex.join(["volsim", "run", str(path), *flags])


class _Flow(dict[str, object]):
    """A mapping that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(
    _Flow,
    lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True),
)


def _documents(session: Session) -> list[Data]:
    scenario = session.run.scenario
    header, *manifests = session.documents()
    spec = {"kubernetes": None, "revert": None} | header["spec"]
    spec |= {"kubernetes": scenario.release.name, "revert": list(scenario.reverts) or None}
    header["spec"] = spec = {key: value for key, value in spec.items() if value is not None}
    plainer = header | {"spec": spec | {"deferred": None}}
    values = [value_of(each, "save") for each in (plainer, *manifests)]
    if (
        build(values, "", "", Overrides(fixes=session.overrides.fixes)).deferred
        == scenario.deferred
    ):
        del spec["deferred"]
    spec["steps"] = [
        {verb: _Flow(each) if isinstance(each, dict) else each for verb, each in step.items()}
        for step in spec["steps"]
    ]
    return [header, *manifests]


def _given_as(name: str, file: str) -> str:
    return name if shipped_fixes().get(name) == Path(file) else file
