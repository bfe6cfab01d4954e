// The form that sets up a match.

import { $, element, memory } from "./dom.js";
import { homeView } from "./solid.js";

const ROUNDS = { race: [3, 1, 2, 5], blocking: [4, 1, 2, 6] }; // the official number first
const LEVELS = ["easy", "medium", "hard"];
const CLASS_COLOURS = { flat: "#f2a122", "two-high": "#12a37b", "3D": "#1c79d7" };
const EMBLEMS = { race: "heart", blocking: "stairs", tower: "well" };

const form = $("menu");
const field = (name) => form.elements[name];
let choices; // what the server offers

/** Build the form. `onBegin` gets "new" and the request for a match, or "open" and a record. */
export function setUpMenu(offered, onBegin) {
  choices = offered;
  $("shapes").replaceChildren(...choices.shapes.map(shapeChoice));
  field("shape")[0].checked = true;
  for (const input of field("game")) {
    input.after(thumbnail(choices.shapes.find(({ name }) => name === EMBLEMS[input.value]), 72));
  }
  const mostPlayers = Math.max(...Object.values(choices.players).flat());
  $("seat-rows").replaceChildren(...Array.from({ length: mostPlayers }, (_, seat) => seatRow(seat)));
  restore(memory.get("menu") ?? {});
  form.onchange = ({ target }) => refresh(target.name === "game");
  form.onsubmit = (event) => {
    event.preventDefault();
    onBegin("new", JSON.stringify(newMatch()));
  };
  $("open").onclick = () => $("record-file").click();
  $("record-file").onchange = async ({ target }) => {
    const record = await target.files[0]?.arrayBuffer();
    target.value = "";
    if (record) onBegin("open", record);
  };
}

function thumbnail({ cells, class: kind }, size) {
  return PolycubeViewer.thumbnail({ cells, colour: CLASS_COLOURS[kind] }, { size, ...homeView(cells) });
}

function shapeChoice(shape) {
  const input = element("input", { type: "radio", name: "shape", value: shape.name });
  return element("label", { title: shape.class }, input, thumbnail(shape, 60), element("span", {}, shape.name));
}

function seatRow(seat) {
  const levels = LEVELS.map((level) => new Option(`Computer, ${level}`, level));
  const level = element("select", { name: `level-${seat}`, ariaLabel: `Who plays seat ${seat + 1}` });
  level.append(new Option("Person", ""), ...levels);
  level.value = seat ? "easy" : "";
  const name = element("input", { name: `name-${seat}`, maxLength: 40, ariaLabel: `Name in seat ${seat + 1}` });
  return element("div", {}, name, level);
}

/** Fill the form twice, since the game and the set decide what the other fields offer. */
function restore(saved) {
  for (const isFirstPass of [true, false]) {
    for (const [name, value] of Object.entries(saved)) {
      if (field(name)) field(name).value = value;
    }
    refresh(isFirstPass);
  }
}

function offer(select, numbers, preferred) {
  select.replaceChildren(...[...numbers].sort().map((number) => new Option(number)));
  select.value = numbers.includes(preferred) ? preferred : numbers.find((number) => number > 1);
}

/** Show the fields of the chosen game, with the numbers of players and rounds that it allows. */
function refresh(gameChanged) {
  const game = field("game").value;
  const counts = choices.players[game === "tower" ? field("pieces").value : game];
  offer(field("players"), counts, Number(field("players").value));
  if (gameChanged) offer(field("rounds"), ROUNDS[game] ?? [], ROUNDS[game]?.[0]);
  const players = Number(field("players").value);
  for (const part of form.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for.split(" ").some((use) => use === game || (use === `solo-${game}` && players === 1));
  }
  [...$("seat-rows").children].forEach((row, seat) => {
    row.hidden = seat >= players;
    const computer = players > 2 || field(`level-${1 - seat}`)?.value ? `Computer ${seat + 1}` : "Computer";
    field(`name-${seat}`).placeholder = field(`level-${seat}`).value ? computer : `Player ${seat + 1}`;
  });
  memory.set("menu", Object.fromEntries(new FormData(form)));
}

function newMatch() {
  const { game, shape, pieces, cover, goal, touch, time } = Object.fromEntries(new FormData(form));
  const [players, rounds] = ["players", "rounds"].map((name) => Number(field(name).value));
  const seats = Array.from({ length: players }, (_, seat) => ({
    name: field(`name-${seat}`).value.trim() || field(`name-${seat}`).placeholder,
    level: field(`level-${seat}`).value || null,
  }));
  if (game === "tower") return { game, seats, settings: { players, pieces, cover, goal, touch: Boolean(touch) } };
  const seconds = Object.fromEntries(Object.entries(choices.seconds).map(([kind, each]) => [kind, each * time]));
  return { game, seats, shapes: [shape], settings: game === "race" ? { players, rounds, seconds } : { rounds } };
}
