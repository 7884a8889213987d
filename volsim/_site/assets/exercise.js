// A lesson's exercise: the file to edit, and what volsim says of the answer.

import { button, element } from "./dom.js";
import { Editor } from "./editor.js";
import { output, render, report } from "./events.js";

const PLACE = "note: your steps go here";

export class Exercise {
  #result = element("div", { className: "grade", ariaLive: "polite" });
  #editor;
  #lesson;

  // `lesson` asks Python, keeps the answer, and is told when the answer is right.
  constructor(start, answer, lesson) {
    this.#lesson = lesson;
    this.#editor = new Editor(start.file, () => lesson.keepAnswer(this.#editor.value));
    this.#editor.value = answer ?? start.text;
    const restore = () => {
      this.#editor.value = start.text;
      lesson.keepAnswer(null);
      this.markPlace();
    };
    const bar = element(
      "div",
      { className: "bar" },
      button("Check my answer", () => this.#ask("check_answer", (grade) => this.#graded(grade)), "primary"),
      button("Run it", () => this.#ask("run_answer", report)),
      button("Restore the file", restore),
    );
    this.element = element("div", { className: "exercise" }, this.#editor.element, bar, this.#result);
  }

  markPlace() {
    const index = this.#editor.value.split("\n").findIndex((line) => line.includes(PLACE));
    if (index >= 0) this.#editor.markLine(index + 1, "here");
  }

  async #ask(method, shown) {
    this.#result.replaceChildren();
    try {
      this.#result.append(...shown(await this.#lesson.ask(method, this.#editor.value)));
    } catch (error) {
      if (!this.#editor.showError(error.message)) {
        this.#result.append(render({ kind: "error", text: error.message }));
      }
    }
    this.#result.scrollIntoView({ block: "nearest" });
  }

  #graded({ right, summary, details, hint }) {
    const more = details.length ? [output(details.join("\n"))] : [];
    if (right) return [render({ kind: "right", text: summary }), ...more, this.#lesson.solved()];
    details.some((line) => this.#editor.showError(line));
    const verdict = element("p", { className: "wrong" }, element("b", {}, "Not yet. "), summary);
    return [verdict, ...more, ...(hint ? [render({ kind: "note", text: `Hint: ${hint}` })] : [])];
  }
}
