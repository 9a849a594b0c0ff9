// Files from a drop or a chooser, each with its path.

import { h } from "./dom.js";

/** @typedef {[path: string, file: File][]} Picked */

/** @param {string} path */
const isHidden = (path) => /(^|\/)(\.|~\$|__MACOSX(\/|$))/.test(path);

/** The command line keeps a list of its outputs among them. */
const OUTPUT_LIST = /(?<=^|\/)\.deckpress\/outputs\.json$/;

/** The paths that a list of outputs names. A damaged one names none. @param {Picked[number]} list */
async function listed([path, file]) {
  try {
    /** @type {{ records: { path: string }[] }} */
    const { records } = JSON.parse(await file.text());
    return records.map((record) => path.replace(OUTPUT_LIST, "") + record.path);
  } catch {
    return [];
  }
}

/** Without hidden files, and without rendered cards, which would pass for art. @param {Picked} files */
async function sources(files) {
  const lists = await Promise.all(files.filter(([path]) => OUTPUT_LIST.test(path)).map(listed));
  const outputs = new Set(lists.flat());
  return files.filter(([path]) => !isHidden(path) && !outputs.has(path.normalize()));
}

/** The last one gets a drop. @type {((files: Picked) => unknown)[]} */
const takers = [];

/** Takes drops anywhere on the page, until the function that it gives is called. @param {(files: Picked) => unknown} take */
export function acceptDrops(take) {
  if (!takers.length) listen();
  takers.push(take);
  return () => takers.splice(takers.lastIndexOf(take), 1);
}

function listen() {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = await Promise.all(items.map((item) => walk(item.webkitGetAsEntry(), item.getAsFile())));
    const files = await sources(found.flat());
    if (files.length) await takers.at(-1)?.(files);
  });
}

/** @param {FileSystemEntry | null} entry @param {File | null} [file] @returns {Promise<Picked>} */
async function walk(entry, file) {
  if (!entry) return file ? [[file.name, file]] : [];
  const path = entry.fullPath.slice(1);
  if (isHidden(path) && ![path, `${path}/outputs.json`].some((one) => OUTPUT_LIST.test(one))) return [];
  if (entry.isFile)
    return [[path, await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail))]];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Picked} */
  const found = [];
  for (;;) {
    // A folder is listed in batches.
    const batch = await new Promise(
      /** @param {FileSystemEntriesCallback} done */ (done, fail) => reader.readEntries(done, fail),
    );
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map((inner) => walk(inner)))).flat());
  }
}

/** Opens the browser's chooser. Nothing is picked if it is dismissed. @param {import("./dom.js").Attributes} attributes @returns {Promise<Picked>} */
export function choose(attributes) {
  const input = h("input", { type: "file", ...attributes });
  return new Promise((resolve) => {
    /** @type {(file: File) => Picked[number]} */
    const withPath = (file) => [file.webkitRelativePath || file.name, file];
    input.onchange = input.oncancel = () => resolve(sources([...(input.files ?? [])].map(withPath)));
    input.click();
  });
}
