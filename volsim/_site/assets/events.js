// Turns what Python sends into elements: prose, commands, output, pictures and files.

import { button, element } from "./dom.js";

const PROSE_TAGS = new Set(
  "p h1 h2 h3 h4 h5 h6 ul ol li blockquote strong em code pre hr br table thead tbody tr th td".split(" "),
);
// A row of a table, a tree or a plot. It scrolls sideways, while a sentence wraps.
const ROW = /\S {2,}\S.* {2,}\S|[│├└]|[.=_-]{12}|^ {20}/;
const GOOD = /(: (ok|fixes)$)|^ +(works|went) {2}/;
const BAD = /(: (unsafe|stuck|leak|regresses)$)|^(unsafe|stuck|leak) {2}|^ +(harms|came) {2}/;

function prose(node) {
  if (typeof node === "string") return node;
  const children = (node.children ?? []).map(prose);
  if (node.tag === "img") return element("img", { src: node.src, alt: node.alt });
  if (node.tag === "a" && /^https?:/.test(node.href)) {
    return element("a", { href: node.href, target: "_blank", rel: "noopener" }, children);
  }
  const made = element(PROSE_TAGS.has(node.tag) ? node.tag : "span", {}, children);
  return node.tag === "table" ? element("div", { className: "wide" }, made) : made;
}

// Lets a long path wrap after any of its slashes.
const breakable = (text) => text.split(/(?<=\w\/)/).flatMap((part) => [element("wbr"), part]).slice(1);

// Shows as code what a message has between backticks.
const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));

export function output(text) {
  const block = element("div", { className: "output" });
  let rows = null; // the rows that scroll together
  for (const line of text.replace(/\n$/, "").split("\n")) {
    const tone = GOOD.test(line) ? "good" : BAD.test(line) ? "bad" : "";
    const made = element("div", { className: tone }, `${line}\n`);
    if (ROW.test(line) && !tone) {
      rows ??= block.appendChild(element("div", { className: "rows" }));
      rows.append(made);
    } else {
      made.replaceChildren(...breakable(`${line}\n`));
      const indent = line.match(/^ */)[0].length + 2;
      Object.assign(made.style, { paddingLeft: `${indent}ch`, textIndent: `-${indent}ch` });
      block.append(made);
      rows = null;
    }
  }
  return block;
}

export function download(file) {
  element("a", { href: file.url, download: file.text }).click();
}

function picture(event) {
  const image = element("img", { src: event.url, alt: `The run, drawn as ${event.text}` });
  const figure = element("figure", {}, element("div", { className: "wide" }, image));
  const zoom = button("Full size", () => {
    zoom.textContent = figure.classList.toggle("full") ? "Fit" : "Full size";
  });
  figure.append(element("figcaption", {}, zoom, button("Download", () => download(event))));
  return figure;
}

export function render(event) {
  switch (event.kind) {
    case "prose":
      return element("div", { className: "prose" }, event.elements.map(prose));
    case "command": {
      const prompt = element("span", { className: "prompt" }, `${event.prompt} `);
      return element("div", { className: "command" }, prompt, event.text);
    }
    case "output":
      return output(event.text);
    case "picture":
      return picture(event);
    case "file":
      return element("p", {}, button(`Download ${event.text}`, () => download(event)));
    case "right":
      return element("p", { className: "right" }, element("b", {}, "Right. "), withCode(event.text));
    case "error":
    case "untrue":
      return element("p", { className: "error" }, event.text);
    default:
      return element("p", { className: "note" }, withCode(event.text));
  }
}

// Returns the elements for what `volsim run`, `explore` or `check` gave. Its picture comes first.
export function report(result) {
  const files = (kind) => result.files.filter((file) => file.kind === kind).map(render);
  return [
    ...files("picture"),
    render({ kind: "command", prompt: "$", text: result.command }),
    output(result.output),
    ...result.remarks.map((text) => render({ kind: "note", text })),
    ...files("file"),
  ];
}
