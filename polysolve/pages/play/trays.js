// The pieces that are off the board. Each keeps its slot, so none moves under the pointer.

import { $, counted, element } from "../common/dom.js";
import { thumbnail } from "../common/viewer.js";

/** Return the buttons of the pieces that can be chosen now. */
export const choices = () => [...$("trays").querySelectorAll("[aria-disabled=false]")];

export function showTrays(table, onChoose) {
  const buttons = () => [...$("trays").querySelectorAll(".slots > *")];
  const focused = buttons().indexOf(document.activeElement);
  $("trays").replaceChildren(...table.trays.map((each) => tray(table, each, onChoose)));
  if (focused < 0) return;
  // The focus stays in its slot, or goes to the next one that holds a piece.
  const onward = [...buttons().slice(focused), ...buttons()].filter((slot) => slot.matches("button"));
  const own = onward.filter((button) => table.phase !== "pick" || button.matches("section:first-child *"));
  (own.find((button) => button.ariaDisabled === "false") ?? own[0])?.focus({ preventScroll: true });
}

export function markChosen(piece) {
  for (const button of $("trays").querySelectorAll("button")) button.ariaPressed = button.dataset.piece === piece;
}

function tray(table, { title, seat, pieces, slots }, onChoose) {
  const look = (piece) => table.pieces.find(({ name }) => name === piece);
  const cubes = pieces.reduce((sum, piece) => sum + look(piece).cells.length, 0);
  const note = pieces.some((piece) => Object.hasOwn(table.stuck, piece)) ? "dimmed: cannot be played now · " : "";
  const name = element("span", {}, title ?? table.seats[seat].name);
  const heading = element("h2", {}, name, element("small", {}, note, counted(cubes, "cube")));
  const slot = (piece) => (pieces.includes(piece) ? button(table, look(piece), onChoose) : element("span"));
  return element("section", {}, heading, element("div", { className: "slots" }, ...slots.map(slot)));
}

function button(table, { name, mark, cells, colour }, onChoose) {
  const isStuck = Object.hasOwn(table.stuck, name);
  return element(
    "button",
    {
      dataset: { piece: name },
      className: isStuck ? "stuck" : "",
      title: isStuck ? table.stuck[name] : "",
      ariaLabel: `Piece ${name}, ${counted(cells.length, "cube")}`,
      ariaDisabled: !table.moves.some(({ move, piece }) => piece === name && move !== "take back"),
      onclick: () => onChoose(name),
    },
    thumbnail({ cells, colour }, 72, 18),
    element("small", {}, /^\d+$/.test(mark) && mark !== name ? `${mark}: ${name}` : name),
  );
}
