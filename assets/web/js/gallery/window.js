// A grid of any length that keeps only the rows in sight in the page.

import { h } from "../lib/dom.js";

const GAP_PX = 24;
/** How far beyond the window rows are kept, so that Tab always has a next card. */
const REACH_PX = 240;

/**
 * @typedef {object} Layout
 * @property {number} total
 * @property {number} least A cell's least width.
 * @property {(width: number) => number} height A cell's height.
 * @property {(cell: HTMLElement, index: number, width: number) => unknown} paint
 */

export function windowedGrid() {
  const list = h("ul", { class: "cards", "aria-label": "Cards" });
  /** @type {Layout | null} */
  let layout = null;
  /** @type {Map<number, HTMLElement>} */
  const cells = new Map();
  let paintedWidth = 0;

  /** @param {boolean} [repaint] */
  function arrange(repaint) {
    if (!layout || !list.clientWidth) return;
    const gap = list.clientWidth < 500 ? GAP_PX / 2 : GAP_PX;
    const columns = Math.max(1, Math.floor((list.clientWidth + gap) / (layout.least + gap)));
    const width = (list.clientWidth + gap) / columns - gap;
    const pitch = Math.ceil(layout.height(width)) + gap;
    const rows = Math.ceil(layout.total / columns);
    list.style.height = `${rows * pitch}px`;
    const top = -list.getBoundingClientRect().top;
    const firstRow = Math.min(rows, Math.max(0, Math.floor((top - REACH_PX) / pitch)));
    const [first, end] = [
      firstRow * columns,
      Math.min(layout.total, Math.ceil((top + innerHeight + REACH_PX) / pitch) * columns),
    ];
    Object.assign(list.style, {
      gap: `${gap}px`,
      gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
      gridAutoRows: `${pitch - gap}px`,
      paddingTop: `${firstRow * pitch}px`,
    });

    for (const [index, cell] of cells) {
      if (index < first || index >= end) {
        cell.remove();
        cells.delete(index);
      }
    }
    // Cells that stay are not moved, which would take the focus from them.
    /** @type {HTMLElement | undefined} */
    let previous;
    for (let index = first; index < end; index++) {
      const known = cells.get(index);
      const cell = known ?? h("li", { "aria-posinset": index + 1 });
      if (!known) list.insertBefore(cell, previous ? previous.nextSibling : list.firstChild);
      if (!known || repaint || width !== paintedWidth) layout.paint(cell, index, width);
      cell.ariaSetSize = String(layout.total);
      cells.set(index, (previous = cell));
    }
    paintedWidth = width;
  }

  for (const event of ["scroll", "resize"]) addEventListener(event, () => arrange(), { passive: true });
  return {
    list,
    /** @param {Layout} next */
    show(next) {
      layout = next;
      arrange(true);
    },
    arrange,
  };
}
