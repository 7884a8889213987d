// The panels that are tables. Each takes the rows that are shown, and gives its content.

const line = (row, ...cells) => el(`tr.${row.mark ?? ""}`, ...cells);
const cell = (...content) => el("td", ...content);
const wide = (spec, ...content) => set(el(spec, ...content), { colSpan: 4 });
const group = (...content) => el("tr.group", wide("th", ...content));

function table(headings, lines) {
  const head = el("thead", el("tr", ...headings.map((text) => el("th", text))));
  return el("table", head, el("tbody", ...lines));
}

function podsPanel(rows, run, view) {
  // Where the run's widest row would not fit, AGE goes, then RESTARTS, then READY. Widths are in rem.
  const width = innerWidth / view.shown.length / view.columns / rem();
  const spare = width - 6.2 - 0.53 * Math.max(...view.shown.map((each) => each.podLetters));
  const fitting = (cells) => cells.filter((_, index) => spare > ({ 1: 0, 3: 5.2, 4: 8.8 }[index] ?? -Infinity));
  const lines = rows
    .filter((row) => row.kind === "PodRow")
    .map((row) => {
      const name = row.about[0];
      const texts = [row.ready, row.status, `${row.restarts}`, age(run.step.time - row.created)];
      const follow = button(name, "Follow this pod", () => view.follow(`pod/${name}`));
      return line(row, ...fitting([follow, ...texts, row.node || "<none>"]).map((each) => cell(each)));
    });
  if (!lines.length) return nothing("No resources found.");
  return table(fitting(["NAME", "READY", "STATUS", "RESTARTS", "AGE", "NODE"]), lines);
}

function statePanel(rows) {
  const fact = (row) => el(`span.fact.${row.mark ?? ""}.${row.is_trouble ? "alarm" : ""}`, row.text);
  const belief = (row) => {
    const [thing, actual] = [cell(...words(row.thing)), cell(row.actual || "—")];
    if (row.desired === "?") return line(row, thing, cell("(keeps none)"), cell(), actual);
    const sign = row.settled ? cell("=") : el("td.unequal", "≠");
    return line(row, thing, cell(...words(row.desired || "—")), sign, actual);
  };
  const kept = rows.filter((row) => row.component);
  const lines = [...groupBy(kept, (row) => row.component)].flatMap(([component, own]) => [
    group(component, ...own.filter((row) => row.kind === "Fact").map(fact)),
    ...own.filter((row) => row.kind === "Belief").map(belief),
  ]);
  if (!lines.length) return nothing("No volume is wanted or known.");
  return table(kept.some((row) => row.kind === "Belief") ? ["", "DESIRED", "", "ACTUAL"] : [], lines);
}

function mountsPanel(rows) {
  const kept = rows.filter((row) => row.kind === "MountRow");
  const lineOf = (row) => {
    const path = el(
      "td.path",
      el("span", row.depth ? "└ " : "", row.short),
      " ",
      row.path !== "/" && el("small", row.source),
      row.health !== "ok" && el("b.tag.broken", row.health),
      ...row.holders.map((holder) => el("b.tag.held", holder)),
    );
    path.title = `${row.path}: ${row.origin}`;
    path.style.paddingLeft = `${1.3 + 0.8 * Math.max(0, Math.min(row.depth, 9) - 1)}em`;
    const references = el(row.holders.length ? "td.count.alarm" : "td.count", `${row.references}`);
    const mount = line(row, path, references, el("td.peers", row.peers));
    mount.classList.toggle("top", row.path === "/"); // its count changes with every other mount
    return mount;
  };
  const placeOf = (row) => (row.namespace ? `${row.namespace}, on ${row.node}` : row.node);
  const lines = [...groupBy(kept, placeOf)].flatMap(([place, own]) => [
    group(place),
    ...own.map(lineOf),
  ]);
  if (!lines.length) return nothing("No node is running.");
  return table(["MOUNT POINT and source", "REFS", "PEERS"], lines);
}

const NEARBY = 25;

function stepsPanel(_, run, view) {
  const near = (direction) => {
    const found = [];
    for (let n = run.at + direction; run.steps[n] && found.length < NEARBY; n += direction) {
      if (view.following.showsStep(run.steps[n])) found.push(n);
    }
    return found;
  };
  const parted = view.shown.length > 1 && view.pairing.differing?.[view.runs.indexOf(run)];
  const lines = [...near(-1).reverse(), run.at, ...near(1)].flatMap((number) => {
    const step = run.steps[number];
    const when = number === run.at ? "changed" : number > run.at ? "later" : "";
    const sign = MARKS[step.kind] ?? (step.kind === "failure" ? "✕" : "");
    const raw = number === run.at ? step.lines.map((text) => set(el("samp", text), { title: text })) : [];
    const what = cell(view.link(run, number, step.what), ...raw);
    return [
      number === parted && el("tr.parts", wide("th", "the runs part here")),
      el(`tr.${when}`, el("td.time", clock(step.time)), cell(sign), what),
    ];
  });
  return el("table", el("tbody", ...lines));
}
