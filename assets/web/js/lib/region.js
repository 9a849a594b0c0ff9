// A part of a view that is drawn from a part of its state.

import { fill } from "./dom.js";

/** What a control is known by when it has been made anew. @param {Element} control */
const labelOf = (control) =>
  `${control.tagName} ${control.ariaLabel ?? control.closest("label, button, a")?.textContent}`;

/**
 * `show` draws it anew only if its slice of the state differs, so that a click or typing in it is not cut short.
 * @template {HTMLElement} Holder
 * @template Slice
 * @param {Holder} element
 * @param {(slice: Slice) => import("./dom.js").Child} draw
 */
export function region(element, draw) {
  /** @type {string | null} */
  let shown = null;
  /** @param {Slice} slice */
  function show(slice) {
    const key = JSON.stringify([slice]);
    if (key === shown) return;
    shown = key;
    const focused = element.querySelector(":focus");
    const label = focused && labelOf(focused);
    fill(element, draw(slice));
    if (!label) return;
    const controls = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("a, button, input, select"));
    [...controls].find((control) => labelOf(control) === label)?.focus({ preventScroll: true });
  }
  return Object.assign(element, { show });
}
