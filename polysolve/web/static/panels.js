// Everything round the board: seats, trays, buttons and the clock.

import { homeView, isFlat } from "./board.js";
import { $, counted, element, minutes } from "./dom.js";
import { subtitle } from "./words.js";

const HURRY = 10; // seconds
const offers = (table, kind) => table.moves.some(({ move }) => move === kind);

/** Draw what changes only with the position. */
export function showPosition(table, onChoose) {
  $("table").dataset.game = table.game;
  $("table").dataset.phase = table.waitsFor === "next" ? "over" : table.phase;
  $("game-name").textContent = table.game;
  $("round").textContent = subtitle(table);
  $("save").download = `${table.game.toLowerCase()}.json`;
  $("seats").replaceChildren(...table.seats.map((seat, number) => seatCard(table, seat, number)));
  $("trays").replaceChildren(...table.trays.map((each) => tray(table, each, onChoose)));
  const proceed = table.outcome ? "Play again" : table.waitsFor === "next" ? "Continue" : "Start the clock";
  $("proceed").textContent = proceed;
  $("proceed").hidden = !(table.outcome || table.waitsFor === "next" || offers(table, "start"));
  $("controls").hidden = !$("proceed").hidden || (table.game === "Blocking" && table.phase === "pick");
  $("tip").hidden = isFlat(table);
  $("hint").hidden = Boolean(table.outcome);
  $("hint").disabled = table.waitsFor !== "person" || table.phase === "start";
  $("undo").hidden = table.game === "Race";
  $("undo").disabled = !table.canUndo;
  $("stop").hidden = !offers(table, "stop");
  for (const section of $("rules").querySelectorAll("section")) section.hidden = section.dataset.game !== table.game;
}

/** Draw what changes with the piece in hand. */
export function showHand(hand, hinted) {
  for (const id of ["turn", "flip", "tip"]) $(id).disabled = !(hand.shape?.length > 1);
  $("next-fit").disabled = !hand.shape;
  $("place").disabled = !hand.move;
  for (const button of $("trays").querySelectorAll("button")) {
    button.ariaPressed = [hand.piece, hinted].includes(button.dataset.piece);
  }
}

export function showClock(seconds) {
  $("clock").hidden = seconds === null;
  $("clock").textContent = minutes(seconds);
  $("clock").classList.toggle("hurry", seconds < HURRY);
}

function seatCard(table, { name, level, score, colour }, number) {
  const toMove = ["person", "computer"].includes(table.waitsFor) && table.turn === number;
  const won = table.seats.length > 1 && table.outcome?.winners.includes(number);
  return element(
    "li",
    { style: { "--seat": colour }, ariaCurrent: toMove || Boolean(won) },
    element("span", {}, won ? "★ " : "", name, level ? element("small", {}, ` ${level}`) : ""),
    element("b", {}, String(score)),
  );
}

function tray(table, { title, seat, pieces }, onChoose) {
  const playable = new Set(table.moves.filter(({ move }) => move !== "take back").map(({ piece }) => piece));
  const isChosenFrom = offers(table, "pick")
    ? seat === undefined
    : ["place", "build"].includes(table.phase) && table.waitsFor === "person" && (seat ?? table.turn) === table.turn;
  const looks = table.pieces.filter(({ name }) => pieces.includes(name));
  const cubes = looks.reduce((sum, { cells }) => sum + cells.length, 0);
  const buttons = looks.map(({ name, cells, colour }) =>
    element(
      "button",
      {
        dataset: { piece: name },
        ariaLabel: `Piece ${name}, ${counted(cells.length, "cube")}`,
        disabled: !playable.has(name),
        className: isChosenFrom && !playable.has(name) ? "stuck" : "",
        onclick: () => onChoose(name),
      },
      PolycubeViewer.thumbnail({ cells, colour }, { size: 72, maxScale: 18, ...homeView(cells) }),
      element("small", {}, name),
    ),
  );
  const heading = element("h2", {}, title ?? table.seats[seat].name, element("small", {}, counted(cubes, "cube")));
  return element("section", {}, heading, element("div", {}, ...buttons));
}
