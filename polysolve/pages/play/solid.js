// The board in 3D.

import { includes, middle, plus, same, sizeOf } from "../common/cells.js";
import { $, isCalm } from "../common/dom.js";
import { Viewer, viewOf } from "../common/viewer.js";

const [BASE, LEGAL, ILLEGAL, HINT, FAULT] = ["#8b93a1", "#2fd08f", "#e5484d", "#ffd23f", "#4a0a0d"];
const KEPT = "#9fe8c8";
const HEADROOM = 3; // cubes kept in view above the tower
const FALL_TIME = 1200; // milliseconds

const TOWER_VIEW = { yaw: 24, pitch: 32 };
const STANDING = 0.3; // the opacity of what has not fallen

export const isFlat = (table) => !table.columns && sizeOf(table.cells)[2] === 1;

export class Solid {
  #viewer;
  #table;
  #picture;
  #fellAt = null; // when the topple on show began

  constructor({ onHover, onClick }) {
    this.#viewer = new Viewer($("solid"), {
      keys: false,
      onHover: (hit) => onHover(hit && this.#target(hit)),
      onTap: (hit, { pointerType }) => hit && onClick({ ...this.#target(hit), isBlind: pointerType === "touch" }),
      onView: () => ($("home").hidden = false),
    });
    $("home").onclick = () => this.layOut(this.#table);
  }

  layOut(table) {
    this.#viewer.setHome(table.columns ? towerView(table) : viewOf(table.cells));
    $("home").hidden = true;
  }

  paint(table, picture) {
    [this.#table, this.#picture] = [table, picture];
    const hasFallen = Boolean(table.fallen?.length);
    if (hasFallen !== (this.#fellAt !== null)) {
      this.#fellAt = hasFallen ? performance.now() : null;
      this.layOut(table);
    }
    this.#draw();
  }

  /** Turn "right" and "up" on the screen into the nearest direction of the grid. */
  direction(right, up) {
    const angle = (Math.round(this.#viewer.view.yaw / 90) * Math.PI) / 2;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map(Math.round);
    return [right * cos - up * sin, right * sin + up * cos, 0];
  }

  #draw() {
    const { pieces, preview, isLegal, hint, kept, fault } = this.#picture;
    const previews = [
      { cells: preview ?? [], colour: isLegal ? LEGAL : ILLEGAL },
      { cells: hint && !same(hint, preview) ? hint : [], colour: HINT, opacity: 0.7 },
      { cells: kept && !same(kept, hint) ? kept : [], colour: KEPT, opacity: 0.3 },
    ];
    const scene = { pieces, previews, highlights: fault ? [{ cell: fault, colour: FAULT }] : [] };
    const { cells, columns } = this.#table;
    this.#viewer.show(columns ? this.#tower(scene) : { ...scene, ghost: cells, frame: cells });
  }

  #tower(scene) {
    const { cells, stones, moves, height, phase, fallen, fatalStone } = this.#table;
    const base = { cells: cells.map((cell) => plus(cell, [0, 0, -1])), colour: BASE };
    const tipping = this.#tipping();
    const pieces = scene.pieces.map((piece) => ({ ...piece, ...tipping.get(piece.name) }));
    const under = (stone) => pieces.find((piece) => includes(piece.cells, plus(stone, [0, 0, -1])));
    const faded = (look) => (fallen.length && !look.tilt ? { ...look, colour: BASE, opacity: STANDING } : look);
    const stone = (cell) => {
      const look = { cell, ...tipping.get(under(cell).name) };
      return same(cell, fatalStone) ? { ...look, colour: ILLEGAL } : faded(look);
    };
    const tower = {
      ...scene,
      pieces: [...pieces.map(faded), base],
      stones: stones.map(stone),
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
    const time = isCalm() ? 1 : Math.min(1, (performance.now() - this.#fellAt) / FALL_TIME);
    if (time < 1) requestAnimationFrame(() => this.#draw());
    const scaled = (vector) => vector.map((value) => value * time ** 2);
    const tipped = ({ pivot, spin, shift }) => ({ tilt: { pivot, spin: scaled(spin) }, offset: scaled(shift) });
    return new Map(this.#table.fallen.map((fall) => [fall.piece, tipped(fall)]));
  }

  /** A ray points at the last empty cell before a piece or a wall, or else at the cube that it meets. */
  #target(hit) {
    const hits = [hit, ...hit.behind];
    const { preview, hint, kept } = this.#picture;
    const previewed = hits.filter(({ kind }) => kind === "preview" || kind === "stone");
    const isOn = (cells) => previewed.some(({ cell }) => includes(cells ?? [], cell));
    const [onPreview, onHint, onKept] = [preview, hint, kept].map(isOn);
    const things = hits.filter(({ kind }) => kind !== "preview");
    const solid = things.find(({ kind }) => kind !== "ghost");
    const empty = solid ? things.slice(0, things.indexOf(solid)) : things;
    const piece = solid?.kind === "piece" ? this.#picture.pieces[solid.index]?.name : undefined;
    return { cell: (empty.at(-1) ?? solid)?.cell, piece, onPreview, onHint, onKept };
  }
}

/** After a topple, look from the corner that is nearest to what fell. */
function towerView({ placed, fallen }) {
  const fell = placed.filter(({ piece }) => fallen.some((each) => each.piece === piece));
  if (!fell.length) return TOWER_VIEW;
  const [x, y] = plus(middle(fell.flatMap(({ cells }) => cells)), [1, 1, 0], -1);
  const yaw = (Math.atan2(x, -y) * 180) / Math.PI;
  return { ...TOWER_VIEW, yaw: TOWER_VIEW.yaw + 90 * Math.round((yaw - TOWER_VIEW.yaw) / 90) };
}
