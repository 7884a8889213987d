// A Run holds one run, and moves to any step by applying, or undoing, the changes between.

class Run {
  // `stepAt` gives its step at each place on the page's axis.
  constructor(data, stepAt) {
    set(this, data, { stepAt, at: -1, state: new Map(), placeOf: [] });
    stepAt.forEach((step, place) => (this.placeOf[step] ??= place));
    this.placeOf.push(stepAt.length);
    // Counts the most rows of each kind that it ever has at once.
    const [state, counts] = [new Map(), {}];
    const count = (row, change) => {
      const kind = this.rows[row]?.kind;
      return (counts[kind] = (counts[kind] ?? 0) + change);
    };
    this.peaks = {};
    const pods = this.rows.filter((row) => row?.kind === "PodRow");
    this.podLetters = pods.reduce((most, row) => Math.max(most, (row.about[0] + row.status + row.node).length), 0);
    this.lifecycles = new Set(this.rows.map((row) => row?.lifecycle).filter(Boolean));
    this.undoing = this.steps.map((step) => {
      const before = step.changes.map(([key]) => [key, state.get(key) ?? 0]);
      for (const [, row] of before) count(row, -1);
      for (const [key, row] of step.changes) {
        const kind = this.rows[row]?.kind;
        this.peaks[kind] = Math.max(this.peaks[kind] ?? 0, count(row, 1));
        state.set(key, row);
      }
      return before;
    });
  }

  get step() {
    return this.steps[this.at];
  }

  movesAt(place) {
    return this.placeOf[this.stepAt[place]] === place;
  }

  moveTo(place) {
    while (this.at < this.stepAt[place]) this.apply(this.steps[++this.at].changes);
    while (this.at > this.stepAt[place]) this.apply(this.undoing[this.at--]);
  }

  apply(changes) {
    for (const [key, row] of changes) row ? this.state.set(key, row) : this.state.delete(key);
  }

  // Returns the rows in order. If `marked`, what this step changed says so, and what it removed is still there.
  currentRows(marked) {
    const rows = new Map([...this.state].map(([key, row]) => [key, this.rows[row]]));
    for (const [key, old] of marked ? this.undoing[this.at] : []) {
      const mark = rows.has(key) ? "changed" : "gone";
      rows.set(key, { ...(rows.get(key) ?? this.rows[old]), mark });
    }
    return [...rows].sort((one, other) => one[0] - other[0]).map(([, row]) => row);
  }
}
