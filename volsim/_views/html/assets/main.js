// What is shown, which the address mirrors, and the controls that change it.

const COLUMN = 22.5; // the least width of one, in rem
const FOLDED = ["lanes", "mounts"]; // of which only some are shown at first

class View {
  constructor({ runs, pairing, ...rest }) {
    const axis = (run, side) => pairing?.places.map((pair) => pair[side]) ?? [...run.steps.keys()];
    this.runs = runs.map((run, side) => new Run(run, axis(run, side)));
    set(this, rest, { pairing, length: this.runs[0].stepAt.length, place: 0 });
    this.timeline = new Timeline(this);
  }

  // As on a phone, where two runs stand one below the other.
  get isNarrow() {
    return matchMedia("(width < 720px)").matches;
  }

  // That of one run's panels, in rem.
  get sideWidth() {
    return innerWidth / (this.isNarrow ? 1 : this.shown.length) / rem();
  }

  get columns() {
    return Math.min(3, (!this.isNarrow && Math.floor(this.sideWidth / COLUMN)) || 1);
  }

  // Those that were chosen, or else those that fit. Two runs leave room for fewer.
  get panels() {
    const paired = ["pods", "state", "mounts", ...(this.columns > 1 ? ["waits"] : [])];
    return new Set(this.chosen ?? (this.shown.length > 1 ? paired : PANELS.map(({ name }) => name)));
  }

  // The address: #step=12&follow=pod/a&panels=pods,mounts&only=1&lanes=all&mounts=all
  read() {
    const given = new URLSearchParams(location.hash.slice(1));
    const only = this.pairing && this.runs[given.get("only") - 1];
    this.shown = only ? [only] : this.runs;
    this.following = new Following(this.runs, given.get("follow"));
    this.chosen = given.get("panels")?.split(",");
    this.unfolded = new Set(FOLDED.filter((name) => given.get(name) === "all"));
    this.place = this.within(parseInt(given.get("step"), 10) || 0);
    this.layOut();
  }

  address(place = this.place) {
    const parts = [`step=${place}`];
    if (this.following.name) parts.push(`follow=${encodeURIComponent(this.following.name)}`);
    if (this.chosen) parts.push(`panels=${this.chosen.map(encodeURIComponent)}`);
    if (this.shown !== this.runs) parts.push(`only=${this.runs.indexOf(this.shown[0]) + 1}`);
    parts.push(...[...this.unfolded].map((name) => `${name}=all`));
    return `#${parts.join("&").replaceAll("%2F", "/")}`;
  }

  link(run, step, text) {
    const place = run.placeOf[step];
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.jump(place);
    };
    return set(el("a", text), { href: this.address(place), title: text, onclick });
  }

  within(place) {
    return Math.max(0, Math.min(place, this.length - 1));
  }

  layOut() {
    this.timeline.draw();
    this.sides = this.shown.map((run) => new Side(run, this, this.columns));
    byId("sides").replaceChildren(...this.sides.map((side) => side.element));
    byId("follow").value = this.following.name;
    for (const { name } of PANELS) byId(`show-${name}`).ariaPressed = this.panels.has(name);
    if (this.pairing) byId("both").ariaPressed = this.shown.length > 1;
    this.go(this.place);
  }

  go(place) {
    byId("slider").value = this.place = this.within(place);
    set(byId("link"), { href: this.address(), textContent: `${this.place}/${this.length - 1}` });
    for (const side of this.sides) side.draw();
    this.timeline.move();
    // Browsers refuse to have the address changed many times a second.
    clearTimeout(this.writing);
    this.writing = setTimeout(() => history.replaceState(null, "", this.address()), 150);
  }

  // As `go`, but the browser's Back undoes it.
  jump(place) {
    byId("dialog").close();
    this.undoably(() => this.go(place));
  }

  // Makes a change that the browser's Back undoes.
  undoably(change) {
    const before = this.address();
    change();
    if (this.address() === before) return;
    history.replaceState(null, "", before);
    history.pushState(null, "", this.address());
  }

  // Shows all of the lanes or the mounts, or again only some.
  unfold(name) {
    if (!this.unfolded.delete(name)) this.unfolded.add(name);
    this.layOut();
  }

  openSummary(part) {
    byId("findings").replaceChildren(...summaryOf(this));
    byId("dialog").showModal();
    byId("dialog").scrollTop = 0;
    byId("findings").querySelector(`.about-${part}`)?.scrollIntoView();
  }

  // Moves by so many of the steps that concern what is followed.
  advance(count) {
    const counts = (place) =>
      this.shown.some(
        (run) => run.movesAt(place) && this.following.showsStep(run.steps[run.stepAt[place]]),
      );
    let [place, left] = [this.place, Math.abs(count)];
    while (left && place !== this.within(place + Math.sign(count))) {
      place += Math.sign(count);
      if (counts(place)) left -= 1;
    }
    this.go(place);
  }

  follow(name) {
    this.undoably(() => {
      this.following = new Following(this.runs, name);
      this.layOut();
    });
  }

  toggle(panel) {
    const { panels } = this;
    if (!panels.delete(panel)) panels.add(panel);
    this.chosen = [...panels];
    this.layOut();
  }

  // Shows both runs, then the first alone, then the second.
  cycle() {
    const next = this.runs[this.shown === this.runs ? 0 : this.runs.indexOf(this.shown[0]) + 1];
    this.shown = next ? [next] : this.runs;
    this.layOut();
  }
}

