// What the page says: a headline about the position, and advice on what to do now.

import { counted, minutes } from "./dom.js";

const BY_TOUCH = matchMedia("(pointer: coarse)").matches;
const CLICK = BY_TOUCH ? "tap" : "click";
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const named = (table, seats) => seats.map((seat) => table.seats[seat].name).join(" and ");

export function prompt(table, hand) {
  if (table.outcome) return [verdict(table), ending(table)];
  if (table.waitsFor === "next") return [roundResult(table), "Cubes left over count against you."];
  const name = named(table, [table.turn]);
  if (table.waitsFor === "computer") {
    return [table.phase === "fix" ? "The computer is fixing the single cube…" : `${name} is thinking…`, ""];
  }
  const [headline, advice] = task(table, hand);
  return [table.seats.length > 1 ? `${name}: ${headline}` : capital(headline), advice];
}

function task(table, hand) {
  const confirm = BY_TOUCH ? "Tap a spot, then Place." : "Point at a spot and click.";
  switch (table.phase) {
    case "fix":
      return [`fix the single cube for ${named(table, [table.solver])}.`, `Make it awkward. ${confirm}`];
    case "start":
      return ["ready?", `You have ${minutes(table.secondsLeft)} to fill the shape round the single cube.`];
    case "pick":
      return table.game === "Tower"
        ? ["choose a piece.", "The one that you touch must be played."]
        : ["pick a piece.", "You will place these in the shape; any that find no room count against you."];
    case "stone":
      return ["put a stone on the tower.", `No piece may rest on it. ${confirm}`];
  }
  const headline = { Race: "fill the shape.", Blocking: "place a piece.", Tower: "add a piece." }[table.game];
  if (hand.move) return [headline, `It lands on the green. ${confirm}`];
  if (hand.shape) return [headline, "It does not fit there this way round. Turn it, or try Next fit."];
  return [headline, emptyHanded(table, hand)];
}

function emptyHanded(table, hand) {
  const choose = `${capital(CLICK)} one of the pieces to take it.`;
  if (table.game === "Tower") return `${choose} Big ones score more, but do not topple the tower.`;
  if (table.game === "Blocking") {
    const last = table.pieces.find(({ name }) => name === table.placed.at(-1)?.piece);
    const goesAgain = last?.colour === table.seats[table.turn].colour;
    return `${choose} ${goesAgain ? "Your opponent is out of moves." : "Leave your opponent no room."}`;
  }
  const takeBack = `${capital(CLICK)} a placed piece to take it back.`;
  if (!hand.playable().length) return `Nothing else fits. ${takeBack}`;
  return table.placed.length > 1 ? `Choose the next piece. ${takeBack}` : choose;
}

function roundResult(table) {
  const left = (seat) => `${named(table, [seat])}: ${counted(table.penalties[seat], "cube")} left over.`;
  if (table.game === "Blocking") return `Nothing else fits. ${left(0)} ${left(1)}`;
  return table.penalties[table.solver] ? left(table.solver) : `${named(table, [table.solver])} filled the shape!`;
}

function verdict(table) {
  const { winners } = table.outcome;
  if (table.seats.length > 1) return `${named(table, winners)} ${winners.length > 1 ? "share the win" : "wins"}!`;
  if (table.game === "Race") return `Your total is ${table.seats[0].score}.`;
  return winners.length ? `Built, ${counted(table.height, "cube")} high!` : "Not this time.";
}

function ending(table) {
  if (table.game !== "Tower") return `${roundResult(table)} The lowest total wins.`;
  if (table.toppledBy !== null) return `${named(table, [table.toppledBy])} toppled the tower.`;
  return `${capital(table.outcome.reason)}.`;
}

export function hintText({ move, finishable, takeBack }) {
  if (takeBack?.length) {
    const news = finishable === false ? "It cannot be finished like this." : "No way to finish was found in time.";
    return `${news} ${capital(CLICK)} what is marked ✕ to take it back.`;
  }
  if (!move) return "No hint was found in time.";
  if (move.move === "pick") return `Hint: pick ${move.piece}.`;
  return `${finishable ? "It can still be finished. " : ""}Hint: put it as shown, with Place.`;
}

export function subtitle(table) {
  if (table.game !== "Tower") return `round ${table.round} of ${table.rounds}`;
  return table.seats.length === 1 ? `build it ${table.goal}` : "highest score wins";
}
