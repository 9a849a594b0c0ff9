// The template as text. A coloured copy lies exactly beneath a text box whose own letters are clear.

import { fill, h } from "../lib/dom.js";
import { parentOf } from "../lib/pointer.js";

/** @import { Diagnostic } from "../lib/types.js" */
/** @import { Source } from "./draft.js" */

/** A longer text is shown plain, so that typing stays quick. */
const MOST_COLORED = 60_000;
const TOKENS =
  /("(?:[^"\\]|\\.)*"(?=\s*:))|("(?:[^"\\]|\\.)*"?)|(\/\/.*|\/\*.*?(?:\*\/|$))|(-?\d[\d.]*|\b(?:true|false|null)\b)|[^"/\d\-tfn]+|./g;
const KINDS = ["key", "string", "comment", "number"];

/** @param {string} line */
const colored = (line) =>
  [...line.matchAll(TOKENS)].map(([text, ...groups]) => {
    const kind = KINDS[groups.findIndex(Boolean)];
    return kind ? h("span", kind, text) : text;
  });

/** @param {(text: string) => unknown} onType */
export function textEditor(onType) {
  const area = h("textarea", {
    "aria-label": "Template text",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    oninput: () => onType(area.value),
  });
  const copy = h("div", { class: "copy", "aria-hidden": "true" });
  const element = h("div", "code", h("div", {}, copy, area));
  /** @type {string[]} */
  let painted = [];

  /** The lines from 0 that a pointer's value, or the nearest around it, takes. @param {Source} source @param {string} pointer */
  function linesOf({ parsed, text }, pointer) {
    if (parsed?.text !== text) return null;
    while (pointer && !parsed.spans[pointer]) pointer = parentOf(pointer);
    return pointer ? parsed.spans[pointer].map((offset) => text.slice(0, offset).split("\n").length - 1) : null;
  }

  return {
    element,
    /** @param {Source} source @param {string} selected A pointer. @param {Diagnostic[]} faults Those in this file. */
    show(source, selected, faults) {
      if (area.value !== source.text) area.value = source.text;
      const lines = source.text.split("\n");
      const paint = source.text.length > MOST_COLORED ? (/** @type {string} */ line) => line : colored;
      while (copy.children.length > lines.length) copy.lastChild?.remove();
      const [from, to] = linesOf(source, selected) ?? [-1, -1];
      const marks = new Map(
        faults.map((fault) => [
          fault.line ? fault.line - 1 : linesOf(source, fault.pointer ?? "")?.[0],
          fault.severity,
        ]),
      );
      lines.forEach((line, at) => {
        const row = copy.children[at] ?? copy.appendChild(h("div"));
        if (painted[at] !== line) fill(row, paint(line));
        row.className = marks.get(at) ?? (at >= from && at <= to ? "selected" : "");
      });
      painted = lines;
      area.ariaInvalid = String(faults.some((fault) => fault.severity === "error"));
    },
    scrollToSelected() {
      const row = /** @type {HTMLElement | null} */ (copy.querySelector(".error, .selected"));
      if (row) element.scrollTop = row.offsetTop - element.clientHeight / 3;
    },
    /** Puts the caret at a fault. @param {Source} source @param {Diagnostic} fault */
    goTo(source, { line, column, pointer }) {
      const before = line
        ? source.text.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, (column ?? 1) - 1)
        : 0;
      const [start, end] = line ? [before, before] : (source.parsed?.spans[pointer ?? ""] ?? [0, 0]);
      area.focus({ preventScroll: true });
      area.setSelectionRange(start, end);
      this.scrollToSelected();
    },
  };
}
