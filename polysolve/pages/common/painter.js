// Boxes onto a 2D canvas, from the back to the front.

import { EPSILON } from "./camera.js";
import { AXES, ORIGIN, clamp, dot, least, plus, unit } from "./cells.js";

const MAX_UNTANGLED = 3000; // past this many cubes, sliding ones are ordered by depth alone
const UPRIGHT = AXES.map((axis) => unit(axis));
const LABEL_TRIES = 12;
const LEAST_LABELLED = 7; // pixels of a cube

const channels = (colour) => [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16));
const shaded = (colour, light) => `rgb(${channels(colour).map((c) => Math.round(c * light))})`;

/** Return dark or white, whichever reads on a colour. */
export const inkOn = (colour) =>
  dot(channels(colour), [0.299, 0.587, 0.114]) > 125 ? "#14181f" : "#fff";

function backToFront(boxes, camera, offGrid) {
  const depth = (box) => dot(box.kind === "stone" ? box.cell : box.centre, camera.eye);
  const sorted = boxes.filter((box) => box.faces.length).sort((a, b) => depth(a) - depth(b));
  return offGrid && sorted.length <= MAX_UNTANGLED ? untangled(sorted, camera) : sorted;
}

/** Depth orders only cubes on one grid. Off it, put each after all those that it hides. */
function untangled(boxes, camera) {
  const hides = new Map(boxes.map((box) => [box, []]));
  const spots = boxes.map((box) => ({
    box,
    x: dot(box.centre, camera.right),
    y: dot(box.centre, camera.up),
  }));
  spots.sort((a, b) => a.x - b.x);
  spots.forEach(({ box, x, y }, i) => {
    for (let j = i + 1; j < spots.length && spots[j].x - x < Math.sqrt(3); j++) {
      if (Math.abs(spots[j].y - y) > Math.sqrt(3)) continue;
      const other = spots[j].box;
      const ahead = box.edges || other.edges ? aheadOfAny(box, other, camera) : aheadOfUpright(box, other, camera);
      if (ahead > 0) hides.get(other).push(box);
      else if (ahead < 0) hides.get(box).push(other);
    }
  });
  const order = [];
  const visit = (box) => {
    const hidden = hides.get(box);
    if (!hides.delete(box)) return;
    hidden.forEach(visit);
    order.push(box);
  };
  boxes.forEach(visit);
  return order;
}

/** Return over 0 if the other cube hides some of this one, under 0 for the reverse, or else 0. */
function aheadOfUpright(box, other, camera) {
  const crossing = camera.cross(box.centre, other.centre, box.size + other.size);
  return crossing ? crossing.near + crossing.far : 0;
}

/** The same for tilted cubes and walls: see if their outlines overlap, and what plane parts them. */
function aheadOfAny(box, other, camera) {
  const edges = [box, other].flatMap((each) => (each.edges ?? UPRIGHT).map((edge) => plus(ORIGIN, edge, each.size)));
  const offset = plus(other.centre, box.centre, -1);
  const gapAlong = (way) => Math.abs(dot(offset, way)) - edges.reduce((sum, edge) => sum + Math.abs(dot(edge, way)) / 2, 0);
  const acrossOnScreen = (edge) => plus(plus(ORIGIN, camera.right, dot(edge, camera.up)), camera.up, -dot(edge, camera.right));
  const ways = edges.map(acrossOnScreen).filter((way) => Math.hypot(...way) > EPSILON);
  if (ways.some((way) => gapAlong(way) > -EPSILON)) return 0;
  const parting = least([...UPRIGHT, ...(box.edges ?? []), ...(other.edges ?? [])], (way) => -gapAlong(way));
  return dot(offset, parting) * dot(camera.eye, parting);
}

export class Painter {
  constructor(canvas, camera, ghostColour) {
    const ratio = globalThis.devicePixelRatio || 1;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.pen = canvas.getContext("2d");
    this.pen.setTransform(width / camera.width, 0, 0, height / camera.height, 0, 0);
    this.pen.clearRect(0, 0, camera.width, camera.height);
    Object.assign(this.pen, {
      lineCap: "round",
      lineJoin: "round",
      textAlign: "center",
      textBaseline: "middle",
    });
    Object.assign(this, { camera, ghostColour, line: clamp(camera.scale / 28, 0.7, 2) });
  }

