// Where the pieces are while a solution is taken apart. Nothing here touches the document.
//
// A step of the build order is {moved, direction, distance, turn, group}. With a distance its
// pieces slide, and with a turn they turn; both are *within* their group. With only a direction
// they come from afar, and with nothing they are the first of their group. The *moves* are all the
// steps but those, the last first and run backwards. A turn is already told that way round.
//
// Whatever leaves goes on until it is clear of all the room that the pieces near it will yet sweep
// through. That is its place aside, where it is taken further apart. So no piece meets another.

import { AXES, ORIGIN, boxRound, distance, highest, lowest, plus, sizeOf, spunAbout } from "../common/cells.js";

const GAP = 0.5; // cells
const RADIANS = Math.PI / 180;
const ARM = 2; // cells from the pivot, to the point whose speed is steady during a turn

export class Motion {
  #pieces;
  #lengths = new Map(); // by step

  /** `box` has the cells of a box that the pieces are in, if there is one. */
  constructor(pieces, steps, box = []) {
    this.#pieces = pieces;
    this.moves = steps.filter(({ isMove }) => isMove).reverse();
    for (const step of steps) this.#lengths.set(step, step.distance ?? 0);
    const boxes = this.posesAfter(this.moves.length).map((pose) => boxRound(centresOf(pose)));
    const swept = [...boxes, boxRound(box)]; // by piece: its room in the steps so far, wherever its group goes
    const groups = new Map([[0, box.length ? [pieces.length] : []]]);
    for (const step of steps) {
      const { moved, direction, distance, turn, group, isMove, isWithin } = step;
      const others = groups.get(group) ?? [];
      if (!isWithin) groups.set(group, others.concat(moved));
      if (!isMove) continue;
      const length = isWithin ? distance : clearance(step, others, swept);
      this.#lengths.set(step, length);
      for (const piece of moved) {
        const passed = turn ? boxesBackAlong(turn, boxes[piece]) : [];
        if (turn) boxes[piece] = passed[0];
        else if (distance) boxes[piece] = shifted(boxes[piece], direction, length);
        else swept[piece] = shifted(swept[piece], direction, -length);
        swept[piece] = boxRound([...swept[piece], ...boxes[piece], ...passed.flat()]);
      }
    }
  }

  lengthOf(step) {
    return this.#lengths.get(step);
  }

  /** Return each piece's {cells, offset, tilt}, as a scene has them. `made` may have a fraction. */
  posesAfter(made) {
    // Pivots are given as if no part had gone aside, so that is kept apart from the offset.
    const poses = this.#pieces.map(({ cells }) => ({ cells, offset: ORIGIN, aside: ORIGIN }));
    this.moves.slice(0, Math.ceil(made)).forEach((move, number) => {
      const share = Math.min(made - number, 1);
      const key = move.isWithin ? "offset" : "aside";
      for (const pose of move.moved.map((piece) => poses[piece])) {
        if (move.turn) Object.assign(pose, turned(pose, move.turn, share));
        else pose[key] = plus(pose[key], move.direction, -this.lengthOf(move) * share);
      }
    });
    return poses.map(({ cells, offset, aside, tilt }) => ({ cells, offset: plus(offset, aside), tilt }));
  }
}

const shifted = (cells, by, times = 1) => cells.map((cell) => plus(cell, by, times));

export const centresOf = ({ cells, offset, tilt }) => shifted(tilt ? cells.map((cell) => spunAbout(cell, tilt)) : cells, offset);

const posed = (cells, { axis, pivot }, [degrees, ...offset]) => ({ cells, offset, tilt: { pivot, spin: plus(ORIGIN, axis, degrees * RADIANS) } });

/** Return a pose once a share of a turn is made. At the end its cells are on the grid again. */
function turned({ cells, offset }, turn, share) {
  const pose = posed(shifted(cells, offset), turn, along(turn.path, share));
  return share < 1 ? pose : { cells: centresOf(pose).map((cell) => cell.map(Math.round)), offset: ORIGIN };
}

/** Return the degrees and the shift at a share of a path's length. */
function along(path, share) {
  const lengths = path.slice(1).map(([degrees, ...shift], number) => {
    const [before, ...from] = path[number];
    return ARM * RADIANS * Math.abs(degrees - before) + distance(shift, from);
  });
  let left = share * lengths.reduce((sum, length) => sum + length);
  for (const [number, length] of lengths.entries()) {
    if (left < length) return path[number].map((from, i) => from + ((path[number + 1][i] - from) * left) / length);
    left -= length;
  }
  return path.at(-1);
}

/** Return the room of a piece all along a turn, from the first pose on, given its room at the end. */
function boxesBackAlong(turn, [low, high]) {
  const [degrees, ...shift] = turn.path.at(-1);
  const corners = [low, high].flatMap(([x]) => [low, high].flatMap(([, y]) => [low, high].map(([, , z]) => [x, y, z])));
  const first = centresOf(posed(shifted(corners, shift, -1), turn, [-degrees, ...ORIGIN]));
  return [0, 1, 2, 3, 4, 5, 6, 7, 8].map((eighths) => boxRound(centresOf(posed(first, turn, along(turn.path, eighths / 8)))));
}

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
