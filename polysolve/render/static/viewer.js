/* A small viewer for polycubes on a 2D canvas. It defines one global, PolycubeViewer.
 *
 * Axes are right-handed with z up. Cell [x, y, z] is the unit cube centred on that point.
 *
 *   const viewer = new PolycubeViewer(canvas, options);  // size the canvas with CSS
 *   viewer.show(scene);                                  // replaces the whole scene
 *
 * scene, every key optional; colours are "#rrggbb":
 *   pieces      [{cells, colour, label, opacity = 1, offset = [0, 0, 0], tilt}], offsets in cells.
 *               A tilt is {pivot, spin}: a turn about the axis `spin`, by its length in radians.
 *               It is for looks, so keep it small: cubes are ordered and picked as if upright.
 *   ghost       the target's cells, drawn in the canvas's CSS `color` where no piece fills them
 *   ghostStyle  "walls" (the default: an open mould) or "wire"
 *   stones      [{cell, colour, opacity, offset, tilt}]: a small block on the floor of `cell`, so
 *               a stone that stands on the cube [x, y, z] has the cell [x, y, z + 1]
 *   previews    [{cells, colour, opacity = 1}]: translucent pieces, seen through the rest
 *   highlights  [{cell, colour}]: glowing cells, seen through the rest and never picked
 *   frame       cells whose box is kept in view; by default the pieces, ghost and stones
 *
 * options:
 *   yaw, pitch  the home view in degrees. Pitch 90 with yaw 0 looks down on a drawing.
 *   onHover(hit, event)  the mouse has moved onto another cell or face, or off them all (null),
 *               or has moved at all since the scene changed
 *   onTap(hit, event)    a click or tap that was no drag; null for the background
 *   onView(view)         the view has been turned or zoomed
 *   keys        false leaves the keyboard alone. Otherwise, while the canvas has the focus,
 *               arrows turn, + and - zoom, and 0 goes home.
 * Dragging turns; the wheel and pinching zoom.
 *
 * A hit is {kind: "piece" | "ghost" | "stone" | "preview", index, cell, face, behind}. `index`
 * counts in the scene's list, `cell` is as given there, and `face` is the outward normal where the
 * ray enters, so cell + face is the cell in front. `behind` lists the further hits on the ray,
 * nearest first.
 *
 *   viewer.pick(x, y)         the hit at CSS pixels from the canvas's corner, or null
 *   viewer.project(point)     the [x, y] of a point of space, in the same pixels
 *   viewer.view               {yaw, pitch, zoom}; change it with the next four
 *   viewer.turn(yaw, pitch), viewer.zoomBy(factor), viewer.home()
 *   viewer.setHome({yaw, pitch})  chooses another home view and goes there
 *   viewer.draw()             paints now; changes and resizes otherwise paint at the next frame
 *   viewer.destroy()          stops listening
 *   PolycubeViewer.thumbnail(piece, {size = 64, yaw, pitch, maxScale})
 *                             a new, still canvas of one piece; maxScale caps the pixels a cube
 *   PolycubeViewer.inkOn(colour)  dark or white, whichever reads on that colour
 */
"use strict";

