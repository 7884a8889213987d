"""`volsim site`: what it writes and refuses, and one look in a browser.

tests/site_in_browser.py has the slow tests.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.helpers import ROOT, pod, volsim
from tests.site_visitor import CHROMIUM, Visitor, chromium, serving
from volsim._cli import main
from volsim._site import pyodide
from volsim._site.build import CATALOGUE, write_site

# With only the archives on its path, it asks what a page would.
WITHOUT_INSTALLED_PACKAGES = """
import json, sys
sys.path[:0] = ["unpacked", "site/python/libraries.zip"]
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
    assert done.stderr == ""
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


@pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on the PATH")
@pytest.mark.skipif(
    not pyodide.is_complete(pyodide.cached()), reason="Pyodide is not here; `make site` fetches it"
)
def test_pasted_manifests_run_in_a_browser(tmp_path):
    write_site(tmp_path / "site", [], None, main, print)
    with serving(tmp_path / "site") as server, chromium() as browser:
        visitor = Visitor(browser, server.address)
        visitor.go("playground")
        visitor.editor("scenario.yaml").fill(pod(volume="hostPath: {path: /x}"))
        visitor.click("Shell")
        assert "pod a becomes Running" in visitor.type("advance 5s")
        assert "pod a: Running" in visitor.text(".diagram")
        assert visitor.complaints == []
