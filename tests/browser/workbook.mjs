// The least XLSX file that has tabs of texts.

import { crc32 } from "node:zlib";

/** Little-endian numbers, each with its size in bytes. */
const packed = (...fields) =>
  Buffer.concat(fields.map(([value, size]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, size)));

/** Nothing is compressed. */
function zip(files) {
  const [entries, directory] = [[], []];
  for (const [path, text] of Object.entries(files)) {
    const [name, body] = [Buffer.from(path), Buffer.from(text)];
    const about = packed(
      [20, 2],
      [0, 6],
      [33, 2],
      [crc32(body), 4],
      [body.length, 4],
      [body.length, 4],
      [name.length, 4],
    );
    directory.push(
      packed([0x02014b50, 4], [20, 2]),
      about,
      Buffer.alloc(10),
      packed([Buffer.concat(entries).length, 4]),
      name,
    );
    entries.push(packed([0x04034b50, 4]), about, name, body);
  }
  const [first, second, count] = [Buffer.concat(entries), Buffer.concat(directory), Object.keys(files).length];
  const end = packed([0x06054b50, 8], [count, 2], [count, 2], [second.length, 4], [first.length, 6]);
  return Buffer.concat([first, second, end]);
}

/** Each tab is given by its title, as CSV with no quotes. */
export function workbook(tabs) {
  const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const titles = Object.keys(tabs);
  const relation = (id, type, target) => `<Relationship Id="${id}" Type="${office}/${type}" Target="${target}"/>`;
  const cells = (line) => line.split(",").map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`);
  const rows = (csv) => csv.split(/\n(?=.)/).map((line) => `<row>${cells(line.trim()).join("")}</row>`);
  const sheets = titles.map((title, at) => `<sheet name="${title}" sheetId="${at + 1}" r:id="r${at}"/>`);
  const parts = titles.map((_, at) => relation(`r${at}`, "worksheet", `tab${at}.xml`));
  const part = (title, at) => [
    `xl/tab${at}.xml`,
    `<worksheet><sheetData>${rows(tabs[title]).join("")}</sheetData></worksheet>`,
  ];
  return zip({
    "_rels/.rels": `<Relationships>${relation("book", "officeDocument", "xl/workbook.xml")}</Relationships>`,
    "xl/workbook.xml": `<workbook xmlns:r="${office}"><sheets>${sheets.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${parts.join("")}</Relationships>`,
    ...Object.fromEntries(titles.map(part)),
  });
}
