// Adding files to the project.

import { Problem, call, hasCode } from "./api.js";
import { h } from "./dom.js";
import { allFiles, base, writeFile } from "./project.js";
import { dialog, toast } from "./ui.js";
import { count } from "./words.js";

/** @import { Picked } from "./drop.js" */

export const isImage = (/** @type {string} */ path) =>
  /\.(a?png|jp(e|e?g)|jf?if|jfi|webp|gif|svg|tiff?|bmp|dib)$/i.test(path);
export const isFont = (/** @type {string} */ path) => /\.(ttf|otf|ttc|otc|otb|woff2?)$/i.test(path);
export const isSheet = (/** @type {string} */ path) => /\.(csv|tsv|xlsx|ods)$/i.test(path);
export const fileName = (/** @type {string} */ path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string[]} paths */
const some = (paths) => paths.slice(0, 12).join(", ") + (paths.length > 12 ? " and more" : "");

/**
 * Tells the project the names of files that it cannot hold, so that a card that wants `orc` is told of `orc.psd`.
 * @param {string[]} paths
 */
async function noteLeftOut(paths) {
  const body = new FormData();
  for (const path of paths) body.append("file", new Blob(), path);
  try {
    await call("PATCH", base, { body });
  } catch (error) {
    // It is refused while a template has an error, which is no reason to fail the upload.
    if (!(error instanceof Problem)) throw error;
  }
}

/**
 * A loose file takes the place of the project's one file of that name, after asking: a second would make the name
 * ambiguous. New art and fonts go into folders of their own.
 * @param {Picked} picked
 */
export async function upload(picked) {
  if (!picked.length) return;
  const files = await allFiles();
  const fold = (/** @type {string} */ path) => path.normalize().toLowerCase();
  const planned = picked.map(([given, file]) => {
    const isLoose = !given.includes("/");
    const alike = files.filter(({ path }) => fold(isLoose ? fileName(path) : path) === fold(given));
    const folder = !isLoose ? "" : isImage(given) ? "art/" : isFont(given) ? "fonts/" : "";
    const old = alike.length === 1 ? alike[0] : alike.find(({ path }) => path === folder + given);
    return { path: old?.path ?? folder + given, hash: old?.hash ?? null, file };
  });
  const replaced = planned.filter(({ hash }) => hash).map(({ path }) => path);
  const names = h("p", {}, some(replaced));
  if (replaced.length && !(await dialog(`Replace ${count(replaced.length, "file")}?`, names, { action: "Replace" })))
    return;
  /** @type {string[]} */
  const stored = [];
  /** @type {string[]} */
  const leftOut = [];
  /** @type {unknown} */
  let refusal;
  for (const [at, { path, file, hash }] of planned.entries()) {
    if (planned.length > 1) toast(`Uploading ${at + 1} of ${planned.length}…`);
    try {
      await writeFile(path, file, hash);
      stored.push(path);
    } catch (error) {
      // The server knows which files are no part of a project, such as the .psd beside a picture.
      if (!hasCode(error, "PATH_INVALID")) throw error;
      leftOut.push(path);
      refusal = error;
    }
  }
  if (leftOut.length) await noteLeftOut(leftOut);
  if (refusal && planned.length === 1) throw refusal;
  const done = `Uploaded ${stored.length === 1 ? stored[0] : count(stored.length, "file")}.`;
  const advice = "Save art as PNG, JPEG or SVG.";
  toast(leftOut.length ? `${done} Left out, as no card can use them: ${some(leftOut)}. ${advice}` : done);
}
