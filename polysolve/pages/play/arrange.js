// How the 3D view and the maps share the board's space. Nothing here depends on the position, so
// nothing moves during play.

const GAP = 12; // pixels, as are all of these
const CAPTION = 17;
const SWITCH = 48; // the strip of the button that swaps the view and the maps
const SQUARE = { least: 22, wanted: 28, most: 40 };
const LEAST_VIEW = 120;

/**
 * Return the side of a `square`, and boxes {left, top, width, height} for the `view` and the `maps`.
 *
 * The maps stand in rows at the bottom right, and the view takes what is left above or beside them.
 * It gives up a third of its size for large squares, and more for squares that a finger can hit.
 * Where even that is too little, the two `takeTurns`.
 */
export function arrange({ width, height }, extent, isTall) {
  const side = (box) => Math.min(box.width * (isTall ? 2 : 1), box.height); // the size of a view
  const whole = { left: 0, top: 0, width, height };
  if (!extent.count) return { square: 0, view: whole, maps: [], takeTurns: false };
  for (let square = SQUARE.most; square >= SQUARE.least; square--) {
    const [best] = layouts(whole, extent, square).sort((a, b) => side(b.view) - side(a.view));
    const needed = square > SQUARE.wanted ? (side(whole) * 2) / 3 : LEAST_VIEW;
    if (best && side(best.view) >= needed) return { square, ...best, takeTurns: false };
  }
  return inTurns({ left: 0, top: SWITCH, width, height: height - SWITCH }, extent);
}

const span = (count, size) => count * (size + GAP) - GAP;
const mapSize = ({ across, deep }, square) => ({ width: across * square, height: deep * square + CAPTION });

function layouts(whole, extent, square) {
  const [found, map] = [[], mapSize(extent, square)];
  for (let columns = 1; columns <= extent.count; columns++) {
    const rows = Math.ceil(extent.count / columns);
    const [left, top] = [whole.width - span(columns, map.width), whole.height - span(rows, map.height)];
    if (left < 0 || top < 0) continue;
    const skipped = rows * columns - extent.count; // a short first row leaves a notch for the view
    const maps = (x, y) => tiles(map, extent.count, columns, { left: x, top: y }, skipped);
    found.push({ view: { ...whole, width: left - GAP }, maps: maps(left, top / 2) });
    found.push({ view: { ...whole, height: top - GAP }, maps: maps(left / 2, top) });
    const notch = { width: left + span(skipped, map.width), height: top + map.height };
    if (skipped) found.push({ view: { ...whole, ...notch }, maps: maps(left, top) });
  }
  return found;
}

/** Give the maps all the space. Those of a shape too large even for that are scrolled. */
function inTurns(space, extent) {
  for (let square = SQUARE.most; ; square--) {
    const map = mapSize(extent, square);
    const columns = Math.max(1, Math.floor((space.width + GAP) / (map.width + GAP)));
    const fits = map.width <= space.width && span(Math.ceil(extent.count / columns), map.height) <= space.height;
    if (fits || square === SQUARE.least) {
      return { square, view: space, maps: tiles(map, extent.count, columns, space, 0), takeTurns: true };
    }
  }
}

function tiles(map, count, columns, corner, skipped) {
  return Array.from({ length: count }, (_, number) => ({
    ...map,
    left: corner.left + ((number + skipped) % columns) * (map.width + GAP),
    top: corner.top + Math.floor((number + skipped) / columns) * (map.height + GAP),
  }));
}
