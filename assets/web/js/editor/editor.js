// The editor's state, and which of its parts follows which change.

import { call, faultsOf } from "../lib/api.js";
import { fill, h, latest } from "../lib/dom.js";
import { faultList, templateOf } from "../lib/faults.js";
import { member, valueAt } from "../lib/pointer.js";
import { base, viewUrl } from "../lib/project.js";
import { button, empty, segments } from "../lib/ui.js";
import { addBack, remove, reshape } from "./commands.js";
import { Draft } from "./draft.js";
import { elementAround, sideAt } from "./elements.js";
import { showInspector } from "./inspector.js";
import { showLayers } from "./layers.js";
import { rowPanel } from "./row.js";
import { saveBar } from "./saving.js";
import { stage } from "./stage.js";
import { Subject } from "./subject.js";
import { textEditor } from "./text.js";

/** @import { Diagnostic, Preview } from "../lib/types.js" */
/** @import { Place } from "./elements.js" */

export class Editor {
  /** The last one that could be drawn. @type {Preview | null} */
  preview = null;
  /** Whether that is older than the text. */
  isStale = false;
  /** @type {Diagnostic[]} */
  faults = [];
  /** @type {[number, number]} */
  cardSize = [63, 88];

  draft = new Draft({
    text: () => this.#textChanged(),
    structure: (kind) => this.#showStructure(!kind.startsWith("form ")),
  });
  stage = stage({
    select: (place) => this.select(place),
    reshape: (place, to) => reshape(this, place, to),
    remove: () => remove(this),
  });
  text = textEditor((text) => this.draft.type(this.selected.file, text));
  row = rowPanel(() => this.loadRow());
  saving = saveBar(this.draft);
  layers = h("div", "layers");
  faultPanel = h("div", { class: "problems", "aria-live": "polite" });
  fitNote = h("p", "note");
  notice = h("div", "notice");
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

  /** @param {{name: string, file: string}[]} decks @param {any} schema */
  constructor(decks, schema) {
    this.schema = schema;
    this.subject = new Subject(decks, () => this.#subjectChanged());
    /** @type {Place} */
    this.selected = { file: this.subject.deck.file, pointer: "" };
    this.#side = this.subject.side;
    this.stage.element.append(this.notice);
  }

  #side;
  /** How often the user has turned to another card or side. */
  #picks = 0;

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
    this.selected = next;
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
      this.#side = /^\/back/i.test(pointer) ? "back" : "front";
      if (this.#side !== this.subject.side) this.subject.change({ side: this.#side });
    }
    await this.select({ file, pointer });
    const input = this.#inputOf(fault);
    const source = this.draft.files.get(file);
    this.showTab(input || (fault.pointer === pointer && !fault.line) ? "properties" : "text");
    if (input) input.focus();
    else if (source && !this.panels.text.hidden) this.text.goTo(source, fault);
  }

  refresh = latest(async () => {
    const { deck, item, side, guides } = this.subject;
    const dpi = this.stage.dpiFor(...this.cardSize);
    if (
      side === "back" &&
      this.top(deck.file) &&
      !this.subject.outline.has_back &&
      !member(this.top(deck.file), "Back")
    ) {
      return fill(
        this.notice,
        empty(
          "These cards have no back",
          button("Add a back", () => addBack(this), "primary"),
        ),
      );
    }
    try {
      /** @type {Preview} */
      const preview = await call("POST", `${base}/preview`, {
        query: { format: "json", deck: deck.name, item, side, guides, dpi },
        ...this.draft.upload,
      });
      const [x, y, width, height] = preview.area;
      Object.assign(this, {
        preview,
        faults: preview.diagnostics,
        isStale: false,
        cardSize: [width + 2 * x, height + 2 * y],
      });
      this.stage.show(preview);
      if (Math.abs(this.stage.dpiFor(...this.cardSize) / dpi - 1) > 0.2) this.refresh();
    } catch (error) {
      Object.assign(this, { faults: faultsOf(error), isStale: true });
      // An edit to Key or Filter can take the item away.
      if (item && this.faults[0].code === "ITEM_UNKNOWN") {
        this.subject.item = null;
        this.refresh();
      }
    }
    fill(
      this.notice,
      this.isStale &&
        (this.preview
          ? h("span", "pill bad", "Last good preview")
          : empty("No preview yet", h("p", {}, "It appears as soon as the fault below is mended."))),
    );
    this.#showFaults();
    this.#showMarks();
  });

  loadRow = latest(async () => {
    const before = String(this.subject.columns);
    await this.subject.loadRow();
    if (before === String(this.subject.columns)) this.#showMarks();
    else this.#showStructure(true);
  });

  #subjectChanged() {
    this.#picks += 1;
    if (this.#side !== this.subject.side) this.select(null);
    this.#side = this.subject.side;
    this.refresh();
    this.loadRow();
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
    if (withForm) showInspector(this.panels.properties, this);
    this.#showMarks();
  }

  #showFaults() {
    const inputFor = (/** @type {Diagnostic} */ fault) =>
      fault.file === this.subject.sheet?.file && document.getElementById(`cell-${fault.cell}`);
    /** @param {Diagnostic} fault */
    const cell = (fault) => {
      const input = inputFor(fault);
      if (!input) return location.assign(viewUrl("data", { file: fault.file, tab: fault.tab, cell: fault.cell }));
      this.showTab("row");
      input.focus();
    };
    const here = { cell, element: (/** @type {Diagnostic} */ fault) => this.reveal(fault) };
    fill(this.faultPanel, this.faults.length > 0 && faultList(this.faults, here));
    this.faultPanel.classList.toggle("bad", this.isStale);
  }

  /** What depends on both the preview and the selection. */
  #showMarks() {
    const placed = this.stage.chosen();
    this.row.show(this.subject.sheet, this.#picks, placed?.cells ?? []);
    const asked = Number(member(valueAt(this.top(this.selected.file), this.selected.pointer), "FontSize"));
    fill(
      this.fitNote,
      placed?.font_size != null &&
        placed.font_size < asked - 0.05 &&
        `It shrinks to ${placed.font_size.toFixed(1)} pt to fit.`,
    );
    const faulty = this.faults.filter((fault) => fault.severity === "error").map((fault) => this.#inputOf(fault));
    for (const input of this.panels.properties.querySelectorAll("[data-key]"))
      input.ariaInvalid = faulty.some((one) => one === input) ? "true" : null;
    this.#showText();
  }

  #showText() {
    const { file, pointer } = this.selected;
    const source = this.draft.files.get(file);
    if (source && !this.panels.text.hidden)
      this.text.show(
        source,
        pointer,
        this.faults.filter((fault) => templateOf(fault) === file),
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
