// Layers: the cells of a shape as tiles, seen from above.

import { sizeOf } from "../common/cells.js";
import { element } from "../common/dom.js";
import { inkOn } from "../common/painter.js";
import { thumbnail } from "../common/viewer.js";

const LONGEST_NAME = 3; // of a piece in a tile; longer ones go into a key

/** Draw each layer as a drawing does, with x to the right and y up the page, or else lying. */
export function layerFigures(shape, tiles) {
  const [across, along, height] = sizeOf(shape.drawn);
  const [columns, rows] = shape.lying ? [along, across] : [across, along];
  const letters = tiles.reduce((most, tile) => Math.max(most, tile.textContent.length), 0);
  const style = { "--columns": columns, "--rows": rows, "--letters": letters };
  const layers = new Map();
  shape.drawn.forEach(([x, y], number) => {
    const z = shape.cells[number][2];
    if (!layers.has(z)) layers.set(z, element("div", { className: "layer", style }));
    tiles[number].style.gridArea = shape.lying ? `${x + 1} / ${y + 1}` : `${rows - y} / ${x + 1}`;
    layers.get(z).append(tiles[number]);
  });
  const caption = (z) => (height > 1 ? [element("figcaption", {}, `z = ${z}`)] : []);
  return [...layers].sort(([a], [b]) => a - b).map(([z, layer]) => element("figure", {}, layer, ...caption(z)));
}

const tile = (text, colour, title = text) =>
  element("div", { title, style: { background: colour, color: inkOn(colour) } }, text);

/** Draw a position's solution. Every tile names its piece, so that it reads in black and white. */
export function solutionDiagram(shape, { cells, solution: { pieces } }) {
  const names = pieces.map(([name]) => name);
  const needsKey = new Set(names).size < names.length || names.some((name) => name.length > LONGEST_NAME);
  const tiles = shape.cells.map((_, cell) => element("div", { className: "bare" }, shape.labels[cell] ?? ""));
  pieces.forEach(([name, colour, own], piece) => {
    for (const cell of own) tiles[cell] = tile(needsKey ? `${piece + 1}` : name, colour, name);
  });
  for (const cell of cells) tiles[cell].classList.add("position");
  const key = element("p", {}, names.map((name, piece) => `${piece + 1}: ${name}`).join(", "));
  return element("div", { className: "diagram" }, ...layerFigures(shape, tiles), ...(needsKey ? [key] : []));
}

/** Draw a proof: its words, its marks on the layers, and the pieces that it speaks of. */
export function proofFigures(shape, { marks, words, exhibits }) {
  const tiles = marks.map(([text, colour]) => tile(text, colour));
  const piece = (number) => {
    const [name, colour, cells] = shape.kinds[number];
    return element("figure", {}, thumbnail({ cells, colour }, 64, 14), element("figcaption", {}, name));
  };
  const exhibit = ([title, pieces]) => [
    element("p", {}, title),
    element("div", { className: "exhibit" }, ...pieces.map(piece)),
  ];
  const map = element("div", { className: "map" }, ...layerFigures(shape, tiles));
  return [element("p", {}, words), map, ...exhibits.flatMap(exhibit)];
}
