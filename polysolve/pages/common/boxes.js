// From a scene to boxes: one for each cube, ghost cell, wall and stone.
//
// Every key of a scene is optional, and colours are "#rrggbb":
//   pieces      [{cells, colour, label, opacity = 1, offset = [0, 0, 0], tilt}], offsets in cells.
//               A tilt is {pivot, spin}: a turn about the axis `spin`, by its length in radians.
//               Tilted cubes are picked as if upright.
//   walls       [{cell, normal}]: a translucent pane on that face of the cell
//   ghost       the target's cells, drawn as an open mould where no piece fills them
//   stones      [{cell, colour, opacity, offset, tilt}]: a small block on the floor of `cell`, so
//               a stone that stands on the cube [x, y, z] has the cell [x, y, z + 1]
//   previews    [{cells, colour, opacity = 1}]: translucent pieces, seen through the rest
//   highlights  [{cell, colour}]: glowing cells, seen through the rest and never picked
//   frame       cells whose box is kept in view; by default the pieces, ghost and stones

import { AXES, ORIGIN, boxRound, plus, same, spun, spunAbout, unit } from "./cells.js";

const STONE_SIZE = 0.56;

const keys = (cells) => new Set(cells.map(String));

// Side i of a face leads to the cell `sides[i]` away, and runs from corner i to corner i + 1.
const FACES = AXES.flatMap((axis) =>
  [1, -1].map((sign) => {
    const normal = unit(axis, sign);
    const sides = [unit(axis + 1), unit(axis + 2), unit(axis + 1, -1), unit(axis + 2, -1)];
    const corners = sides.map((side, i) =>
      plus(ORIGIN, plus(plus(normal, side), sides.at(i - 1)), 0.5),
    );
    return { normal, sides, corners };
  }),
);

/** List the faces of `cell` on the surface of `body`, and the sides where that surface bends. */
function surface(cell, body) {
  const has = (other) => body.has(String(other));
  return FACES.filter(({ normal }) => !has(plus(cell, normal))).map((face) => ({
    ...face,
    creases: face.sides.map(
      (side) => !has(plus(cell, side)) || has(plus(plus(cell, side), face.normal)),
    ),
  }));
}

function tilted({ centre, faces }, tilt) {
  const turn = (vector) => spun(vector, tilt.spin);
  return {
    centre: spunAbout(centre, tilt),
    edges: AXES.map((axis) => turn(unit(axis))),
    faces: faces.map((f) => ({ ...f, normal: turn(f.normal), corners: f.corners.map(turn) })),
  };
}

function bodyBoxes(kind, look, index, size = 1) {
  const { cells, colour = "#9aa5b1", opacity = 1, offset = ORIGIN, tilt } = look;
  const body = keys(cells);
  return cells.map((cell, number) => {
    const upright = { centre: plus(cell, [0, 0, (size - 1) / 2]), faces: surface(cell, body) };
    const { centre, faces, edges } = tilt ? tilted(upright, tilt) : upright;
    const place = { centre: plus(centre, offset), size, faces, edges };
    return { kind, index: index ?? number, cell, colour, opacity, ...place };
  });
}

const stoneBoxes = ({ cell, colour = "#f4f1ea", ...look }, index) =>
  bodyBoxes("stone", { ...look, cells: [cell], colour }, index, STONE_SIZE);

/** A wall is a box with two edges, whose creases are where it ends or bends. */
function wallBoxes(walls) {
  const all = keys(walls.map(({ cell, normal }) => [cell, normal]));
  return walls.map(({ cell, normal }, index) => {
    const { sides, corners } = FACES.find((face) => same(face.normal, normal));
    const creases = sides.map((side) => !all.has(String([plus(cell, side), normal])));
    const faces = [{ normal, creases, corners: corners.map((corner) => plus(corner, normal, -0.5)) }];
    const edges = sides.slice(0, 2);
    return { kind: "wall", index, cell, opacity: 0, centre: plus(cell, normal, 0.5), size: 1, faces, edges };
  });
}

export function boxesOf(scene) {
  const { pieces = [], ghost = [], walls = [], stones = [], highlights = [], previews = [] } = scene;
  const cubes = pieces.flatMap((piece, i) =>
    piece.opacity === 0 ? [] : bodyBoxes("piece", piece, i),
  );
  const filled = keys(cubes.filter((box) => box.opacity === 1).map((box) => box.centre));
  for (const box of cubes) {
    box.faces = box.faces.filter(({ normal }) => !filled.has(String(plus(box.centre, normal))));
  }
  const open = bodyBoxes("ghost", { cells: ghost }).filter(
    (box) => !filled.has(String(box.cell)),
  );
  const boxes = [...open, ...cubes, ...wallBoxes(walls), ...stones.flatMap(stoneBoxes)];
  return {
    boxes,
    previews: previews.flatMap((preview, i) => bodyBoxes("preview", preview, i)),
    glows: highlights.flatMap(({ cell, colour = "#ffd23f" }) =>
      bodyBoxes("glow", { cells: [cell], colour }),
    ),
    labels: pieces.map((piece) => piece.label),
    offGrid: walls.length > 0 || cubes.some((box) => box.edges || !box.centre.every(Number.isInteger)),
    frame: cornersRound(scene.frame ?? boxes.map((box) => box.centre)),
  };
}

/** Return the eight corners of the box round some cells; the first and last are opposite. */
function cornersRound(cells) {
  const [low, high] = boxRound(cells);
  const [xs, ys, zs] = AXES.map((axis) => [low[axis] - 0.5, high[axis] + 0.5]);
  return xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z])));
}
