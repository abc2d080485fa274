/** Reading the server's JSON, once or live. */

/** The server repeats an event every five seconds, so this much silence means a dead line. */
const SILENCE_MS = 9_000;
const RETRY_MS = 1_000;

/**
 * @param {string} path
 * @returns {Promise<any>}
 */
export async function fetchJson(path) {
  const response = await fetch(path);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/**
 * Shows in the header whether what is on the page is current.
 * @param {boolean} live
 */
export function showLiveness(live, otherwise = "Stale: reconnecting") {
  const status = /** @type {Element} */ (document.querySelector("#liveness"));
  const words = live ? "Live" : otherwise;
  if (status.textContent !== words) status.textContent = words;
  document.body.classList.toggle("stale", !live);
}

/** @param {string} name */
export function showSeason(name) {
  /** @type {Element} */ (document.querySelector("#season")).textContent = `Season: ${name}`;
}

/**
 * Follows a stream of events, through any number of lost connections. It prefers a WebSocket, of
 * which a browser allows many, and makes do with HTTP behind a proxy that passes none.
 * @param {string} path
 * @param {(data: any) => void} show
 * @param {(live: boolean) => void} report
 * @returns {() => void} stops following
 */
export function follow(path, show, report = showLiveness) {
  /** @type {WebSocket | EventSource | undefined} */
  let source;
  let timer = 0;
  const stop = () => {
    clearTimeout(timer);
    if (source) Object.assign(source, { onerror: null, onclose: null, onmessage: null }).close();
  };
  const open = (isSocket = true) => {
    let hasWorked = false;
    // EventSource gives up for good after an error status, so this does its own retrying.
    const retry = () => {
      stop();
      if (isSocket && !hasWorked) return open(false);
      report(false);
      timer = setTimeout(open, RETRY_MS);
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
 * Makes a function that asks for fresh data. However often it is called, it fetches once in a
 * while, and always once more after the last call. A fetch that fails is tried again.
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
      await fetchJson(path).then(show, () => (isWanted = true));
    }
    isBusy = false;
  };
}

/** @param {number} ms */
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));
