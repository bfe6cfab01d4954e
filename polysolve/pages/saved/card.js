// A shape's card in a report: its map, on which positions are chosen.

import { plus } from "../common/cells.js";
import { element } from "../common/dom.js";
import { layerFigures } from "./layers.js";
import { Picker } from "./picker.js";
import { cellName, hasSeveralCells, signs, unpacked } from "./shapes.js";

// By key: the axis and the way along it.
const STEPS = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowDown: [1, -1],
  ArrowUp: [1, 1],
  PageDown: [2, -1],
  PageUp: [2, 1],
};

export class Card {
  node = element("section", { className: "card" });
  stageSlot = element("div"); // where a narrow screen has the stage
  #tiles;
  #picker;

  /** `onChoose` gets this card and a position of its shape. */
  constructor(shape, onChoose) {
    this.shape = shape;
    this.choose = (position) => onChoose(this, position);
    this.#tiles = shape.cells.map((_, cell) => element("div", { className: "fixed" }, shape.labels[cell] ?? ""));
    if (hasSeveralCells(shape)) this.#addSites();
    else this.#addStatuses();
    const badge = element("span", { className: `badge ${shape.status}`, title: shape.status }, signs[shape.status]);
    const remarks = [shape.summary, shape.lying].filter(Boolean).map((words) => element("p", {}, words));
    this.node.append(element("h2", {}, badge, shape.name), ...remarks, this.#map());
    this.node.append(...(this.#picker?.form() ?? []), this.stageSlot, ...(this.#picker?.shortcuts() ?? []));
  }

  follow(position) {
    this.mark(position.cells);
    this.#picker?.follow(position);
  }

  mark(cells) {
    for (const tile of document.querySelectorAll('.map [aria-current]')) tile.removeAttribute("aria-current");
    for (const cell of cells) this.#tiles[cell].setAttribute("aria-current", true);
  }

  /** Where a position is one cell, each tile shows its status, and chooses it. */
  #addStatuses() {
    for (const packed of this.shape.positions) {
      const [[cell], ground] = packed;
      const [status] = this.shape.grounds[ground];
      const title = `${cellName(this.shape, cell)}: ${status}`;
      this.#addButton(cell, status, title, signs[status], () => this.choose(unpacked(this.shape, packed)));
    }
  }

  #addSites() {
    this.#picker = new Picker(this.shape, this);
    for (const cell of new Set(this.shape.lists.flat())) {
      this.#addButton(cell, "site", cellName(this.shape, cell), "", () => this.#picker.take(cell));
    }
  }

  #addButton(cell, className, title, sign, onclick) {
    const properties = { type: "button", className, tabIndex: -1, title, ariaLabel: title, onclick };
    this.#tiles[cell] = element("button", properties, (this.shape.labels[cell] ?? "") + sign);
  }

  /** The map is one stop for the Tab key. */
  #map() {
    const className = this.shape.labels.length ? "map labelled" : "map";
    const map = element("div", { className }, ...layerFigures(this.shape, this.#tiles));
    map.onkeydown = (event) => this.#moveByKey(event);
    map.querySelector("button")?.setAttribute("tabindex", 0);
    map.addEventListener("focusin", ({ target }) => {
      map.querySelector('[tabindex="0"]').tabIndex = -1;
      target.tabIndex = 0;
    });
    return map;
  }

  /** Arrows move within a layer, and the page keys between layers. */
  #moveByKey(event) {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const lying = [[1, step[1]], [0, -step[1]], step][step[0]];
    const [axis, sign] = this.shape.lying ? lying : step;
    const from = this.shape.cells[this.#tiles.indexOf(event.target)];
    const cost = (way) => way.reduce((sum, length, i) => sum + Math.abs(length) * (i === axis ? 1 : 1000), 0);
    const [nearest] = this.#tiles
      .map((tile, cell) => ({ tile, way: plus(this.shape.cells[cell], from, -1) }))
      .filter(({ tile, way }) => tile.matches("button") && sign * way[axis] > 0)
      .sort((a, b) => cost(a.way) - cost(b.way));
    nearest?.tile.focus();
    if (!this.#picker) nearest?.tile.click();
  }
}