function start() {
  const view = new View(JSON.parse(byId("data").textContent));
  const { runs, pairing } = view;
  const press = (selector) => () => document.querySelector(selector)?.click();
  const actions = {
    first: () => view.go(0),
    back: (event) => view.advance(event.shiftKey ? -10 : -1),
    next: (event) => view.advance(event.shiftKey ? 10 : 1),
    last: () => view.go(Infinity),
    summary: () => view.openSummary(),
  };
  const keys = new Map([
    ...["ArrowLeft", "PageUp"].map((key) => [key, actions.back]),
    ...["ArrowRight", "PageDown"].map((key) => [key, actions.next]),
    ...PANELS.map(({ name }, index) => [`${index + 1}`, press(`#show-${name}`)]),
    ["Home", actions.first],
    ["End", actions.last],
    ["Escape", () => view.follow("")],
    ["?", actions.summary],
    ["m", () => view.openSummary("remedies")],
    ["c", press(".now:not(.still) a.cause")],
    ["r", press("a.root")],
    ["p", press("#parting")],
    ["b", press("#both")],
  ]);
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  addEventListener("keydown", (event) => {
    const action = keys.get(event.key.length > 1 ? event.key : event.key.toLowerCase());
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || byId("dialog").open;
    if (!action || isTaken) return;
    event.preventDefault();
    action(event);
  });

  const add = (id, ...rest) => byId("toggles").append(set(button(...rest), { id }));
  PANELS.forEach(({ name }, index) =>
    add(`show-${name}`, name, `Show or hide (${index + 1})`, () => view.toggle(name)),
  );
  if (pairing) add("both", "both runs", "Both runs, or one (B)", () => view.cycle());
  if (pairing && pairing.parting !== null) {
    add("parting", "where they part", "Go there (P)", () => view.jump(pairing.parting));
  }
  const choices = new Following(runs, "").choices.map((name) => new Option(name, name));
  byId("follow").append(new Option("everything", ""), ...choices);
  byId("follow").onchange = (event) => view.follow(event.target.value);
  set(byId("slider"), { max: view.length - 1, oninput: (event) => view.go(+event.target.value) });
  const limits = [...new Set(runs.flatMap((run) => run.limits))];
  if (pairing?.parting === null) limits.push("The two runs take the same steps in the same order.");
  set(byId("limits"), { textContent: limits.join(" "), hidden: !limits.length });
  addEventListener("hashchange", () => view.read());
  byId("notices").append(...notices(view));
  let width = innerWidth;
  addEventListener("resize", () => {
    // A phone's window changes its height whenever it scrolls.
    if (!view.isNarrow || innerWidth !== width) view.layOut();
    width = innerWidth;
  });
  view.read();
}

start();
