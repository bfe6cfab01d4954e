// The page's document, which render/page.py has packed. A cell is its number in its shape.

import { $, counted } from "../common/dom.js";

export const { shapes, signs, view } = JSON.parse($("data").textContent);
for (const shape of shapes) {
  for (const [place, proof] of Object.entries(shape.proofs ?? {})) shape.positions[place].proof = proof;
}

export const cellName = (shape, cell) => shape.labels[cell] || `[${shape.cells[cell].join(", ")}]`;
export const positionName = (shape, cells) => cells.map((cell) => cellName(shape, cell)).join(" ");
export const hasSeveralCells = (shape) => shape.positions[0]?.[0].length > 1;

export function unpackedSolution(solution) {
  const keys = ["moved", "direction", "distance", "group", "text", "backwards", "turn"];
  const step = (values) => {
    const named = Object.fromEntries(keys.map((key, number) => [key, values[number]]));
    return { ...named, isMove: Boolean(named.backwards), isWithin: Boolean(named.distance || named.turn) };
  };
  return solution && { ...solution, steps: solution.steps?.map(step) };
}

export function unpacked(shape, packed) {
  const [cells, ground, given, count] = packed;
  const [status, grounds] = shape.grounds[ground];
  const solution = Array.isArray(given) ? { pieces: given.map((number) => shape.pieces[number]) } : given;
  return { cells, status, grounds, solution: unpackedSolution(solution), count, proof: packed.proof };
}

const keyOf = (cells) => [...cells].sort((a, b) => a - b).join();

/** Return the position that has just these cells, if the page holds it. */
export function positionWith(shape, cells) {
  shape.byKey ??= new Map(shape.positions.map((packed) => [keyOf(packed[0]), packed]));
  const packed = shape.byKey.get(keyOf(cells));
  return packed && unpacked(shape, packed);
}

/** Return the cell that a word names, by its label in any case or by its coordinates; or -1. */
function cellNamed(shape, word) {
  const names = shape.cells.map((_, cell) => cellName(shape, cell).toLowerCase());
  if (shape.labels.includes(word)) return shape.labels.indexOf(word);
  if (names.includes(word.toLowerCase())) return names.indexOf(word.toLowerCase());
  const [x, y, z = 0, ...more] = word.replace(/^\[|\]$/g, "").split(",").map(Number);
  return more.length ? -1 : shape.cells.findIndex((cell) => cell.join() === [x, y, z].join());
}

/** Return {position} for the names of some cells, or else {trouble}, which says why not. */
export function positionNamed(shape, words) {
  const cells = words.map((word) => cellNamed(shape, word));
  const stray = words[cells.indexOf(-1)];
  if (stray !== undefined) return { trouble: unknownCell(shape, stray) };
  const size = shape.positions[0]?.[0].length;
  if (cells.length !== size) return { trouble: `A position has ${counted(size, "cell")}, and not ${cells.length}.` };
  const position = positionWith(shape, cells);
  return position ? { position } : { trouble: notPromised(shape, cells) };
}

export function notPromised(shape, cells) {
  const room = shape.leftOut ? `, or is one of the ${shape.leftOut} that the page has no room for` : "";
  return `“${positionName(shape, cells)}” is no position of the promise${room}.`;
}

function unknownCell(shape, word) {
  const begins = (text, start) => text.toLowerCase().startsWith(start.toLowerCase());
  const alike = shape.labels.filter((label) => label && (begins(word, label) || begins(label, word)));
  const [meant] = alike.sort((a, b) => b.length - a.length);
  return `No cell is called “${word}”${meant ? `; did you mean “${meant}”?` : "."}`;
}
