// The piece or stone in a person's hand, and its preview on the board.
//
// Aiming is the same in every game, by mouse or by finger. Pointing at a cell puts the preview over
// that cell, legally if it can be. A legal preview that is pointed at stays where it is, and a
// click on it plays it. What is legal is the server's to say: it has listed those moves.
//
// A mouse on its way to a button crosses cells that nobody is aiming at. So it only *glances* at a
// cell until it rests there, and when it moves off, the preview goes back to the last real aim.

import { atOrigin, cheapestFirst, distance, includes, least, middle, plus, same, sorted } from "../common/cells.js";
import { columnAt, flattened } from "./columns.js";

const TURNS = {
  turn: ([x, y, z]) => [y, -x, z],
  flip: ([x, y, z]) => [-x, y, -z],
  tip: ([x, y, z]) => [x, -z, y],
};
const WIDEST_GAP = 8; // that an arrow key carries a piece across

export const cellsOf = (move) => move.cells ?? [move.cell];

export class Hand {
  piece = null; // a name; null for a stone, or for nothing
  shape = null; // the cells as turned; null if the hand is empty
  preview = null; // the cells that it would fill; null until the player aims
  hint = null; // a move of what is held, which stays on show until that is turned or put down
  #table;
  #moves = new Map(); // the legal moves of what is held, by their cells as text
  #aim = null; // the cell pointed at, which the preview covers
  #tour = []; // the moves that "next fit" has still to show
  #beforeGlancing = null; // how it was held, if the mouse has only glanced since

  /** Begin a new position, with an empty hand unless the rules have filled it. */
  deal(table) {
    this.#table = table;
    this.putDown();
    if (table.held) this.hold(table.held.piece);
  }

