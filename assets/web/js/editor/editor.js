// Which of the editor's parts follows which change of its state.

import { call, faultsOf, get, hasCode, textForm } from "../lib/api.js";
import { readRows } from "../lib/cells.js";
import { asked, fill, h, latest, remember } from "../lib/dom.js";
import { errorsOf, faultList, templateOf } from "../lib/faults.js";
import { member, valueAt } from "../lib/pointer.js";
import { base, viewUrl } from "../lib/project.js";
import { region } from "../lib/region.js";
import { unlessBroken, untilReached } from "../lib/retry.js";
import { button, empty, segments } from "../lib/ui.js";
import { addBack, remove, reshape } from "./commands.js";
import { Draft } from "./draft.js";
import { elementAround, sideAt } from "./elements.js";
import { showInspector } from "./inspector.js";
import { showLayers } from "./layers.js";
import { markFields } from "./refusals.js";
import { rowPanel } from "./row.js";
import { saveBar } from "./saving.js";
import { stage } from "./stage.js";
import * as states from "./state.js";
import { subjectBar } from "./subject.js";
import { textEditor } from "./text.js";

/** @import { Deck, Diagnostic, Edit, Preview } from "../lib/types.js" */
/** @import { Place } from "./elements.js" */
/** @import { State } from "./state.js" */
/** @typedef {[file: string, text: string][]} Texts */

export class Editor {
  draft = new Draft({
    text: () => this.#textChanged(),
    structure: (kind) => this.#showStructure(!kind.startsWith("form ")),
    connection: () => this.saving.show(),
    vet: (kind, edits, texts) => this.#vet(kind, edits, texts),
  });
  stage = stage({
    select: (place) => this.select(place),
    reshape: (place, to) => reshape(this, place, to),
    remove: () => remove(this),
  });
  text = textEditor((text) => this.draft.type(this.selected.file, text));
  row = rowPanel(() => this.loadRow());
  layers = h("div", "layers");
  faultPanel = region(h("div", { class: "problems", "aria-live": "polite" }), (/** @type {Diagnostic[]} */ faults) => {
    const here = {
      cell: (/** @type {Diagnostic} */ fault) => this.#revealCell(fault),
      element: (/** @type {Diagnostic} */ fault) => this.reveal(fault),
    };
    return faults.length > 0 && faultList(faults, here);
  });
  fitNote = h("p", "note");
  notice = region(h("div", "notice"), (/** @type {string} */ kind) => {
    if (kind === "no back")
      return empty(
        "These cards have no back",
        button("Add a back", () => addBack(this), "primary"),
      );
    if (kind === "no preview")
      return empty("No preview yet", h("p", {}, "It appears as soon as the fault below is mended."));
    return kind === "stale" && h("span", "pill bad", "Last good preview");
  });
  panels = { properties: h("div", "stack"), row: this.row.element, text: this.text.element };
  tabs = segments(
    "Panel",
    [
      ["properties", "Properties"],
      ["row", "Row"],
      ["text", "Text"],
    ],
    "properties",
    (tab) => this.showTab(tab),
  );
  /** The preview that a field's value was tried with, which need not be drawn again. @type {{key: string, preview: Preview} | null} */
  #tried = null;

  /** @param {Deck[]} decks @param {any} schema */
  constructor(decks, schema) {
    this.schema = schema;
    /** @type {State} */
    this.state = states.begin(decks, asked());
    this.subject = subjectBar(
      () => this.state,
      (next) => this.change(next),
    );
    this.saving = saveBar(this.draft, () => this.state);
    this.stage.element.append(this.notice);
  }

  get selected() {
    return this.state.selected;
  }

