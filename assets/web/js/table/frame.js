// A Frame as HTML. Its styles are set one property at a time, and its texts are only ever text.

import { h } from "../lib/dom.js";
import { button, icon } from "../lib/ui.js";

/** @typedef {{name: string, type: string, roll?: string, targets?: string, framework?: string}} Input */
/** @typedef {{kind: "button", label: string, action: string, inputs: Input[], style: Record<string, any>}} Button */
/** @typedef {{kind: "text", parts: {text?: string, formula?: string}[], style: Record<string, any>}} Text */
/** @typedef {{kind: "container", layout: {direction: string, gap?: number, padding?: number}, style: Record<string, any>, children: FrameNode[]}} Container */
/** @typedef {Button | Text | Container} FrameNode */

const px = (/** @type {number | null | undefined} */ length) => (length == null ? "" : `${length}px`);

/** @param {FrameNode} node @param {{roll: (formula: string) => unknown, press: ((button: Button) => unknown) | null}} on @returns {HTMLElement} */
export function drawFrame(node, on) {
  const {
    background = "",
    color = "",
    borderRadius,
    fontSize,
    fontWeight = "",
    fontStyle = "",
    textAlign = "",
  } = node.style;
  const element = bare(node, on);
  Object.assign(element.style, {
    backgroundColor: background,
    color,
    borderRadius: px(borderRadius),
    fontSize: px(fontSize),
    fontWeight,
    fontStyle,
    textAlign,
  });
  return element;
}

/** @type {typeof drawFrame} */
function bare(node, on) {
  if (node.kind === "button")
    return button(node.label, () => on.press?.(node), { class: "action", disabled: !on.press });
  if (node.kind === "text") {
    /** @param {string} formula */
    const badge = (formula) =>
      button([icon("die"), formula], () => on.roll(formula), { class: "badge", "aria-label": `Roll ${formula}` });
    return h(
      "p",
      {},
      node.parts.map(({ text, formula }) => (formula ? badge(formula) : text)),
    );
  }
  const box = h(
    "div",
    node.layout.direction === "row" ? "across" : "down",
    node.children.map((child) => drawFrame(child, on)),
  );
  Object.assign(box.style, { gap: px(node.layout.gap), padding: px(node.layout.padding) });
  return box;
}
