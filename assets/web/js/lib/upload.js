// Adding files to the project: all of a drop in one version, or none of it.

import { Problem, call, form, get, hasCode, send } from "./api.js";
import { guardLeaving, h } from "./dom.js";
import { faultList } from "./faults.js";
import { isSheet, isSpokenFor, place } from "./placing.js";
import { base, fileUrl } from "./project.js";
import { persisting } from "./retry.js";
import { dialog, select, toast } from "./ui.js";
import { count } from "./words.js";

export { fileName, isFont, isImage, isSheet } from "./placing.js";

/** @import { Picked } from "./drop.js" */
/** @import { Placement } from "./placing.js" */
/** @import { ProjectFile } from "./types.js" */
/** @typedef {{hash: string, files: ProjectFile[]}} Stored */

/** A longer list may scroll, and then needs the keyboard's focus. */
const FEW = 4;

/** @param {string[]} paths */
const some = (paths) => paths.slice(0, 12).join(", ") + (paths.length > 12 ? " and more" : "");

let uploading = 0;
guardLeaving(() => uploading > 0);

/** @template T @param {() => Promise<T>} task */
async function reached(task) {
  uploading += 1;
  try {
    return await persisting("Not uploaded yet.", task);
  } finally {
    uploading -= 1;
  }
}

/** @returns {Promise<Stored>} */
const readProject = () => reached(() => get(base));

/** Asks before anything is replaced. Gives the path of each file, or null. @param {Placement[]} placements */
async function askWhere(placements) {
  const paths = placements.map(({ given, namesakes, asNew }) => namesakes[0] ?? asNew ?? given);
  const lines = placements.flatMap(({ given, namesakes, asNew }, at) => {
    if (!namesakes.length) return [];
    /** @type {[string, string][]} */
    const choices = namesakes.map((path) => [path, `Replace ${path}`]);
    if (asNew) choices.push([asNew, "Keep both"]);
    if (choices.length === 1) return [h("li", {}, namesakes[0])];
    const menu = select(choices, paths[at], (path) => (paths[at] = path));
    return [h("li", {}, h("label", "field", h("span", {}, given), menu))];
  });
  if (!lines.length) return paths;
  const list = h(
    "ul",
    { class: "namesakes", tabindex: lines.length > FEW && 0, "aria-label": "Files to replace" },
    lines,
  );
  const added = placements.length - lines.length;
  const note = h(
    "p",
    "note",
    added > 0 && `${count(added, "other file")} will be added. `,
    "History keeps the old ones.",
  );
  return (await dialog(`Replace ${count(lines.length, "file")}?`, [list, note], { action: "Replace" })) ? paths : null;
}

/** The dropped sheets that replace none, and that no template names. @param {Picked} files At their paths in the project. @param {Stored} project */
async function newSheets(files, project) {
  const stored = project.files.map(({ path }) => path);
  const sheets = files.filter(([path]) => isSheet(path) && !stored.includes(path));
  if (!sheets.length) return [];
  const dropped = new Map(files);
  const paths = [...new Set([...stored, ...dropped.keys()])];
  const textOf = (/** @type {string} */ path) =>
    dropped.get(path)?.text() ?? reached(async () => (await send("GET", fileUrl(path))).text());
  const templates = await Promise.all(paths.filter((path) => /(\.deck|^project)\.json$/i.test(path)).map(textOf));
  return sheets.filter(([path]) => !isSpokenFor(path, paths, templates));
}

/**
 * False if somebody has changed one of these paths since `seen`, and nothing was stored.
 * @param {Picked} files
 * @param {Stored} seen
 * @returns {Promise<boolean>}
 */
async function store(files, seen) {
  toast(`Uploading ${count(files.length, "file")}…`);
  try {
    await reached(() => call("POST", `${base}/drop`, { body: form(files), headers: { "If-Match": `"${seen.hash}"` } }));
    return true;
  } catch (error) {
    if (!hasCode(error, "FILE_CHANGED")) throw error;
  }
  const now = await readProject();
  const [before, after] = [seen, now].map((project) => new Map(project.files.map(({ path, hash }) => [path, hash])));
  return files.every(([path]) => before.get(path) === after.get(path)) && store(files, now);
}

/** The server knows which files are no part of a project, such as the .psd beside a picture. @param {Picked} files */
async function report(files) {
  const now = new Set((await readProject()).files.map(({ path }) => path));
  const paths = files.map(([path]) => path.normalize());
  const stored = paths.filter((path) => now.has(path));
  const leftOut = paths.filter((path) => !now.has(path));
  const done = stored.length ? `Uploaded ${stored.length === 1 ? stored[0] : count(stored.length, "file")}. ` : "";
  const advice = leftOut.some((path) => /\.zip$/i.test(path))
    ? "Unpack a zip, and drop its folder."
    : "Save art as PNG, JPEG or SVG.";
  const omitted = leftOut.length ? `Left out, as no card can use them: ${some(leftOut)}. ${advice}` : "";
  toast((done + omitted).trim(), stored.length ? "" : "error");
}

/** A toast would be gone before it is read. @param {() => Promise<unknown>} task */
async function tellingOfFailure(task) {
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    await dialog("Nothing was uploaded", faultList(error.diagnostics), { action: "Close", cancel: null });
  }
}

/**
 * A file takes the place of its namesake in whichever folder, after asking: a second would make the name ambiguous.
 * A sheet that is new opens the import step.
 * @param {Picked} picked
 * @returns {Promise<void>}
 */
export async function upload(picked) {
  if (!picked.length) return;
  await tellingOfFailure(async () => {
    const project = await readProject();
    const stored = project.files.map(({ path }) => path);
    const dropped = picked.map(([given]) => given);
    const paths = await askWhere(place(dropped, stored));
    if (!paths) return;
    /** @type {Picked} */
    const placed = picked.map(([, file], at) => [paths[at], file]);
    const sheets = await newSheets(placed, project);
    const files = placed.filter((file) => !sheets.includes(file));
    if (files.length) {
      if (!(await store(files, project))) return upload(picked);
      await report(files);
    }
    // The import step adds art through this module.
    if (sheets.length) await (await import("../import/dialog.js")).importSheets(sheets);
  });
}

/** Whatever the new file is called. @param {ProjectFile} old @param {File} file */
export const replaceFile = ({ path, hash }, file) =>
  tellingOfFailure(async () => {
    const project = await readProject();
    const isAsSeen = project.files.some((now) => now.path === path && now.hash === hash);
    if (isAsSeen && (await store([[path, file]], project))) toast(`Replaced ${path}.`);
    else await upload([[path, file]]);
  });
