// Where cells lie, in pixels from the grid's top left.

import { shown } from "./selection.js";
import { remembered } from "./sheet.js";

/** @import { State } from "./state.js" */

/** data.css is given these. */
export const SIZE = { row: 32, strip: 26, gutter: 52, column: 120 };

const edgesFor = remembered((/** @type {State["widths"]} */ widths) =>
  remembered((/** @type {number[]} */ columns) => {
    const edges = [SIZE.gutter];
    for (const column of columns) edges.push(edges[edges.length - 1] + (widths.get(column) ?? SIZE.column));
    return edges;
  }),
);

/** The left edge of each column, and the right of the last. @param {State} state */
export const edgesOf = (state) => edgesFor(state.widths)(shown(state, "columns"));

/** @param {number} down */
export const topOf = (down) => SIZE.strip + down * SIZE.row;

/** The column under a point, or the nearest. @param {State} state @param {number} x */
export const columnAt = (state, x) =>
  Math.max(
    0,
    Math.min(
      edgesOf(state).findLastIndex((edge) => edge <= x),
      edgesOf(state).length - 2,
    ),
  );
