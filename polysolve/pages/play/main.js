// The page's controller: it shows what the server says, and turns what a person does into requests.

import { $ } from "../common/dom.js";
import { Board } from "./board.js";
import { ask, memory } from "./browser.js";
import { Clock } from "./clock.js";
import { stopEchoes } from "./gestures.js";
import { Hand } from "./hand.js";
import { listenToKeys } from "./keys.js";
import { Match } from "./match.js";
import { loadMenu, offerAgain, setUpMenu } from "./menu.js";
import { showControls, showPosition } from "./panels.js";
import { markChosen } from "./trays.js";
import { reporting } from "./trouble.js";
import { HINT_IS_ELSEWHERE, handIsFull, hintText, prompt } from "./words.js";

const STARTLE_TIME = 1500; // milliseconds for which a hand may still be on its way to Place

const match = new Match(receive);
const clock = new Clock(match, draw);
const hand = new Hand();
const board = new Board({ onHover: glanceAt, onRest: settle, onClick: click });

let hint = null; // the server's, for this position
let remark = null; // on the piece last pointed at, until the hand changes
let wasBuilding = false;
let isStartled = false; // time has just run out, and Continue has come up where Place was

// What the server says

function receive({ isNew, isBegun, hint: newHint }) {
  const { table } = match;
  clock.update();
  const isChoosing = !$("menu").hidden && !isBegun;
  showMenu(!table || isChoosing);
  if (!table) return;
  if (isNew) {
    hint = stillToTakeBack(table);
    remark = null;
    hand.deal(table);
    showPosition(table, choose);
    if (wasBuilding && table.history.at(-1)?.at(-1).timedOut && table.phase !== "build") startle();
    wasBuilding = table.phase === "build" && table.waitsFor === "person";
  }
  if (newHint) takeHint(newHint);
  draw();
}

function startle() {
  isStartled = true;
  setTimeout(() => {
    isStartled = false;
    draw();
  }, STARTLE_TIME);
}

function takeHint(given) {
  [hint, remark] = [given, null];
  if (hint.move && hint.move.move !== "pick") hand.showHint(hint.move);
  else hand.deal(match.table);
}

/** A hint to take back several pieces holds until they are all out, or another move is made. */
function stillToTakeBack({ placed, phase }) {
  const takeBack = hint?.takeBack?.filter((piece) => placed.some((each) => each.piece === piece));
  return phase === "build" && takeBack?.length && takeBack.length < hint.takeBack.length ? { ...hint, takeBack } : null;
}

// Drawing

function draw() {
  const { table, revision } = match;
  if (!table) return; // a late answer about a match that the server no longer has
  const refusal = hand.preview && !hand.move ? match.refusalOf(hand.attempt, draw) : null;
  const [headline, advice] = prompt(table, hand, clock.isPaused);
  const [className, textContent] = (!clock.isPaused && news(refusal, advice)) || ["", advice];
  $("headline").textContent = headline;
  Object.assign($("advice"), { className, textContent });
  board.show(table, hand, { crossedOut: hint?.takeBack ?? [], fault: refusal?.cell });
  showControls(table, hand, { isPaused: clock.isPaused, isStartled });
  markChosen(hand.piece ?? (hint?.move?.move === "pick" && hint.move.piece));
  memory.set("hand", { revision, move: hand.move });
}

/** Return the style and the words of whatever matters more than the usual advice. */
function news(refusal, advice) {
  if (hand.preview && !hand.move) return ["wrong", `${refusal?.words ?? "It may not go there."} ${remark ?? ""}`];
  if (remark && !hand.hint) return hand.move ? ["", `${advice} ${remark}`] : ["wrong", remark];
  if (hand.hint && !hand.isOnHint) return ["", `${advice} ${HINT_IS_ELSEWHERE}`];
  const isHintOnShow = hint && (hint.move && hint.move.move !== "pick" ? hand.hint : !hand.shape);
  return isHintOnShow ? ["hint", hintText(hint)] : null;
}

function showMenu(open) {
  if (open) clock.pause();
  $("menu").hidden = !open;
  $("table").hidden = open;
  $("resume").hidden = !match.table;
}

// What a person does with pieces

