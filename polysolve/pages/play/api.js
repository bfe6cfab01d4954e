// Requests to the server, which holds the match and all the rules.

import { $ } from "../common/dom.js";

const SLOW = 1200; // milliseconds before the page says that it is working
const PATIENCE = 90_000; // for one reply
const RETRIES = [300, 1000]; // the waits before each; a request that arrives twice acts once

/** The server has understood, and says no. */
export class Refusal extends Error {}

/** The server has not answered, or has hit a fault. */
export class Failure extends Error {}

/** GET a path, or POST a body to it, and return the reply. */
export async function request(path, body) {
  const timer = setTimeout(() => ($("busy").hidden = false), SLOW);
  try {
    for (const wait of RETRIES) {
      try {
        return await requestOnce(path, body);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        await new Promise((resolve) => setTimeout(resolve, wait));
      }
    }
    return await requestOnce(path, body);
  } finally {
    clearTimeout(timer);
    $("busy").hidden = true;
  }
}

async function requestOnce(path, body) {
  const posting = body !== undefined && { method: "POST", body, headers: { "content-type": "application/json" } };
  const silence = () => Promise.reject(new Failure("The server does not answer. Is polysolve play still running?"));
  const response = await fetch(`api/${path}`, { ...posting, signal: AbortSignal.timeout(PATIENCE) }).catch(silence);
  if (response.status >= 500) throw new Failure("The server has hit a fault.");
  const reply = await response.json().catch(silence);
  if (!response.ok) throw new Refusal(reply.detail);
  return reply;
}
