// Elements and formats. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);

// el("td.name", "text", child): falsy children are left out.
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.filter(Boolean));
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
const set = Object.assign;
const button = (text, title, onclick) => set(el("button", text), { title, onclick });
const nothing = (text) => el("p.nothing", text);

// A name is not broken at its hyphens, unless it is wider than its box.
const words = (text) => text.split(" ").flatMap((word) => [el("span.word", word), " "]);

// Makes a panel's content like `fresh`. Rows that are the same stay, and need no new layout.
function renew(old, fresh) {
  if (old.tagName !== fresh.tagName || old.matches("p")) return old.replaceWith(fresh);
  const parts = [...fresh.children];
  if (old.matches("table")) return parts.forEach((part, index) => renew(old.children[index], part));
  const spare = groupBy(old.children, (row) => row.outerHTML);
  const rows = parts.map((row) => spare.get(row.outerHTML)?.shift() ?? row);
  for (const row of [...spare.values()].flat()) row.remove();
  let next = old.firstElementChild;
  for (const row of rows) {
    if (row === next) next = next.nextElementSibling;
    else old.insertBefore(row, next);
  }
}

function clock(time) {
  const minutes = Math.floor(time / 60000);
  return minutes ? `${minutes}m${(time % 60000) / 1000}s` : `${time / 1000}s`;
}

// As kubectl's AGE column has it.
function age(time) {
  const seconds = Math.floor(time / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (seconds < 120) return `${seconds}s`;
  if (minutes < 10) return `${minutes}m${seconds % 60 ? `${seconds % 60}s` : ""}`;
  if (hours < 3) return `${minutes}m`;
  return `${hours}h${hours < 8 && minutes % 60 ? `${minutes % 60}m` : ""}`;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
