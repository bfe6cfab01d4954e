// Small helpers for the page. Text goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, { style = {}, dataset = {}, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  Object.assign(node.dataset, dataset);
  node.append(...children);
  return node;
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function minutes(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Open a dialog, and resolve to the value of the button that closes it; "" for Escape. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

export function download(name, text) {
  element("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "application/json" })) }).click();
}

/** Settings and the piece in hand outlast a reload, unless the browser forbids storage. */
export const memory = {
  get(key) {
    try {
      return JSON.parse(sessionStorage.getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      // Then they are forgotten.
    }
  },
};
