// Shows the part of the site that the address names.

import { byId, element } from "./dom.js";
import { Lessons, progressIn } from "./lesson.js";
import { Playground } from "./playground.js";

const catalogue = await (await fetch("volsim-site.json")).json();
const lessons = new Lessons(catalogue);
const playground = new Playground(catalogue);

function lessonEntry(lesson) {
  const { isDone, shareDone } = progressIn(lesson);
  const state = isDone ? "done" : shareDone ? `${Math.round(shareDone * 100)}% read` : "";
  const link = element(
    "a",
    { href: `#lesson/${encodeURIComponent(lesson.name)}` },
    element("b", {}, lesson.number === null ? "+" : String(lesson.number)),
    element("span", {}, lesson.title),
    element("small", { className: isDone ? "good" : "" }, state),
  );
  return element("li", {}, link);
}

function route() {
  const [view, rest] = location.hash.slice(1).split("/");
  const lesson = view === "lesson" && catalogue.lessons.find((each) => encodeURIComponent(each.name) === rest);
  const shown = lesson ? "lesson" : view === "playground" ? "playground" : "home";
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== shown;
  byId("to-playground").ariaCurrent = shown === "playground" ? "page" : null;
  byId("to-lessons").ariaCurrent = shown === "playground" ? null : "page";
  document.title = lesson ? `${lesson.title} · volsim` : "volsim";
  if (lesson) lessons.open(lesson);
  else if (shown === "home") byId("lesson-list").replaceChildren(...catalogue.lessons.map(lessonEntry));
  else if (rest) playground.openLink(rest);
}

addEventListener("hashchange", route);
route();
