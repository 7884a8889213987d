"""The plot and the terminal's timeline."""

from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from tests.helpers import RUNNING, header, pod, recorded_scenario, scenario_of
from volsim._scenario.reading.sources import experiments
from volsim._scenario.scenario import load
from volsim._sim.runs import run
from volsim._views.plot import slide as plot
from volsim._views.terminal.strip import strip
from volsim._views.timeline import timeline

SCENARIOS = {name: load([name]) for name in experiments() if "/" not in name}
SCENARIOS["two nodes"] = recorded_scenario("node-crash-force-detach")


@pytest.mark.parametrize("name", SCENARIOS)
def test_no_label_overlaps_another_or_leaves_the_page(name):
    with plot.settings():
        figure = plot.draw(timeline(run(SCENARIOS[name])))
        renderer = FigureCanvasAgg(figure).get_renderer()
        texts = [each for each in figure.findobj(Text) if each.get_text()]
        boxes = [(each.get_text(), each.get_window_extent(renderer).padded(-1)) for each in texts]
    assert len(boxes) > 10
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []
    assert all(figure.bbox.contains(*corner) for _, box in boxes for corner in box.corners())


@pytest.mark.parametrize(("format", "mark"), [("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")])
def test_each_format_is_what_it_says(format, mark):
    assert mark in plot.render(format, timeline(run(SCENARIOS["overlay-subpath"])))[:400]


def test_the_lanes_on_the_chain_of_causes_are_marked():
    lanes = timeline(run(SCENARIOS["shared-fuse-subpath"])).lanes
    marked = {lane.label for lane in lanes if lane.is_cause}
    assert {"pod web-2", "web-2: subPath app/0", 'process "logger"'} <= marked
    assert "pod web-1" not in marked


def test_a_users_text_is_neither_mathematics_nor_markup():
    note = r"note: '$\frac{$ <script>x</script>'"
    result = run(scenario_of(header(RUNNING, note) + pod(volume="emptyDir: {}")))
    assert b"<script>" not in plot.render("svg", timeline(result))


@pytest.mark.parametrize("width", [60, 80, 200])
def test_the_terminals_timeline_fits_its_width(width):
    rows = list(strip(timeline(run(SCENARIOS["two nodes"])), width))
    assert len(rows) > 5
    assert max(len(row.plain) for row in rows) <= width
