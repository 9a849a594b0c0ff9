// A page of a sheet as a grid. The arrow keys move in it, and a stored CSV's cells are edited in place.

import { googleUrl, isTurned, lettersOf, marking, numberOf } from "../lib/cells.js";
import { fill, h } from "../lib/dom.js";

/** @import { Cell, Diagnostic, RowPage } from "../lib/types.js" */

/** @type {Record<string, [number, number]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {{select: (address: string) => unknown, write: (address: string, text: string) => Promise<string | null>}} on `write` gives the text that stays, if that is settled. */
export function sheetGrid(on) {
  const table = h("table", { role: "grid", "aria-label": "Cells" });
  const element = h("div", "sheet", table);
  /** @type {RowPage} */
  let sheet;

  const cells = () => [.../** @type {NodeListOf<HTMLTableCellElement>} */ (table.querySelectorAll("[data-cell]"))];
  const cellAt = (/** @type {string | null} */ address) => cells().find((cell) => cell.dataset.cell === address);

  /** @param {HTMLElement} cell @param {string} text */
  function showText(cell, text) {
    cell.dataset.text = text;
    const google = googleUrl(sheet, cell.dataset.cell);
    fill(
      cell,
      h(
        "div",
        {},
        google ? h("a", { href: google, target: "_blank", rel: "noreferrer", tabindex: -1 }, text || "—") : text,
      ),
    );
  }

  /** @param {HTMLElement} cell */
  function mark(cell) {
    for (const old of table.querySelectorAll("[aria-selected]"))
      Object.assign(old, { ariaSelected: null, tabIndex: -1 });
    Object.assign(cell, { ariaSelected: "true", tabIndex: 0 });
  }

  /** @param {HTMLElement} cell @param {string} [typed] Replaces the text, as the first letter typed in a spreadsheet does. */
  function edit(cell, typed) {
    const [address, before] = [cell.dataset.cell ?? "", cell.dataset.text ?? ""];
    if (!sheet.hash || cell.querySelector("textarea")) return;
    const area = h("textarea", { "aria-label": `Cell ${address}` }, before);
    area.value = typed ?? before;
    let isClosing = false;
    /** @param {boolean} keep */
    const close = async (keep) => {
      if (isClosing) return;
      isClosing = true;
      // If it cannot be saved, the text stays in its box.
      const isEdited = keep && area.value !== before;
      const text = isEdited
        ? await marking(area, on.write(address, area.value)).finally(() => (isClosing = false))
        : before;
      if (text === null) return area.focus();
      isClosing = true;
      const hadFocus = document.activeElement === area;
      showText(cell, text.trim());
      if (hadFocus) cell.focus();
    };
    area.addEventListener("blur", () => document.querySelector("dialog") || close(true));
    area.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
      event.preventDefault();
      close(event.key === "Enter");
    });
    cell.append(area);
    area.focus();
    area.setSelectionRange(area.value.length, area.value.length);
  }

  /** @param {Event} event */
  const cellOf = (event) =>
    /** @type {HTMLTableCellElement | null} */ (/** @type {Element} */ (event.target).closest("[data-cell]"));
  table.addEventListener("focusin", (event) => {
    const cell = cellOf(event);
    if (!cell) return;
    mark(cell);
    on.select(cell.dataset.cell ?? "");
  });
  table.addEventListener("click", (event) => {
    const cell = cellOf(event);
    if (cell) edit(cell);
  });
  table.addEventListener("keydown", (event) => {
    const [cell, move] = [cellOf(event), MOVES[event.key]];
    if (!cell || event.ctrlKey || event.metaKey) return;
    if (move) {
      const next =
        table.rows[/** @type {HTMLTableRowElement} */ (cell.parentElement).rowIndex + move[0]]?.cells[
          cell.cellIndex + move[1]
        ];
      if (next?.dataset.cell) next.focus();
    } else if (event.key === "Enter" || event.key === "F2") {
      cell.querySelector("a")?.click();
      edit(cell);
    } else if (event.key.length === 1 || event.key === "Backspace") edit(cell, event.key.length === 1 ? event.key : "");
    else return;
    event.preventDefault();
  });

  return {
    element,
    isEditing: () => Boolean(table.querySelector("textarea")),
    hasUnsaved: () => [...table.querySelectorAll("textarea")].some((area) => area.value !== area.defaultValue),
    /** @param {RowPage} next @param {string | null} selected */
    show(next, selected) {
      sheet = next;
      const hadFocus = table.contains(document.activeElement);
      const [along, across] = isTurned(sheet) ? [lettersOf, numberOf] : [numberOf, lettersOf];
      /** @param {Cell[]} row @param {"th" | "td"} tag */
      const line = (row, tag) => {
        const shown = row.map(({ address, text }) => {
          const cell = h(tag, {
            tabindex: -1,
            "data-cell": address,
            "data-column": tag === "th" && across(address),
            scope: tag === "th" && "col",
          });
          showText(cell, text);
          return cell;
        });
        return h("tr", {}, h("th", { scope: "row", class: "number" }, along(row[0].address)), shown);
      };
      fill(
        table,
        h("thead", {}, line(sheet.header, "th")),
        h(
          "tbody",
          {},
          sheet.rows.map((row) => line(row, "td")),
        ),
      );
      const current = cellAt(selected) ?? cellAt(sheet.rows[0]?.[0].address) ?? cells()[0];
      mark(current);
      if (hadFocus) current.focus({ preventScroll: true });
      return current.dataset.cell ?? "";
    },
    /** @param {Diagnostic[]} faults Those in this sheet. */
    markFaults(faults) {
      for (const cell of cells()) {
        const fault = faults.find((one) => one.cell === cell.dataset.cell);
        cell.className = fault?.severity ?? "";
        cell.title = fault?.message ?? "";
      }
    },
    /** @param {string} address */
    goTo(address) {
      const cell = cellAt(address);
      cell?.scrollIntoView({ block: "center", inline: "center" });
      cell?.focus({ preventScroll: true });
      if (cell) edit(cell);
    },
  };
}
