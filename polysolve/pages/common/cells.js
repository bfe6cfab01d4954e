// Cells and vectors are [x, y, z]. The axes are right-handed, with z up, and a cell is the unit
// cube centred on its point.

export const ORIGIN = [0, 0, 0];
export const AXES = [0, 1, 2];

export const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const unit = (axis, sign = 1) => AXES.map((each) => (each === axis % 3 ? sign : 0));
export const distance = (a, b) => Math.hypot(...plus(a, b, -1));
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
export const same = (a, b) => String(a) === String(b);
export const includes = (cells, cell) => cells.some((each) => same(each, cell));

const crossProduct = (a, b) => [1, 2, 3].map((i) => a[i % 3] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i % 3]);

/** Turn a vector about `spin`, by its length in radians. This is Rodrigues' formula. */
export function spun(vector, spin) {
  const angle = Math.hypot(...spin);
  if (angle < 1e-6) return vector;
  const across = crossProduct(spin, vector);
  const inward = crossProduct(spin, across);
  const swung = plus(vector, across, Math.sin(angle) / angle);
  return plus(swung, inward, (1 - Math.cos(angle)) / angle ** 2);
}

export const spunAbout = (point, { pivot, spin }) => plus(pivot, spun(plus(point, pivot, -1), spin));

const corner = (pick) => (cells) =>
  AXES.map((axis) => cells.reduce((far, cell) => pick(far, cell[axis]), cells[0]?.[axis] ?? 0));
export const lowest = corner(Math.min);
export const highest = corner(Math.max);
export const boxRound = (cells) => [lowest(cells), highest(cells)];
export const sizeOf = (cells) => plus(highest(cells), lowest(cells), -1).map((span) => span + 1);
export const middle = (cells) => cells.reduce((sum, cell) => plus(sum, cell, 1 / cells.length), ORIGIN);
export const sorted = (cells) => [...cells].sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);

/** Slide cells to the origin and sort them, so that equal shapes are equal lists. */
export function atOrigin(cells) {
  const low = lowest(cells);
  return sorted(cells.map((cell) => plus(cell, low, -1)));
}

/** Return the item with the least cost, the first of equals; undefined if there are none. */
export function least(items, cost) {
  const costs = items.map(cost);
  const cheapest = Math.min(...costs) + 1e-9;
  return items[costs.findIndex((each) => each < cheapest)];
}

/** Sort items by a cost that is worked out once for each. */
export function cheapestFirst(items, cost) {
  const priced = items.map((item) => ({ item, price: cost(item) }));
  return priced.sort((a, b) => a.price - b.price).map(({ item }) => item);
}