const legal = (kind, piece) => match.table.moves.find((each) => each.move === kind && each.piece === piece);

/** Do something with what is in hand, if there is anything. */
function handle(change) {
  if (!hand.shape) return;
  remark = null;
  change();
  hand.settle();
  draw();
}

function follow(target, aim) {
  if (!hand.shape) return;
  const before = `${hand.preview} ${remark}`;
  aim();
  remark = legal("take back", target?.piece) ? handIsFull(hand.piece, target.piece) : null;
  if (before !== `${hand.preview} ${remark}`) draw();
}

function glanceAt(target) {
  follow(target, () => hand.glanceAt(target));
}

function settle() {
  const wasKept = hand.kept;
  hand.settle();
  if (wasKept) draw();
}

/** A click on a legal preview plays it. Any other click aims, or takes back if the hand is empty. */
function click(target) {
  if (!hand.shape) takeBack(target.piece);
  else if (hand.wouldPlay(target)) place();
  else follow(target, () => hand.pointAt(target));
  settle();
}

function place() {
  if (hand.move) match.act("move", hand.move);
}

function takeBack(piece) {
  if (legal("take back", piece)) match.act("move", legal("take back", piece));
}

/** Take a piece from its tray, or put it down again. A hinted one goes back to its hint. */
function choose(piece) {
  const { stuck, held } = match.table;
  if (legal("pick", piece)) return match.act("move", legal("pick", piece));
  remark = Object.hasOwn(stuck, piece) ? stuck[piece] : null;
  if (hand.hint?.piece === piece) hand.showHint(hand.hint);
  else if (hand.piece === piece && !held) hand.putDown();
  else if (hand.piece !== piece && legal("place", piece)) hand.hold(piece);
  draw();
}

/** With no pointer to aim by, a piece comes up where it fits. */
function chooseByKey(piece) {
  if (hand.piece !== piece) choose(piece);
  if (!hand.preview) handle(() => hand.nextFit());
}

// What a person does with the match

function proceed() {
  if (match.table.outcome) playAgain();
  else if (match.table.waitsFor === "next") match.act("advance");
  else clock.run();
}

async function playAgain() {
  await reporting("The menu could not load.", loadMenu, playAgain); // an opened match may bring shapes
  offerAgain(match.table);
  showMenu(true);
}

function save() {
  clock.pause(); // a dialog may cover the board, and the record should hold the time on show
  return match.save();
}

async function giveUp() {
  const wasRunning = !clock.isPaused;
  clock.pause();
  if ((await ask($("giving-up"))) === "yes") match.act("move", legal("stop"));
  else if (wasRunning) clock.run();
}

async function begin(action, body) {
  if (match.table && !match.table.outcome) {
    const answer = await ask($("discarding"));
    if (!(answer === "discard" || (answer === "save" && (await save())))) return;
  }
  match.begin(action, body);
}

function wire() {
  stopEchoes();
  setUpMenu(begin);
  listenToKeys({
    direction: (right, up) => board.direction(right, up),
    slide: (step) => handle(() => hand.slide(step)),
    choose: chooseByKey,
    takeBackLast: () => takeBack(match.table.placed.at(-1)?.piece),
  });
  for (const kind of ["turn", "flip", "tip"]) $(kind).onclick = () => handle(() => hand.rotate(kind));
  $("next-fit").onclick = () => handle(() => hand.nextFit());
  $("put-down").onclick = () => handle(() => hand.putDown());
  $("place").onclick = place;
  $("proceed").onclick = proceed;
  $("hint").onclick = () => match.act("hint");
  $("undo").onclick = () => match.undo();
  $("stop").onclick = giveUp;
  $("save").onclick = save;
  $("show-menu").onclick = () => showMenu(true);
  $("resume").onclick = () => showMenu(false);
  $("show-rules").onclick = () => {
    clock.pause();
    ask($("rules"));
  };
  document.onvisibilitychange = () => document.hidden || match.refresh(); // another tab may have moved
}

async function load() {
  const remembered = memory.get("hand");
  if (!(await reporting("The page could not load.", loadMenu, load))) return;
  await match.refresh();
  if (remembered?.revision === match.revision && remembered.move) {
    hand.show(remembered.move);
    draw();
  }
}

wire();
load();
