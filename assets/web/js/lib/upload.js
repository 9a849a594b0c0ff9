// Adding files to the project.

import { hasCode } from "./api.js";
import { h } from "./dom.js";
import { allFiles, writeFile } from "./project.js";
import { dialog, toast } from "./ui.js";
import { count } from "./words.js";

/** @import { Picked } from "./drop.js" */

export const isImage = (/** @type {string} */ path) => /\.(png|jpe?g|webp|gif|svg)$/i.test(path);
export const isFont = (/** @type {string} */ path) => /\.(ttf|otf|ttc|otc)$/i.test(path);
export const isSheet = (/** @type {string} */ path) => /\.(csv|tsv|xlsx|ods)$/i.test(path);
export const fileName = (/** @type {string} */ path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string[]} paths */
const some = (paths) => paths.slice(0, 12).join(", ") + (paths.length > 12 ? " and more" : "");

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
  for (const [at, { path, file, hash }] of planned.entries()) {
    if (planned.length > 1) toast(`Uploading ${at + 1} of ${planned.length}…`);
    try {
      await writeFile(path, file, hash);
      stored.push(path);
    } catch (error) {
      // The server knows which files are no part of a project, such as the .psd beside a picture.
      if (!hasCode(error, "PATH_INVALID") || planned.length === 1) throw error;
      leftOut.push(path);
    }
  }
  const done = `Uploaded ${stored.length === 1 ? stored[0] : count(stored.length, "file")}.`;
  toast(leftOut.length ? `${done} Left out, as no card can use them: ${some(leftOut)}.` : done);
}
