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

/**
 * Follows a stream of events, through any number of lost connections.
 * @param {string} path
 * @param {(data: any) => void} show
 * @param {(live: boolean) => void} report
 * @returns {() => void} stops following
 */
export function follow(path, show, report = showLiveness) {
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;
  const stop = () => {
    clearTimeout(timer);
    source?.close();
  };
  // EventSource gives up for good after an error status, so this does its own retrying.
  const retry = () => {
    stop();
    report(false);
    timer = setTimeout(open, RETRY_MS);
  };
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
  };
  const open = () => {
    source = new EventSource(path);
    source.onerror = retry;
    source.onmessage = (event) => {
      expectMore();
      report(true);
      show(JSON.parse(event.data));
    };
    expectMore();
  };
  open();
  return stop;
}
