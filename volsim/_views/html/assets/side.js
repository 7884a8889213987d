// One run at one step: its sentence, and its panels.

const PANELS = [
  { name: "pods", title: "kubectl get pods", fill: podsPanel },
  { name: "state", title: "Desired and actual state", fill: statePanel },
  { name: "waits", title: "What waits for what", fill: waitsPanel },
  { name: "mounts", title: "Mount tree", fill: mountsPanel, levels: MOUNTS_THAT_MATTER.length },
  { name: "steps", title: "Steps, events and logs", fill: stepsPanel },
  { name: "lifecycles", title: "Lifecycles", fill: machinesPanel },
];

// About how many lines a panel needs at its fullest. Its size then stays put from step to step.
function linesFor(name, runs) {
  const peak = (kind) => Math.max(...runs.map((run) => run.peaks[kind] ?? 0));
  const lines = {
    pods: 1 + Math.min(peak("PodRow"), 8),
    state: 3 + 1.7 * peak("Belief") + peak("Fact"),
    waits: 3 + 3.2 * peak("WaitRow"),
    mounts: 4 + 1.4 * peak("MountRow"),
    steps: 9,
    lifecycles: 3.6 * Math.max(1, ...runs.map((run) => run.lifecycles.size)),
  };
  return 1.5 + Math.min(lines[name], 22);
}

// Divides the panels in order, so that the fullest column is as short as can be.
function intoColumns(panels, count) {
  if (count === 1 || panels.length < 2) return [panels];
  const height = (column) => column.reduce((sum, panel) => sum + panel.lines, 0);
  const cost = (columns) => columns.reduce((sum, column) => sum + height(column) ** 3, 0);
  const cuts = [...panels.keys()].slice(1);
  const ways = cuts.map((cut) => [panels.slice(0, cut), ...intoColumns(panels.slice(cut), count - 1)]);
  return ways.sort((one, other) => cost(one) - cost(other))[0];
}

class Side {
  constructor(run, view, columns) {
    set(this, { run, view, now: el("div.now") });
    this.now.setAttribute("aria-live", "polite");
    this.panels = PANELS.filter((panel) => view.panels.has(panel.name)).map((panel) => {
      const [body, lines] = [el("div.body", nothing("")), linesFor(panel.name, view.shown)];
      const element = el(`section.${panel.name}`, el("h2", panel.title), body);
      element.style.setProperty("--lines", lines);
      return { ...panel, body, lines, element };
    });
    const boxes = intoColumns(this.panels, columns).map((column) =>
      el("div.column", ...column.map((panel) => panel.element)),
    );
    this.element = el("article", this.now, el("div.panels", ...boxes));
    if (run.label) this.element.lastChild.dataset.run = run.label;
  }

  draw() {
    const { run, view } = this;
    const moves = run.movesAt(view.place);
    run.moveTo(view.place);
    this.describe(moves);
    const rows = run.currentRows(moves).filter((row) => view.following.shows(row.about));
    for (const panel of this.panels) this.fill(panel, rows);
    for (const { body } of this.panels) reveal(body);
  }

  // A panel that has `levels` leaves out more and more, until it fits.
  fill({ name, body, fill, levels = 0 }, rows) {
    const last = this.view.unfolded.has(name) ? 0 : levels;
    const room = last && (this.view.isNarrow ? innerHeight : body.parentElement.clientHeight) / rem();
    for (let level = 0; level <= last; level++) {
      const content = fill(rows, this.run, this.view, level);
      if (level < last && content.rows?.length > room) continue; // it cannot fit, so it is not laid out
      renew(body.firstChild, content);
      if (level === last || body.scrollHeight <= body.clientHeight) return;
    }
  }

  describe(moves) {
    const { run, view } = this;
    const { time, kind, sentence, asides, cause, alarm, link } = run.step;
    const { parting, differing } = view.pairing ?? {};
    const parts = view.shown.length > 1 && view.place === parting;
    const instead = parts && !moves && run.steps[differing[view.runs.indexOf(run)]];
    const stamp = el(
      "div.stamp",
      run.label && el("b", run.label),
      el("span.clock", clock(time)),
      cause !== null && set(view.link(run, cause, "← cause"), { className: "cause" }),
      parts && el("b.parts", "the runs part here"),
    );
    let also = asides.length > 0 && `Also: ${asides.join("; ")}.`;
    if (instead) also = `Next here, at ${clock(instead.time)}: ${instead.what}.`;
    if (!view.place) also = "Press → to step, or drag along the timeline. ? explains the terms.";
    const below = link && moves && view.place ? el("p.asides.link", link) : set(el("p.asides", also), { title: also || "" });
    this.now.className = `now ${moves ? kind : "still"}`;
    this.now.replaceChildren(
      stamp,
      el("p.sentence", sentence),
      alarm ? el("p.asides.alarm", `★ Unsafe: ${alarm}.`) : below,
    );
    shrinkToFit(this.now);
  }
}

// Smaller type keeps the box at its usual height, so that the panels stay put. Failing that, it grows.
function shrinkToFit(box) {
  const usual = parseFloat(getComputedStyle(box).minHeight);
  for (const size of usual ? [1.05, 0.95] : []) {
    if (box.offsetHeight > usual + 1) box.querySelector(".sentence").style.fontSize = `${size}rem`;
  }
}

// Scrolls a panel to what has just changed, or else to what blocks.
function reveal(body) {
  if (body.scrollHeight <= body.clientHeight) return;
  const target = [".changed:not(.top), .gone, .sink", ".tag.held"]
    .map((selector) => body.querySelector(selector))
    .find(Boolean);
  if (!target) return;
  const frame = body.getBoundingClientRect();
  const box = (target.closest(".machine") ?? target).getBoundingClientRect();
  if (box.top < frame.top + 20 || box.bottom > frame.bottom) {
    body.scrollTop += box.top - frame.top - Math.max(0, frame.height - box.height) / 2;
  }
}
