// The board: the 3D view and the maps, which show the same picture and report the same targets.
//
// A target is what the pointer is on: a `cell`, any placed `piece` that shows there, and in 3D
// whether it is `onPreview` or `onHint`, which can stand in front of other cells.

import { arrange } from "./arrange.js";
import { $ } from "./dom.js";
import { cellsOf } from "./hand.js";
import { Maps } from "./maps.js";
import { Solid } from "./solid.js";

const CROSSED_OUT = { colour: "#565c68", ink: "#ffffff", label: "✕" };

export class Board {
  #solid;
  #maps;
  #shapeShown;
  #prefersMaps = true; // where there is no room for both

  /** `onHover` and `onClick` each get a target. */
  constructor(listeners) {
    this.#solid = new Solid(listeners);
    this.#maps = new Maps(listeners);
    new ResizeObserver(() => this.#arrange()).observe($("board"));
    $("swap").onclick = () => {
      this.#prefersMaps = !this.#prefersMaps;
      this.#arrange();
    };
  }

  /** Draw the table and the hand. `crossedOut` names placed pieces, and `fault` is a cell. */
  show(table, hand, { crossedOut, fault }) {
    if (this.#shapeShown !== `${table.game} ${table.cells}`) {
      this.#shapeShown = `${table.game} ${table.cells}`;
      this.#solid.layOut(table);
      this.#maps.layOut(table);
      this.#arrange();
    }
    const pieces = table.placed.map(({ piece, cells }) => {
      const look = table.pieces.find(({ name }) => name === piece);
      return { ...look, cells, label: piece, ...(crossedOut.includes(piece) && CROSSED_OUT) };
    });
    const hint = hand.hint && cellsOf(hand.hint);
    const picture = { pieces, preview: hand.preview, isLegal: Boolean(hand.move), hint, fault };
    this.#solid.paint(table, picture);
    this.#maps.paint(table, picture);
  }

  direction(right, up) {
    return this.#solid.direction(right, up);
  }

  #arrange() {
    const { clientWidth: width, clientHeight: height } = $("board");
    if (!this.#maps.extent || !width) return;
    const isTall = $("table").dataset.game === "Tower";
    const { square, view, maps, takeTurns } = arrange({ width, height }, this.#maps.extent, isTall);
    $("swap").hidden = !takeTurns;
    $("swap").textContent = this.#prefersMaps ? "Show it in 3D" : "Show the layers";
    $("view").hidden = takeTurns && this.#prefersMaps;
    $("maps").hidden = takeTurns && !this.#prefersMaps;
    $("maps").style.setProperty("--square", `${square}px`);
    const put = (node, box) => Object.entries(box).forEach(([side, pixels]) => (node.style[side] = `${pixels}px`));
    put($("view"), view);
    maps.forEach((box, number) => put($("maps").children[number], box));
  }
}
