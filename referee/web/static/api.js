import { toast } from "./dom.js";

const PATIENCE_MS = 8000;

export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** Resolves to the reply, or to undefined once the box's refusal has been shown. */
export async function api(
  path,
  body,
  { method = body ? "POST" : "GET", onRefusal = ({ detail }) => toast(detail) } = {},
) {
  try {
    const headers = { "Content-Type": "application/json" };
    const reply = await fetch(`/api/${path}`, {
      method,
      headers,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const answer = await reply.json();
    if (reply.ok) return answer ?? true;
    onRefusal(answer);
  } catch {
    if (method !== "GET") toast("The box did not answer, so check that this was done.");
  }
  return undefined;
}

export const session = { umpire: false, aheadMs: 0, doubtMs: 0, mySeat: null, state: null };

/** Finds how far the box's clock is ahead of this page's, from the quickest of a few round trips. */
export async function setClock() {
  let bestMs = Infinity;
  for (let trip = 0; trip < 5; trip += 1) {
    const sentMs = performance.now();
    const answer = await api("clock");
    const tookMs = performance.now() - sentMs;
    if (!answer) return;
    session.umpire = answer.umpire;
    if (tookMs < bestMs) {
      bestMs = tookMs;
      Object.assign(session, { aheadMs: answer.now_ms - sentMs - tookMs / 2, doubtMs: tookMs / 2 });
    }
  }
}

/** Timed by the event's own stamp, so neither this script nor the network can change the order. */
export const slap = (seat, event) =>
  api("press", { seat, at_ms: event.timeStamp + session.aheadMs, doubt_ms: session.doubtMs });
