// One card of the gallery, or its before and after.

import { fill, h } from "../lib/dom.js";
import { pieceImage } from "../lib/piece.js";
import { thumbnailUrl, viewUrl } from "../lib/project.js";
import { icon } from "../lib/ui.js";
import { spaced } from "../lib/words.js";

/** @import { Card, Entry } from "../lib/types.js" */

/**
 * @typedef {object} Scene What all tiles share.
 * @property {string} job
 * @property {string | undefined} since The job that is compared with.
 * @property {string} sides `front`, `back` or `both`.
 * @property {number} shape
 */

const PAIR_GAP_PX = 8;

/** @param {Scene} scene */
export const isPair = (scene) => Boolean(scene.since) || scene.sides === "both";

/** @param {Scene} scene @param {number} width */
const faceHeight = (scene, width) => (isPair(scene) ? (width - PAIR_GAP_PX) / 2 : width) * scene.shape;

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

  /** @param {string} job @param {Card | null} shown @param {"front" | "back"} which @param {string} alt @param {string} absent */
  const face = (job, shown, which, alt, absent) => {
    // A face with no PNG is drawn from the files as they are now, which is not how it was.
    const isLost = shown && shown === before && !shown.front;
    if (isLost) return h("div", "face", h("span", "absent", "No picture"));
    const src = shown && thumbnailUrl(job, shown, which, Math.max(height, height / scene.shape));
    if (!src) return h("div", "face", h("span", "absent", shown ? "No back" : absent));
    const image =
      kept.find((old) => old.alt === alt) ?? pieceImage({ alt, onload: () => image.classList.add("loaded") });
    if (image.getAttribute("src") !== src) image.src = src;
    return h("div", "face", image);
  };
  const faces = h("div", "faces");
  faces.style.height = `${height}px`;
  if (scene.since)
    fill(
      faces,
      face(scene.since, before, side, `${card.name}, before`, "New"),
      face(scene.job, now, side, `${card.name}, after`, "Removed"),
    );
  else if (scene.sides === "both")
    fill(
      faces,
      face(scene.job, card, "front", `${card.name}, front`, ""),
      face(scene.job, card, "back", `${card.name}, back`, ""),
    );
  else fill(faces, face(scene.job, card, side, `${card.name}, ${side}`, ""));

  const warnings = card.warnings.map(spaced).join(", ");
  const caption = h(
    "div",
    "caption",
    h("span", "name", card.name),
    warnings && h("span", { class: "flag", role: "img", title: warnings, "aria-label": warnings }, icon("warning")),
    card.copies > 1 && h("span", "copies", `×${card.copies}`),
  );
  const href = viewUrl("editor", { deck: card.deck, item: card.id, side: side === "back" && card.back && side });
  const hadFocus = cell.contains(document.activeElement);
  const body = now ? h("a", { href }, faces, caption) : h("div", {}, faces, caption);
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
