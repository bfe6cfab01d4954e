// What the page says: a headline about the position, and advice on what to do now.

import { counted } from "../common/dom.js";

const BY_TOUCH = matchMedia("(pointer: coarse)").matches;
const CLICK = BY_TOUCH ? "tap" : "click";
const AIM = BY_TOUCH ? "Tap where it should go." : "Point at where it should go.";
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const listed = (words) => new Intl.ListFormat("en-GB").format(words);
const named = (table, seats) => listed(seats.map((seat) => table.seats[seat].name));

export function minutes(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const isSoloTower = (table) => table.game === "Tower" && table.seats.length === 1;

export function subtitle(table) {
  if (table.game !== "Tower") return `round ${table.round} of ${table.rounds}`;
  return isSoloTower(table) ? `goal: build ${table.goal}` : "most cubes win";
}

/** Return the headline and the advice. */
export function prompt(table, hand, isPaused) {
  if (table.outcome) return table.game === "Tower" ? towerEnding(table) : totalsEnding(table);
  if (table.waitsFor === "next") return [roundResult(table), "Cubes left over count against you."];
  const name = named(table, [table.turn]);
  if (table.waitsFor === "computer") {
    return [table.phase === "fix" ? "The computer is fixing the single cube…" : `${name} is thinking…`, ""];
  }
  const [headline, advice] = isPaused ? ["paused.", "The clock stands still until you resume."] : task(table, hand);
  return [table.seats.length > 1 ? `${name}: ${headline}` : capital(headline), advice];
}

// During play

function task(table, hand) {
  const aiming = hand.move ? `${capital(CLICK)} the green, or Place, to play it.` : AIM;
  switch (table.phase) {
    case "fix":
      return [`fix the single cube for ${named(table, [table.solver])}.`, `Make it awkward. ${aiming}`];
    case "start":
      return ["ready?", `You have ${minutes(table.secondsLeft)} to fill the shape round the single cube.`];
    case "pick":
      return table.game === "Tower"
        ? ["choose a piece.", "The one that you touch must be played."]
        : ["pick a piece.", "You will place these in the shape; any that find no room count against you."];
    case "stone":
      return ["put a stone on the tower.", `No piece may rest on it. ${aiming}`];
  }
  const headline = { Race: "fill the shape.", Blocking: "place a piece.", Tower: "add a piece." }[table.game];
  return [headline, hand.shape ? `You hold ${hand.piece}. ${aiming}` : emptyHanded(table)];
}

function emptyHanded(table) {
  const choose = `${capital(CLICK)} one of the pieces to take it.`;
  if (isSoloTower(table)) return `${choose} Place them all, as ${table.goal} as you can.`;
  if (table.game === "Tower") return `${choose} Big ones score more, but do not topple the tower.`;
  if (table.game === "Blocking") {
    const last = table.pieces.find(({ name }) => name === table.placed.at(-1)?.piece);
    const goesAgain = last?.colour === table.seats[table.turn].colour;
    return `${choose} ${goesAgain ? "Your opponent is out of moves." : "Leave your opponent no room."}`;
  }
  const takeBack = `${capital(CLICK)} a placed piece to take it back.`;
  if (!table.moves.some(({ move }) => move === "place")) return `Nothing else fits. ${takeBack}`;
  return table.placed.length > 1 ? `Choose the next piece. ${takeBack}` : choose;
}

export function hintText({ move, finishable, takeBack }) {
  if (takeBack?.length) {
    const news = finishable === false ? "It cannot be finished like this." : "No way to finish was found in time.";
    return `${news} ${capital(CLICK)} what is marked ✕ to take it back.`;
  }
  if (!move) return "No hint was found in time.";
  if (move.move === "pick") return `Hint: pick ${move.piece}.`;
  return `${finishable ? "It can still be finished. " : ""}Hint: ${CLICK} the piece shown on the board, to play it.`;
}

export const HINT_IS_ELSEWHERE = "The hint is the yellow one.";
export const handIsFull = (held, placed) => `To take ${placed} back, first put ${held} down.`;

// After a round, and at the end

function roundResult(table) {
  const left = (seat) => counted(table.penalties[seat], "cube");
  if (table.game === "Blocking") {
    return `Nothing else fits. ${named(table, [0])} keeps ${left(0)}, and ${named(table, [1])} keeps ${left(1)}.`;
  }
  const [name, attempt] = [named(table, [table.solver]), table.history.at(-1).at(-1)];
  if (!attempt.score) return `${name} filled the shape!`;
  return `${attempt.timedOut ? `Time ran out for ${name}` : `${name} stopped`}, with ${left(table.solver)} left over.`;
}

function totalsEnding(table) {
  const { winners } = table.outcome;
  const total = counted(table.seats[winners[0]].score, "cube");
  if (table.seats.length === 1) return [`Your total is ${total}.`, `${roundResult(table)} The best possible is 0.`];
  const [verdict, why] =
    winners.length > 1
      ? ["share the win", `Equal totals share it, and each has ${total} left over in all.`]
      : ["wins", `That is the lowest total, with ${total} left over in all.`];
  return [`${named(table, winners)} ${verdict}!`, `${why} In the last round: ${roundResult(table)}`];
}

function towerEnding(table) {
  const { outcome, seats, toppledBy, height } = table;
  const ending = toppledBy === null ? `${capital(outcome.reason)}.` : fall(table);
  if (isSoloTower(table)) {
    const goal = `The goal was to place every piece, as ${table.goal} as possible.`;
    if (outcome.winners.length) return [`Built, ${counted(height, "cube")} high!`, goal];
    return [`${toppledBy === null ? "Stuck" : "Toppled"} at ${counted(height, "cube")} high.`, `${ending} ${goal}`];
  }
  const [first, second] = outcome.ranking;
  const why = [ending];
  if (toppledBy !== null) why.unshift(`${named(table, [toppledBy])} toppled the tower, and so loses.`);
  if (second !== toppledBy) {
    const isTie = seats[first].score === seats[second].score;
    const highest = toppledBy === null ? "The highest score wins." : "The highest score of the others wins.";
    why.push(isTie ? "On equal scores the later player wins." : highest);
  }
  return [`${named(table, [first])} wins!`, why.join(" ")];
}

function fall({ fallen, fatalStone }) {
  const pieces = listed(fallen.map(({ piece }) => piece));
  if (fatalStone) return `The last stone, shown in red, tipped ${fallen.length === 1 ? "piece" : "pieces"} ${pieces}.`;
  return fallen.length === 1 ? `Piece ${pieces} lost its balance.` : `Pieces ${pieces} lost their balance.`;
}
