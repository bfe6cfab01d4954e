// The page's controller: it shows what the server says, and turns clicks and keys into requests.

import { request } from "./api.js";
import { Board } from "./board.js";
import { $, memory } from "./dom.js";
import { Hand } from "./hand.js";
import { setUpMenu } from "./menu.js";
import { showClock, showHand, showPosition } from "./panels.js";
import { hintText, prompt } from "./words.js";

const COMPUTER_PAUSE = { pick: 350, other: 700 }; // milliseconds, so that its moves can be followed

let table = null;
let revision = null;
let hint = null;
let deadline = null; // of the solver in Race, by performance.now()
let timer = null; // for the computer's move
let lastTap = null;
let waiting = false; // for a reply

const hand = new Hand();
const board = new Board(hover, tap);

// Talking to the server

async function send(path, body) {
  if (waiting) return false;
  $("table").ariaBusy = waiting = true;
  const reply = await request(path, body);
  $("table").ariaBusy = waiting = false;
  if (reply) receive(reply);
  return Boolean(reply);
}

const act = (action, move) => send(action, JSON.stringify({ revision, move }));

function receive(reply) {
  const moved = reply.revision !== revision;
  ({ table, revision, hint } = reply);
  if (!table) return showMenu(true);
  const running = table.phase === "build" && table.secondsLeft !== null;
  deadline = running ? performance.now() + 1000 * table.secondsLeft : null;
  showClock(table.secondsLeft ?? null);
  if (moved) {
    $("notice").hidden = true;
    hand.deal(table);
    showPosition(table, choose);
  }
  if (hint?.move?.cells || hint?.move?.cell) hand.show(hint.move);
  else if (hint) hand.drop();
  draw();
  clearTimeout(timer);
  if (table.waitsFor === "computer") {
    timer = setTimeout(() => act("advance"), COMPUTER_PAUSE[table.phase] ?? COMPUTER_PAUSE.other);
  }
}

async function begin(path, body) {
  clearTimeout(timer);
  hand.aim = null;
  const reply = await request(path, body);
  if (reply) showMenu(false);
  await (reply ? receive(reply) : send("view"));
}

function tick() {
  if (deadline === null) return;
  const seconds = (deadline - performance.now()) / 1000;
  showClock(seconds);
  if (seconds > 0 || waiting) return;
  deadline = null;
  send("view");
}

// Drawing

function showMenu(open) {
  $("menu").hidden = !open;
  $("table").hidden = open;
  $("resume").hidden = !table;
  scrollTo(0, 0);
}

function draw() {
  board.show(table, hand, hint?.takeBack ?? []);
  showHand(hand, hint?.move?.piece);
  const [headline, advice] = prompt(table, hand);
  $("headline").textContent = headline;
  $("advice").textContent = hint ? hintText(hint) : advice;
  $("advice").classList.toggle("hint", Boolean(hint));
  memory.set("hand", { revision, move: hand.move });
}

/** Do something with the piece in hand, if there is one. */
function handle(change) {
  if (!hand.shape) return;
  change();
  if (hint?.move) hint = null;
  draw();
}

// What a person does

const legal = (kind, piece) => table.moves.find((each) => each.move === kind && each.piece === piece);

function choose(piece) {
  if (legal("pick", piece)) return act("move", legal("pick", piece));
  if (hint?.move) hint = null;
  lastTap = null;
  hand.hold(piece);
  draw();
}

function chooseNext(step) {
  const buttons = [...$("trays").querySelectorAll("button:enabled")];
  const current = hand.piece ?? document.activeElement.dataset.piece;
  const now = buttons.findIndex(({ dataset }) => dataset.piece === current);
  const next = buttons.at((Math.max(now, step < 0 ? 0 : -1) + step) % buttons.length);
  if (table.phase === "pick") next?.focus();
  else next?.click();
}

function hover({ cell }) {
  if (cell && !hint?.move) handle(() => hand.pointAt(cell)); // a hint stays put on the way to it
}

