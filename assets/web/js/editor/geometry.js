// From a box that was moved or resized to the properties that put the element there.

import { join, member } from "../lib/pointer.js";

/** @import { Box, Edit } from "../lib/types.js" */

const AXES = [
  { offset: "X", size: "Width", ends: [/left/i, /right/i] },
  { offset: "Y", size: "Height", ends: [/top/i, /bottom/i] },
];

const rounded = (/** @type {number} */ mm) => Math.round(mm * 100) / 100;

/** A length moved by some mm, in the unit that it has. Undefined for a reference. @param {unknown} given @param {number} mm @param {number} parent */
function shifted(given, mm, parent) {
  const [, number, unit] = /^\s*(-?[\d.]+)\s*(%|mm|cm|in|pt)?\s*$/i.exec(String(given)) ?? [];
  if (number === undefined) return undefined;
  if (!unit) return rounded(Number(number) + mm);
  const perUnit = { "%": parent / 100, mm: 1, cm: 10, in: 25.4, pt: 25.4 / 72 }[unit.toLowerCase()] ?? 1;
  return `${rounded(Number(number) + mm / perUnit)}${unit}`;
}

/**
 * Only what the gesture changed is written. An element that its parent placed, or that filled the room left to it,
 * gets the place and size that it had. Such a place is an estimate, since padding and margins count too.
 * @param {any} element
 * @param {string} pointer
 * @param {{from: Box, to: Box, parent: Box}} boxes
 * @returns {{edits: Edit[], isExact: boolean}}
 */
export function placement(element, pointer, { from, to, parent }) {
  const isPinned = ["X", "Y", "Anchor"].some((key) => member(element, key) !== undefined);
  const anchor = String(member(element, "Anchor") ?? "TopLeft");
  /** @type {Record<string, unknown>} */
  const values = {};
  let isExact = true;
  AXES.forEach(({ offset, size, ends }, axis) => {
    const share = ends[0].test(anchor) ? 0 : ends[1].test(anchor) ? 1 : 0.5;
    // Offsets count inward, so from the far edge they run backward.
    const point = (/** @type {Box} */ box) => (box[axis] + box[axis + 2] * share) * (share === 1 ? -1 : 1);
    const [moved, grown] = [rounded(point(to) - point(from)), rounded(to[axis + 2] - from[axis + 2])];
    const [givenOffset, givenSize, room] = [member(element, offset), member(element, size), parent[axis + 2]];
    if (moved || !isPinned) {
      const exact = isPinned ? shifted(givenOffset ?? 0, moved, room) : undefined;
      isExact &&= exact !== undefined;
      values[offset] = exact ?? rounded(point(to) - point(parent));
    }
    if (grown || (givenSize === undefined && (moved || !isPinned)))
      values[size] = shifted(givenSize, grown, room) ?? rounded(to[axis + 2]);
  });
  /** @type {Edit[]} */
  const edits = Object.entries(values).map(([key, value]) => ({ op: "set", pointer: join(pointer, key), value }));
  // Out of the flow and with a size of its own, it has no use for a weight.
  for (const key of Object.keys(element).filter((own) => !isPinned && /^(relative|auto)weight$/i.test(own)))
    edits.push({ op: "remove", pointer: join(pointer, key) });
  return { edits, isExact };
}
