// The row of the card on the stage.

import { editElsewhere, googleUrl, isTurned, lettersOf, numberOf, saveCell } from "../lib/cells.js";
import { fill, h } from "../lib/dom.js";
import { viewUrl } from "../lib/project.js";

/** @import { RowPage } from "../lib/types.js" */

/** @param {() => void} reload */
export function rowPanel(reload) {
  const element = h("div", "stack");
  const isEdited = (/** @type {HTMLTextAreaElement} */ area) => area.value !== area.defaultValue;
  const hasUnsaved = () => [...element.querySelectorAll("textarea")].some(isEdited);
  /** @type {RowPage} */
  let current;
  let shownKey = "";

  return {
    element,
    hasUnsaved,
    /** @param {RowPage | null} sheet Holds the one row. @param {string[]} marked Addresses. */
    show(sheet, marked) {
      if (!sheet?.rows.length) return fill(element, h("p", "note", "This card has no row in a sheet."));
      const [row] = sheet.rows;
      const key = JSON.stringify([sheet.file, row]);
      const isSameRow = element.querySelector("textarea")?.dataset.cell === row[0].address;
      // What is being typed stays, and so does the hash that will tell if somebody else has changed the file.
      if (!(isSameRow && hasUnsaved())) {
        current = sheet;
        if (key !== shownKey || !isSameRow) build(sheet);
        shownKey = key;
      }
      for (const area of element.querySelectorAll("textarea"))
        area.classList.toggle("marked", marked.includes(area.dataset.cell ?? ""));
    },
  };

  /** @param {RowPage} sheet */
  function build(sheet) {
    const [row] = sheet.rows;
    const focused = /** @type {HTMLElement | null} */ (element.querySelector(":focus"))?.dataset.cell;
    const fields = row.map(({ address, text }, at) => {
      const area = h("textarea", { rows: 1, readonly: !sheet.hash, "data-cell": address, id: `cell-${address}` }, text);
      const save = async () => {
        const typed = area.value;
        const isCurrent = await saveCell(current, address, typed);
        area.defaultValue = row[at].text = typed;
        shownKey = JSON.stringify([sheet.file, row]);
        if (!isCurrent) reload();
      };
      area.addEventListener("change", save);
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
      return h("div", "property wide", h("label", { for: area.id }, sheet.header[at].text || "No header"), place, area);
    });
    const title = isTurned(sheet) ? `Column ${lettersOf(row[0].address)}` : `Row ${numberOf(row[0].address)}`;
    const note = sheet.hash
      ? h("p", "note", `A cell is saved to ${sheet.file} when you leave it.`)
      : editElsewhere(sheet);
    fill(element, h("h2", {}, title), note, h("div", "properties", fields));
    if (focused) document.getElementById(`cell-${focused}`)?.focus();
  }
}
