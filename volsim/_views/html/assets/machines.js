// Each lifecycle as a diagram, with its current states lit and what is in each beneath.

const BOX = { pitch: 112, width: 102, height: 24, top: 17 };
const MOST_IN_A_STATE = 4;

function machinesPanel(rows, run, view) {
  const machines = groupBy(
    rows.filter((row) => row.kind === "MachineRow" && row.mark !== "gone"),
    (row) => row.lifecycle,
  );
  const used = view.lifecycles.filter(([name]) => run.lifecycles.has(name));
  if (!used.length) return nothing("Nothing in this run has a lifecycle.");
  return el("div", ...used.map(([name, states]) => machine(name, states, machines.get(name) ?? [])));
}

function machine(name, states, rows) {
  const names = states.map(([state]) => state);
  const fired = rows.filter((row) => row.mark && row.event);
  const drawing = svg("svg", { viewBox: `0 0 ${4 * BOX.pitch} ${2 * BOX.top + BOX.height}` });
  states.forEach(([state, events], from) => {
    for (const [target, own] of groupBy(events, ([, next]) => next)) {
      const isLit = fired.some((row) => row.before === state && row.state === target);
      const title = `${state} → ${target}: ${own.map(([event]) => event).join(", ")}`;
      drawing.append(arrow(from, names.indexOf(target), title, isLit));
    }
  });
  const inState = groupBy(rows, (row) => row.state);
  names.forEach((state, index) => {
    const x = (index + 0.5) * BOX.pitch;
    const look = inState.has(state) ? "lit" : !rows.length && !index ? "resting" : "";
    const { width, height, top } = BOX;
    drawing.append(
      svg(
        "g",
        { class: `state ${look}` },
        svg("rect", { x: x - width / 2, y: top, width, height, rx: height / 2 }),
        svg("text", { x, y: top + height / 2 }, state),
      ),
    );
  });
  const occupants = names.map((state) => {
    const own = [...(inState.get(state) ?? [])].sort((a, b) => !a.mark - !b.mark);
    const more = own.length - MOST_IN_A_STATE;
    const shown = own.slice(0, MOST_IN_A_STATE).map((row) => el(`div.${row.mark ?? ""}`, ...words(row.name)));
    return el("div", ...shown, more > 0 && `and ${more} more`);
  });
  const events = [...new Set(fired.map((row) => row.event))].join(", ");
  const heading = el("h3", name, events && el("span.event", events));
  return el("div.machine", heading, el("div", drawing, el("div.occupants", ...occupants)));
}

// Forward above the states, backward below them, and a loop at the side.
function arrow(from, to, title, isLit) {
  const [x0, x1] = [from, to].map((index) => (index + 0.5) * BOX.pitch);
  const side = to < from ? 1 : -1;
  const y = BOX.top + (to < from ? BOX.height : 0);
  const reach = Math.abs(to - from);
  const inset = reach ? -side * (38 - 11 * reach) : 6;
  const [start, end] = reach ? [x0 + inset, x1 - inset] : [x0 - inset, x0 + inset];
  const bend = y + side * (reach ? 9 + 4 * reach : 14);
  const path = `M${start} ${y} C${start} ${bend} ${end} ${bend} ${end} ${y + side * 4}`;
  const head = `M${end} ${y} l-3.5 ${side * 6} h7 z`;
  return svg(
    "g",
    { class: isLit ? "edge lit" : "edge" },
    svg("title", {}, title),
    svg("path", { d: path }),
    svg("path", { d: head, class: "head" }),
  );
}
