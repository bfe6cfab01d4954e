// The board in 3D.

import { highest, includes, lowest, plus } from "./cells.js";
import { $ } from "./dom.js";

const [BASE, LEGAL, ILLEGAL, HINT, FAULT] = ["#8b93a1", "#2fd08f", "#e5484d", "#ffd23f", "#4a0a0d"];
const HEADROOM = 3; // cubes kept in view above the tower
const FALL_TIME = 1200; // milliseconds

const VIEWS = [{ yaw: 0, pitch: 81 }, { yaw: 24, pitch: 46 }, { yaw: 24, pitch: 32 }]; // by layers

const layers = (cells) => highest(cells)[2] - lowest(cells)[2] + 1;
export const isFlat = (table) => !table.columns && layers(table.cells) === 1;
export const homeView = (cells) => VIEWS[layers(cells) - 1] ?? VIEWS.at(-1);

export class Solid {
  #viewer;
  #table;
  #picture;
  #fellAt = null; // when the topple on show began

  constructor({ onHover, onClick }) {
    this.#viewer = new PolycubeViewer($("solid"), {
      keys: false,
      onHover: (hit) => hit && onHover(this.#target(hit)),
      onTap: (hit) => hit && onClick(this.#target(hit)),
      onView: () => ($("home").hidden = false),
    });
    $("home").onclick = () => this.layOut(this.#table);
  }

  layOut(table) {
    this.#viewer.setHome(table.columns ? VIEWS.at(-1) : homeView(table.cells));
    $("home").hidden = true;
  }

  paint(table, picture) {
    [this.#table, this.#picture] = [table, picture];
    this.#fellAt = table.fallen?.length ? (this.#fellAt ?? performance.now()) : null;
    this.#draw();
  }

  /** Turn "right" and "up" on the screen into the nearest direction of the grid. */
  direction(right, up) {
    const angle = (Math.round(this.#viewer.view.yaw / 90) * Math.PI) / 2;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map(Math.round);
    return [right * cos - up * sin, right * sin + up * cos, 0];
  }

  #draw() {
    const { pieces, preview, isLegal, hint, fault } = this.#picture;
    const previews = [
      { cells: preview ?? [], colour: isLegal ? LEGAL : ILLEGAL },
      { cells: hint && String(hint) !== String(preview) ? hint : [], colour: HINT, opacity: 0.7 },
    ];
    const scene = { pieces, previews, highlights: fault ? [{ cell: fault, colour: FAULT }] : [] };
    const { cells, columns } = this.#table;
    this.#viewer.show(columns ? this.#tower(scene) : { ...scene, ghost: cells, frame: cells });
  }

  #tower(scene) {
    const { cells, stones, moves, height, phase, fallen } = this.#table;
    const base = { cells: cells.map((cell) => plus(cell, [0, 0, -1])), colour: BASE };
    const tipping = this.#tipping();
    const pieces = scene.pieces.map((piece) => ({ ...piece, ...tipping.get(piece.name) }));
    const under = (stone) => pieces.find((piece) => includes(piece.cells, plus(stone, [0, 0, -1])));
    const tower = {
      ...scene,
      pieces: [...pieces.map((piece) => (fallen.length && !piece.tilt ? { ...piece, colour: BASE } : piece)), base],
      stones: stones.map((cell) => ({ cell, ...tipping.get(under(cell).name) })),
      frame: [...base.cells, [0, 0, height + (phase === "over" ? 0 : HEADROOM)]],
    };
    if (fallen.length) tower.frame.push([-1, -1, 0], [3, 3, 0]);
    if (phase !== "stone") return tower;
    // A stone is previewed as a stone, with each place that it could take drawn faintly.
    const aimed = scene.previews.flatMap(({ cells, colour }) => cells.map((cell) => ({ cell, colour })));
    const free = moves.filter(({ cell }) => !includes(aimed.map((each) => each.cell), cell));
    tower.stones.push(...aimed, ...free.map(({ cell }) => ({ cell, opacity: 0.35 })));
    return { ...tower, previews: [] };
  }

  /** Return how far each falling piece has got, by name, and ask for a frame until they stop. */
  #tipping() {
    if (this.#fellAt === null) return new Map();
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const time = isCalm ? 1 : Math.min(1, (performance.now() - this.#fellAt) / FALL_TIME);
    if (time < 1) requestAnimationFrame(() => this.#draw());
    const scaled = (vector) => vector.map((value) => value * time ** 2);
    const tipped = ({ pivot, spin, shift }) => ({ tilt: { pivot, spin: scaled(spin) }, offset: scaled(shift) });
    return new Map(this.#table.fallen.map((fall) => [fall.piece, tipped(fall)]));
  }

  /** A ray points at the last empty cell before a piece or a wall, or else at the cube that it meets. */
  #target(hit) {
    const hits = [hit, ...hit.behind];
    const [onPreview, onHint] = [0, 1].map((n) => hits.some(({ kind, index }) => kind === "preview" && index === n));
    const things = hits.filter(({ kind }) => kind !== "preview");
    const solid = things.find(({ kind }) => kind !== "ghost");
    const empty = solid ? things.slice(0, things.indexOf(solid)) : things;
    const piece = solid?.kind === "piece" ? this.#picture.pieces[solid.index]?.name : undefined;
    return { cell: (empty.at(-1) ?? solid)?.cell, piece, onPreview, onHint };
  }
}
