// Builds elements. Text only ever becomes a text node, so nothing that users write is parsed.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);

// A browser may refuse storage, or have no room. The site then works without remembering.
export function remember(storage, key, value) {
  try {
    window[storage].setItem(`volsim ${key}`, JSON.stringify(value));
  } catch {
    // Nothing is kept.
  }
}

export function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`volsim ${key}`));
  } catch {
    return null;
  }
}
