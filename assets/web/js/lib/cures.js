// The buttons beside a diagnostic that mend it.

import { call, get } from "./api.js";
import { h } from "./dom.js";
import { valueAt } from "./pointer.js";
import { base } from "./project.js";
import { decksOf, remediesFor } from "./remedies.js";
import { persisting } from "./retry.js";
import { readJson } from "./settings.js";
import { button, dialog, field, select, toast } from "./ui.js";

/** @import { Remedy } from "./remedies.js" */
/** @import { DeckSheet, Diagnostic } from "./types.js" */

/** @type {[string, string][]} */
const ENCODINGS = [
  ["windows-1252", "Western Europe, from Windows"],
  ["macintosh", "Western Europe, from a Mac"],
  ["windows-1250", "Central Europe"],
  ["windows-1257", "Baltic"],
  ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["windows-1258", "Vietnamese"],
  ["windows-874", "Thai"],
  ["shift_jis", "Japanese"],
  ["euc-kr", "Korean"],
  ["gbk", "Chinese, simplified"],
  ["big5", "Chinese, traditional"],
];

/** Null if the user backs out. @param {Remedy} remedy @param {DeckSheet} deck */
async function askValue({ label, asks }, { deck }) {
  const controls = {
    encoding: async () => field("Encoding", select(ENCODINGS, "")),
    tab: async () => field("Tab", select(await reached(() => get(`${base}/tabs`, { deck })), "")),
    row: async () => field("Row", h("input", { type: "number", min: 1, value: 1, required: true })),
  };
  const question = await controls[asks ?? "row"]();
  if (!(await dialog(label, question, { action: "Use it" }))) return null;
  const { value } = /** @type {HTMLInputElement} */ (question.control);
  return asks === "row" ? Number(value) : value;
}

/** @template T @param {() => Promise<T>} task */
const reached = (task) => persisting("Not saved yet.", task);

/** @param {{pointer: string, value: unknown, template?: string}} setting */
const write = (setting) => reached(() => call("POST", `${base}/setting`, { json: { ...setting, is_cure: true } }));

/** @param {Remedy} remedy @param {Diagnostic} fault */
async function apply(remedy, fault) {
  const { pointer, copiedFrom } = remedy;
  /** @param {string} template */
  const valueIn = async (template) =>
    /\.json$/i.test(template) ? valueAt(await reached(() => readJson(template)), pointer) : undefined;
  if (copiedFrom) return write({ pointer, value: await valueIn(copiedFrom) });
  const decks = decksOf(fault, await reached(() => get(`${base}/sheets`)));
  const value = remedy.asks ? await askValue(remedy, decks[0]) : remedy.value;
  if (value === null) return;
  for (const { template } of decks) {
    if (!remedy.isDefault || (await valueIn(template)) === undefined) await write({ pointer, value, template });
  }
  toast("Saved.");
}

/** @param {Diagnostic} fault */
export function cureButtons(fault) {
  const buttons = remediesFor(fault).map((remedy) => button(remedy.label, () => apply(remedy, fault), "small"));
  return buttons.length > 0 && h("div", "row cures", buttons);
}
