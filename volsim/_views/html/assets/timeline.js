// The lanes of each run over the page's axis, drawn once; only the cursor moves with the step.

const MARKS = { departure: "◆", scenario: "▼", unsafe: "★" };
const LEAST_CAUSE_LANES = 3; // that are shown however little room there is

class Timeline {
  constructor(view) {
    this.view = view;
    this.element = byId("timeline");
    const scrub = (event) => {
      const box = this.overlay.getBoundingClientRect();
      view.go(Math.floor(((event.clientX - box.left) / box.width) * view.length));
    };
    this.element.onpointerdown = (event) => {
      if (event.button || !event.target.closest(".track")) return;
      this.element.setPointerCapture(event.pointerId);
      scrub(event);
    };
    this.element.onpointermove = (event) => {
      if (this.element.hasPointerCapture(event.pointerId)) scrub(event);
    };
  }

  draw() {
    const { shown, pairing, following, isNarrow } = this.view;
    this.pen = set(el("canvas").getContext("2d"), { font: `${0.9 * rem()}px system-ui, sans-serif` });
    const lanesOf = (run) => run.lanes.filter((lane) => following.showsLane(lane));
    const usual = this.usualLanes(shown.flatMap(lanesOf));
    const isKept = (lane) => this.view.unfolded.has("lanes") || usual.has(lane.key);
    const widest = Math.max(0, ...shown.flatMap(lanesOf).filter(isKept).map((lane) => this.labelWidth(lane)));
    const labels = isNarrow ? 0 : Math.max(16, Math.min(widest, this.widestLabel));
    document.documentElement.style.setProperty("--labels", `${labels}rem`);
    this.cursor = el("div.cursor");
    this.overlay = el("div.overlay", this.cursor);
    this.element.replaceChildren(this.overlay);
    this.width = this.overlay.clientWidth;
    if (shown.length > 1 && pairing.parting !== null) {
      this.overlay.append(this.placed(el("div.parting"), pairing.parting));
    }
    for (const run of shown) {
      const groups = groupBy(lanesOf(run).filter(isKept), (lane) => lane.node);
      this.element.append(
        this.heading(run),
        ...[...groups].map(([node, lanes]) =>
          el("div.lanes", node && el("div.node", el("b", node)), ...lanes.map((lane) => this.lane(run, lane))),
        ),
        this.ruler(run, lanesOf(run).filter((lane) => !usual.has(lane.key)).length),
      );
    }
  }

  // In rem, as are the widths of labels.
  get widestLabel() {
    return (this.view.isNarrow ? 0.95 : 0.36) * (innerWidth / rem());
  }

  labelWidth(lane) {
    return (this.pen.measureText(lane.label).width / rem()) * (lane.isCause ? 1.15 : 1) + 2;
  }

  // The keys of the lanes that matter most and fit. Two runs show the same, so that they can be compared.
  usualLanes(lanes) {
    const { shown, isNarrow } = this.view;
    let lines = Math.max(2, Math.floor((isNarrow ? 4 : (innerHeight / rem() - 26) / 4.5) / shown.length));
    const keys = new Set();
    for (const lane of lanes.toSorted((a, b) => b.isCause - a.isCause || a.rank - b.rank)) {
      const hasRoom = lines > 0 || (lane.isCause && keys.size < LEAST_CAUSE_LANES);
      if (hasRoom && !keys.has(lane.key)) {
        keys.add(lane.key);
        lines -= Math.ceil(this.labelWidth(lane) / this.widestLabel);
      }
    }
    return keys;
  }

  move() {
    this.placed(this.cursor, this.view.place + 0.5);
  }

  placed(element, from, to) {
    const share = (places) => `${(100 * places) / this.view.length}%`;
    set(element.style, { left: share(from), width: to === undefined ? "" : share(to - from) });
    return element;
  }

