// The keyboard. A key works a button of the page, or does what the pointer would.

import { $ } from "../common/dom.js";
import { choices } from "./trays.js";

const BUTTONS = {
  r: "turn",
  f: "flip",
  t: "tip",
  n: "next-fit",
  h: "hint",
  u: "undo",
  "?": "show-rules",
  Escape: "put-down",
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const LAYERS = { PageUp: [0, 0, 1], PageDown: [0, 0, -1] };

const isUsable = (button) => !button.disabled && !button.closest("[hidden], [inert]");

/** `direction` turns an arrow into a step on the grid; the rest are what the keys do. */
export function listenToKeys({ direction, slide, choose, takeBackLast }) {
  let hasTabbed = false; // so the focus is the player's doing, and not left over from a click

  function chooseNext(step) {
    const all = choices();
    const marked = all.findIndex((each) => each.ariaPressed === "true");
    const now = all.includes(document.activeElement) ? all.indexOf(document.activeElement) : marked;
    const next = all.at((Math.max(now, step < 0 ? 0 : -1) + step) % all.length);
    next?.focus();
    if (next && $("table").dataset.phase !== "pick") choose(next.dataset.piece); // a pick waits for Enter
  }

  /** Enter goes on or places, unless the player has tabbed to some other button. */
  function enter(focused) {
    const main = [$("proceed"), $("place")].find(isUsable);
    const isMeant = hasTabbed && focused.matches("button") && focused.ariaPressed !== "true";
    return main && !isMeant && (() => main.click());
  }

  function actionOf({ key, target }) {
    if (key === "Enter") return enter(target);
    const button = BUTTONS[key.length === 1 ? key.toLowerCase() : key];
    if (button) return () => isUsable($(button)) && $(button).click();
    if (!isUsable($("trays"))) return null;
    if (/^[1-9]$/.test(key)) return () => choices()[key - 1] && choose(choices()[key - 1].dataset.piece);
    if (ARROWS[key] || LAYERS[key]) return () => slide(LAYERS[key] ?? direction(...ARROWS[key]));
    return { "]": () => chooseNext(1), "[": () => chooseNext(-1), Backspace: takeBackLast }[key];
  }

  addEventListener("pointerdown", () => (hasTabbed = false));
  addEventListener("keydown", (event) => {
    hasTabbed ||= event.key === "Tab";
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey; // both at once are AltGr
    if ($("table").hidden || document.querySelector("dialog[open]") || isShortcut) return;
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    hasTabbed = false;
    action();
  });
}
