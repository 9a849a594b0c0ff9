// Cell addresses, saving a cell, and where one is edited that cannot be saved here.

import { call, get, hasCode } from "./api.js";
import { askWhose } from "./clash.js";
import { h } from "./dom.js";
import { base, fileUrl, viewUrl } from "./project.js";
import { untilReached } from "./retry.js";

/** @import { RowPage } from "./types.js" */

/** @typedef {Pick<RowPage, "file" | "tab" | "source">} Origin */

export const lettersOf = (/** @type {string} */ address) => address.replace(/\d+$/, "");
export const numberOf = (/** @type {string} */ address) => address.replace(/^\D+/, "");

/** Whether each item is a column of the sheet. @param {RowPage} sheet */
export const isTurned = ({ header, rows }) =>
  rows.length > 0 && numberOf(header[0].address) === numberOf(rows[0][0].address);

/** The address that opens a Google Sheet at a cell. @param {Origin} sheet @param {string} [cell] */
export function googleUrl({ source, tab }, cell) {
  if (!source) return null;
  const id = /^[\w-]{20,}$/.test(source)
    ? source
    : /^https:\/\/docs\.google\.com\/spreadsheets\/(?:u\/\d+\/)?d\/([\w-]{20,})/.exec(source)?.[1];
  if (!id) return null;
  const gid = /[#?&]gid=(\d+)/.exec(source)?.[1];
  const range = tab && !gid ? `'${tab.replaceAll("'", "''")}'!${cell ?? "A1"}` : (cell ?? "A1");
  return `https://docs.google.com/spreadsheets/d/${id}/edit#${gid ? `gid=${gid}&` : ""}range=${encodeURIComponent(range)}`;
}

/** Says where to change a sheet that cannot be edited here. @param {Origin} sheet */
export function editElsewhere(sheet) {
  const google = googleUrl(sheet);
  if (google)
    return h(
      "p",
      "note",
      "This sheet is edited ",
      h("a", { href: google, target: "_blank", rel: "noreferrer" }, "in Google Sheets"),
      ".",
    );
  if (sheet.source) return h("p", "note", `This sheet is fetched from ${sheet.source}, and edited there.`);
  if (/\.json$/i.test(sheet.file))
    return h(
      "p",
      "note",
      "These rows are written ",
      h("a", { href: viewUrl("editor", { file: sheet.file, pointer: "/Rows" }) }, "in the template"),
      ".",
    );
  return h(
    "p",
    "note",
    "To change this workbook, ",
    h("a", { href: fileUrl(sheet.file), download: true }, "download it"),
    " and drop it here again, or make a CSV of its tab under ",
    h("a", { href: viewUrl("data", { file: sheet.file, tab: sheet.tab }) }, "Data"),
    ".",
  );
}

/**
 * @typedef {object} Saved
 * @property {string | null} text What the cell holds now. Null if a clash was left open.
 * @property {boolean} isStale Others have changed the sheet, so it must be read again.
 */

/** @param {{file: string, hash: string | null, cell: string, text: string}} edit @returns {Promise<Saved & {hash?: string}>} */
async function write(edit) {
  try {
    const { hash, next_hash: next } = await call("POST", `${base}/cells`, { json: { ...edit, checked: true } });
    return { text: edit.text, isStale: hash !== next, hash: next };
  } catch (error) {
    // If the cell is gone, there is nothing to choose.
    if (!hasCode(error, "EDIT_CLASH") || !error.answer.cell) throw error;
    const { clash, hash, cell } = error.answer;
    const [whose] = (await askWhose([clash])) ?? [];
    if (whose === "mine") return { text: (await write({ ...edit, hash, cell })).text, isStale: true };
    return { text: whose ? clash.theirs : null, isStale: true };
  }
}

/** @type {Promise<unknown>} */
let writing = Promise.resolve();

/**
 * An answer that a save has overtaken would bring the old text back, and a hash that makes the next save a conflict.
 * @param {import("./api.js").Query} query
 * @returns {Promise<RowPage>}
 */
export async function readRows(query) {
  for (;;) {
    const lastSave = writing;
    await Promise.allSettled([lastSave]);
    const page = await get(`${base}/rows`, query);
    if (lastSave === writing) return page;
  }
}

/**
 * Saves cells one after another. If somebody else has changed the same cell, it asks whose text stays.
 * @param {RowPage} sheet Its hash goes on naming a file in which its addresses hold.
 * @param {string} cell
 * @param {string} text
 * @param {() => void} [onCutOff] It goes on trying while the server is out of reach.
 * @returns {Promise<Saved>}
 */
export function saveCell(sheet, cell, text, onCutOff) {
  const save = async () => {
    const saved = await untilReached(() => write({ file: sheet.file, hash: sheet.hash, cell, text }), onCutOff);
    sheet.hash = saved.hash ?? sheet.hash;
    return saved;
  };
  return (writing = writing.then(save, save));
}
