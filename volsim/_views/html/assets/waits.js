// The wait-for graph, laid out from the goals that nothing waits for down to what blocks them.

function waitsPanel(_, run, view) {
  const rows = run.currentRows(false).filter((row) => row.kind === "WaitRow");
  const byGoal = new Map(rows.map((row) => [row.goal, row]));
  const drawn = new Set();

  function goal(row, above) {
    const box = el("div.goal", ...words(row.goal));
    if (above.includes(row)) return el("div", box, el("b.alarm", " ↻ a cycle"));
    if (drawn.has(row)) return el("div", box, " ↑ as above");
    drawn.add(row);
    const edges = row.obstacles.map(([reasons, target]) => {
      const next = byGoal.get(target);
      const links = reasons.map((text, index) =>
        el(!next && index === reasons.length - 1 ? "div.sink" : "div.reason", text),
      );
      return el("div.edge", ...links, next && goal(next, [...above, row]));
    });
    return el("div", box, el(edges.length > 1 ? "div.fork" : "div", ...edges));
  }

  const own = rows.filter((row) => view.following.shows(row.about));
  const awaited = new Set(own.flatMap((row) => row.obstacles.map(([, target]) => target)));
  const graphs = [];
  for (const row of [...own.filter((each) => !awaited.has(each.goal)), ...own]) {
    if (!drawn.has(row)) graphs.push(el("div.graph", goal(row, [])));
  }
  return graphs.length ? el("div", ...graphs) : nothing("Nothing is blocked.");
}
