// The card of the selected row.

import { call, faultsOf, get } from "../lib/api.js";
import { isTurned, lettersOf, numberOf } from "../lib/cells.js";
import { fill, h, latest } from "../lib/dom.js";
import { pieceImage } from "../lib/piece.js";
import { base, viewUrl } from "../lib/project.js";

/** @import { Outline, Preview, RowPage } from "../lib/types.js" */

const DPI = 130;

export function rowCard() {
  const image = pieceImage({ alt: "" });
  const element = h("div", "row-card");
  /** @type {{sheet: RowPage, address: string, revision: string} | undefined} */
  let wanted;
  /** @type {{key: string, outline: Outline} | undefined} */
  let known;
  let shown = "";

  const refresh = latest(async () => {
    if (!wanted?.sheet.deck) return fill(element);
    const { sheet, address, revision } = wanted;
    const [deck, lineOf] = [sheet.deck, isTurned(sheet) ? lettersOf : numberOf];
    const key = `${deck} ${revision}`;
    if (shown === `${key} ${lineOf(address)}`) return;
    try {
      if (known?.key !== key) known = { key, outline: await get(`${base}/outline`, { deck }) };
      const item = known.outline.items.find(({ cell }) => cell && lineOf(cell) === lineOf(address));
      if (item) {
        /** @type {Preview} */
        const preview = await call("POST", `${base}/preview`, {
          query: { format: "json", deck, item: item.id, dpi: DPI * Math.min(devicePixelRatio, 2) },
        });
        Object.assign(image, { src: preview.image, alt: `The card ${item.name}` });
        fill(element, image, h("a", { href: viewUrl("editor", { deck, item: item.id }) }, "Open in the editor"));
      } else fill(element, h("p", "note", "This row makes no card of its own."));
    } catch (error) {
      fill(element, h("p", "note", `The card cannot be drawn. ${faultsOf(error)[0].message}`));
    }
    shown = `${key} ${lineOf(address)}`;
  });

  return {
    element,
    /** @param {RowPage} sheet @param {string} address @param {string} revision Differs whenever the card may. */
    show(sheet, address, revision) {
      wanted = { sheet, address, revision };
      refresh();
    },
  };
}
