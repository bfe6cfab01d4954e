// Paper cannot be clicked, so it gets in full what the screen shows on demand.

import { $, element } from "../common/dom.js";
import { solutionDiagram } from "./layers.js";
import { positionName, unpacked } from "./shapes.js";

/** Give each card every position, with its solution or its reason. */
export function printReports(cards) {
  for (const { shape, node } of cards.filter((card) => !card.node.querySelector(".printed"))) {
    const entries = shape.positions.map((packed) => entry(shape, unpacked(shape, packed)));
    const leftOut = shape.leftOut ? [`The page has no room for ${shape.leftOut} more.`] : [];
    node.append(element("div", { className: "printed" }, ...entries, ...leftOut));
  }
}

export function printSolution({ level, steps, whyNoSteps }) {
  const orders = steps ? [...moves(steps), ...list("To build it", steps.map(({ text }) => text))] : [];
  $("shapes").append(element("div", { className: "printed" }, element("p", {}, level ?? whyNoSteps ?? ""), ...orders));
}

function entry(shape, position) {
  const { cells, status, grounds, solution } = position;
  const title = element("h3", {}, `${positionName(shape, cells)}: ${status}`);
  if (!solution) return element("div", {}, title, element("p", {}, grounds));
  const isTricky = solution.steps?.some(({ distance }) => distance);
  const way = isTricky ? [element("p", {}, solution.level), ...moves(solution.steps)] : [];
  return element("div", {}, title, solutionDiagram(shape, position), ...way);
}

const moves = (steps) => list("To take it apart", steps.map(({ backwards }) => backwards).filter(Boolean).reverse());

function list(title, lines) {
  const items = lines.map((line) => element("li", {}, line));
  return lines.length ? [element("h3", {}, title), element("ol", {}, ...items)] : [];
}
