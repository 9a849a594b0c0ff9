// Cell addresses, and where a cell can be edited.

import { h } from "./dom.js";
import { fileUrl, viewUrl } from "./project.js";

/** @import { RowPage } from "./types.js" */

export const lettersOf = (/** @type {string} */ address) => address.replace(/\d+$/, "");
export const numberOf = (/** @type {string} */ address) => address.replace(/^\D+/, "");

/** Whether each item is a column of the sheet. @param {RowPage} sheet */
export const isTurned = ({ header, rows }) =>
  rows.length > 0 && numberOf(header[0].address) === numberOf(rows[0][0].address);

/** The address that opens a Google Sheet at a cell. @param {RowPage} sheet @param {string} [cell] */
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

/** Says where to change a sheet that cannot be edited here. @param {RowPage} sheet */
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
    " and upload it again under Files.",
  );
}
