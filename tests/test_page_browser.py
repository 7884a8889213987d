"""The page of `--html`, driven in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import volsim as api
from tests.helpers import ROOT, RUNNING, claim, header, pod, volsim

CHROMIUM = shutil.which("chromium")
MARKUP = "</script></title><img src=x onerror=alert(1)><b id=x>&amp;"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on the PATH")


class Reader:
    """Someone at a page. Any request, error or alert of the page's is a complaint."""

    def __init__(self, tab):
        self.tab, self.complaints, self._file = tab, [], ""
        tab.set_default_timeout(20_000)
        tab.on("console", lambda message: self.complaints.append(message.text))
        tab.on("pageerror", lambda error: self.complaints.append(str(error)))
        tab.on("dialog", lambda dialog: (self.complaints.append("an alert"), dialog.dismiss()))
        tab.on("request", self._requested)

    def _requested(self, request):
        if request.url.partition("#")[0] != self._file:
            self.complaints.append(f"a request for {request.url}")

    def open(self, path, address="", size=(1366, 768)):
        self._file = path.as_uri()
        self.tab.goto("about:blank")
        self.tab.set_viewport_size({"width": size[0], "height": size[1]})
        self.tab.goto(self._file + address)

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def texts(self, selector):
        return [" ".join(each.split()) for each in self.tab.locator(selector).all_inner_texts()]

    def text(self, selector):
        (only,) = self.texts(selector)
        return only

    @property
    def step(self):
        return int(self.tab.input_value("#slider"))

    def step_until(self, words):
        """Its sentence at every step on the way."""
        return self.tab.evaluate(
            """(words) => {
              const [slider, told] = [document.getElementById("slider"), []];
              while (!told.at(-1)?.includes(words) && slider.value !== slider.max) {
                document.getElementById("next").click();
                told.push(document.querySelector(".sentence").textContent);
              }
              return told;
            }""",
            words,
        )


@pytest.fixture(scope="module")
def _reader():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield Reader(browser.new_page(offline=True))
        browser.close()


@pytest.fixture
def reader(_reader):
    _reader.complaints.clear()
    yield _reader
    assert _reader.complaints == []


