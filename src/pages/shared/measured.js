/** Lets styles size text by the width of its box, which older browsers have no unit for. */

const observer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries)
    target.shadowRoot
      ?.querySelector("slot")
      ?.style.setProperty("--width", `${contentRect.width}px`);
});

/** It keeps the width in its shadow tree, so that `refresh` finds it equal to a new one. */
class MeasuredBox extends HTMLElement {
  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(document.createElement("slot"));
  }

  connectedCallback() {
    observer.observe(this);
  }

  disconnectedCallback() {
    observer.unobserve(this);
  }
}
customElements.define("measured-box", MeasuredBox);

/**
 * A box whose children have its width as `--width`. Its own size must not depend on that.
 * @param {string} style
 * @param {Node[]} children
 */
export function measuredBox(style, ...children) {
  const box = new MeasuredBox();
  box.className = style;
  box.append(...children);
  return box;
}
