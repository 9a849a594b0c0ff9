// Downloading the PDF, and remembering which render it was, so that "I printed this" records those very cards.

import { name, render } from "./project.js";
import { settingsWritten } from "./settings.js";
import { button, download, icon } from "./ui.js";

/** @import { Job } from "./types.js" */

/** Each holds a job's id, which stays the same when its project is renamed. */
const notes = () => Object.entries(localStorage).filter(([key]) => key.startsWith("deckpress downloaded "));

export const noteDownload = (/** @type {Job} */ job) => localStorage.setItem(`deckpress downloaded ${job.id}`, job.id);

/** @param {Job[]} jobs A project's, newest first. */
export function lastDownloaded(jobs) {
  const noted = new Set(notes().map(([, id]) => id));
  return jobs.find(({ id }) => noted.has(id));
}

/** @param {Job[]} jobs */
export function forgetDownloads(jobs) {
  for (const [key, id] of notes()) if (jobs.some((job) => job.id === id)) localStorage.removeItem(key);
}

/** The whole deck's PDF, and with separate backs theirs. Each edition has its own. @param {Job} job */
const pdfsOf = (job) => (job.files ?? []).filter(({ path }) => /(^|\/)print(-backs)?\.pdf$/.test(path));

/** @param {Job} job @param {string} [suffix] */
export function downloadPdfs(job, suffix = "") {
  noteDownload(job);
  for (const { path, url } of pdfsOf(job))
    download(url, `${name}${suffix}-${path.replaceAll("/", "-")}`.replace("-print", ""));
}

/** Always a new render, since a linked sheet may have changed since the last. It reuses all that has not. */
async function currentJob() {
  await settingsWritten();
  const job = await render();
  return pdfsOf(job).length ? job : render({ outputs: "png,pdf" });
}

export const pdfButton = () =>
  button([icon("download"), "Download PDF"], async () => downloadPdfs(await currentJob()), "primary");
