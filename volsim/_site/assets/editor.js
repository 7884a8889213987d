// A text area with line numbers, which shows an error at the line that the error names.

import { element } from "./dom.js";

export class Editor {
  #numbers = element("div", { className: "numbers", ariaHidden: true });
  #mark = element("div", { className: "mark", hidden: true });
  #message = element("p", { className: "error", role: "alert", hidden: true });
  #markedLine = 0;

  constructor(file, onChange) {
    this.file = file;
    this.area = element("textarea", { wrap: "off", spellcheck: false, autocapitalize: "off", ariaLabel: file });
    this.area.setAttribute("autocorrect", "off");
    this.area.onscroll = () => this.#follow();
    this.area.oninput = () => {
      this.#refresh();
      onChange();
    };
    this.area.onkeydown = (event) => this.#keepIndent(event);
    const text = element("div", { className: "text" }, this.#mark, this.#numbers, this.area);
    const name = element("div", { className: "file" }, file);
    this.element = element("div", { className: "editor" }, name, text, this.#message);
  }

  get value() {
    return this.area.value;
  }

  set value(text) {
    this.area.value = text;
    this.area.scrollTop = 0;
    this.#refresh();
  }

  // Shows the message if it is about this file, and returns whether it is.
  showError(message) {
    const found = message.match(/^([\w.-]+):(\d+)?/);
    if (found?.[1] !== this.file) return false;
    Object.assign(this.#message, { hidden: false, textContent: message });
    if (found[2]) this.markLine(Number(found[2]), "wrong");
    return true;
  }

  markLine(line, className) {
    this.#markedLine = line;
    Object.assign(this.#mark, { hidden: false, className: `mark ${className}` });
    this.#mark.dataset.line = line;
    this.area.scrollTop = (line - 0.5) * this.#lineHeight() - this.area.clientHeight / 2;
    this.#follow();
  }

  #lineHeight() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  #refresh() {
    this.#message.hidden = this.#mark.hidden = true;
    this.#numbers.textContent = this.value.split("\n").map((_, index) => index + 1).join("\n");
    this.#follow();
  }

  #follow() {
    const scrolled = this.area.scrollTop;
    this.#numbers.style.transform = `translateY(${-scrolled}px)`;
    this.#mark.style.top = `${(this.#markedLine - 1) * this.#lineHeight() - scrolled}px`;
  }

  #keepIndent(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const line = this.value.slice(0, this.area.selectionStart).split("\n").at(-1);
    // Unlike a change of the value, this command can be undone.
    if (document.execCommand("insertText", false, `\n${line.match(/^ */)[0]}`)) event.preventDefault();
  }
}
