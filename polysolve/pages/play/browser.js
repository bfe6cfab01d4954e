// What the games ask of the browser: dialogs, downloads and storage.

import { element } from "../common/dom.js";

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
