// Downloading the PDF, and remembering which render it was, so that "I printed this" records those very cards.

import { get } from "./api.js";
import { name, render } from "./project.js";
import { button, download, icon } from "./ui.js";

/** @import { State } from "./live.js" */
/** @import { Job } from "./types.js" */

const KEY = `deckpress downloaded ${name}`;

export const lastDownloaded = () => localStorage.getItem(KEY);
export const forgetDownload = () => localStorage.removeItem(KEY);

/** The whole deck's PDF, and with separate backs theirs. Each edition has its own. @param {Job} job */
const pdfsOf = (job) => (job.files ?? []).filter(({ path }) => /(^|\/)print(-backs)?\.pdf$/.test(path));

/** @param {Job} job @param {string} [suffix] */
export function downloadPdfs(job, suffix = "") {
  localStorage.setItem(KEY, job.id);
  for (const { path, url } of pdfsOf(job))
    download(url, `${name}${suffix}-${path.replaceAll("/", "-")}`.replace("-print", ""));
}

/** It never hands out a PDF that is older than the files. */
export function pdfButton() {
  /** @type {State | undefined} */
  let state;
  const fetchPdf = async () => {
    /** @type {Job | null} */
    const job = state?.current ? await get(`/jobs/${state.latest}`) : null;
    downloadPdfs(job && pdfsOf(job).length ? job : await render({ outputs: "png,pdf" }));
  };
  const element = button([icon("download"), "Download PDF"], fetchPdf, "primary");
  return { element, show: (/** @type {State} */ next) => void (state = next) };
}
