"""The docs say what the product does."""

import re
import runpy

import pytest

from tests.helpers import ROOT, scenario_of
from volsim._run.run import run
from volsim._scenario.scenario import FAULTS

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("experiments/*/README.md")]


def test_the_page_of_releases_is_up_to_date():
    generator = runpy.run_path(str(ROOT / "docs/generate.py"))
    assert generator["PAGE"].read_text() == generator["page"]()


def test_the_example_scenario_gives_what_it_expects_and_every_fault_is_listed():
    page = (ROOT / "docs/scenarios.md").read_text()
    scenario = scenario_of(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    assert run(scenario).signatures == [scenario.expect_run.signature]
    assert [kind for kind in FAULTS if f"`{kind}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [each for each in targets if not (page.parent / each).exists()] == []
