"""What `volsim site` writes and refuses. tests/site_in_browser.py opens it in browsers."""

import json
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.helpers import ROOT, volsim
from volsim._site import pyodide
from volsim._site.build import CATALOGUE

# With only the archives on its path, it asks what a page would.
WITHOUT_INSTALLED_PACKAGES = """
import json, os, sys
sys.path[:0] = map(os.path.abspath, ["unpacked", "site/python/libraries.zip"])
from volsim._cli import main
from volsim._site.backend import Backend
backend = Backend(main, lambda event: None, lambda: True)
for request in json.load(sys.stdin):
    print(backend.answer(json.dumps(request)))
"""


@pytest.fixture(autouse=True)
def no_node_and_a_stand_in_for_pyodide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("shutil.which", lambda name: None)
    Path("pyodide").mkdir()
    for name in (*pyodide.FILES, pyodide.STANDARD_LIBRARY):
        Path("pyodide", name).touch()
    Path("pyodide/package.json").write_text(json.dumps({"version": pyodide.VERSION}))
    Path("mine").mkdir()
    Path("mine/README.md").write_text("# Mine")


def test_the_archives_hold_all_that_a_page_needs_and_no_python_of_a_lesson():
    Path("mine/code.py").touch()
    assert volsim("site", "site", "--pyodide", "pyodide", "--lesson", "mine").exit_code == 0
    lessons = json.loads(Path("site", CATALOGUE).read_text())["lessons"]
    assert [each["number"] for each in lessons] == [*range(9), None]
    ZipFile("site/python/volsim.zip").extractall("unpacked")
    assert [p.name for p in Path("unpacked/volsim/_lesson_files/mine").iterdir()] == ["README.md"]
    inputs = {"scenario": (ROOT / "experiments/overlay-subpath/scenario.yaml").read_text()}
    requests = [
        ["playground.run", "explore", inputs],
        ["playground.run", "run", {"scenario": "a: ["}],
        ["lesson.open", "parts", None],
        ["lesson.finish"],
    ]
    command = [sys.executable, "-S", "-I", "-c", WITHOUT_INSTALLED_PACKAGES]
    done = subprocess.run(command, input=json.dumps(requests), capture_output=True, text=True)
    assert not done.stderr, done.stderr
    stopped, refused, _, finished = map(json.loads, done.stdout.splitlines())
    assert re.search("stuck.*Interrupted after", stopped["result"]["output"], re.S)
    assert refused["error"].startswith("scenario.yaml:1: not valid YAML")
    assert finished["result"]["exercise"]["file"] == "exercise.yaml"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mine --pyodide pyodide", "mine: this folder has other files"),
        ("mine/README.md --pyodide pyodide", "this is a file"),
        ("site --pyodide mine", "this is not Pyodide's npm package"),
        ("site --pyodide pyodide --lesson pyodide", "has no README.md"),
        ("site --pyodide pyodide --lesson life", 'a lesson called "life" already'),
        ("site --pyodide pyodide --lesson bad", "bad/README.md:4: a lesson runs only `volsim`"),
        ("site", "there is no `npm` here. Install Node.js, or run `npm install pyodide@"),
    ],
)
def test_bad_input_writes_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name, text in {"life": "# Life", "bad": "# Bad\n\n```console\n$ rm x\n```\n"}.items():
        Path(name).mkdir()
        Path(name, "README.md").write_text(text)
    before = sorted(Path().rglob("*"))
    outcome = volsim("site", *arguments.split())
    assert (outcome.exit_code, sorted(Path().rglob("*"))) == (2, before)
    assert message in outcome.stderr
