// A sheet as Deckpress reads it, with the faults in it and the card of the selected row.

import { faultsOf } from "../lib/api.js";
import { editElsewhere, isTurned, numberOf, readRows, saveCell } from "../lib/cells.js";
import { asked, fill, guardLeaving, h, latest, part, remember } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { noDeck, open, viewUrl } from "../lib/project.js";
import { button, empty, icon, iconButton, panel, select } from "../lib/ui.js";
import { isSheet } from "../lib/upload.js";
import { count } from "../lib/words.js";
import { rowCard } from "./card.js";
import { sheetGrid } from "./grid.js";

/** @import { Diagnostic, Project, RowPage } from "../lib/types.js" */

const PAGE = 100;

/** @param {Project} project */
async function start(project) {
  const { decks } = project;
  const files = project.files.map(({ path }) => path).filter(isSheet);
  if (!decks.length && !files.length) return fill(part("view"), noDeck());
  const choice = {
    deck: asked().get("deck"),
    file: asked().get("file") ?? (decks.length ? null : files[0]),
    tab: asked().get("tab"),
  };
  const [toolbar, holder, faultPanel, card] = [h("div", "toolbar"), h("div", "holder"), h("div"), rowCard()];
  /** @type {RowPage} */
  let sheet;
  /** @type {Diagnostic[]} */
  let faults = [];
  let selected = asked().get("cell");
  let revision = project.updated_at;
  /** Where the next load goes. @type {{cell?: string | null, offset?: number}} */
  let target = { cell: selected };

  const grid = sheetGrid({
    select(address) {
      selected = address;
      card.show(sheet, address, revision);
    },
    async write(address, text) {
      const saved = await saveCell(sheet, address, text);
      if (saved.isStale) setTimeout(reload);
      return saved.text;
    },
  });

  const isHere = (/** @type {Diagnostic} */ fault) => fault.file === sheet?.file && (fault.tab ?? null) === sheet.tab;

  /** @param {Diagnostic} fault */
  async function goTo(fault) {
    if (!isHere(fault)) return location.assign(viewUrl("data", { file: fault.file, tab: fault.tab, cell: fault.cell }));
    target = { cell: (selected = fault.cell ?? null) };
    await reload();
    grid.goTo(fault.cell ?? "");
  }

  function showFaults() {
    if (sheet) grid.markFaults(faults.filter(isHere));
    fill(
      faultPanel,
      faults.length > 0 && panel(`${count(faults.length, "thing")} to look at`, faultList(faults, { cell: goTo })),
    );
  }

  function addRow() {
    const number = Number(numberOf((sheet.rows.at(-1) ?? sheet.header)[0].address)) + 1;
    const row = sheet.header.map(({ address }) => ({ address: address.replace(/\d+$/, String(number)), text: "" }));
    grid.show({ ...sheet, rows: [...sheet.rows, row] }, null);
    grid.goTo(row[0].address);
  }

  function showToolbar() {
    /** @type {[string, string][]} */
    const choices = decks.map(({ name }) => [viewUrl("data", { deck: name }), `Deck: ${name}`]);
    choices.push(
      ...files
        .filter((file) => file !== sheet?.file || !sheet.deck)
        .map((file) => /** @type {[string, string]} */ ([viewUrl("data", { file }), file])),
    );
    const current = sheet?.deck
      ? viewUrl("data", { deck: sheet.deck })
      : viewUrl("data", { file: choice.file, deck: choice.deck });
    const menu =
      choices.length > 1 && select(choices, current, (address) => location.assign(address), { "aria-label": "Sheet" });
    if (!sheet) return fill(toolbar, menu);
    const { offset, total, rows } = sheet;
    /** @param {"left" | "right"} picture @param {string} label @param {number} to */
    const turn = (picture, label, to) =>
      Object.assign(
        iconButton(picture, label, () => ((target = { offset: to }), reload())),
        { disabled: to < 0 || to >= total },
      );
    const pager =
      total > PAGE
        ? [
            turn("left", "Earlier rows", offset - PAGE),
            `${offset + 1}–${offset + rows.length} of ${count(total, "row")}`,
            turn("right", "Later rows", offset + PAGE),
          ]
        : count(total, "row");
    const canGrow = sheet.hash && offset + rows.length === total && !isTurned(sheet);
    const how = sheet.hash ? h("p", "note", "Click a cell to edit it. Enter saves.") : editElsewhere(sheet);
    fill(
      toolbar,
      menu,
      h("h2", {}, sheet.tab ?? (sheet.source ? "Linked sheet" : sheet.file)),
      h("div", "row note", pager),
      how,
      canGrow && button([icon("plus"), "Add a row"], addRow),
    );
  }

  const reload = latest(async () => {
    try {
      const next = await readRows({ ...choice, ...target, limit: PAGE });
      // A cell that is being typed in keeps the hash that it was read with.
      if (grid.isEditing()) return void setTimeout(reload, 1000);
      sheet = next;
      target = { offset: sheet.offset };
      if (!grid.element.isConnected) fill(holder, grid.element);
      selected = grid.show(sheet, selected);
      card.show(sheet, selected, revision);
    } catch (error) {
      fill(holder, empty("This sheet cannot be shown", faultList(faultsOf(error))));
    }
    showToolbar();
    showFaults();
  });

  fill(
    part("view"),
    toolbar,
    holder,
    h("aside", { class: "stack", "aria-label": "The row's card" }, card.element, faultPanel),
  );
  await reload();
  if (asked().has("cell")) grid.goTo(asked().get("cell") ?? "");
  remember({ cell: "" });
  guardLeaving(grid.hasUnsaved);
  follow((state) => {
    if (state.inputs !== revision) {
      revision = state.inputs;
      if (sheet && selected) card.show(sheet, selected, revision);
      reload();
    }
    if (state.busy) return;
    faults = state.faults;
    showFaults();
  });
}

await open(start);
