// A viewer for polycubes on a 2D canvas, whose size and `color` are set with CSS.
//
// Dragging turns the view, and the wheel and pinching zoom. The options:
//   onHover(hit)  the mouse has moved; null if it is on nothing, or has left
//   onTap(hit, event)  a click or tap that was no drag
//   onView()      the view has been turned or zoomed
//   keys          false leaves the keyboard alone. Otherwise, while the canvas has the focus,
//                 arrows turn, + and - zoom, and 0 goes home.
//
// A hit is {kind: "piece" | "ghost" | "stone" | "preview", index, cell, face, behind}. `index`
// counts in the scene's list, `cell` is as given there, and `face` is the outward normal where the
// ray enters, so cell + face is the cell in front. `behind` lists the further hits on the ray,
// nearest first.

import { boxesOf } from "./boxes.js";
import { Camera } from "./camera.js";
import { clamp, sizeOf } from "./cells.js";
import { Painter } from "./painter.js";

const HOME = { yaw: 30, pitch: 32 }; // degrees. Pitch 90 with yaw 0 looks down on a drawing.
const VIEWS = [{ yaw: 0, pitch: 81 }, { yaw: 24, pitch: 46 }, { yaw: 24, pitch: 32 }]; // by layers
const DRAG_PIXELS = 6; // a press that moves less is a tap
const DEGREES_PER_PIXEL = 0.45;

/** Return the view that shows the most of some cells: the flatter, the more from above. */
export const viewOf = (cells) => VIEWS[sizeOf(cells)[2] - 1] ?? VIEWS.at(-1);

/** Return a new, still canvas of one piece. `maxScale` caps the pixels of a cube. */
export function thumbnail(piece, size, maxScale = size / 3) {
  const canvas = document.createElement("canvas");
  canvas.style.width = canvas.style.height = `${size}px`;
  const model = boxesOf({ pieces: [piece] });
  const camera = new Camera(viewOf(piece.cells), model.frame, size, size);
  camera.scale = Math.min(camera.scale, maxScale);
  new Painter(canvas, camera).paint(model);
  return canvas;
}

export class Viewer {
  scene = {};
  view = { ...HOME, zoom: 1 };
  #canvas;
  #options;
  #home = HOME;
  #model = boxesOf({});
  #pointers = new Map(); // by id: where each pressed pointer was last seen
  #dragging = false;
  #request = 0;

  constructor(canvas, options = {}) {
    this.#canvas = canvas;
    this.#options = options;
    canvas.viewer = this; // so that a test can ask what is drawn, and where
    canvas.style.touchAction = "none";
    const on = (type, listener) => canvas.addEventListener(type, listener, { passive: false });
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#release(event));
    on("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    on("pointerleave", (event) => event.pointerType === "touch" || options.onHover?.(null));
    on("wheel", (event) => this.#wheel(event));
    if (options.keys !== false) {
      canvas.tabIndex = 0;
      on("keydown", (event) => this.#key(event));
    }
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** Replace the whole scene, as boxes.js describes it. It is painted at the next frame. */
  show(scene) {
    this.scene = scene;
    this.#model = boxesOf(scene);
    this.#drawSoon();
  }

  draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    const camera = this.#camera();
    if (!camera.width || !camera.height) return;
    new Painter(this.#canvas, camera, getComputedStyle(this.#canvas).color).paint(this.#model);
  }

  /** Return the hit at CSS pixels from the canvas's corner, or null. */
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

  /** Return the [x, y] of a point of space, in the same pixels. */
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
    this.#options.onView?.();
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
    if (!last) return this.#options.onHover?.(this.pick(event.offsetX, event.offsetY));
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
}
