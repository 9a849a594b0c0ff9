// Downloading the PDF, and remembering which render it was, so that "I printed this" records those very cards.

import { name, render } from "./project.js";
import { settingsWritten } from "./settings.js";
import { download } from "./ui.js";

/** @import { Job } from "./types.js" */

/** @typedef {{deck: string, edition: string}} Part Of the game. An empty name stands for all. */

/** The key ends in a job's id, which stays the same when its project is renamed. */
const noteKey = (/** @type {Job} */ job) => `deckpress downloaded ${job.id}`;

/** @param {Job} job @param {Part} part */
export const noteDownload = (job, { deck, edition }) =>
  localStorage.setItem(noteKey(job), JSON.stringify([deck, edition]));

/** The last download of each part of the game, oldest first. @param {Job[]} jobs A project's, newest first. */
export function lastDownloads(jobs) {
  const parts = jobs.map((job) => localStorage.getItem(noteKey(job)));
  return jobs.filter((_, at) => parts[at] !== null && parts.indexOf(parts[at]) === at).reverse();
}

/** Which part of the game a download held, in words. @param {Job} job */
export function downloadedPart(job) {
  const [deck, edition] = JSON.parse(localStorage.getItem(noteKey(job)) ?? "[]");
  return [deck || "All decks", edition].filter(Boolean).join(", ");
}

/** @param {Job[]} jobs */
export function forgetDownloads(jobs) {
  for (const job of jobs) localStorage.removeItem(noteKey(job));
}

/** The whole deck's PDF, and with separate backs theirs. Each edition has its own. @param {Job} job */
const pdfsOf = (job) => (job.files ?? []).filter(({ path }) => /(^|\/)print(-backs)?\.pdf$/.test(path));

/** The start of a download's name. @param {...string} more */
export const downloadName = (...more) => [name, ...more].filter(Boolean).join("-");

/** @param {Job} job @param {Part} part @param {string} [suffix] */
export function downloadPdfs(job, part, suffix = "") {
  noteDownload(job, part);
  for (const { path, url } of pdfsOf(job)) {
    const rest = path.replace(/\/?print(?=(-backs)?\.pdf$)/, "").replace(/^(?=[^-.])/, "-");
    download(url, downloadName(part.deck, suffix) + rest);
  }
}

/** Always a new render, since a linked sheet may have changed since the last. It reuses all that has not. @param {Part} part */
export async function downloadPdf(part) {
  await settingsWritten();
  const job = await render(part);
  downloadPdfs(pdfsOf(job).length ? job : await render({ ...part, outputs: "png,pdf" }), part);
}
