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
  const width = view.sideWidth / view.columns;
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

// At `level` 0 it has every mount that is followed, and at each higher level fewer.
function mountsPanel(_, run, view, level) {
  const all = run.currentRows(run.movesAt(view.place)).filter((row) => row.kind === "MountRow");
  const isHolder = (row) => row.holders.length > 0 && view.following.showsHolderOf(row.about);
  const followed = withParents(all, (row) => view.following.shows(row.about) || isHolder(row));
  const kept = level ? MOUNTS_THAT_MATTER[level - 1](followed) : followed;
  const lines = [...groupBy(kept, placeOfMount)].flatMap(([place, own]) => [group(place), ...own.map(mountLine)]);
  const isUnfolded = view.unfolded.has("mounts");
  if (isUnfolded || kept.length < followed.length) {
    const text = isUnfolded ? "show only what fits" : `and ${plural(followed.length - kept.length, "more mount")}`;
    lines.push(el("tr", wide("td", set(el("button.more", text), { onclick: () => view.unfold("mounts") }))));
  }
  if (!followed.length) return nothing("No node is running.");
  return table(["MOUNT POINT and source", "REFS", "PEERS"], lines);
}

const placeOfMount = (row) => (row.namespace ? `${row.namespace}, on ${row.node}` : row.node);
const hasChanged = (row) => row.mark && row.path !== "/"; // the root's count changes with every mount
const matters = (row) => hasChanged(row) || row.is_cause || row.holders.length > 0;

// Ever smaller parts of a mount tree, for a panel that has no room for the whole.
const MOUNTS_THAT_MATTER = [
  (rows) => withParents(rows, (row) => matters(row) || !row.namespace),
  (rows) => withParents(rows, (row) => matters(row) || (row.depth < 2 && !row.namespace)),
  ...[8, 4, 2, 1].map((count) => (rows) => withParents(rows, firstFew(rows, count))),
];

// Gives a test that passes the holders and so many of the rows that matter, or else the first rows.
function firstFew(rows, count) {
  const passing = rows.filter(matters).sort((a, b) => !hasChanged(a) - !hasChanged(b) || b.depth - a.depth);
  const few = passing.length ? passing.slice(0, count) : rows.slice(0, count + 1);
  return (row) => few.includes(row) || row.is_copy_held || row.holders.length > 0;
}

// Keeps the rows that pass the test and the mounts that they sit on, each with all its layers.
// A parent comes before its children.
function withParents(rows, test) {
  const kept = new Set();
  const path = [];
  const pointOf = (row) => `${placeOfMount(row)} ${row.path}`;
  for (const row of rows) {
    path.length = row.depth;
    path.push(row);
    if (!kept.has(pointOf(row)) && test(row)) path.forEach((each) => kept.add(pointOf(each)));
  }
  return rows.filter((row) => kept.has(pointOf(row)));
}

function mountLine(row) {
  const path = el(
    "td.path",
    el("span", row.depth ? "└ " : "", row.short),
    " ",
    row.path !== "/" && el("small", row.source),
    row.health !== "ok" && el("b.tag.broken", row.health),
    row.is_copy_held && el("b.tag.copy", "a copy is held"),
    ...row.holders.map((holder) => el("b.tag.held", holder)),
  );
  path.title = `${row.path}: ${row.origin}`;
  path.style.paddingLeft = `${1.3 + 0.8 * Math.max(0, Math.min(row.depth, 9) - 1)}em`;
  const references = el(row.holders.length ? "td.count.alarm" : "td.count", `${row.references}`);
  const mount = line(row, path, references, el("td.peers", row.peers));
  mount.classList.toggle("top", row.path === "/");
  return mount;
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
