// The camera, which is orthographic.

import { ORIGIN, dot, plus, unit } from "./cells.js";

export const EPSILON = 1e-6;

export class Camera {
  /** Look at the middle of `frame`, as closely as a picture of this size allows. */
  constructor({ yaw, pitch }, frame, width, height) {
    const [a, b] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
    this.right = [Math.cos(a), Math.sin(a), 0];
    this.up = [-Math.sin(a) * Math.sin(b), Math.cos(a) * Math.sin(b), Math.cos(b)];
    this.eye = [Math.sin(a) * Math.cos(b), -Math.cos(a) * Math.cos(b), Math.sin(b)];
    this.middle = plus(ORIGIN, plus(frame[0], frame[7]), 0.5);
    Object.assign(this, { width, height });
    const span = (axis) =>
      2 * Math.max(...frame.map((corner) => dot(plus(corner, this.middle, -1), axis)));
    this.scale = 0.92 * Math.min(width / span(this.right), height / span(this.up));
  }

  project(point) {
    const from = plus(point, this.middle, -1);
    return [
      this.width / 2 + this.scale * dot(from, this.right),
      this.height / 2 - this.scale * dot(from, this.up),
    ];
  }

  unproject(x, y) {
    const across = plus(this.middle, this.right, (x - this.width / 2) / this.scale);
    return plus(across, this.up, (this.height / 2 - y) / this.scale);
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
