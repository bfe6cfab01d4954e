// The board in 3D, and as maps seen from above. Both report the cell that the player points at.

import { highest, lowest, plus } from "./cells.js";
import { $, element } from "./dom.js";
import { cellsOf } from "./hand.js";

const [BASE, FITS, WRONG] = ["#8b93a1", "#2fd08f", "#e5484d"];
const CROSSED_OUT = { colour: "#565c68", ink: "#ffffff", label: "✕" };
const HEADROOM = 4; // cubes kept in view above the tower

const VIEWS = [{ yaw: 0, pitch: 81 }, { yaw: 24, pitch: 46 }, { yaw: 24, pitch: 32 }]; // by layers

const layers = (cells) => highest(cells)[2] - lowest(cells)[2] + 1;
export const isFlat = (table) => table.game !== "Tower" && layers(table.cells) === 1;
export const homeView = (cells) => VIEWS[layers(cells) - 1] ?? VIEWS.at(-1);

/** Return the cells of the piece or stone that has toppled the tower, if one has. */
function toppler({ toppledBy, placed, stones }) {
  if (!Number.isInteger(toppledBy)) return [];
  return stones.length === placed.length ? stones.slice(-1) : placed.at(-1).cells;
}

export class Board {
  #table;
  #shapeShown;
  #squares = new Map(); // by cell, as text

