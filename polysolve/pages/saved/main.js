// A saved page: one solution or some reports; a proof needs no script. Users' names reach it only as text.

import { $ } from "../common/dom.js";
import { printSolution } from "./printing.js";
import { Report } from "./report.js";
import { shapes, unpackedSolution, view } from "./shapes.js";
import { Stage } from "./stage.js";

const stage = new Stage(view);
const kind = document.body.className;

if (kind === "single") {
  const solution = unpackedSolution(shapes[0].solution);
  $("grounds").textContent = "Drag to turn, scroll or pinch to zoom.";
  stage.show(shapes[0], solution);
  printSolution(solution);
} else if (kind === "report") {
  new Report(stage, location.protocol === "about:");
}
