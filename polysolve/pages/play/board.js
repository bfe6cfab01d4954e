// The board: the 3D view and the maps, which show the same picture and report the same targets.
//
// A target is what the pointer is on: a `cell`, any placed `piece` that shows there, and in 3D
// whether it is `onPreview`, `onHint` or `onKept`, which can stand in front of other cells. A finger
// that lands in 3D `isBlind`: nothing has shown it what it would get there.

import { $ } from "../common/dom.js";
import { arrange } from "./arrange.js";
import { cellsOf } from "./hand.js";
import { Maps } from "./maps.js";
import { Solid } from "./solid.js";

const CROSSED_OUT = { colour: "#565c68", ink: "#ffffff", label: "✕", mark: "✕" };
const REST_TIME = 200; // milliseconds
const REST_REACH = 4; // pixels, as no hand is still

export class Board {
  #solid;
  #maps;
  #shapeShown;
  #prefersMaps = true; // where there is no room for both

  /** `onHover` gets a target or null, and `onClick` a target. `onRest` says that the mouse has stopped. */
  constructor(listeners) {
    this.#solid = new Solid(listeners);
    this.#maps = new Maps(listeners);
    new ResizeObserver(() => this.#arrange()).observe($("board"));
    noticeRests(listeners.onRest);
    $("board").onscroll = showIfMore;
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
    const picture = { pieces, preview: hand.preview, isLegal: Boolean(hand.move), hint, kept: hand.kept, fault };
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
    showIfMore();
  }
}

/** Where the maps are too many for the screen, say so until the last is in sight. */
function showIfMore() {
  const { bottom } = $("board").getBoundingClientRect();
  $("more").hidden = !($("maps").lastChild?.getBoundingClientRect().bottom > bottom + 2);
}

function noticeRests(onRest) {
  let [place, timer] = [[-Infinity, -Infinity], null];
  $("board").addEventListener("pointermove", ({ clientX, clientY }) => {
    if (Math.hypot(clientX - place[0], clientY - place[1]) < REST_REACH && timer) return;
    place = [clientX, clientY];
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = null;
      onRest();
    }, REST_TIME);
  });
}
