// The piece or stone in a person's hand: how it is turned, where it is aimed, where it would land.
// It only ever chooses among the legal moves that the server has listed.

import { atOrigin, distance, dot, includes, least, middle, plus, same } from "./cells.js";

const TURNS = {
  turn: ([x, y, z]) => [y, -x, z],
  flip: ([x, y, z]) => [-x, y, -z],
  tip: ([x, y, z]) => [x, -z, y],
};
const SNAP = 1.5; // how far a piece jumps to find room, unless it lands on the cell aimed at

export const cellsOf = (move) => move.cells ?? [move.cell];

export class Hand {
  piece = null; // a name; null for a stone, or for nothing
  shape = null; // the cells as turned; null if the hand is empty
  aim = null;
  #table;
  #spots = []; // the legal moves of what is held, each with its shape and its grip
  #tour = null; // what "next fit" has still to show

  /** Take up a new position, with an empty hand unless there is only one thing to hold. */
  deal(table) {
    this.#table = table;
    this.drop();
    const pieces = this.playable();
    if (table.phase === "stone" && table.moves.length) this.hold(null);
    else if (pieces.length === 1) this.hold(pieces[0]);
  }

  playable() {
    return [...new Set(this.#table.moves.filter(({ move }) => move === "place").map(({ piece }) => piece))];
  }

  drop() {
    this.piece = this.shape = this.#tour = null;
    this.#spots = [];
  }

  /** Take a piece, as it lies in the tray if it fits so, and put it near the last aim. */
  hold(piece) {
    const moves = this.#table.moves.filter((each) =>
      piece === null ? each.move === "stone" : each.move === "place" && each.piece === piece,
    );
    if (!moves.length) return;
    this.piece = piece;
    this.#spots = moves.map((move) => ({ move, shape: atOrigin(cellsOf(move)), grip: this.#grip(cellsOf(move)) }));
    this.shape = atOrigin(this.#table.pieces.find(({ name }) => name === piece)?.cells ?? [[0, 0, 0]]);
    const near = this.aim ?? middle(this.#table.cells.filter((cell) => cell[2] === this.#table.cells[0][2]));
    const spots = this.#asTurned().length ? this.#asTurned() : this.#spots;
    this.#goTo(least(spots, ({ grip }) => distance(grip, near)));
  }

  /** Hold the piece of a legal move just where that move puts it. */
  show(move) {
    this.hold(move.piece ?? null);
    const spot = this.#spots.find((each) => same(cellsOf(each.move), cellsOf(move)));
    if (spot) this.#goTo(spot);
  }

  pointAt(cell) {
    const aim = this.#flattened(cell);
    if (!same(aim, this.aim)) this.#tour = null;
    this.aim = aim;
  }

  rotate(kind) {
    this.shape = atOrigin(this.shape.map(TURNS[kind]));
    this.#tour = null;
  }

  /** Move to the nearest place in a direction that has room for the piece as it is turned. */
  slide(direction) {
    const from = this.#landing()?.grip ?? this.aim;
    const ahead = ({ grip }) => dot(plus(grip, from, -1), direction);
    const spots = this.#asTurned().filter((spot) => ahead(spot) > 0);
    if (spots.length) this.#goTo(least(spots, (spot) => 3 * distance(spot.grip, from) - 2 * ahead(spot)));
  }

  /** Step through all the legal moves, beginning with those on the cell aimed at. */
  nextFit() {
    const cost = (spot) => (this.#covers(spot) ? 0 : 100) + distance(spot.grip, this.aim);
    const now = this.#landing();
    const others = () => this.#spots.filter((spot) => spot !== now).sort((a, b) => cost(a) - cost(b));
    const [next, ...rest] = this.#tour?.length ? this.#tour : [...others(), ...(now ? [now] : [])];
    this.#goTo(next);
    this.#tour = rest;
  }

  /** The legal move that placing would make, if there is one. */
  get move() {
    return this.#landing()?.move;
  }

  /** The cells to show: where the piece would land, or else where it is held in vain. */
  get cells() {
    if (this.move) return cellsOf(this.move);
    const offset = plus(this.aim, this.#grip(this.shape), -1);
    return this.shape.map((cell) => plus(cell, [offset[0], offset[1], this.#table.height ?? offset[2]]));
  }

  covers(cell) {
    return includes(this.cells.map((each) => this.#flattened(each)), this.#flattened(cell));
  }

  #landing() {
    if (!this.shape) return undefined;
    const spots = this.#asTurned();
    const covering = spots.filter((spot) => this.#covers(spot));
    const away = ({ grip }) => distance(grip, this.aim);
    const reach = this.#table.game === "Tower" ? Infinity : SNAP;
    return least(covering.length ? covering : spots.filter((spot) => away(spot) <= reach), away);
  }

  #asTurned() {
    return this.#spots.filter(({ shape }) => same(shape, this.shape));
  }

  #covers({ move }) {
    return cellsOf(move).some((cell) => same(this.#flattened(cell), this.aim));
  }

  #goTo({ shape, grip }) {
    Object.assign(this, { shape, aim: grip });
    this.#tour = null;
  }

  /** A piece is held by the cube nearest its middle, so pointing there reaches each of its moves. */
  #grip(cells) {
    const centre = middle(cells);
    return this.#flattened(least(cells, (cell) => distance(cell, centre)));
  }

  /** In Tower things drop as far as they can, so one aims at a column. */
  #flattened([x, y, z]) {
    return [x, y, this.#table.game === "Tower" ? 0 : z];
  }
}
