// Requests to the server, which holds the match and all the rules.

import { $, notify } from "./dom.js";

const SLOW = 1200; // milliseconds before the page says that it is working

/** GET a path, or POST a body to it. On failure, tell the player and return null. */
export async function request(path, body) {
  const timer = setTimeout(() => ($("busy").hidden = false), SLOW);
  try {
    const posting = { method: "POST", body, headers: { "content-type": "application/json" } };
    const response = await fetch(`api/${path}`, body === undefined ? {} : posting);
    const reply = await response.json().catch(() => ({ detail: "The server has hit a fault." }));
    if (response.ok) return reply;
    notify(reply.detail);
  } catch {
    notify("The server does not answer. Is polysolve play still running?");
  } finally {
    clearTimeout(timer);
    $("busy").hidden = true;
  }
  return null;
}