  /** Take a piece, or a stone for null. It comes as it lies in the tray, if it fits anywhere so. */
  hold(piece) {
    this.putDown();
    const moves = this.#table.moves.filter((each) => ["place", "stone"].includes(each.move) && each.piece == piece);
    this.#moves = new Map(moves.map((move) => [String(cellsOf(move)), move]));
    const shapes = moves.map((move) => atOrigin(cellsOf(move)));
    const inTray = atOrigin(this.#table.pieces.find(({ name }) => name === piece)?.cells ?? [[0, 0, 0]]);
    this.piece = piece;
    this.shape = shapes.find((shape) => same(shape, inTray)) ?? shapes[0];
  }

  putDown() {
    this.piece = this.shape = this.preview = this.hint = this.#aim = this.#beforeGlancing = null;
    this.#tour = [];
  }

  /** Hold the piece of a legal move just where that move puts it. */
  show(move) {
    this.hold(move.piece ?? null);
    this.#moveTo(cellsOf(move));
  }

  showHint(move) {
    this.show(move);
    this.hint = move;
  }

  /** The legal move that the preview shows, if it shows one. */
  get move() {
    return this.preview && this.#moves.get(String(this.preview));
  }

  /** The move that the preview shows, legal or not. */
  get attempt() {
    if (this.piece === null) return { move: "stone", cell: this.preview[0] };
    return { move: "place", piece: this.piece, cells: this.preview };
  }

  /** Say whether a target (see board.js) is on a preview that can be played. */
  wouldPlay({ cell, onPreview, isBlind }) {
    return Boolean(this.move && (onPreview || (!isBlind && this.#covers(this.preview, cell))));
  }

  get isOnHint() {
    return Boolean(this.hint) && same(this.preview, cellsOf(this.hint));
  }

  /** The cells of the last aim, if that was legal and the mouse has glanced elsewhere since. */
  get kept() {
    const cells = this.#beforeGlancing?.preview;
    return this.#moves.has(String(cells)) && !same(cells, this.preview) ? cells : null;
  }

  /** Follow the mouse onto a target for now. On nothing, or on the last aim, go back to that. */
  glanceAt(target) {
    this.#beforeGlancing ??= { preview: this.preview, shape: this.shape, aim: this.#aim, tour: this.#tour };
    const isBack = !target || (this.kept && (target.onKept || this.#covers(this.kept, target.cell)));
    if (!isBack) return this.pointAt(target);
    ({ preview: this.preview, shape: this.shape, aim: this.#aim, tour: this.#tour } = this.#beforeGlancing);
  }

  /** Take the preview as it is now for the aim. */
  settle() {
    this.#beforeGlancing = null;
  }

  pointAt(target) {
    const { cell, onHint } = target;
    if (this.hint && (onHint || this.#covers(cellsOf(this.hint), cell))) this.#moveTo(cellsOf(this.hint));
    else if (cell && !this.wouldPlay(target)) this.#cover(cell, this.move && this.preview);
  }

  rotate(kind) {
    this.shape = atOrigin(this.shape.map(TURNS[kind]));
    this.hint = null;
    this.#cover(this.#pointedAt());
  }

  /** Move the preview a step, or more to cross a gap, as long as it stays on the board. */
  slide(direction) {
    if (!this.preview) return this.#cover(this.#pointedAt());
    for (let steps = 1; steps <= WIDEST_GAP; steps++) {
      const cells = this.#lowered(this.preview.map((cell) => plus(cell, direction, steps)));
      if (this.#astray(cells) < cells.length) return this.#moveTo(cells);
    }
  }

  /** Step through all the legal moves, beginning with those on the cell pointed at. */
  nextFit() {
    const aim = this.#pointedAt();
    const cost = (cells) => {
      if (same(cells, this.preview)) return Infinity;
      return (this.#covers(cells, aim) ? 0 : 1000) + distance(this.#grip(cells), aim);
    };
    const fits = [...this.#moves.values()].map(cellsOf);
    const [next, ...rest] = this.#tour.length ? this.#tour : cheapestFirst(fits, cost);
    this.#moveTo(next);
    this.#tour = rest;
    if (!same(next, this.hint && cellsOf(this.hint))) this.hint = null;
  }

  /** Put one of the cubes on a cell. Of the legal ways, a step on `from` is best, so one can nudge. */
  #cover(cell, from = null) {
    const aim = flattened(this.#table, cell);
    const ways = this.shape.map((cube) => this.#lowered(this.shape.map((each) => plus(each, plus(aim, cube, -1)))));
    const offCentre = (cells) => distance(this.#grip(cells), aim);
    const isNudge = (cells) => from && distance(this.#grip(cells), this.#grip(from)) <= 1;
    const legal = ways.filter((cells) => this.#moves.has(String(cells)));
    this.preview = legal.length
      ? least(legal, (cells) => (isNudge(cells) ? -1 : offCentre(cells)))
      : least(ways, (cells) => 1000 * this.#astray(cells) + offCentre(cells));
    this.#aim = aim;
    this.#tour = [];
  }

  #moveTo(cells) {
    const onBoard = cells.filter((cell) => !this.#astray([cell]));
    Object.assign(this, { preview: cells, shape: atOrigin(cells) });
    this.#aim = this.#grip(onBoard);
    this.#tour = [];
  }

  /** Until the player has pointed, that is the middle of the board's floor. */
  #pointedAt() {
    const floor = Math.min(...this.#table.cells.map(([, , z]) => z));
    return this.#aim ?? this.#grip(this.#table.cells.filter(([, , z]) => z === floor));
  }

  #covers(cells, cell) {
    return Boolean(cell) && includes(cells.map((each) => flattened(this.#table, each)), flattened(this.#table, cell));
  }

  /** Count the cubes that are off the board. */
  #astray(cells) {
    return cells.filter((cell) => !includes(this.#table.cells, flattened(this.#table, cell))).length;
  }

  /** Return the cube nearest the middle, by which a piece is held. */
  #grip(cells) {
    const centre = middle(cells);
    return flattened(this.#table, least(cells, (cell) => distance(cell, centre)));
  }

  /** In Tower things come down until they meet a cube or the table. */
  #lowered(cells) {
    if (!this.#table.columns) return sorted(cells);
    const lift = Math.max(...cells.map((cell) => (columnAt(this.#table, cell)?.above[2] ?? 0) - cell[2]));
    return sorted(cells.map(([x, y, z]) => [x, y, z + lift]));
  }
}
