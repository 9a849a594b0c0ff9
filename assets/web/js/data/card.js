// The card of the selected row.

import { call, faultsOf, get } from "../lib/api.js";
import { lettersOf, numberOf } from "../lib/cells.js";
import { fill, h, latest } from "../lib/dom.js";
import { pieceImage } from "../lib/piece.js";
import { base, viewUrl } from "../lib/project.js";
import { inPageWords } from "../lib/wording.js";
import { labelOf } from "./selection.js";
import { indexOf } from "./sheet.js";

/** @import { Outline, Preview } from "../lib/types.js" */
/** @import { State } from "./state.js" */

const DPI = 130;
/** A key that is held down asks for no card on the way. */
const REST_MS = 90;

export function rowCard() {
  const image = pieceImage({ alt: "" });
  const element = h("div", "row-card");
  /** @type {{deck: string | null, line: string | null, lineOf: (address: string) => string, revision: string}} */
  let wanted;
  /** @type {{revision: string, outline: Outline} | undefined} */
  let known;
  let timer = 0;

  const refresh = latest(async () => {
    const { deck, line, lineOf, revision } = wanted;
    if (!deck) return fill(element);
    try {
      if (known?.revision !== revision) known = { revision, outline: await get(`${base}/outline`, { deck }) };
      const item = known.outline.items.find(({ cell }) => cell && lineOf(cell) === line);
      if (!item) return fill(element, h("p", "note", "This row makes no card of its own."));
      /** @type {Preview} */
      const preview = await call("POST", `${base}/preview`, {
        query: { format: "json", deck, item: item.id, dpi: DPI * Math.min(devicePixelRatio, 2) },
      });
      Object.assign(image, { src: preview.image, alt: `The card ${item.name}` });
      fill(element, image, h("a", { href: viewUrl("editor", { deck, item: item.id }) }, "Open in the editor"));
    } catch (error) {
      fill(element, h("p", "note", `The card cannot be drawn. ${inPageWords(faultsOf(error)[0]).message}`));
    }
  });

  return {
    element,
    /** It shows the row as it is saved. @param {State} state @param {string} inputs Differs whenever the card may. */
    draw(state, inputs) {
      const { about, saved, selection, failure } = state;
      const { row } = selection.active;
      const line = indexOf(saved, "rows", row) < 0 ? null : labelOf({ ...state, sheet: saved }, "rows", row);
      const revision = `${inputs} ${about.hash} ${Boolean(failure)}`;
      if (wanted?.line === line && wanted.revision === revision) return;
      wanted = { deck: about.deck, line, lineOf: about.is_turned ? lettersOf : numberOf, revision };
      clearTimeout(timer);
      timer = setTimeout(refresh, REST_MS);
    },
  };
}
