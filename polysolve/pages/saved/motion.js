// Where the pieces are while a solution is taken apart. Nothing here touches the document.
//
// A step of the build order is {moved, direction, distance, group}. With a distance its pieces
// slide, without one they come from afar, and without a direction they are the first of their
// group. The *moves* are the steps with a direction, the last first and run backwards.
//
// Whatever leaves goes on until it is clear of all the room that the pieces near it will yet sweep
// through. That is its place aside, where it is taken further apart. So no piece meets another.

import { AXES, ORIGIN, boxRound, highest, lowest, plus, sizeOf } from "../common/cells.js";

const GAP = 0.5; // cells

export class Motion {
  #pieces;
  #lengths = new Map(); // by step

  constructor(pieces, steps) {
    this.#pieces = pieces;
    this.moves = steps.filter(({ direction }) => direction).reverse();
    for (const step of steps) this.#lengths.set(step, step.distance ?? 0);
    const slid = this.offsetsAfter(this.moves.length);
    const boxes = pieces.map(({ cells }, piece) => shifted(boxRound(cells), slid[piece]));
    const swept = [...boxes]; // by piece: its room in the steps so far, wherever its group goes
    const groups = new Map();
    for (const step of steps) {
      const { moved, direction, distance, group } = step;
      const others = groups.get(group) ?? [];
      if (!distance) groups.set(group, others.concat(moved));
      if (!direction) continue;
      const length = distance ?? clearance(step, others, swept);
      this.#lengths.set(step, length);
      for (const piece of moved) {
        if (distance) boxes[piece] = shifted(boxes[piece], direction, length);
        else swept[piece] = shifted(swept[piece], direction, -length);
        swept[piece] = boxRound([...swept[piece], ...boxes[piece]]);
      }
    }
  }

  lengthOf(step) {
    return this.#lengths.get(step);
  }

  /** Return each piece's offset from its place in the solution. `made` may have a fraction. */
  offsetsAfter(made) {
    const offsets = this.#pieces.map(() => ORIGIN);
    this.moves.slice(0, Math.ceil(made)).forEach((move, number) => {
      const length = this.lengthOf(move) * Math.min(made - number, 1);
      for (const piece of move.moved) offsets[piece] = plus(offsets[piece], move.direction, -length);
    });
    return offsets;
  }
}

export const shifted = (cells, by, times = 1) => cells.map((cell) => plus(cell, by, times));

function clearance({ moved, direction }, others, swept) {
  const axis = direction.findIndex(Boolean);
  let length = GAP;
  for (const [low, high] of moved.map((piece) => swept[piece])) {
    for (const [least, most] of others.map((piece) => swept[piece])) {
      const isNear = (i) => i === axis || (low[i] <= most[i] + 1 && least[i] <= high[i] + 1);
      const overlap = direction[axis] < 0 ? most[axis] - low[axis] : high[axis] - least[axis];
      if (AXES.every(isNear)) length = Math.max(length, overlap + 1 + GAP);
    }
  }
  return length;
}

/** Return the offsets that lay the pieces out in rows on the table. */
export function sideBySide(pieces) {
  const [width, depth] = highest(pieces.map(({ cells }) => sizeOf(cells)));
  const columns = Math.ceil(Math.sqrt(pieces.length));
  return pieces.map(({ cells }, number) => {
    const place = [(number % columns) * (width + 1), -Math.floor(number / columns) * (depth + 1), 0];
    return plus(place, lowest(cells), -1);
  });
}
