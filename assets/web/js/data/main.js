// A sheet as a spreadsheet, with the faults in it and the card of the selected row. All is drawn from one state.

import { faultsOf } from "../lib/api.js";
import { asked, fill, guardLeaving, h, part, remember } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { noDeck, open, viewUrl } from "../lib/project.js";
import { empty, panel, select as chooser } from "../lib/ui.js";
import { isSheet } from "../lib/upload.js";
import { count } from "../lib/words.js";
import { actionsOf, menuOf } from "./actions.js";
import { AS_IN_FILE } from "./arrangement.js";
import { cellBar, findBar, statusBar, toolBar } from "./bars.js";
import { cellBox } from "./box.js";
import { rowCard } from "./card.js";
import { beginEdit, endEdit } from "./cells.js";
import { settleClashes } from "./dialogs.js";
import { sheetGrid } from "./grid.js";
import { listenToKeys } from "./keys.js";
import { showMenu } from "./menu.js";
import { notices } from "./notices.js";
import { listenToPointer } from "./pointer.js";
import { placeOf, select, spotOf } from "./selection.js";
import { hasUnsaved, isHere, opened, withFaults } from "./state.js";
import { readSheet, synchronise } from "./sync.js";

/** @import { Diagnostic, Project } from "../lib/types.js" */
/** @import { Reading } from "./reading.js" */
/** @import { Axis } from "./sheet.js" */
/** @import { State } from "./state.js" */

/** @typedef {{state: State, update: (change: (state: State) => State) => void}} Store */
/** @typedef {{deck: string | null, file: string | null, tab: string | null}} Choice */

/** @param {Project} project @param {Choice} choice @param {Reading} [reading] */
function sheetMenu({ decks, files }, choice, reading) {
  /** @param {Partial<Choice>} query @param {string} label @returns {[string, string]} */
  const entry = (query, label) => [viewUrl("data", query), label];
  const ofFile = (/** @type {string} */ file) => {
    if (file !== reading?.file) return [entry({ file }, file)];
    const tabs = reading.tabs.filter((tab) => tab !== reading.tab || !reading.deck);
    return reading.deck || tabs.length
      ? tabs.map((tab) => entry({ file, tab }, `${file}: ${tab}`))
      : [entry({ file }, file)];
  };
  const sheets = files.map(({ path }) => path).filter(isSheet);
  const choices = [...decks.map(({ name }) => entry({ deck: name }, `Deck: ${name}`)), ...sheets.flatMap(ofFile)];
  const { deck, file, tab } = reading ?? choice;
  const current = viewUrl("data", deck ? { deck } : { file, tab });
  return (
    choices.length > 1 && chooser(choices, current, (address) => location.assign(address), { "aria-label": "Sheet" })
  );
}

/** Opens the cell that a link or a fault names. @param {State} state @param {string} address */
function goTo(state, address) {
  const place = placeOf(state, address);
  const all = place && spotOf(state, place).includes(-1) ? { ...state, arrangement: AS_IN_FILE } : state;
  if (!place || spotOf(all, place).includes(-1)) return state;
  const next = select(endEdit(all), place);
  return state.about.hash ? beginEdit(next, "amending") : next;
}

/** @param {Project} project @param {Choice} choice @param {Reading} reading */
function show(project, choice, reading) {
  /** What the server last told of the project. */
  let live = { inputs: project.updated_at, busy: true, faults: /** @type {Diagnostic[]} */ ([]) };
  /** @type {Store} */
  const store = {
    state: opened(reading),
    update(change) {
      const before = store.state;
      store.state = change(before);
      if (store.state === before) return;
      draw(before);
      if (store.state.queue.length > before.queue.length && !store.state.sending) queueMicrotask(sync.save);
      const isNewClash = store.state.held.some((one) => one.why === "clash" && !before.held.includes(one));
      // It does not take the keys from somebody who is typing. The cell is marked all the same.
      if (isNewClash && !store.state.editing && !document.querySelector("dialog")) settleClashes(store);
    },
  };
  const markFaults = () => live.busy || store.update((state) => withFaults(state, live.faults));
  const sync = synchronise(store, choice, markFaults);

  const grid = sheetGrid();
  const box = cellBox(store, grid);
  const finder = findBar(store, grid.focus);
  const actions = actionsOf(store, { grid: grid.focus, search: finder.focus });
  /** @param {Axis | null} axis @param {number} x @param {number} y */
  const openMenu = (axis, x, y) =>
    showMenu(
      axis === "rows" ? "Rows" : axis ? "Columns" : "Cells",
      menuOf(actions, store.state, axis),
      store.state,
      x,
      y,
    );
  const status = statusBar(store, actions);
  const parts = [
    toolBar(store, actions, openMenu),
    finder,
    cellBar(actions),
    grid,
    notices(store, sync.refresh),
    status,
  ];
  const card = rowCard();
  const faultPanel = h("div");

  /** @param {Diagnostic} fault */
  function showFault(fault) {
    const { file, tab, cell } = fault;
    if (!isHere(store.state, fault)) return location.assign(viewUrl("data", { file, tab, cell }));
    grid.focus();
    store.update((state) => goTo(state, cell ?? ""));
  }

  /** @param {State} [before] */
  function draw(before = store.state) {
    const { faults } = store.state;
    for (const one of [...parts, box]) one.draw(store.state);
    card.draw(store.state, live.inputs);
    if (faults === before.faults) return;
    const title = `${count(faults.length, "thing")} to look at`;
    fill(faultPanel, faults.length > 0 && panel(title, faultList(faults, { cell: showFault })));
  }

  const title = h("h2", {}, reading.tab ?? (reading.source ? "Linked sheet" : reading.file));
  const elements = parts.map(({ element }) => element);
  fill(
    part("view"),
    h("div", "toolbar", sheetMenu(project, choice, reading), title, status.saving),
    h("div", "spreadsheet", elements),
    h("aside", { class: "stack", "aria-label": "The row's card" }, card.element, faultPanel),
  );
  const drawCells = () => [grid, box].forEach((one) => one.draw(store.state));
  grid.element.addEventListener("scroll", drawCells);
  new ResizeObserver(() => requestAnimationFrame(drawCells)).observe(grid.element);
  listenToKeys(store, grid, box, actions);
  listenToPointer(store, grid, actions, openMenu);
  draw();
  grid.focus();
  store.update((state) => goTo(state, asked().get("cell") ?? ""));
  remember({ cell: "" });
  guardLeaving(() => hasUnsaved(store.state));
  follow((told) => {
    const hasChanged = told.inputs !== live.inputs;
    live = told;
    if (hasChanged) sync.refresh();
    else markFaults();
  });
}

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
  try {
    const reading = await readSheet(choice);
    // It stays with this deck, although another may become the first.
    show(project, choice.file ? choice : { ...choice, deck: reading.deck }, reading);
  } catch (error) {
    const reason = empty("This sheet cannot be shown", faultList(faultsOf(error)));
    fill(part("view"), h("div", "toolbar", sheetMenu(project, choice)), reason);
    follow(({ inputs }) => inputs === project.updated_at || readSheet(choice).then(() => location.reload(), faultsOf));
  }
}

await open(start);
