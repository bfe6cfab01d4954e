// The page's copy of the match. Requests go out one at a time, and each reply replaces the copy.

import { request } from "./api.js";
import { $ } from "../common/dom.js";
import { download } from "./browser.js";
import { forgetTroubles, reporting } from "./trouble.js";

const COMPUTER_PAUSE = { pick: 350, other: 700 }; // milliseconds, so that its moves can be followed
const FAILED = {
  move: "The move was not made.",
  advance: "The match could not go on.",
  undo: "The move was not undone.",
  hint: "There is no hint.",
  new: "The match could not begin.",
  open: "The match could not be opened.",
  record: "The match was not saved.",
  other: "The page has lost touch with the match.",
};

export class Match {
  table = null; // as views.py describes it; null until a match has begun
  revision = null;
  #onReply;
  #queue = Promise.resolve();
  #unanswered = 0;
  #computersTurn; // a timer
  #refusals = new Map(); // in this position, by move as text

  /** `onReply` is told of any `hint`, whether the position `isNew`, and whether a match `isBegun`. */
  constructor(onReply) {
    this.#onReply = onReply;
  }

  get isBusy() {
    return this.#unanswered > 0;
  }

  /** Act on the position that is on show. If that has passed by then, the server does nothing. */
  act(action, move) {
    const body = JSON.stringify({ revision: this.revision, move });
    return this.#send(action, () => body);
  }

  /** Undo means the same before and after the computer's answer, so it waits for that if need be. */
  undo() {
    let body;
    return this.#send("undo", () => (body ??= JSON.stringify({ revision: this.revision })));
  }

  /** Begin a "new" match from its settings, or "open" one from its record. */
  begin(action, body) {
    return this.#send(action, () => body);
  }

  refresh() {
    return this.#send("view", () => undefined);
  }

  save() {
    const name = `${this.table.game.toLowerCase()}.json`;
    return this.#enqueue("record", async () => download(name, JSON.stringify(await request("record"))));
  }

  /** Return the {words, cell} of the rule that a move breaks, or else ask, and call `onKnown`. */
  refusalOf(move, onKnown) {
    const [known, key] = [this.#refusals, JSON.stringify(move)];
    if (!known.has(key)) {
      known.set(key, null);
      request("judge", JSON.stringify({ revision: this.revision, move })).then(
        ({ refusal }) => known.set(key, refusal) && onKnown(),
        () => known.delete(key), // the preview is red anyway, and the next look asks again
      );
    }
    return known.get(key);
  }

  #send(path, body) {
    return this.#enqueue(path, async () => this.#receive(await request(path, body()), path));
  }

  /** Resolve to whether the job succeeded. */
  #enqueue(path, job) {
    $("table").ariaBusy = ++this.#unanswered > 0;
    const run = () => reporting(FAILED[path] ?? FAILED.other, job, () => this.#enqueue(path, job));
    this.#queue = this.#queue.then(run, run).finally(() => ($("table").ariaBusy = --this.#unanswered > 0));
    return this.#queue;
  }

  #receive(reply, path) {
    const isNew = reply.revision !== this.revision;
    this.table = reply.clock ? { ...this.table, ...reply.clock } : reply.table;
    this.revision = reply.revision;
    if (isNew) {
      this.#refusals = new Map();
      forgetTroubles(FAILED.record);
    }
    clearTimeout(this.#computersTurn);
    if (this.table?.waitsFor === "computer") {
      const pause = COMPUTER_PAUSE[this.table.phase] ?? COMPUTER_PAUSE.other;
      this.#computersTurn = setTimeout(() => this.act("advance"), pause);
    }
    this.#onReply({ hint: reply.hint, isNew, isBegun: ["new", "open"].includes(path) });
  }
}
