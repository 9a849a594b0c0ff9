// Downloading the PDF, and remembering which render it was, so that "I printed this" records those very cards.

import { get } from "./api.js";
import { load, name, render } from "./project.js";
import { settingsWritten } from "./settings.js";
import { button, download, icon } from "./ui.js";

/** @import { Job } from "./types.js" */

const KEY = `deckpress downloaded ${name}`;

export const lastDownloaded = () => localStorage.getItem(KEY);
export const noteDownload = (/** @type {Job} */ job) => localStorage.setItem(KEY, job.id);
export const forgetDownload = () => localStorage.removeItem(KEY);

/** The whole deck's PDF, and with separate backs theirs. Each edition has its own. @param {Job} job */
const pdfsOf = (job) => (job.files ?? []).filter(({ path }) => /(^|\/)print(-backs)?\.pdf$/.test(path));

/** @param {Job} job @param {string} [suffix] */
export function downloadPdfs(job, suffix = "") {
  noteDownload(job);
  for (const { path, url } of pdfsOf(job))
    download(url, `${name}${suffix}-${path.replaceAll("/", "-")}`.replace("-print", ""));
}

/** The latest render if it has a PDF and shows the files as they are now, else a new one. */
async function currentJob() {
  await settingsWritten();
  const { latest, last_full_job: newest, updated_at: updated } = await load();
  /** @type {Job | null} */
  const job = latest && latest === newest ? await get(`/jobs/${latest}`) : null;
  const isCurrent = job && Date.parse(job.created_at) >= Date.parse(updated) && pdfsOf(job).length;
  return isCurrent ? job : render({ outputs: "png,pdf" });
}

export const pdfButton = () =>
  button([icon("download"), "Download PDF"], async () => downloadPdfs(await currentJob()), "primary");
