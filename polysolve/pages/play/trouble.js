// What has gone wrong with requests. It stays on show until it is dealt with.

import { Failure, Refusal } from "./api.js";
import { $ } from "../common/dom.js";

const troubles = new Map(); // by what was being done: the message, and how to try again

/** Run a job. If it fails, say so under the heading `what`, with a button that calls `retry`. */
export async function reporting(what, job, retry) {
  try {
    await job();
    troubles.delete(what);
    return true;
  } catch (error) {
    if (!(error instanceof Failure || error instanceof Refusal)) throw error;
    troubles.delete(what); // so that the newest comes last
    troubles.set(what, { text: `${what} ${error.message}`, retry: error instanceof Failure && retry });
    return false;
  } finally {
    show();
  }
}

/** Forget what failed in a position that has passed. */
export function forgetTroubles(except) {
  for (const what of troubles.keys()) if (what !== except) troubles.delete(what);
  show();
}

function show() {
  const newest = [...troubles.values()].at(-1);
  $("trouble").hidden = !newest;
  $("trouble-text").textContent = newest?.text;
  $("retry").textContent = [...troubles.values()].some(({ retry }) => retry) ? "Try again" : "OK";
}

$("retry").onclick = () => {
  const retries = [...troubles.values()].map(({ retry }) => retry).filter(Boolean);
  forgetTroubles();
  for (const retry of retries) retry();
};