@pytest.fixture(scope="module")
def fuse(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "fuse.html"
    assert volsim("run", "shared-fuse-subpath", "--html", path).exit_code == 0
    return path


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "race.html"
    api.replay(ROOT / "tests/counterexamples/stage-timeout-forgotten.json").html(path)
    return path


def test_stepping_updates_every_panel(reader, fuse):
    reader.open(fuse)
    assert reader.text(".pods .body") == "No resources found."
    reader.step_until("Pod web-2 is now Running")
    assert [row.split()[:3] for row in reader.texts(".pods tbody tr")] == [
        ["web-1", "1/1", "Running"],
        ["web-2", "1/1", "Running"],
    ]
    assert "pv-1 of web-2 mounted = mounted" in reader.texts("section.state tr")
    assert reader.text(".waits .body") == "Nothing is blocked."
    assert reader.texts(".mounts .held") == []
    assert "left behind" not in reader.tab.locator(".state.lit").all_text_contents()

    reader.step_until("UnmountVolume fails")
    assert 'because process "logger" holds /models/log open' in reader.text(".sentence")
    assert reader.texts(".pods tbody tr")[1].startswith("web-2 0/1 Terminating")
    assert "pv-1 of web-2 — ≠ mounted" in reader.texts("section.state tr")
    assert reader.text(".mounts tr:has(.held)").endswith("logger holds ./log 1 master:3")
    assert "left behind" in reader.tab.locator(".state.lit").all_text_contents()
    assert reader.texts(".goal") == [
        "pod web-2 finishes terminating",
        "pv-1 is unmounted for pod web-2",
    ]
    assert reader.text(".sink").startswith('process "logger" holds')


@pytest.mark.site
def test_a_step_looks_the_same_from_either_side(reader, fuse):
    reader.open(fuse, "#step=30")
    forwards = reader.text("main")
    reader.press("Shift+ArrowRight", "ArrowRight")
    assert (reader.step, reader.text("main") == forwards) == (41, False)
    reader.press("Shift+ArrowLeft", "ArrowLeft")
    assert reader.text("main") == forwards


def test_dragging_along_the_timeline_scrubs(reader, fuse):
    reader.open(fuse)
    box, mouse = reader.tab.locator(".ruler .track").bounding_box(), reader.tab.mouse
    mouse.move(box["x"] + box["width"] / 2, box["y"] + 5)
    mouse.down()
    last = int(reader.tab.get_attribute("#slider", "max"))
    assert reader.step == pytest.approx(last / 2, abs=1)
    mouse.move(box["x"] + box["width"] - 1, box["y"] + 5)
    mouse.up()
    assert reader.step == last
    assert reader.text(".sentence").startswith(
        "The run ends as stuck: pod web-2 is stuck Terminating"
    )
    cursor = reader.tab.locator(".cursor").bounding_box()
    assert cursor["x"] == pytest.approx(box["x"] + box["width"], abs=15)


def test_a_jump_to_the_cause_and_back(reader, fuse):
    reader.open(fuse)
    reader.step_until("UnmountVolume fails")
    failure = reader.step
    reader.press("c")
    assert reader.text(".sentence").startswith('Process "logger" takes hold')
    opened = reader.step
    reader.tab.go_back()
    reader.tab.locator(".sentence", has_text="UnmountVolume fails").wait_for()
    assert reader.step == failure
    reader.press("Home", "r")
    assert reader.step == opened


@pytest.mark.site
def test_following_leaves_out_the_other_pod_and_a_link_keeps_the_view(reader, fuse):
    reader.open(fuse)
    reader.tab.select_option("#follow", "pod/web-2")
    told = reader.step_until("Pod web-2 is now Running")
    assert [each for each in told if "web-1" in each] == []
    assert reader.texts(".pods button") == ["web-2"]
    assert "web-1" not in reader.text("#timeline") + reader.text(".mounts")
    reader.tab.click("#show-lifecycles")
    seen, link = reader.text("main"), reader.tab.get_attribute("#link", "href")
    assert "Lifecycles" not in seen
    reader.open(fuse, link)
    assert reader.text("main") == seen
    reader.press("Escape")
    assert reader.texts(".pods button") == ["web-1", "web-2"]


@pytest.mark.site
def test_following_a_pod_keeps_the_holder_of_its_mount_and_the_keys(reader, fuse):
    reader.open(fuse, "#step=999", size=(1280, 720))
    last = reader.step
    reader.tab.focus("#follow")
    reader.tab.select_option("#follow", "pod/web-2")
    assert "logger holds ./log" in reader.text(".mounts")
    assert 'process "logger"' in reader.text("#timeline")
    reader.press("PageUp")
    assert (reader.step < last, reader.tab.input_value("#follow")) == (True, "pod/web-2")
    reader.tab.go_back()
    reader.tab.locator(".pods button", has_text="web-1").wait_for()


def test_the_lanes_that_are_left_out_can_be_opened(reader, fuse):
    reader.open(fuse)
    shown, more = len(reader.texts(".lanes .lane")), int(reader.text("#timeline .more").split()[1])
    reader.tab.click("#timeline .more")
    assert len(reader.texts(".lanes .lane")) == shown + more


@pytest.mark.parametrize("size", [(390, 844), (1280, 720)])
def test_the_root_cause_the_sentence_and_the_held_mount_are_whole(reader, fuse, size):
    reader.open(fuse, "#step=999", size=size)
    cut = """() => [...document.querySelectorAll("html, .heading, .sentence, .mounts .body")]
      .filter((e) => e.scrollWidth > e.clientWidth
        || (e.tagName !== "HTML" && e.scrollHeight > e.clientHeight + 2))
      .map((e) => e.textContent.slice(0, 80))"""
    assert reader.tab.evaluate(cut) == []
    assert "logger holds ./log" in reader.text(".mounts")


def test_buttons_lead_to_the_remedies_the_upstream_report_and_the_assumptions(reader, fuse):
    reader.open(fuse)
    reader.tab.locator("#notices button", has_text="Remedies").click()
    outcomes = reader.texts("#findings .remedy")
    assert outcomes[0] == "works" and "works" not in outcomes[outcomes.count("works") :]
    assert "juicefs-csi-driver/issues/1398" in reader.texts("#findings .upstream")[0]
    assert reader.texts("#findings .about-assumed li")


def test_following_a_volume_leaves_out_the_others(reader, tmp_path):
    text = header(RUNNING) + claim() + pod() + pod("b", "emptyDir: {}")
    api.run(api.loads(text)).html(path := tmp_path / "two.html")
    reader.open(path, "#step=999&follow=volume/pv-1")
    assert reader.texts(".pods button") == ["a"]
    assert "pv-1 of a" in reader.text("section.state")
    assert "of b" not in reader.text("section.state")


def test_a_link_that_makes_no_sense_shows_the_start(reader, fuse):
    reader.open(fuse, "#step=x&follow=pod/%E0&only=7&panels=,none")
    assert reader.text(".sentence").startswith("The run begins")


def test_a_race_is_beside_the_default_order(reader, race):
    reader.open(race)
    assert reader.texts(".verdict") == ["UNSAFE", "OK"]
    assert reader.texts(".stamp > b") == ["This order", "Default order"]
    reader.press("p")
    assert reader.texts(".stamp .parts") == ["the runs part here"] * 2
    this, default = reader.texts(".sentence")
    assert "DeadlineExceeded" in this and "DeadlineExceeded" not in default
    reader.press("End")
    assert ["globalmount" in each for each in reader.texts(".mounts")] == [True, False]
    reader.press("b")
    assert (reader.texts(".verdict"), len(reader.texts("section"))) == (["UNSAFE"], 6)


def test_the_summary_leads_to_the_steps(reader, race):
    reader.open(race)
    reader.press("?")
    reader.tab.locator("#findings a", has_text="under a live filesystem").first.click()
    assert reader.texts(".sentence")[0].startswith("Disk pv-1 is detached")
    assert reader.text(".asides.alarm").startswith("★ Unsafe")


@pytest.mark.parametrize(("size", "key"), [((1024, 768), "End"), ((1920, 1080), "p")])
def test_it_fits_a_projector(reader, race, size, key):
    reader.open(race, size=size)
    reader.press(key)
    overflowing = reader.tab.evaluate(
        """() => [...document.querySelectorAll("html, .sentence, .pods .body")]
          .filter((e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 2)
          .map((e) => e.textContent.slice(0, 80))"""
    )
    assert overflowing == []


def test_markup_in_a_name_stays_text(reader, tmp_path):
    steps = RUNNING, f"note: '{MARKUP}'", f"open: {{as: '{MARKUP}', pod: a, path: /data/f}}"
    text = header(*steps, "sleep: 1s") + claim() + pod()
    text = text.replace("name: test", f"name: '{MARKUP}'")
    text = text.replace(
        "mountPath: /data", f"mountPath: /data}}, {{name: data, mountPath: '/{MARKUP}'"
    )
    (source := tmp_path / "markup.yaml").write_text(text)
    outcome = volsim("run", source, "--html", path := tmp_path / "markup.html")
    assert outcome.exit_code == 0, outcome.output
    reader.open(path)
    assert f'Process "{MARKUP}"' in reader.step_until("takes hold")[-1]
    reader.press("?")
    assert reader.tab.title().startswith(MARKUP)
    for place in ("h1", "#timeline", ".mounts", ".steps", ".lifecycles", "#findings"):
        assert MARKUP in reader.text(place), place
    assert reader.tab.locator("img, #x").count() == 0
