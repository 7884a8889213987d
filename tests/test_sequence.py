"""The sequence diagram."""

import re
from xml.etree import ElementTree

import pytest
from attrs import evolve

from tests.helpers import RUNNING, header, pod, scenario_of, workload
from tests.pictures import CAUSES, COUNTEREXAMPLES, run_of
from tests.worlds import generate
from volsim._observe.ground_truth import CallSent
from volsim._search.schedule import RandomChooser
from volsim._sim.runs import run
from volsim._views.diagram.parts import API_SERVER, BarKind, Kind
from volsim._views.plot.diagram import draw
from volsim._views.plot.files import picture_of
from volsim._views.selection import Selection
from volsim._views.sequence import mermaid, sequences, svg

STATEMENT = re.compile(
    r"participant p\d+ as (?P<name>.+)|rect rgba\(.*\)|end"
    r"|(p\d+(->>|-->>|--x)p\d+|Note over p\d+(,p\d+)?): (?P<text>.+)"
)


def diagram_of(name, **selection):
    return sequences([run_of(name)], "", Selection(**selection))[0]


def texts(diagram):
    return [row.text for row in diagram.rows]


def assert_in_order(diagram, *starts):
    remaining = iter(texts(diagram))
    assert [start for start in starts if not any(e.startswith(start) for e in remaining)] == []


def assert_is_mermaid(text):
    first, _, *lines = (line.strip() for line in text.splitlines())
    statements = [STATEMENT.fullmatch(line) for line in lines]
    assert first == "sequenceDiagram" and all(statements)
    assert sum(line.startswith("rect") for line in lines) == lines.count("end")
    words = "".join(each["name"] or each["text"] or "" for each in statements)
    assert not set(re.sub(r"#\d+;|<br/>", "", words)) & set("#;<>&%$`{}")


def test_a_race_is_drawn_as_a_sequence_and_any_other_run_as_a_timeline():
    def has_lifelines(name):
        return any(each.text == "node plugin" for each in picture_of(run_of(name)).texts)

    assert has_lifelines("double-unstage") and not has_lifelines("shared-fuse-subpath")


def test_the_story_of_a_call_that_timed_out():
    diagram = diagram_of("stage-timeout-forgotten")
    assert_in_order(
        diagram,
        "MountVolume pv-1 for pod",
        "NodeStageVolume pv-1",
        "pv-1 staging mount appears",
        "NodeStageVolume: DeadlineExceeded, though the work is done",
        "root cause:",
        "delete pod/",
        "ControllerUnpublishVolume pv-1: OK",
        "unsafe: disk pv-1 is detached",
    )
    arrows = {(str(row.source), str(row.target)) for row in diagram.rows if row.target}
    assert ("kubelet on node-1", "node plugin on node-1") in arrows
    assert {("attacher", "controller plugin"), ("controller manager", "API server")} <= arrows


def test_what_overtakes_a_delay_lies_inside_it():
    diagram = diagram_of("double-unstage")
    delay = [bar for bar in diagram.bars if bar.kind is BarKind.DELAY][-1]
    during = [row.text for row in diagram.rows if delay.first.position < row.position < delay.end]
    assert "NodeUnstageVolume: OK" in during
    assert "takes 20ms" in delay.first.text
    assert_in_order(diagram, "UnmountDevice pv-1", "the delay ends", "UnmountDevice pv-1 fails (")


def test_late_news_is_an_arrow_from_the_api_server():
    diagram = diagram_of("backoff-hides-attachment")
    (delay,) = (bar for bar in diagram.bars if bar.kind is BarKind.DELAY)
    assert (delay.sender, delay.participant.name) == (API_SERVER, "controller manager")
    assert delay.end.time - delay.first.position.time == 12_919


