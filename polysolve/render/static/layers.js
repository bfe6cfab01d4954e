
/* Layers: the cells of a shape as tiles, seen from above. */

const LONGEST_LABEL = 3; // in a tile; longer names go into a key

/** Draw each layer as a drawing does, with x to the right and y up the page, or else lying. */
function layerFigures(shape, tiles) {
  const [across, along, height] = [0, 1, 2].map((axis) => extent(shape.drawn, axis));
  const [columns, rows] = shape.lying ? [along, across] : [across, along];
  const layers = new Map();
  shape.drawn.forEach(([x, y], number) => {
    const z = shape.cells[number][2];
    if (!layers.has(z))
      layers.set(
        z,
        element("div", { className: "layer", style: `--columns:${columns};--rows:${rows}` }),
      );
    tiles[number].style.gridArea = shape.lying ? `${x + 1} / ${y + 1}` : `${rows - y} / ${x + 1}`;
    layers.get(z).append(tiles[number]);
  });
  const caption = (z) => (height > 1 ? [element("figcaption", {}, [`z = ${z}`])] : []);
  return [...layers]
    .sort(([a], [b]) => a - b)
    .map(([z, layer]) => element("figure", {}, [layer, ...caption(z)]));
}

/** Draw a position's solution. Every tile names its piece, so that it reads in black and white. */
function solutionDiagram(shape, { cells, solution: { pieces } }) {
  const names = pieces.map(([name]) => name);
  const needsKey = new Set(names).size < names.length || names.some((n) => n.length > LONGEST_LABEL);
  const tiles = shape.cells.map((_, cell) =>
    element("div", { className: "bare" }, [shape.labels[cell] ?? ""]),
  );
  pieces.forEach(([title, colour, own], piece) => {
    const style = `background:${colour};color:${PolycubeViewer.inkOn(colour)}`;
    for (const cell of own)
      tiles[cell] = element("div", { title, style }, [needsKey ? `${piece + 1}` : title]);
  });
  for (const cell of cells) tiles[cell].classList.add("position");
  const key = needsKey ? [names.map((name, piece) => `${piece + 1}: ${name}`).join(", ")] : [];
  const figures = [...layerFigures(shape, tiles), ...key.map((words) => element("p", {}, [words]))];
  return element("div", { className: "diagram" }, figures);
}