  /** Draws the next state, and fetches what it lacks. @param {(state: State) => State} next */
  change(next) {
    const before = this.state;
    const { face, picks, preview } = (this.state = next(before));
    if (preview && preview !== before.preview) this.stage.show(preview);
    this.subject.show();
    if (String(states.columnsOf(before)) === String(this.subject.columns)) this.#showMarks();
    else this.#showStructure(true);
    if (picks === before.picks) return;
    remember(states.addressOf(this.state));
    if (face.side !== before.face.side && this.selected === before.selected) this.select(null);
    if (face.edition !== before.face.edition) this.loadOutline().then(this.loadRow);
    else this.loadRow();
    this.refresh();
  }

  /** A file's JSON, as it last was valid. @param {string} file */
  top = (file) => this.draft.files.get(file)?.parsed?.value;

  /** @param {Place | null} place Null is the side as a whole. */
  async select(place) {
    const { file } = this.subject.deck;
    const next = place
      ? { file: place.file, pointer: place.pointer }
      : { file, pointer: sideAt(this.top(file), this.subject.side) };
    this.stage.select(next);
    await this.draft.open(next.file);
    this.state = { ...this.state, selected: next };
    this.#showStructure(true);
    this.text.scrollToSelected();
  }

  /** @param {string} tab */
  showTab(tab) {
    this.tabs.show(tab);
    document.body.dataset.tab = tab;
    for (const [name, panel] of Object.entries(this.panels)) panel.hidden = name !== tab;
    this.#showText();
    this.text.scrollToSelected();
  }

  /** Goes to the place of a diagnostic: its property in the form if that has one, else its line. @param {Diagnostic} fault */
  async reveal(fault) {
    const file = templateOf(fault) ?? this.selected.file;
    await this.draft.open(file);
    const pointer = elementAround(this.top(file), fault.pointer ?? "");
    if (pointer && file === this.subject.deck.file && !/^\/components/i.test(pointer)) {
      const side = /^\/back/i.test(pointer) ? "back" : "front";
      if (side !== this.subject.side)
        this.change((state) => states.turnTo({ ...state, selected: { file, pointer } }, { side }));
    }
    await this.select({ file, pointer });
    const input = this.#inputOf(fault);
    const source = this.draft.files.get(file);
    this.showTab(input || (fault.pointer === pointer && !fault.line) ? "properties" : "text");
    if (input) input.focus();
    else if (source && !this.panels.text.hidden) this.text.goTo(source, fault);
  }

  refresh = latest(async () => {
    if (this.#lacksBack()) return this.#showMarks();
    const { face, cardSize } = this.state;
    try {
      const preview = await untilReached(() => this.#draw(this.draft.unsavedTexts));
      this.change((state) => states.previewed(state, preview));
      if (Math.abs(this.stage.dpiFor(...this.state.cardSize) / this.stage.dpiFor(...cardSize) - 1) > 0.2)
        this.refresh();
    } catch (error) {
      this.change((state) => states.previewFailed(state, faultsOf(error)));
      if (JSON.stringify(face) !== JSON.stringify(this.state.face)) this.refresh();
    }
  });

  loadOutline = latest(async () => {
    const editions = await unlessBroken(() => get(`${base}/editions`));
    if (editions) this.change((state) => states.withEditions(state, editions));
    const { deck, face } = this.state;
    const outline = await unlessBroken(() => get(`${base}/outline`, { deck: deck.name, edition: face.edition }));
    if (outline) this.change((state) => states.withOutline(state, outline));
  });

  loadRow = latest(async () => {
    const { deck, outline, face } = this.state;
    const cell = outline.items[states.positionOf(this.state)]?.cell;
    // Another edition may have another sheet.
    const { file, tab } = face.edition ? outline : { file: null, tab: null };
    const sheet = cell ? await unlessBroken(() => readRows({ deck: deck.name, file, tab, cell, limit: 1 })) : null;
    this.change((state) => ({ ...state, sheet }));
  });

  #lacksBack() {
    const { deck, face, outline } = this.state;
    return face.side === "back" && this.top(deck.file) && !outline.has_back && !member(this.top(deck.file), "Back");
  }

  /** @param {Texts} texts */
  #request(texts) {
    const { deck, face, cardSize } = this.state;
    const query = { format: "json", deck: deck.name, ...face, dpi: this.stage.dpiFor(...cardSize) };
    return { query, key: JSON.stringify([query, texts.toSorted()]) };
  }

