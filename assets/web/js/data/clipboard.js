// Cells as Excel and Google Sheets put them on the clipboard: parted by tabs and line breaks, and quoted if they hold one.

const QUOTED = /"((?:[^"]|"")*)"(?=[\t\n]|$)/y;
const PLAIN = /[^\t\n]*/y;

/** @param {string[][]} rows */
export function toClipboard(rows) {
  const cell = (/** @type {string} */ text) => (/[\t\n]|^"/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const text = rows.map((texts) => texts.map(cell).join("\t")).join("\n");
  // The last line break is taken for the end of the last row.
  return text === "" || text.endsWith("\n") ? `${text}\n` : text;
}

/** Every row is as long as the longest. @param {string} copied */
export function fromClipboard(copied) {
  const text = copied.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  /** @type {string[][]} */
  const rows = [[]];
  for (let at = 0; at <= text.length; at++) {
    QUOTED.lastIndex = PLAIN.lastIndex = at;
    const quoted = QUOTED.exec(text);
    // Both programs copy a cell such as "Run!" as it is, so quotes that are not needed belong to the text.
    const isQuoted = quoted && /[\t\n"]/.test(quoted[1]);
    const [typed] = isQuoted ? quoted : (PLAIN.exec(text) ?? [""]);
    rows[rows.length - 1].push(isQuoted ? quoted[1].replaceAll('""', '"') : typed);
    at += typed.length;
    if (text[at] === "\n") rows.push([]);
  }
  const width = rows.reduce((most, texts) => Math.max(most, texts.length), 0);
  return rows.map((texts) => Array.from({ length: width }, (_, at) => texts[at] ?? ""));
}
