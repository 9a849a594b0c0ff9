// The diagnostics that one key of a template answers, and the decks that need the key.

/** @import { DeckSheet, Diagnostic } from "./types.js" */

/**
 * @typedef {object} Remedy
 * @property {string} label Of its button.
 * @property {string} pointer
 * @property {unknown} [value] Undefined removes the key.
 * @property {"encoding" | "tab" | "row"} [asks] The user chooses the value.
 * @property {boolean} [isDefault] A deck that has the key has answered already, and keeps its answer.
 * @property {string} [copiedFrom] The value is this template's, and is for the whole project.
 */

/** @param {Diagnostic} fault @returns {Remedy[]} */
export function remediesFor({ code, message, hint = "", pointer, file, template }) {
  const text = `${message} ${hint}`;
  /** @type {Remedy[]} */
  const remedies = [];
  if (code === "ROWS_HIDDEN")
    remedies.push(
      { label: "Leave them out", pointer: "/HiddenRows", value: "Skip", isDefault: true },
      { label: "Print them", pointer: "/HiddenRows", value: "Print", isDefault: true },
    );
  const copies = /"Copies": "(\{\{.*\}\})"/.exec(hint)?.[1];
  if (copies)
    remedies.push(
      { label: "Print that many", pointer: "/Copies", value: copies, isDefault: true },
      { label: "Print one of each", pointer: "/Copies", value: 1, isDefault: true },
    );
  const guess = /"Encoding": "([^"]+)"/.exec(hint)?.[1];
  if (guess) remedies.push({ label: "It is right", pointer: "/Encoding", value: guess, isDefault: true });
  if (/\bEncoding\b/.test(text))
    remedies.push({ label: "Choose the encoding", pointer: "/Encoding", asks: "encoding" });
  const separator = /"CsvSeparator": "(.+)" to/.exec(hint)?.[1];
  if (separator) remedies.push({ label: "Split them there", pointer: "/CsvSeparator", value: separator });
  if (/\bHeaderRow\b/.test(text)) remedies.push({ label: "Choose the header row", pointer: "/HeaderRow", asks: "row" });
  const isOwnTab = code === "TAB_UNKNOWN" && /^\/(SheetId|SheetFile)$/i.test(pointer ?? "");
  if (isOwnTab && hint.startsWith("Remove SheetId"))
    remedies.push({ label: "Read the whole file", pointer: "/SheetId" });
  else if (isOwnTab || hint.includes("SheetId chooses"))
    remedies.push({ label: "Choose the tab", pointer: "/SheetId", asks: "tab" });
  const shared = code === "PDF_SETTINGS_CONFLICT" && /"Pdf": \{"(\w+)"/.exec(hint)?.[1];
  const copiedFrom = template ?? file;
  if (shared && copiedFrom) remedies.push({ label: "Make it the same", pointer: `/Pdf/${shared}`, copiedFrom });
  return remedies;
}

/**
 * The deck whose template the fault is in, else those that read its sheet. For any other sheet, such as a table of
 * lookups, all decks.
 * @param {Diagnostic} fault
 * @param {DeckSheet[]} decks
 */
export function decksOf(fault, decks) {
  const written = decks.filter(({ template }) => template === (fault.template ?? fault.file));
  const reading = decks.filter(({ file, source }) => (file ?? source) === fault.file);
  const ofTab = reading.filter(({ file, tab }) => !file || tab === (fault.tab ?? null));
  return [written, ofTab, reading].find((some) => some.length) ?? decks;
}