  paint(model) {
    const boxes = backToFront(model.boxes, this.camera, model.offGrid);
    for (const box of boxes) {
      if (box.kind === "ghost") this.ghost(box);
      else if (box.kind === "wall") this.wall(box);
      else this.solid(box);
    }
    for (const glows of [model.previews, model.glows]) {
      for (const box of backToFront(glows, this.camera, false)) this.glow(box);
    }
    this.labels(boxes, model.labels);
  }

  facing(box, sign = 1) {
    return box.faces.filter(({ normal }) => sign * dot(normal, this.camera.eye) > EPSILON);
  }

  solid(box) {
    const { colour, opacity } = box;
    for (const face of this.facing(box)) {
      const light = this.camera.light(face.normal);
      const [fill, grid, crease] = [light, light * 0.86, 0.3].map((each) => [
        shaded(colour, each),
        opacity,
      ]);
      this.face(box, face, fill, grid, crease);
    }
  }

  ghost(box) {
    const ink = (alpha) => [this.ghostColour, alpha];
    for (const face of this.facing(box, -1)) {
      const shadow = 0.05 + 0.3 * (1 - this.camera.light(plus(ORIGIN, face.normal, -1)));
      this.face(box, face, ink(shadow), ink(0.13), ink(0.25));
    }
    for (const face of this.facing(box))
      this.face(box, face, ink(0), ink(0.07), ink(0.25));
  }

  wall(box) {
    const ink = (alpha) => [this.ghostColour, alpha];
    this.face(box, box.faces[0], ink(0.28), ink(0.15), ink(0.9));
  }

  glow(box) {
    for (const face of this.facing(box)) {
      const fill = shaded(box.colour, this.camera.light(face.normal));
      const crease = [shaded(box.colour, 0.55), 1];
      this.face(box, face, [fill, 0.58 * box.opacity], ["#fff", 0.35], crease);
    }
  }

  /** Paint a face with three inks, each [colour, alpha]: its inside, flat sides and creases. */
  face(box, { corners, creases }, fill, grid, crease) {
    const { pen } = this;
    const points = corners.map((corner) =>
      this.camera.project(plus(box.centre, corner, box.size)),
    );
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.closePath();
    [pen.fillStyle, pen.globalAlpha] = fill;
    pen.fill();
    this.stroke(grid, this.line * 0.6);
    pen.beginPath();
    creases.forEach((isCrease, i) => {
      if (!isCrease) return;
      pen.moveTo(...points[i]);
      pen.lineTo(...points[(i + 1) % 4]);
    });
    this.stroke(crease, this.line);
  }

  stroke(ink, width) {
    [this.pen.strokeStyle, this.pen.globalAlpha] = ink;
    this.pen.lineWidth = width;
    this.pen.stroke();
  }

  /** Label each piece once, on a broad face that nothing hides. */
  labels(boxes, labels) {
    const { pen, camera } = this;
    if (camera.scale < LEAST_LABELLED) return;
    const solids = boxes.filter((box) => box.kind !== "ghost" && box.opacity > 0.5);
    const spots = labels.map(() => []);
    for (const box of solids.filter(({ kind, index }) => kind === "piece" && labels[index])) {
      for (const { normal } of this.facing(box)) {
        const breadth = dot(normal, camera.eye);
        if (breadth > 0.3)
          spots[box.index].push({ box, breadth, point: plus(box.centre, normal, 0.5) });
      }
    }
    const inSight = ({ point }) =>
      !solids.some((box) => camera.cross(point, box.centre, box.size * 1.3)?.far > 0);
    pen.font = `600 ${clamp(camera.scale * 0.36, 9, 22)}px system-ui, sans-serif`;
    spots.forEach((choices, index) => {
      const spot = choices
        .reverse()
        .sort((a, b) => b.breadth - a.breadth)
        .slice(0, LABEL_TRIES)
        .find(inSight);
      if (!spot) return;
      const letters = [...String(labels[index])];
      const text =
        letters.length > 7
          ? `${letters.slice(0, 4).join("")}…${letters.slice(-2).join("")}`
          : letters.join("");
      [pen.fillStyle, pen.globalAlpha] = [inkOn(spot.box.colour), spot.box.opacity];
      pen.fillText(
        text,
        ...camera.project(spot.point),
        Math.max(camera.scale * Math.min(0.8, spot.breadth + 0.05), 6 * Math.min(letters.length, 3)),
      );
    });
  }
}