/** A mouse has shown the landing by hovering. A finger shows it first, and confirms on it. */
function tap({ cell, piece }, pointer) {
  if (!(cell && hand.shape)) return takeBack(piece);
  const mustAim = pointer === "touch" || hint?.move;
  const confirms = hint?.move ? hand.covers(cell) : String(cell) === lastTap;
  lastTap = String(cell);
  if (!(hint?.move && confirms)) handle(() => hand.pointAt(cell));
  if (confirms || !mustAim) place();
}

/** Send even a placement that does not fit, so that the server can say which rule it breaks. */
function place() {
  if (!hand.shape) return;
  const { piece, cells } = hand;
  lastTap = null;
  if (hand.move || table.game !== "Tower") act("move", hand.move ?? { move: "place", piece, cells });
}

async function takeBack(piece) {
  const placed = table.placed.find((each) => each.piece === piece);
  const marked = hint?.takeBack?.includes(piece) ? hint : null;
  if (!legal("take back", piece) || !(await act("move", legal("take back", piece)))) return;
  if (!marked) hand.show(placed);
  else if (marked.takeBack.length > 1) hint = { ...marked, takeBack: marked.takeBack.filter((each) => each !== piece) };
  draw();
}

function proceed() {
  if (table.outcome) showMenu(true);
  else if (table.waitsFor === "next") act("advance");
  else act("move", legal("start"));
}

const slide = (direction) => handle(() => hand.slide(direction));
const KEYS = {
  r: () => $("turn").click(),
  f: () => $("flip").click(),
  t: () => $("tip").hidden || $("tip").click(),
  n: () => $("next-fit").click(),
  h: () => $("hint").click(),
  u: () => $("undo").click(),
  "?": () => $("show-rules").click(),
  "]": () => chooseNext(1),
  "[": () => chooseNext(-1),
  Enter: () => ($("proceed").hidden ? place() : proceed()),
  Escape: () => hand.playable().length > 1 && handle(() => hand.drop()),
  Backspace: () => takeBack(table.placed.at(-1)?.piece),
  ArrowLeft: () => slide(board.direction(-1, 0)),
  ArrowRight: () => slide(board.direction(1, 0)),
  ArrowUp: () => slide(board.direction(0, 1)),
  ArrowDown: () => slide(board.direction(0, -1)),
  PageUp: () => slide([0, 0, 1]),
  PageDown: () => slide([0, 0, -1]),
};

function press(event) {
  const { key, target } = event;
  if ($("table").hidden || $("rules").open || event.metaKey || event.ctrlKey !== event.altKey) return;
  // Enter works the control that the keyboard is on, unless that is the piece already in hand.
  if (key === "Enter" && target.matches("button, a") && target.dataset.piece !== hand.piece) return;
  const nth = /^[1-9]$/.test(key) && (() => $("trays").querySelectorAll("button:enabled")[key - 1]?.click());
  const action = nth || KEYS[key.length === 1 ? key.toLowerCase() : key];
  if (!action) return;
  event.preventDefault();
  action();
}

function wire() {
  for (const kind of ["turn", "flip", "tip"]) $(kind).onclick = () => handle(() => hand.rotate(kind));
  $("next-fit").onclick = () => handle(() => hand.nextFit());
  $("place").onclick = place;
  $("proceed").onclick = proceed;
  $("hint").onclick = () => act("hint");
  $("undo").onclick = () => act("undo");
  $("stop").onclick = () => confirm("Give up, and count the pieces that are left?") && act("move", legal("stop"));
  $("new-game").onclick = () => showMenu(true);
  $("resume").onclick = () => showMenu(false);
  $("show-rules").onclick = () => $("rules").showModal();
  // A clicked button gives up the focus, or Enter would press it again in place of placing.
  $("table").addEventListener("click", (event) => event.detail && event.target.closest("button, a")?.blur(), true);
  addEventListener("keydown", press);
  document.onvisibilitychange = () => document.hidden || send("view"); // another tab may have moved
  setInterval(tick, 200);
}

const held = memory.get("hand");
wire();
setUpMenu(await request("menu"), (match) => begin("new", JSON.stringify(match)), (file) => begin("open", file));
await send("view");
if (table) {
  showMenu(false);
  if (held?.revision === revision && held.move) hand.show(held.move);
  draw();
}
