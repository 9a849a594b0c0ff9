// One card, or its before and after.

import { fill, h } from "./dom.js";
import { pieceImage } from "./piece.js";
import { boxOf, shapeOf } from "./proportion.js";
import { icon } from "./ui.js";
import { spaced } from "./words.js";

/** @import { Card, Entry } from "./types.js" */

/**
 * @typedef {object} Scene What all tiles share.
 * @property {string | undefined} since What is compared with.
 * @property {(card: Card, side: "front" | "back", pixels: number, isBefore: boolean) => string | null} picture
 * @property {(card: Card, side: "front" | "back") => string} [link]
 * @property {string} sides `front`, `back` or `both`.
 * @property {[number, number] | null} extent The greatest width and height of its pieces, in mm.
 */

const PAIR_GAP_PX = 8;

/** @param {Scene} scene */
export const isPair = (scene) => Boolean(scene.since) || scene.sides === "both";

/** @param {Scene} scene @param {number} width */
const faceWidth = (scene, width) => (isPair(scene) ? (width - PAIR_GAP_PX) / 2 : width);

/** @param {Scene} scene @param {number} width */
const faceHeight = (scene, width) => faceWidth(scene, width) * shapeOf(scene.extent);

/** With its caption. @param {Scene} scene @param {number} width */
export const tileHeight = (scene, width) => faceHeight(scene, width) + (scene.since ? 104 : 34);

/** @param {HTMLElement} cell @param {Entry} entry @param {Scene} scene @param {number} width */
export function paintTile(cell, { now, before, cells }, scene, width) {
  const card = /** @type {Card} */ (now ?? before);
  const side = scene.sides === "back" ? "back" : "front";
  const height = faceHeight(scene, width);
  const key = JSON.stringify([card.deck, card.id, scene.sides, scene.since]);
  // A picture that is kept stays in sight until its successor has loaded.
  const kept = cell.dataset.key === key ? [...cell.querySelectorAll("img")] : [];

  /** @param {Card | null} shown @param {"front" | "back"} which @param {string} alt @param {string} absent */
  const face = (shown, which, alt, absent) => {
    if (!shown) return h("div", "face", h("span", "absent", absent));
    const box = boxOf(shown.size_mm, scene.extent, faceWidth(scene, width));
    const src = scene.picture(shown, which, Math.max(...box), shown === before);
    if (!src) return h("div", "face", h("span", "absent", shown === before && !shown.front ? "No picture" : "No back"));
    const image =
      kept.find((old) => old.alt === alt) ?? pieceImage({ alt, onload: () => image.classList.add("loaded") });
    if (image.getAttribute("src") !== src) image.src = src;
    Object.assign(image.style, shown.size_mm && { width: `${box[0]}px`, height: `${box[1]}px` });
    return h("div", "face", image);
  };
  const faces = h("div", "faces");
  faces.style.height = `${height}px`;
  if (scene.since)
    fill(faces, face(before, side, `${card.name}, before`, "New"), face(now, side, `${card.name}, after`, "Removed"));
  else if (scene.sides === "both")
    fill(faces, face(card, "front", `${card.name}, front`, ""), face(card, "back", `${card.name}, back`, ""));
  else fill(faces, face(card, side, `${card.name}, ${side}`, ""));

  const warnings = card.warnings.map(spaced).join(", ");
  const caption = h(
    "div",
    "caption",
    h("span", "name", card.name),
    warnings && h("span", { class: "flag", role: "img", title: warnings, "aria-label": warnings }, icon("warning")),
    card.copies > 1 && h("span", "copies", `×${card.copies}`),
  );
  const href = now && scene.link?.(now, side);
  const hadFocus = cell.contains(document.activeElement);
  const body = href ? h("a", { href }, faces, caption) : h("div", {}, faces, caption);
  cell.dataset.key = key;
  fill(cell, body, scene.since && changes({ now, before, cells }));
  if (hadFocus) body.focus({ preventScroll: true });
}

/** @param {Entry} entry */
function changes({ now, before, cells }) {
  if (!now || !before) return h("div", "changes", now ? "Added to the deck" : "Take it out of the deck");
  const lines = cells.map((change) =>
    h(
      "p",
      { title: `${change.cell}: ${change.before} → ${change.after}` },
      h("b", {}, change.column),
      h("del", {}, change.before || "blank"),
      "→",
      h("ins", {}, change.after || "blank"),
    ),
  );
  const shown = lines.length > 3 ? [...lines.slice(0, 2), h("p", {}, `And ${lines.length - 2} more cells`)] : lines;
  return h("div", "changes", shown.length ? shown : "Its design has changed");
}
