/** Reading the server's JSON, once or live. */

/** The server repeats an event every five seconds, so this much silence means a dead line. */
const SILENCE_MS = 9_000;
const RETRY_MS = 1_000;

/** Why the server gave no data. The `status` is 0 if the server itself did not answer. */
export class Refusal extends Error {
  constructor(words = "The server cannot be reached.", status = 0) {
    super(words);
    this.status = status;
    /** Whether asking again would change nothing. */
    this.isFinal = status >= 400 && status < 500;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(unreachable);
  if (response.ok) return response;
  throw new Refusal((await response.json().catch(unreachable)).error, response.status);
}

/** @returns {never} */
function unreachable() {
  throw new Refusal();
}

/**
 * @param {string} path
 * @returns {Promise<any>}
 */
export const fetchJson = async (path) => (await request(path, {})).json().catch(unreachable);

/**
 * This is for what is asked again and again, since a dead line would otherwise hold it up for minutes.
 * @param {string} path
 * @param {RequestInit} [options]
 * @param {"json" | "text"} [form]
 * @returns {Promise<any>}
 */
export async function fetchOrGiveUp(path, options, form = "json") {
  const asking = new AbortController();
  const timer = setTimeout(() => asking.abort(), SILENCE_MS);
  try {
    const response = await request(path, { ...options, signal: asking.signal });
    return await response[form]().catch(unreachable);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Not as a Blob: in Firefox, a large one may read as empty in another frame's worker.
 * @param {string} address
 */
export async function fetchBytes(address) {
  const response = await fetch(address).catch(() => undefined);
  const file = response?.ok && (await response.arrayBuffer().catch(() => undefined));
  if (!file) throw new Refusal(`${address} cannot be fetched. Try again, or reload the page.`);
  return file;
}

/** @param {string} address */
export const fetchText = async (address) => new TextDecoder().decode(await fetchBytes(address));

/**
 * Shows in the header whether what is on the page is current.
 * @param {boolean} live
 */
export function showLiveness(live, otherwise = "Reconnecting…") {
  const status = /** @type {Element} */ (document.querySelector("#liveness"));
  const words = live ? "Live" : otherwise;
  if (status.textContent !== words) status.textContent = words;
  document.body.classList.toggle("stale", !live);
}

/** Takes back all that the header says of the page's data. */
export function clearHeader() {
  for (const part of document.querySelectorAll("#liveness, #season")) part.textContent = "";
  document.body.classList.remove("stale");
}

/** Only a page that follows the season shows it. @param {string} name */
export function showSeason(name) {
  /** @type {Element} */ (document.querySelector("#season")).textContent = `Season: ${name}`;
}

/**
 * Follows a stream of events, through any number of lost connections. It prefers a WebSocket, of
 * which a browser allows many, and makes do with HTTP behind a proxy that passes none.
 * @param {string} path
 * @param {(data: any) => void} show
 * @param {(live: boolean) => void} report
 * @param {(why: Refusal) => void} end called if what is followed is gone, which stops the following
 * @returns {() => void} stops following
 */
export function follow(path, show, report = showLiveness, end = () => {}) {
  /** @type {WebSocket | EventSource | undefined} */
  let source;
  let timer = 0;
  let asking = new AbortController();
  // Neither kind of stream tells why it failed, and a plain request does.
  const askWhy = () => {
    asking.abort();
    const own = (asking = new AbortController());
    request(path, { signal: own.signal }).then(
      () => own.abort(),
      (why) => why.isFinal && (stop(), end(why)),
    );
  };
  const hangUp = () => {
    clearTimeout(timer);
    if (source) Object.assign(source, { onerror: null, onclose: null, onmessage: null }).close();
  };
  const stop = () => (hangUp(), asking.abort());
  const open = (isSocket = true) => {
    let hasWorked = false;
    // EventSource gives up for good after an error status, so this does its own retrying.
    const retry = () => {
      hangUp();
      if (isSocket && !hasWorked) return open(false);
      timer = setTimeout(open, RETRY_MS);
      askWhy();
      report(false);
    };
    const expectMore = () => {
      clearTimeout(timer);
      timer = setTimeout(retry, SILENCE_MS);
    };
    const socketUrl = `${location.origin.replace("http", "ws")}/ws?follow=${encodeURIComponent(path)}`;
    source = Object.assign(isSocket ? new WebSocket(socketUrl) : new EventSource(path), {
      onerror: retry,
      onclose: retry,
      onmessage: (/** @type {MessageEvent} */ event) => {
        hasWorked = true;
        expectMore();
        report(true);
        show(JSON.parse(event.data));
      },
    });
    expectMore();
  };
  open();
  return stop;
}

/**
 * Follows what a whole page is about, and fails when that is gone.
 * @param {string} path
 * @param {(data: any) => void} show
 * @returns {Promise<never>}
 */
export const followUntilGone = (path, show) =>
  new Promise((_, fail) => follow(path, show, showLiveness, fail));

/**
 * Makes a function that asks for fresh data. However often it is called, it fetches once in a
 * while, and always once more after the last call. A fetch that may yet work is tried again.
 * @param {string} path
 * @param {number} gapMs
 * @param {(data: any) => void} show
 */
export function refetcher(path, gapMs, show) {
  let [isWanted, isBusy] = [false, false];
  return async () => {
    isWanted = true;
    if (isBusy) return;
    for (isBusy = true; isWanted; await pause(gapMs)) {
      isWanted = false;
      await fetchOrGiveUp(path).then(show, (why) => (isWanted ||= !why.isFinal));
    }
    isBusy = false;
  };
}

/** @param {number} ms */
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));
