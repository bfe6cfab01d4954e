// Everything round the board: the title, the seats and the buttons.

import { $, element } from "../common/dom.js";
import { showResults } from "./results.js";
import { isFlat } from "./solid.js";
import { showTrays } from "./trays.js";
import { isSoloTower, subtitle } from "./words.js";

const offers = (table, kind) => table.moves.some(({ move }) => move === kind);
const showsResult = (table) => Boolean(table.outcome) || table.waitsFor === "next";

/** Draw what changes only with the position. */
export function showPosition(table, onChoose) {
  $("table").dataset.game = table.game;
  $("table").dataset.phase = showsResult(table) ? "over" : table.phase;
  $("game-name").textContent = table.game;
  $("round").textContent = subtitle(table);
  $("seats").replaceChildren(...table.seats.map((seat, number) => seatCard(table, seat, number)));
  showTrays(table, onChoose);
  $("trays").hidden = showsResult(table) && table.game !== "Blocking"; // whose hands are its score
  $("results").hidden = !showsResult(table);
  if (showsResult(table)) showResults(table);
  $("tip").hidden = isFlat(table);
  $("undo").hidden = table.game === "Race";
  $("undo").disabled = !table.canUndo;
  $("stop").hidden = table.game !== "Race";
  $("stop").disabled = !offers(table, "stop");
  for (const section of $("rules").querySelectorAll("section")) section.hidden = section.dataset.game !== table.game;
}

/** Draw what changes with the piece in hand and with the clock. */
export function showControls(table, hand, { isPaused, isStartled }) {
  const proceed = proceeding(table, isPaused);
  $("table").classList.toggle("paused", isPaused);
  $("board").inert = $("trays").inert = isPaused;
  $("proceed").textContent = proceed;
  $("proceed").hidden = !proceed;
  $("proceed").disabled = isStartled;
  $("controls").hidden = Boolean(proceed) || (table.game === "Blocking" && table.phase === "pick");
  $("hint").disabled = table.waitsFor !== "person" || Boolean(proceed);
  for (const id of ["turn", "flip", "tip"]) $(id).disabled = !(hand.shape?.length > 1);
  $("next-fit").disabled = !hand.shape;
  $("put-down").disabled = !hand.shape || Boolean(table.held);
  $("place").disabled = !hand.move;
}

/** Return the words on the one button that goes on from here, if the match waits for that. */
function proceeding(table, isPaused) {
  if (table.outcome) return "Play again";
  if (table.waitsFor === "next") return "Continue";
  if (offers(table, "start")) return "Start the clock";
  return isPaused ? "Resume" : "";
}

function seatCard(table, { name, level, score, colour }, number) {
  const toMove = ["person", "computer"].includes(table.waitsFor) && table.turn === number;
  const won = table.seats.length > 1 && table.outcome?.winners.includes(number);
  const progress = `${table.placed.length} of ${table.pieces.length} pieces`;
  const note = [level, isSoloTower(table) && progress].filter(Boolean).join(", ");
  return element(
    "li",
    { style: { "--seat": colour }, ariaCurrent: toMove || Boolean(won), title: note },
    element("span", {}, won ? "★ " : "", name, element("small", {}, ` ${note}`)),
    element("b", {}, isSoloTower(table) ? `Height ${table.height}` : String(score)),
  );
}
