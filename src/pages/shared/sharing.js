/** How others reach this server. */

import { el } from "./dom.js";

/**
 * The address to give others: the server's own idea of it, if this is the host's browser.
 * @param {string} url
 */
export function sharedAddress(url) {
  const isOwn = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"].includes(location.hostname);
  return new URL(isOwn ? url : location.origin);
}

/** @type {(url: string, path: string) => HTMLElement} */
export function qrCode(url, path) {
  const link = sharedAddress(url).origin + path;
  return el("img", {
    class: "qr",
    src: `/assets/qr.svg?${new URLSearchParams({ link })}`,
    alt: `QR code for ${link}`,
  });
}