def test_an_outage_is_a_bar_and_ends_the_operations_of_what_died():
    diagram = diagram_of("causes/restart-mid-stage", start=0)
    (outage,) = (bar for bar in diagram.bars if bar.kind is BarKind.OUTAGE)
    mounting = next(bar for bar in diagram.bars if bar.first.text.startswith("MountVolume"))
    assert (str(outage.participant), mounting.end) == ("kubelet on node-1", outage.first.position)
    assert "NodeStageVolume: OK, but its caller no longer waits" in texts(diagram)


@pytest.mark.parametrize("name", COUNTEREXAMPLES + CAUSES)
def test_every_departure_and_the_root_cause_are_shown_at_their_times(name):
    result, diagram = run_of(name), diagram_of(name)
    times = {kind: [r.position.time for r in diagram.rows if r.kind is kind] for kind in Kind}
    assert {each.time for each in result.departures} <= {*times[Kind.DELAY], *times[Kind.FAULT]}
    roots = [each.moments()[-1] for each in result.findings[:1] if len(each.causes) > 1]
    assert times[Kind.ROOT_CAUSE] == [time for time in roots if time is not None]
    assert len(diagram.rows) <= 28


@pytest.mark.parametrize("number", range(4))
def test_a_generated_run_gives_both_forms(number):
    text, schedule = generate(number)
    result = run(scenario_of(text), RandomChooser(schedule))
    assert_is_mermaid(mermaid(result))
    assert ElementTree.fromstring(svg(result)).tag.endswith("svg")


def test_a_users_text_is_no_mermaid_syntax():
    note = 'note: "```; end\\n%%{init: {}}%% <img src=x> $$x$$ #35;"'
    text = mermaid(run(scenario_of(header(RUNNING, note) + pod(volume="emptyDir: {}"))))
    assert_is_mermaid(text)
    assert "#60;img" in text


def test_a_big_cluster_keeps_to_the_pod_of_its_finding():
    healthy = workload(spec="replicas: 12", volume="emptyDir: {}")
    stuck = pod("late", "hostPath: {path: /nope, type: Directory}")
    (diagram,) = sequences([run(scenario_of(header("sleep: 10s") + healthy + stuck))])
    assert [text for text in texts(diagram) if "pod late" in text]
    assert len({row.pod for row in diagram.rows} - {""}) <= 4 and diagram.left_out > 50


def test_a_call_with_no_node_and_of_a_new_method_is_an_arrow_too():
    result = run_of("stage-timeout-forgotten")
    at, sent = next((i, e) for i, e in enumerate(result.trace) if isinstance(e.record, CallSent))
    call = evolve(sent.record.call, method="CreateSnapshot", node="")
    arrival = result.trace[at - 1]._replace(record=call)
    trace = [arrival, sent._replace(record=CallSent(call, "snapshotter")), *result.trace]
    (diagram,) = sequences([evolve(result, trace=trace)], "", Selection(start=0))
    (row,) = (row for row in diagram.rows if row.text.startswith("CreateSnapshot"))
    assert (str(row.source), str(row.target)) == ("snapshotter", "controller plugin")


def test_a_window_shows_all_that_happens_in_it():
    diagram = diagram_of("stage-timeout-forgotten", start=0, end=100)
    assert max(row.position.time for row in diagram.rows) <= 100
    assert_in_order(diagram, "AttachVolume", "create the VolumeAttachment", "ControllerPublish")


def test_one_name_in_two_namespaces_is_told_apart():
    shown = texts(diagram_of("pictures/one-name-twice", start=0))
    assert {"MountVolume d for pod staging/web", "MountVolume d for pod prod/web"} <= set(shown)


def test_two_runs_have_the_same_participants_and_each_moment_at_one_height():
    race = run_of("stage-timeout-forgotten")
    diagrams = sequences([race, run(race.scenario)], "", Selection(start=16_000, end=16_200))
    assert diagrams[0].participants == diagrams[1].participants
    heights = [each.baseline for each in draw(diagrams).texts if each.text == "16.184s"]
    assert len(heights) == 2 and heights[0] == heights[1]
