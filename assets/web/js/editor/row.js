// The row of the card on the stage.

import { faultsOf } from "../lib/api.js";
import { editElsewhere, googleUrl, isTurned, lettersOf, numberOf, saveCell } from "../lib/cells.js";
import { fill, h } from "../lib/dom.js";
import { viewUrl } from "../lib/project.js";
import { saveMark } from "../lib/settings.js";

/** @import { RowPage } from "../lib/types.js" */

/** @param {() => void} reload */
export function rowPanel(reload) {
  const element = h("div", "stack");
  const isEdited = (/** @type {HTMLTextAreaElement} */ area) => area.value !== area.defaultValue;
  const hasTyped = () => [...element.querySelectorAll("textarea")].some(isEdited);
  /** The cells that are on their way, of whichever card. */
  let sending = 0;
  /** The sheet that the boxes were filled from, and their card. @type {{sheet: RowPage, card: number} | null} */
  let shown = null;
  const cellsOf = (/** @type {RowPage} */ sheet) => JSON.stringify([sheet.file, sheet.header, sheet.rows]);

  return {
    element,
    hasUnsaved: () => sending > 0 || hasTyped(),
    /** @param {RowPage | null} sheet Holds the one row. @param {number} card Differs for each card that the user picks. @param {string[]} marked Addresses. */
    show(sheet, card, marked) {
      // What is being typed stays with the sheet that it was read from, although its row may have moved or gone.
      const isBeingTyped = shown?.card === card && hasTyped();
      if (!isBeingTyped) update(sheet, card);
      for (const area of element.querySelectorAll("textarea"))
        area.classList.toggle("marked", marked.includes(area.dataset.cell ?? ""));
    },
  };

  /** @param {RowPage | null} sheet @param {number} card */
  function update(sheet, card) {
    if (!sheet?.rows.length) {
      shown = null;
      fill(element, h("p", "note", "This card has no row in a sheet."));
    } else if (shown && cellsOf(shown.sheet) === cellsOf(sheet)) Object.assign(shown, { sheet, card });
    else build((shown = { sheet, card }));
  }

  /** @param {{sheet: RowPage, card: number}} source */
  function build(source) {
    const { sheet } = source;
    const [row] = sheet.rows;
    const focused = /** @type {HTMLElement | null} */ (element.querySelector(":focus"))?.dataset.cell;
    const fields = row.map(({ address, text }, at) => {
      const area = h("textarea", { rows: 1, readonly: !sheet.hash, "data-cell": address, id: `cell-${address}` }, text);
      const mark = saveMark(area);
      const save = async () => {
        if (!isEdited(area) || document.querySelector("dialog")) return;
        const typed = area.value;
        sending += 1;
        const saved = await saveCell(source.sheet, address, typed, () => mark.show({ status: "waiting", faults: [] }))
          .catch((error) => {
            mark.show({ status: "refused", faults: faultsOf(error) });
            // The user has turned to another card, and cannot see the mark.
            if (!area.isConnected) throw error;
          })
          .finally(() => (sending -= 1));
        if (!saved) return;
        mark.show(undefined);
        if (saved.text === null) return area.focus();
        if (area.value === typed) area.value = saved.text;
        area.defaultValue = source.sheet.rows[0][at].text = saved.text;
        if (saved.isStale) reload();
      };
      area.addEventListener("blur", save);
      area.addEventListener("keydown", (event) => {
        if (event.key !== "Escape" || event.isComposing) return;
        area.value = area.defaultValue;
        mark.show(undefined);
        reload();
      });
      const google = googleUrl(sheet, address);
      const place = h(
        "a",
        {
          href: google ?? viewUrl("data", { file: sheet.file, tab: sheet.tab, cell: address }),
          target: google && "_blank",
          rel: "noreferrer",
        },
        address,
      );
      const label = h("label", { for: area.id }, sheet.header[at].text || "No header");
      return [h("div", "property wide", label, place, area), mark];
    });
    const title = isTurned(sheet) ? `Column ${lettersOf(row[0].address)}` : `Row ${numberOf(row[0].address)}`;
    const note = sheet.hash
      ? h("p", "note", `A cell is saved to ${sheet.file} when you leave it.`)
      : editElsewhere(sheet);
    fill(element, h("h2", {}, title), note, h("div", "properties", fields));
    if (focused) document.getElementById(`cell-${focused}`)?.focus();
  }
}