globalThis.PolycubeViewer = (() => {
  const HOME = { yaw: 30, pitch: 32 };
  const STONE_SIZE = 0.56;
  const DRAG_PIXELS = 6; // a press that moves less is a tap
  const DEGREES_PER_PIXEL = 0.45;
  const MAX_UNTANGLED = 3000; // past this many cubes, sliding ones are ordered by depth alone
  const LABEL_TRIES = 12;
  const EPSILON = 1e-6;

  // Vectors and colours

  const ORIGIN = [0, 0, 0];
  const add = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const unit = (axis, sign = 1) => ORIGIN.map((_, i) => (i === axis % 3 ? sign : 0));
  const crossProduct = (a, b) =>
    [1, 2, 3].map((i) => a[i % 3] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i % 3]);
  const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
  const keys = (cells) => new Set(cells.map(String));

  /** Turn a vector about `spin`, by Rodrigues' formula. */
  function spun(vector, spin) {
    const angle = Math.hypot(...spin);
    if (angle < EPSILON) return vector;
    const across = crossProduct(spin, vector);
    const inward = crossProduct(spin, across);
    const swung = add(vector, across, Math.sin(angle) / angle);
    return add(swung, inward, (1 - Math.cos(angle)) / angle ** 2);
  }

  const channels = (colour) => [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16));
  const shaded = (colour, light) => `rgb(${channels(colour).map((c) => Math.round(c * light))})`;
  const inkOn = (colour) =>
    dot(channels(colour), [0.299, 0.587, 0.114]) > 125 ? "#14181f" : "#fff";

  // Side i of a face leads to the cell `sides[i]` away, and runs from corner i to corner i + 1.
  const FACES = [0, 1, 2].flatMap((axis) =>
    [1, -1].map((sign) => {
      const normal = unit(axis, sign);
      const sides = [unit(axis + 1), unit(axis + 2), unit(axis + 1, -1), unit(axis + 2, -1)];
      const corners = sides.map((side, i) =>
        add(ORIGIN, add(add(normal, side), sides.at(i - 1)), 0.5),
      );
      return { normal, sides, corners };
    }),
  );

  // From a scene to boxes: one for each cube, ghost cell and stone

  /** List the faces of `cell` on the surface of `body`, and the sides where that surface bends. */
  function surface(cell, body) {
    const has = (other) => body.has(String(other));
    return FACES.filter(({ normal }) => !has(add(cell, normal))).map((face) => ({
      ...face,
      creases: face.sides.map(
        (side) => !has(add(cell, side)) || has(add(add(cell, side), face.normal)),
      ),
    }));
  }

  function tilted({ centre, faces }, { pivot, spin }) {
    const turn = (vector) => spun(vector, spin);
    return {
      centre: add(pivot, turn(add(centre, pivot, -1))),
      faces: faces.map((f) => ({ ...f, normal: turn(f.normal), corners: f.corners.map(turn) })),
    };
  }

  function bodyBoxes(kind, look, index, size = 1) {
    const { cells, colour = "#9aa5b1", opacity = 1, offset = ORIGIN, tilt } = look;
    const body = keys(cells);
    return cells.map((cell, number) => {
      const upright = { centre: add(cell, [0, 0, (size - 1) / 2]), faces: surface(cell, body) };
      const { centre, faces } = tilt ? tilted(upright, tilt) : upright;
      const place = { centre: add(centre, offset), size, faces };
      return { kind, index: index ?? number, cell, colour, opacity, ...place };
    });
  }

  const stoneBoxes = ({ cell, colour = "#f4f1ea", ...look }, index) =>
    bodyBoxes("stone", { ...look, cells: [cell], colour }, index, STONE_SIZE);

  function build(scene) {
    const { pieces = [], ghost = [], stones = [], highlights = [], previews = [] } = scene;
    const cubes = pieces.flatMap((piece, i) =>
      piece.opacity === 0 ? [] : bodyBoxes("piece", piece, i),
    );
    const filled = keys(cubes.filter((box) => box.opacity === 1).map((box) => box.centre));
    for (const box of cubes) {
      box.faces = box.faces.filter(({ normal }) => !filled.has(String(add(box.centre, normal))));
    }
    const open = bodyBoxes("ghost", { cells: ghost }).filter(
      (box) => !filled.has(String(box.cell)),
    );
    const boxes = [...open, ...cubes, ...stones.flatMap(stoneBoxes)];
    return {
      boxes,
      previews: previews.flatMap((preview, i) => bodyBoxes("preview", preview, i)),
      glows: highlights.flatMap(({ cell, colour = "#ffd23f" }) =>
        bodyBoxes("glow", { cells: [cell], colour }),
      ),
      labels: pieces.map((piece) => piece.label),
      walls: scene.ghostStyle !== "wire",
      offGrid: cubes.some((box) => !box.centre.every(Number.isInteger)),
      frame: cornersRound(scene.frame ?? boxes.map((box) => box.centre)),
    };
  }

  /** Return the eight corners of the box round some cells; the first and last are opposite. */
  function cornersRound(cells) {
    const [xs, ys, zs] = [0, 1, 2].map((axis) => {
      const extreme = (pick) =>
        cells.reduce((best, cell) => pick(best, cell[axis]), cells[0]?.[axis] ?? 0);
      return [extreme(Math.min) - 0.5, extreme(Math.max) + 0.5];
    });
    return xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z])));
  }

  // The camera, which is orthographic

  class Camera {
    /** Look at the middle of `frame`, as closely as a picture of this size allows. */
    constructor({ yaw, pitch }, frame, width, height) {
      const [a, b] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
      this.right = [Math.cos(a), Math.sin(a), 0];
      this.up = [-Math.sin(a) * Math.sin(b), Math.cos(a) * Math.sin(b), Math.cos(b)];
      this.eye = [Math.sin(a) * Math.cos(b), -Math.cos(a) * Math.cos(b), Math.sin(b)];
      this.middle = add(ORIGIN, add(frame[0], frame[7]), 0.5);
      Object.assign(this, { width, height });
      const span = (axis) =>
        2 * Math.max(...frame.map((corner) => dot(add(corner, this.middle, -1), axis)));
      this.scale = 0.92 * Math.min(width / span(this.right), height / span(this.up));
    }

    project(point) {
      const from = add(point, this.middle, -1);
      return [
        this.width / 2 + this.scale * dot(from, this.right),
        this.height / 2 - this.scale * dot(from, this.up),
      ];
    }

    unproject(x, y) {
      const across = add(this.middle, this.right, (x - this.width / 2) / this.scale);
      return add(across, this.up, (this.height / 2 - y) / this.scale);
    }

    /** Follow the line of sight through `point` across a cube. Depth grows toward the eye. */
    cross(point, centre, size) {
      let [near, far, entry] = [Infinity, -Infinity, 0];
      for (let axis = 0; axis < 3; axis++) {
        const slope = this.eye[axis] || EPSILON ** 2;
        const middle = (centre[axis] - point[axis]) / slope;
        const half = size / 2 / Math.abs(slope);
        if (middle + half < near) [near, entry] = [middle + half, axis];
        far = Math.max(far, middle - half);
      }
      return near - far > EPSILON
        ? { near, far, face: unit(entry, Math.sign(this.eye[entry])) }
        : null;
    }

    /** Light comes from above, and a little from the viewer's left. */
    light(normal) {
      return Math.min(
        1,
        0.8 + 0.2 * normal[2] - 0.12 * dot(normal, this.right) + 0.06 * dot(normal, this.eye),
      );
    }
  }

  // Painting, from the back to the front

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
      for (let j = i + 1; j < spots.length && spots[j].x - x < Math.SQRT2; j++) {
        if (Math.abs(spots[j].y - y) > Math.sqrt(3)) continue;
        const other = spots[j].box;
        const crossing = camera.cross(box.centre, other.centre, box.size + other.size);
        if (crossing && crossing.near + crossing.far > 0) hides.get(other).push(box);
        else if (crossing) hides.get(box).push(other);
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

  class Painter {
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
        if (box.kind === "ghost") this.ghost(box, model.walls);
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

    ghost(box, walls) {
      const ink = (alpha) => [this.ghostColour, alpha];
      for (const face of this.facing(box, -1)) {
        const shadow = 0.05 + 0.3 * (1 - this.camera.light(add(ORIGIN, face.normal, -1)));
        this.face(box, face, ink(walls ? shadow : 0), ink(0.13), ink(0.25));
      }
      for (const face of this.facing(box))
        this.face(box, face, ink(0), ink(walls ? 0.07 : 0.16), ink(0.25));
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
        this.camera.project(add(box.centre, corner, box.size)),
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
      if (camera.scale < 14) return;
      const solids = boxes.filter((box) => box.kind !== "ghost" && box.opacity > 0.5);
      const spots = labels.map(() => []);
      for (const box of solids.filter(({ kind, index }) => kind === "piece" && labels[index])) {
        for (const { normal } of this.facing(box)) {
          const breadth = dot(normal, camera.eye);
          if (breadth > 0.3)
            spots[box.index].push({ box, breadth, point: add(box.centre, normal, 0.5) });
        }
      }
      const inSight = ({ point }) =>
        !solids.some((box) => camera.cross(point, box.centre, box.size * 1.3)?.far > 0);
      pen.font = `600 ${Math.min(camera.scale * 0.36, 22)}px system-ui, sans-serif`;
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
          camera.scale * Math.min(0.8, spot.breadth + 0.05),
        );
      });
    }
  }

  // The viewer

  return class PolycubeViewer {
    #canvas;
    #options;
    #home;
    #model = build({});
    #pointers = new Map(); // by id: where each pressed pointer was last seen
    #dragging = false;
    #hovered = "";
    #request = 0;
    #listening = new AbortController();
    #resizing = new ResizeObserver(() => this.draw());

    constructor(canvas, options = {}) {
      this.#canvas = canvas;
      this.#options = options;
      this.#home = { yaw: options.yaw ?? HOME.yaw, pitch: options.pitch ?? HOME.pitch };
      this.view = { ...this.#home, zoom: 1 };
      canvas.style.touchAction = "none";
      const on = (type, listener) =>
        canvas.addEventListener(type, listener, { signal: this.#listening.signal, passive: false });
      on("pointerdown", (event) => this.#press(event));
      on("pointermove", (event) => this.#move(event));
      on("pointerup", (event) => this.#release(event));
      on("pointercancel", (event) => this.#pointers.delete(event.pointerId));
      on("pointerleave", (event) => event.pointerType === "touch" || this.#hover(null, event));
      on("wheel", (event) => this.#wheel(event));
      if (options.keys !== false) {
        canvas.tabIndex = 0;
        on("keydown", (event) => this.#key(event));
      }
      this.#resizing.observe(canvas);
    }

    static inkOn = inkOn;

    static thumbnail(
      piece,
      { size = 64, yaw = HOME.yaw, pitch = HOME.pitch, maxScale = size / 3 } = {},
    ) {
      const canvas = document.createElement("canvas");
      canvas.style.width = canvas.style.height = `${size}px`;
      const model = build({ pieces: [piece] });
      const camera = new Camera({ yaw, pitch }, model.frame, size, size);
      camera.scale = Math.min(camera.scale, maxScale);
      new Painter(canvas, camera).paint(model);
      return canvas;
    }

    show(scene) {
      this.#model = build(scene);
      this.#hovered = null;
      this.#drawSoon();
    }

    draw() {
      cancelAnimationFrame(this.#request);
      this.#request = 0;
      const camera = this.#camera();
      if (!camera.width || !camera.height) return;
      new Painter(this.#canvas, camera, getComputedStyle(this.#canvas).color).paint(this.#model);
    }

    pick(x, y) {
      const camera = this.#camera();
      const point = camera.unproject(x, y);
      const [hit, ...behind] = [...this.#model.boxes, ...this.#model.previews]
        .map((box) => ({ ...camera.cross(point, box.centre, box.size), box }))
        .filter(({ face }) => face)
        .reverse() // so that a translucent piece goes before the ghost cell that it shares
        .sort((a, b) => b.near - a.near)
        .map(({ box: { kind, index, cell }, face }) => ({ kind, index, cell, face }));
      return hit ? { ...hit, behind } : null;
    }

    project(point) {
      return this.#camera().project(point);
    }

    turn(yaw, pitch = 0) {
      this.#look({ yaw: this.view.yaw + yaw, pitch: clamp(this.view.pitch + pitch, -90, 90) });
    }

    zoomBy(factor) {
      this.#look({ zoom: clamp(this.view.zoom * factor, 0.3, 8) });
    }

    home() {
      this.#look({ ...this.#home, zoom: 1 });
    }

    setHome({ yaw = HOME.yaw, pitch = HOME.pitch } = {}) {
      this.#home = { yaw, pitch };
      this.home();
    }

    destroy() {
      this.#listening.abort();
      this.#resizing.disconnect();
      cancelAnimationFrame(this.#request);
    }

    /** Keep the scale of the home view while turning, but back off as far as the frame needs. */
    #camera() {
      const { clientWidth, clientHeight } = this.#canvas;
      const from = (view) => new Camera(view, this.#model.frame, clientWidth, clientHeight);
      const camera = from(this.view);
      camera.scale = Math.min(camera.scale, 0.94 * from(this.#home).scale) * this.view.zoom;
      return camera;
    }

    #look(changes) {
      this.view = { ...this.view, ...changes };
      this.#drawSoon();
      this.#options.onView?.(this.view);
    }

    #drawSoon() {
      this.#request ||= requestAnimationFrame(() => this.draw());
    }

    #press(event) {
      if (event.button !== 0) return;
      this.#canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
      this.#dragging = this.#pointers.size > 1;
    }

    #move(event) {
      const last = this.#pointers.get(event.pointerId);
      if (!last) return this.#hover(this.pick(event.offsetX, event.offsetY), event);
      const now = [event.clientX, event.clientY];
      const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
      this.#dragging ||= distance(now, last) > DRAG_PIXELS;
      if (!this.#dragging) return;
      const other = [...this.#pointers.values()].find((place) => place !== last);
      this.#pointers.set(event.pointerId, now);
      if (other) this.zoomBy((distance(now, other) + 1) / (distance(last, other) + 1));
      else
        this.turn((last[0] - now[0]) * DEGREES_PER_PIXEL, (now[1] - last[1]) * DEGREES_PER_PIXEL);
    }

    #release(event) {
      if (!this.#pointers.delete(event.pointerId) || this.#dragging) return;
      this.#options.onTap?.(this.pick(event.offsetX, event.offsetY), event);
    }

    #hover(hit, event) {
      const hovered = hit ? JSON.stringify(hit) : "";
      if (hovered === this.#hovered) return;
      this.#hovered = hovered;
      this.#options.onHover?.(hit, event);
    }

    #wheel(event) {
      event.preventDefault();
      const pixels = event.deltaMode ? 30 * event.deltaY : event.deltaY;
      this.zoomBy(Math.exp(-pixels / 600));
    }

    #key(event) {
      const action = {
        ArrowLeft: () => this.turn(15),
        ArrowRight: () => this.turn(-15),
        ArrowUp: () => this.turn(0, -15),
        ArrowDown: () => this.turn(0, 15),
        "+": () => this.zoomBy(1.2),
        "=": () => this.zoomBy(1.2),
        "-": () => this.zoomBy(1 / 1.2),
        0: () => this.home(),
      }[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    }
  };
})();
