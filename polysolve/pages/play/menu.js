// The form that sets up a match.

import { $, element } from "../common/dom.js";
import { thumbnail } from "../common/viewer.js";
import { request } from "./api.js";
import { memory } from "./browser.js";

const ROUNDS = { race: [3, 1, 2, 5], blocking: [4, 1, 2, 6] }; // the official number first
const LEVELS = ["easy", "medium", "hard"];
const CLASS_COLOURS = { flat: "#f2a122", "two-high": "#12a37b", "3D": "#1c79d7" };
const EMBLEMS = { race: "heart", blocking: "stairs", tower: "well" };

const form = $("menu");
const field = (name) => form.elements[name];
let choices; // what the server offers

/** `onBegin` gets "new" and the request for a match, or "open" and a record. */
export function setUpMenu(onBegin) {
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

/** Fill the form with what the server offers. The user's own shapes come first. */
export async function loadMenu() {
  choices = await request("menu");
  $("shapes").replaceChildren(...choices.shapes.map(shapeChoice));
  field("shape")[0].checked = true;
  for (const input of field("game")) {
    input.parentNode.querySelector("canvas")?.remove();
    input.after(picture(choices.shapes.find(({ name }) => name === EMBLEMS[input.value]), 72));
  }
  const mostPlayers = Math.max(...Object.values(choices.players).flat());
  $("seat-rows").replaceChildren(...Array.from({ length: mostPlayers }, (_, seat) => seatRow(seat)));
  const { first, ...saved } = memory.get("menu") ?? {};
  if (first !== choices.shapes[0].name) delete saved.shape; // it was chosen from another list
  restore(saved);
}

/** Set the form to the game, the shape and the seats of a match. */
export function offerAgain({ game, shape, set, seats }) {
  const settings = { game: game.toLowerCase(), players: seats.length, ...(set ? { pieces: set } : { shape }) };
  seats.forEach(({ name, level }, seat) => {
    const isDefault = /^(Player|Computer)( \d)?$/.test(name);
    Object.assign(settings, { [`name-${seat}`]: isDefault ? "" : name, [`level-${seat}`]: level ?? "" });
  });
  restore({ ...Object.fromEntries(new FormData(form)), ...settings });
}

const picture = ({ cells, class: kind }, size) => thumbnail({ cells, colour: CLASS_COLOURS[kind] }, size);

function shapeChoice(shape) {
  const input = element("input", { type: "radio", name: "shape", value: shape.name });
  return element("label", { title: shape.class }, input, picture(shape, 60), element("span", {}, shape.name));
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
  if (!field("rounds").value) refresh(true); // the saved number was another game's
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
  const refusal = choices.shapes.find(({ name }) => name === field("shape").value)?.refusals[game];
  $("unplayable").textContent = refusal;
  $("begin").disabled = Boolean(refusal);
  memory.set("menu", { ...Object.fromEntries(new FormData(form)), first: choices.shapes[0].name });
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
