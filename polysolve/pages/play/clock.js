// The clock of a Race. The server keeps it, and lets it run only while this page goes on saying
// that the player is watching.

import { $ } from "../common/dom.js";
import { minutes } from "./words.js";

const HURRY = 10; // seconds
const TICK = 200; // milliseconds
const HEARTBEAT = 1000;

export class Clock {
  #match;
  #onPause;
  #watched = false; // the player has said so, and nothing has hidden the board since
  #read = { seconds: null, at: 0 }; // the last word from the server, and when it came

  constructor(match, onPause) {
    this.#match = match;
    this.#onPause = onPause;
    setInterval(() => this.#tick(), TICK);
    addEventListener("pagehide", () => this.#leave());
    document.addEventListener("visibilitychange", () => document.hidden && this.#leave());
  }

  /** Whether an attempt is under way and waits for the player to go on. */
  get isPaused() {
    return this.#isAttempt && !this.#watched;
  }

  /** The player is ready: start the attempt, or go on with it. */
  async run() {
    this.#watched = true;
    if (!this.#isAttempt && !(await this.#match.act("move", { move: "start" }))) this.#watched = false;
    else await this.#beat();
  }

  pause() {
    const wasRunning = this.#isRunning;
    this.#hold();
    if (wasRunning) this.#match.act("pause");
  }

  /** Follow a reply from the server. */
  update() {
    const { table } = this.#match;
    this.#read = { seconds: table?.secondsLeft ?? null, at: performance.now() };
    if (!this.#isAttempt && table?.phase !== "start") this.#watched = false;
    if (this.isPaused && !table.paused) this.#match.act("pause");
    this.#show();
  }

  get #isAttempt() {
    const { table } = this.#match;
    return table?.phase === "build" && table.waitsFor === "person";
  }

  get #isRunning() {
    return this.#isAttempt && this.#watched;
  }

  get #secondsLeft() {
    const { seconds, at } = this.#read;
    return this.#isRunning ? seconds - (performance.now() - at) / 1000 : seconds;
  }

  #tick() {
    if (!this.#isRunning) return;
    this.#show();
    const isDue = performance.now() - this.#read.at > HEARTBEAT || this.#secondsLeft <= 0;
    if (isDue && !this.#match.isBusy) this.#beat();
  }

  /** Out of touch, the server holds the clock where it last heard from the page, and so do we. */
  async #beat() {
    if (!this.#watched || (await this.#match.act("watch"))) return;
    this.#watched = false;
    this.#show();
    this.#onPause();
  }

  /** A beacon outlives the page, and does not wait behind other requests. */
  #leave() {
    if (!this.#watched) return;
    this.#hold();
    navigator.sendBeacon("api/pause", JSON.stringify({ revision: this.#match.revision }));
  }

  #hold() {
    this.#read = { seconds: this.#secondsLeft, at: performance.now() };
    this.#watched = false;
    if (this.#isAttempt) this.#onPause();
  }

  #show() {
    const seconds = this.#secondsLeft;
    $("clock").hidden = seconds === null;
    $("clock").textContent = minutes(seconds);
    $("clock").classList.toggle("hurry", seconds < HURRY);
  }
}
