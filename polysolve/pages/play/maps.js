// The board seen from above: a map of each layer, or in Tower one of the columns' heights.

import { highest, includes, lowest } from "../common/cells.js";
import { $, element } from "../common/dom.js";
import { columnAt, flattened } from "./columns.js";

export class Maps {
  #listeners;
  #squares = new Map(); // by cell, as text

  constructor(listeners) {
    this.#listeners = listeners;
  }

  /** Make the maps, all over the same ground so that they align. A flat shape is its own map. */
  layOut({ cells, columns }) {
    const [low, high] = [lowest(cells), highest(cells)];
    const heights = [...new Set(cells.map(([, , z]) => z))].sort((a, b) => a - b);
    const layers = columns || heights.length > 1 ? heights : [];
    const caption = (number) => {
      const end = { 0: ", bottom", [layers.length - 1]: ", top" }[number] ?? "";
      return columns ? "Height, ● stone" : `Layer ${number + 1}${end}`;
    };
    const map = (z, number) => {
      const squares = cells.filter((cell) => cell[2] === z).map((cell) => this.#square(cell, low, high));
      const grid = element("div", { className: "grid" }, ...squares);
      return element("figure", {}, element("figcaption", {}, caption(number)), grid);
    };
    this.#squares.clear();
    $("maps").replaceChildren(...layers.map(map));
    this.extent = { count: layers.length, across: high[0] - low[0] + 1, deep: high[1] - low[1] + 1 };
    $("maps").style.setProperty("--across", this.extent.across);
    $("maps").style.setProperty("--deep", this.extent.deep);
  }

  /** Paint the placed `pieces`, with the `preview` and the `hint` over them and the `fault` marked. */
  paint(table, { pieces, preview, isLegal, hint, fault }) {
    const seenFromAbove = (some) => (some ?? []).map((cell) => flattened(table, cell));
    const [previewed, hinted, faulty] = [preview, hint, fault && [fault]].map(seenFromAbove);
    for (const cell of table.cells) {
      const square = this.#squares.get(String(cell));
      if (!square) continue;
      const column = columnAt(table, cell);
      const shown = column ? [cell[0], cell[1], column.above[2] - 1] : cell;
      const piece = pieces.find((each) => includes(each.cells, shown));
      square.textContent = column ? `${column.above[2]}${column.capped ? "●" : ""}` : piece?.mark;
      square.style.setProperty("--letters", square.textContent.length);
      square.dataset.piece = piece?.name ?? "";
      Object.assign(square.style, { background: piece?.colour ?? "", color: piece?.ink ?? "" });
      square.className = includes(previewed, cell) ? `preview ${isLegal ? "legal" : "illegal"}` : "";
      square.classList.toggle("hinted", includes(hinted, cell));
      square.classList.toggle("fault", includes(faulty, cell));
    }
  }

  #square(cell, low, high) {
    const square = element("div", {
      dataset: { cell },
      style: { "grid-area": `${high[1] - cell[1] + 1} / ${cell[0] - low[0] + 1}` },
    });
    const target = () => ({ cell, piece: square.dataset.piece });
    square.onpointermove = (event) => event.pointerType === "touch" || this.#listeners.onHover(target());
    square.onpointerleave = (event) => event.pointerType === "touch" || this.#listeners.onHover(null);
    square.onclick = () => this.#listeners.onClick(target());
    this.#squares.set(String(cell), square);
    return square;
  }
}