  /** The listeners get a target {cell, piece}: the empty cell and the piece under the pointer. */
  constructor(onHover, onTap) {
    Object.assign(this, { onHover, onTap });
    this.viewer = new PolycubeViewer($("board"), {
      keys: false,
      onHover: (hit) => hit && onHover(this.#target(hit)),
      onTap: (hit, event) => hit && onTap(this.#target(hit), event.pointerType),
      onView: () => ($("home").hidden = false),
    });
    $("home").onclick = () => this.#goHome();
  }

  /** Draw the table with the piece in hand; `marked` names placed pieces to be taken back. */
  show(table, hand, marked) {
    this.#table = table;
    if (this.#shapeShown !== String(table.cells)) this.#layOut();
    const pieces = table.placed.map(({ piece, cells }) => {
      const look = table.pieces.find(({ name }) => name === piece);
      return { ...look, cells, label: piece, ...(marked.includes(piece) && CROSSED_OUT) };
    });
    const preview = hand.shape && { cells: hand.cells, colour: hand.move ? FITS : WRONG };
    const scene = { pieces, preview };
    if (table.game === "Tower") {
      this.viewer.show(this.#towerScene(scene));
      this.#paintColumns(scene);
    } else {
      this.viewer.show({ ...scene, ghost: table.cells, frame: table.cells });
      this.#paintLayers(scene);
    }
  }

  /** Turn "right" and "up" on the screen into the nearest direction of the grid. */
  direction(right, up) {
    const angle = (Math.round(this.viewer.view.yaw / 90) * Math.PI) / 2;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map(Math.round);
    return [right * cos - up * sin, right * sin + up * cos, 0];
  }

  #goHome() {
    this.viewer.setHome(this.#table.game === "Tower" ? VIEWS.at(-1) : homeView(this.#table.cells));
    $("home").hidden = true;
  }

  /** A ray points at the last empty cell before a piece or a wall; in Tower, at a column. */
  #target(hit) {
    if (this.#table.game === "Tower") return { cell: hit.cell };
    const hits = [hit, ...hit.behind];
    const solid = hits.findIndex(({ kind }) => kind === "piece");
    const open = solid < 0 ? hits : hits.slice(0, solid);
    return { cell: open.at(-1)?.cell, piece: this.#table.placed[hits[solid]?.index]?.piece };
  }

  #towerScene({ pieces, preview }) {
    const { cells, stones, moves, height, phase } = this.#table;
    const base = { cells: cells.map((cell) => plus(cell, [0, 0, -1])), colour: BASE };
    const scene = {
      pieces: [...pieces, base],
      stones: stones.map((cell) => ({ cell })),
      frame: [...base.cells, [0, 0, height + (phase === "over" ? 1 : HEADROOM)]],
      highlights: toppler(this.#table).map((cell) => ({ cell, colour: WRONG })),
    };
    if (phase !== "stone" || !preview) return { ...scene, preview };
    const places = moves.flatMap(cellsOf).map((cell) => {
      const chosen = String(cell) === String(preview.cells[0]);
      return chosen ? { cell, colour: FITS } : { cell, opacity: 0.35 };
    });
    return { ...scene, stones: [...scene.stones, ...places] };
  }

  /** Make a map of each layer, unless the shape is flat and so its own map. */
  #layOut() {
    const { cells } = this.#table;
    this.#shapeShown = String(cells);
    this.#squares.clear();
    const heights = isFlat(this.#table) ? [] : [...new Set(cells.map((cell) => cell[2]))].sort((a, b) => a - b);
    const levels = heights.map((z) => cells.filter((cell) => cell[2] === z));
    const widths = levels.map((level) => highest(level)[0] - lowest(level)[0] + 1);
    $("maps").style.setProperty("--widest", Math.max(1, ...widths));
    $("maps").style.setProperty("--across", widths.reduce((sum, width) => sum + width + 0.5, 0));
    $("maps").replaceChildren(...levels.map((level, number) => this.#map(level, number, levels.length)));
    this.#goHome();
  }

  #map(cells, number, count) {
    const [low, high] = [lowest(cells), highest(cells)];
    const layer = { 0: "Bottom", [count - 1]: "Top" }[number] ?? (count > 4 ? `${number + 1}` : `Layer ${number + 1}`);
    const caption = this.#table.game === "Tower" ? "Heights from above" : layer;
    const grid = element("div", { className: "grid" }, ...cells.map((cell) => this.#square(cell, low, high)));
    return element("figure", {}, grid, element("figcaption", {}, caption));
  }

  #square(cell, low, high) {
    const square = element("div", {
      dataset: { cell },
      style: { "grid-area": `${high[1] - cell[1] + 1} / ${cell[0] - low[0] + 1}` },
    });
    const target = () => (square.dataset.piece ? { piece: square.dataset.piece } : { cell });
    square.onpointerenter = (event) => event.pointerType === "touch" || this.onHover(target());
    square.onpointerdown = (event) => (square.dataset.pointer = event.pointerType);
    square.onclick = () => this.onTap(target(), square.dataset.pointer);
    this.#squares.set(String(cell), square);
    return square;
  }

  #paint(cell, { colour = "", ink = "" }, text, piece = "") {
    const square = this.#squares.get(String(cell));
    if (!square) return;
    Object.assign(square.style, { background: colour, color: ink });
    Object.assign(square, { textContent: text, className: "" });
    square.dataset.piece = piece;
  }

  #outline(cells, colour) {
    for (const square of cells.map((cell) => this.#squares.get(String(cell))).filter(Boolean)) {
      square.className = "outlined";
      square.style.setProperty("--outline", colour);
    }
  }

  #paintLayers({ pieces, preview }) {
    for (const cell of this.#table.cells) this.#paint(cell, {}, "");
    for (const piece of pieces) {
      for (const cell of piece.cells) this.#paint(cell, piece, piece.label.slice(0, 2), piece.name);
    }
    if (preview) this.#outline(preview.cells, preview.colour);
  }

  #paintColumns({ pieces, preview }) {
    for (const [x, y] of this.#table.cells) {
      const inColumn = (cell) => cell[0] === x && cell[1] === y;
      const top = pieces.findLast(({ cells }) => cells.some(inColumn));
      const height = top ? top.cells.findLast(inColumn)[2] + 1 : 0;
      const capped = this.#table.stones.some((cell) => inColumn(cell) && cell[2] === height);
      this.#paint([x, y, 0], top ?? {}, capped ? `${height}▪` : height);
    }
    if (preview) this.#outline(preview.cells.map(([x, y]) => [x, y, 0]), preview.colour);
  }
}