  // Keeps those of `items` that are at least `gap` pixels after the one kept before.
  thinned(items, placeOf, gap) {
    let last = -Infinity;
    return items.filter((item) => {
      const x = (placeOf(item) / this.view.length) * this.width;
      return x - last >= gap && ((last = x), true);
    });
  }

  heading(run) {
    const causes = run.findings[0]?.causes;
    const root = causes?.length > 1 && causes.at(-1);
    return el(
      "div.heading",
      run.label && el("b", run.label),
      verdictTag(run.verdict),
      causes && set(this.view.link(run, causes[0].step, causes[0].text), { className: "symptom" }),
      root && set(this.view.link(run, root.step, `root cause: ${run.findings[0].root}`), { className: "root" }),
    );
  }

  lane(run, lane) {
    const at = (step) => run.placeOf[step];
    const track = el("div.track");
    const scale = this.width / this.view.length;
    const crosses = this.thinned(lane.failures, at, rem()).map((step) => at(step) + 0.5);
    let drawn = -Infinity;
    for (const [start, end, text, tone] of lane.spans) {
      if ((at(end) - drawn) * scale < 2) continue; // too thin to see
      const inside = crosses.filter((place) => at(start) < place && place < at(end));
      const edges = [at(start), ...inside, at(end)].map((place) => (place - at(start)) * scale);
      const span = set(el(`span.span.${tone}`, this.words(text, edges)), { title: text });
      track.append(this.placed(span, at(start), (drawn = at(end))));
    }
    track.append(...crosses.map((place) => this.placed(el("span.cross", "✕"), place)));
    const label = el("span.label", lane.isCause && "► ", lane.label);
    return el(`div.lane.${lane.isCause ? "cause" : ""}`, label, track);
  }

  // Puts the words in the first gap between `edges` that has room, or else over the crosses of a long span.
  words(whole, edges) {
    const clear = rem() * 0.55;
    for (const gaps of [edges, [0, edges.at(-1) / 1.5]]) {
      for (const text of [whole, whole.split(",")[0]]) {
        const size = this.pen.measureText(text).width + clear;
        const lefts = gaps.map((x, index) => x + (index && clear));
        const rights = gaps.slice(1).map((x, index) => x - (index < gaps.length - 2) * clear);
        const index = rights.findIndex((right, each) => right - lefts[each] >= size);
        if (index < 0) continue;
        const words = el("i", text);
        words.style.left = `${lefts[index]}px`;
        return words;
      }
    }
    return null;
  }

  ruler(run, more) {
    const track = el("div.track");
    const at = (step) => run.placeOf[step] + 0.5;
    const numbers = [...run.steps.keys()];
    const em = rem();
    const marked = [];
    for (const [kind, sign] of Object.entries(MARKS)) {
      const steps = numbers.filter((step) => run.steps[step].kind === kind);
      for (const step of this.thinned(steps, at, 10)) {
        const mark = set(el(`span.mark.${kind}`, sign), { title: run.steps[step].what });
        track.append(this.placed(mark, at(step)));
        marked.push(at(step));
      }
    }
    const room = (3.8 * em * this.view.length) / this.width;
    const isFree = (place) =>
      place + room < this.view.length &&
      marked.every((mark) => mark < place - room / 5 || mark > place + room);
    let last = "";
    for (const step of this.thinned(numbers.filter((n) => isFree(at(n))), at, 6 * em)) {
      const { time } = run.steps[step];
      const unit = time < 1000 ? 10 : time < 60000 ? 100 : 1000;
      const text = clock(Math.round(time / unit) * unit);
      if (text !== last) track.append(this.placed(el("span.tick", (last = text)), at(step)));
    }
    const text = this.view.unfolded.has("lanes") ? "show fewer lanes" : `and ${plural(more, "more lane")}`;
    const note = more ? set(el("button.more", text), { onclick: () => this.view.unfold("lanes") }) : "time, not to scale";
    return el("div.lane.ruler", el("span.label", note), track);
  }
}
