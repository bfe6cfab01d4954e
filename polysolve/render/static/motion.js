/* Where the pieces are while a solution is built or exploded. Nothing here touches the document.
 *
 * A step is {moved, direction, distance}. With a distance its pieces slide, without one they come
 * from afar, and without a direction they are the first of their group. */
"use strict";

const plus = (a, b, times = 1) => a.map((each, axis) => each + times * b[axis]);

/** Return the least and the greatest corner of some cells. */
const boxRound = (cells) =>
  [Math.min, Math.max].map((most) =>
    [0, 1, 2].map((axis) => cells.reduce((far, cell) => most(far, cell[axis]), cells[0][axis])),
  );

/** Return each piece's offset from its place in the solution, once the last `count` steps are
 * undone. The count may have a fraction. `lengthOf` says how far a step takes its pieces. */
function undone(pieces, steps, count, lengthOf) {
  const offsets = pieces.map(() => [0, 0, 0]);
  for (let i = 0; i < count; i++) {
    const step = steps[steps.length - 1 - i];
    const length = step.direction && lengthOf(step) * Math.min(count - i, 1);
    for (const piece of length ? step.moved : [])
      offsets[piece] = plus(offsets[piece], step.direction, -length);
  }
  return offsets;
}

/** Return the corners of all the room that the slides take. */
function roomFor(pieces, steps) {
  const boxes = pieces.map(({ cells }) => boxRound(cells));
  const corners = boxes.flat();
  for (const { moved, direction, distance } of steps.toReversed())
    for (const piece of distance ? moved : []) {
      boxes[piece] = boxes[piece].map((corner) => plus(corner, direction, -distance));
      corners.push(...boxes[piece]);
    }
  return corners;
}

/** An exploded view is the disassembly itself, so no piece goes through another. Each part stops
 * once it is clear of all the room that the pieces near it will yet sweep through. */
class Explosion {
  static GAP = 0.5; // cells

  lengths = new Map();

  constructor(pieces, steps) {
    Object.assign(this, { pieces, moves: steps.filter(({ direction }) => direction) });
    const apart = undone(pieces, steps, steps.length, ({ distance }) => distance);
    const boxes = pieces.map(({ cells }, i) => boxRound(cells).map((end) => plus(end, apart[i])));
    const swept = [...boxes]; // by piece: its room in the steps so far, wherever its group goes
    const groups = new Map();
    for (const step of steps) {
      const { moved, direction, distance, group } = step;
      const others = groups.get(group) ?? [];
      const length = distance ?? (direction ? Explosion.clearance(step, others, swept) : 0);
      this.lengths.set(step, length);
      for (const piece of direction ? moved : []) {
        if (distance) boxes[piece] = boxes[piece].map((end) => plus(end, direction, length));
        else swept[piece] = swept[piece].map((end) => plus(end, direction, -length));
        swept[piece] = boxRound([...swept[piece], ...boxes[piece]]);
      }
      if (!distance) groups.set(group, others.concat(moved));
    }
  }

  static clearance({ moved, direction }, others, swept) {
    const axis = direction.findIndex(Boolean);
    let length = Explosion.GAP;
    for (const [low, high] of moved.map((piece) => swept[piece]))
      for (const [least, most] of others.map((piece) => swept[piece])) {
        const isNear = (i) => i === axis || (low[i] <= most[i] + 1 && least[i] <= high[i] + 1);
        const overlap = direction[axis] < 0 ? most[axis] - low[axis] : high[axis] - least[axis];
        if ([0, 1, 2].every(isNear)) length = Math.max(length, overlap + 1 + Explosion.GAP);
      }
    return length;
  }

  /** Return the pieces' offsets at a share of the way, from 0 to 1. */
  at(share) {
    const { pieces, moves, lengths } = this;
    return undone(pieces, moves, share * moves.length, (step) => lengths.get(step));
  }
}
