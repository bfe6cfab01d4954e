// The table of rounds, shown after each round and at the end.

import { $, element } from "../common/dom.js";
import { isSoloTower, minutes } from "./words.js";

const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

export function showResults(table) {
  const { seats, places, history } = table;
  const order = seats.map((_, seat) => seat).sort((a, b) => (places ? places[a] - places[b] : 0));
  const row = (title, cell) => element("tr", {}, element("th", { scope: "row" }, title), ...order.map(cell));
  const entry = (...text) => element("td", {}, ...text);
  const name = (seat) => element("th", { scope: "col", style: { "--seat": seats[seat].colour } }, seats[seat].name);
  const totals = [
    places && seats.length > 1 && row("Place", (seat) => entry(ordinal(places[seat]))),
    isSoloTower(table) ? row("Height", () => entry(table.height)) : row("Total", (seat) => entry(seats[seat].score)),
  ];
  const turn = (round, seat) => {
    if (!round[seat]) return entry();
    const figure = isSoloTower(table) ? `height ${round[seat].height}` : round[seat].score;
    return entry(figure, element("small", {}, " ", detail(round[seat])));
  };
  $("results").replaceChildren(
    element("thead", {}, row("", name), ...totals.filter(Boolean)),
    element("tbody", {}, ...history.map((round, number) => row(`Round ${number + 1}`, (seat) => turn(round, seat)))),
  );
}

function detail({ score, piece, seconds, timedOut, byStone }) {
  if (byStone) return `piece ${piece}; the stone toppled it`;
  if (piece) return score ? `piece ${piece}` : `${piece} toppled it`;
  if (seconds === undefined) return "";
  if (!score) return `built in ${minutes(seconds)}`;
  return timedOut ? "time ran out" : "stopped";
}
