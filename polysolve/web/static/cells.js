// Cells are [x, y, z], with z up.

export const plus = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis]);
export const distance = (a, b) => Math.hypot(...plus(a, b, -1));
export const same = (a, b) => String(a) === String(b);
export const includes = (cells, cell) => cells.some((each) => same(each, cell));

const corner = (pick) => (cells) => [0, 1, 2].map((axis) => pick(...cells.map((cell) => cell[axis])));
export const lowest = corner(Math.min);
export const highest = corner(Math.max);
export const middle = (cells) => cells.reduce((sum, cell) => plus(sum, cell, 1 / cells.length), [0, 0, 0]);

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

export const sorted = (cells) => [...cells].sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);

/** Slide cells to the origin and sort them, so that equal shapes are equal lists. */
export function atOrigin(cells) {
  const low = lowest(cells);
  return sorted(cells.map((cell) => plus(cell, low, -1)));
}

// In Tower one points at a column, which its cell at height 0 stands for.

export const flattened = ({ columns }, [x, y, z]) => [x, y, columns ? 0 : z];
export const columnAt = ({ columns }, [x, y]) => columns?.find(({ above }) => above[0] === x && above[1] === y);
