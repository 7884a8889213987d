"""The docs say what the product does."""

import re
import runpy
import shlex

import pytest
from hypothesis import seed

from tests.helpers import ROOT, scenario_of, volsim
from volsim._scenario.faults import FAULTS
from volsim._sim.runs import run

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("experiments/*/README.md")]


def blocks(page):
    """Each fenced block's language and text."""
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.S | re.M)


def test_the_generated_pages_are_up_to_date():
    for name, page in runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text() == page()


def test_the_way_from_a_go_diff_to_a_checked_fix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, text in blocks("fixes.md"):
        if language == "python":
            assert "class Fix(Mounter)" in (tmp_path / "fix.py").read_text()
            (tmp_path / "fix.py").write_text(text)
        for line in text.splitlines() if language == "sh" else ():
            outcome = volsim(*shlex.split(line)[1:], *(["--runs", 3] if " check " in line else []))
            assert outcome.exit_code == 0, f"{line}\n{outcome.output}"
    assert "**fixes**" in (tmp_path / "summary.md").read_text()
    assert (tmp_path / "before-after.png").read_bytes().startswith(b"\x89PNG")


def test_the_examples_of_the_api(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for _, text in blocks("api.md"):
        exec(text, namespace)
    seed(0)(namespace["test_a_failed_call_strands_no_pod"])()
    assert "def test_no_detach" in (tmp_path / "test_race.py").read_text()


def test_the_example_scenario_gives_what_it_expects_and_every_fault_is_listed():
    page = (ROOT / "docs/scenarios.md").read_text()
    scenario = scenario_of(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    assert run(scenario).signatures == [scenario.expect_run.signature]
    assert [kind for kind in FAULTS if f"`{kind}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [each for each in targets if not (page.parent / each).exists()] == []


@pytest.mark.parametrize(
    ("page", "expected"), [("operators.md", [0, 1, 0]), ("diagnose.md", [0, 0])]
)
def test_the_commands_on_a_page_work(page, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [line for kind, text in blocks(page) if kind == "sh" for line in text.splitlines()]
    statuses = [volsim(*shlex.split(line)[1:]).exit_code for line in lines]
    assert statuses == expected


@pytest.mark.parametrize("page", ["walk.md", "extending.md"])
def test_a_page_about_the_code_names_files_that_exist(page):
    paths = re.findall(r"`(\w+/[\w/.]+)`", (ROOT / "docs" / page).read_text())
    tops = ROOT, ROOT / "models/volsim_models"
    assert paths
    assert [each for each in paths if not any((top / each).exists() for top in tops)] == []


def test_the_map_to_upstream_names_files_that_exist():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/upstream.md").read_text(), re.M)
    files = [ROOT / "models/volsim_models" / each for each in re.findall(r"`(.*?)`", str(rows))]
    assert files
    assert [each for each in files if not each.exists()] == []