  /** @param {Texts} texts @returns {Promise<Preview>} */
  async #draw(texts) {
    const { query, key } = this.#request(texts);
    const tried = this.#tried;
    this.#tried = null;
    return tried?.key === key
      ? tried.preview
      : call("POST", `${base}/preview`, { query, ...(texts.length ? textForm(texts) : {}) });
  }

  /** Whether a field's value may go into the template. @param {string} kind @param {Edit[]} edits @param {Texts} texts */
  async #vet(kind, edits, texts) {
    /** @type {Diagnostic[]} */
    let errors = [];
    try {
      this.#tried = { key: this.#request(texts).key, preview: await this.#draw(texts) };
    } catch (error) {
      // These say nothing of the value.
      if (hasCode(error, "UNREACHABLE") || hasCode(error, "UNAUTHORIZED")) throw error;
      const faults = hasCode(error, "PROJECT_UNKNOWN") ? [] : faultsOf(error);
      errors = states.errorsOfValue(
        this.state,
        faults,
        edits.map(({ pointer }) => pointer),
      );
    }
    this.change((state) => states.judged(state, kind, errors));
    return !errors.length;
  }

  #textChanged() {
    this.refresh();
    this.saving.show();
    this.#showText();
  }

  /** @param {boolean} withForm The form is left alone while it is being typed in. */
  #showStructure(withForm) {
    const { deck, side } = this.subject;
    showLayers(this.layers, {
      file: deck.file,
      top: this.top(deck.file),
      side,
      selected: this.selected,
      onSelect: (place) => this.select(place),
    });
    if (withForm) {
      // The fields show the template's own values again.
      this.state = { ...this.state, refusals: {} };
      showInspector(this.panels.properties, this);
    }
    this.#showMarks();
  }

  /** @param {Diagnostic} fault */
  #revealCell({ file, tab, cell }) {
    const input = file === this.state.sheet?.file && document.getElementById(`cell-${cell}`);
    if (!input) return location.assign(viewUrl("data", { file, tab, cell }));
    this.showTab("row");
    input.focus();
  }

  /** What depends on both the preview and the selection. */
  #showMarks() {
    const placed = this.stage.chosen();
    const { sheet, picks, faults, isStale, preview, refusals } = this.state;
    this.row.show(sheet, picks, placed?.cells ?? []);
    this.notice.show(this.#lacksBack() ? "no back" : !isStale ? "" : preview ? "stale" : "no preview");
    this.faultPanel.show(faults);
    this.faultPanel.classList.toggle("bad", isStale);
    this.saving.show();
    const asked = Number(member(valueAt(this.top(this.selected.file), this.selected.pointer), "FontSize"));
    fill(
      this.fitNote,
      placed?.font_size != null &&
        placed.font_size < asked - 0.05 &&
        `It shrinks to ${placed.font_size.toFixed(1)} pt to fit.`,
    );
    markFields(
      this.panels.properties,
      refusals,
      errorsOf(faults).map((fault) => this.#inputOf(fault)),
    );
    this.#showText();
  }

  #showText() {
    const { file, pointer } = this.selected;
    const source = this.draft.files.get(file);
    if (source && !this.panels.text.hidden)
      this.text.show(
        source,
        pointer,
        this.state.faults.filter((fault) => templateOf(fault) === file),
      );
  }

  /** @param {Diagnostic} fault */
  #inputOf(fault) {
    const inputs = /** @type {NodeListOf<HTMLElement>} */ (this.panels.properties.querySelectorAll("[data-key]"));
    const isIts = (/** @type {HTMLElement} */ input) =>
      fault.pointer?.toLowerCase() === `${this.selected.pointer}/${input.dataset.key}`.toLowerCase();
    return templateOf(fault) === this.selected.file ? [...inputs].find(isIts) : undefined;
  }
}
