// A report: a card for each shape, and the chosen position on the stage and in the address.

import { $, element } from "../common/dom.js";
import { Card } from "./card.js";
import { proofFigures, solutionDiagram } from "./layers.js";
import { printReports } from "./printing.js";
import { hasSeveralCells, positionName, positionNamed, shapes, unpacked } from "./shapes.js";

const narrow = matchMedia("(max-width: 600px), (max-width: 820px) and (min-height: 521px)"); // as in page.css

export class Report {
  #stage;
  #cards;
  #isFramed;
  #chosen = null; // the card whose position is on the stage

  /** A page in a notebook's frame has no address of its own. */
  constructor(stage, isFramed) {
    [this.#stage, this.#isFramed] = [stage, isFramed];
    this.#cards = shapes.map((shape) => new Card(shape, (card, position) => this.#choose(card, position)));
    // Shapes that break the promise come first: they are what the reader is looking for.
    const ordered = [...new Set([...this.#cards.filter(({ shape }) => shape.status !== "solvable"), ...this.#cards])];
    $("shapes").append(...ordered.map(({ node }) => node));
    $("notice").before(element("p", { id: "hint" }, invitation()));
    $("link").hidden = isFramed;
    $("stage").hidden = true;
    const first = ordered.find(({ shape }) => shape.positions.length);
    if (location.hash.length > 1 && !isFramed) this.#followAddress();
    else if (first) this.#present(first, unpacked(first.shape, first.shape.positions[0]));
    narrow.onchange = () => this.#placeStage();
    onhashchange = () => this.#followAddress();
    onbeforeprint = matchMedia("print").onchange = () => printReports(this.#cards);
  }

  #choose(card, position) {
    this.#present(card, position);
    if (!this.#isFramed) history.replaceState(null, "", $("link").hash);
    if (narrow.matches) $("figures").scrollIntoView({ block: "nearest" });
  }

  #present(card, position) {
    const { shape } = card;
    const { cells, status, grounds, count, solution, proof } = position;
    this.#chosen = card;
    card.follow(position);
    $("stage").hidden = false;
    $("notice").textContent = "";
    $("subject").textContent = `${shape.name}, position ${positionName(shape, cells)}: ${status}`;
    $("grounds").textContent = grounds + (count ? `; solutions: ${count}` : "");
    $("link").href = addressOf(shape, cells);
    $("diagram").replaceChildren(...(solution ? [solutionDiagram(shape, position)] : []));
    $("figures").classList.toggle("lying", Boolean(shape.lying));
    $("proof").replaceChildren(...(proof ? proofFigures(shape, proof) : []));
    $("proof").hidden = !proof;
    $("view").hidden = Boolean(proof);
    this.#placeStage();
    this.#stage.show(shape, solution, position);
  }

  /** On a narrow screen the stage follows the chosen map, and elsewhere stands beside them all. */
  #placeStage() {
    const parent = narrow.matches && this.#chosen ? this.#chosen.stageSlot : document.body;
    if ($("stage").parentNode !== parent) parent.append($("stage"));
  }

  /** Show the position that the address names, or say why there is none. */
  #followAddress() {
    const [, number, names] = location.hash.match(/^#(\d+)\/(.+)$/) ?? [];
    const card = this.#cards[number - 1];
    const lack = number ? `There is no shape ${number}.` : `It ends in “${location.hash}”.`;
    const { position, trouble } = card ? positionNamed(card.shape, names.split("+").map(decoded)) : { trouble: lack };
    if (position) {
      card.node.scrollIntoView({ block: "nearest" });
      return this.#choose(card, position);
    }
    $("stage").hidden = true;
    this.#chosen?.mark([]);
    $("notice").textContent = location.hash ? `This link names no position on the page. ${trouble}` : "";
    scrollTo(0, 0);
  }
}

/** The link to a position: the number of its shape, and its labels or cells. */
function addressOf(shape, cells) {
  const name = (cell) => encodeURIComponent(shape.labels[cell] ?? "") || shape.cells[cell].join();
  return `#${shapes.indexOf(shape) + 1}/${cells.map(name).join("+")}`;
}

/** Unlike decodeURIComponent, this takes a stray % as it is. */
const decoded = (word) => new URLSearchParams(`word=${word}`).get("word");

function invitation() {
  const meanings = shapes.map((shape) => {
    if (hasSeveralCells(shape)) return "a cell that may stay open";
    return shape.staysEmpty ? "a cell that stays empty" : "a place for the single cube";
  });
  return `Each square is ${[...new Set(meanings)].join(" or ")}. Choose one to see its solution.`;
}
