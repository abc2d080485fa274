/** Keeps the reader's place on a live page. */

/**
 * Draws, and scrolls so that what was in sight stays where it was. Safari never does that by
 * itself, and other browsers lose their anchor when it is drawn anew.
 * @param {HTMLElement} main
 * @param {() => void} draw
 */
export function keepingPlace(main, draw) {
  const parts = [...main.querySelectorAll(".stack, .verdict, table")]
    .map((part) => ({ part, box: part.getBoundingClientRect() }))
    .filter(({ box }) => box.height > 0 && box.bottom > 0 && box.top < innerHeight);
  // The innermost part that has the focus is the best anchor, and then the first that starts in sight.
  const anchors = [
    ...parts.filter(({ part }) => part.contains(document.activeElement)).reverse(),
    ...parts.filter(({ box }) => box.top >= 0),
    ...[...parts].reverse(),
  ];
  const isAtTop = scrollY === 0;
  draw();
  const anchor = anchors.find(({ part }) => part.getClientRects().length > 0);
  const shift = anchor ? anchor.part.getBoundingClientRect().top - anchor.box.top : 0;
  if (!isAtTop && Math.abs(shift) >= 1) scrollBy(0, shift);
}
