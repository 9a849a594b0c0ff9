// The project that this page shows: its addresses, its files and its renders.

import { Problem, call, escapePath, get, send, url } from "./api.js";
import { fill, h, part } from "./dom.js";
import { acceptDrops } from "./drop.js";
import { empty } from "./ui.js";

/** @import { Query } from "./api.js" */
/** @import { Card, Edit, Job, Parsed, Project, ProjectFile } from "./types.js" */

export let name = document.body.dataset.project ?? "";
export let base = `/projects/${name}`;

/** From now on, the page and its header speak of the project by this name. @param {string} next */
export function followRename(next) {
  const moved = (/** @type {string} */ address) => address.replace(/\/studio\/[^/?]+/, `/studio/${next}`);
  document.title = document.title.replace(` · ${name} · `, ` · ${next} · `);
  name = next;
  base = `/projects/${next}`;
  history.replaceState(null, "", moved(location.pathname) + location.search);
  for (const heading of document.querySelectorAll(".top .project")) fill(heading, next);
  for (const link of document.querySelectorAll("a[href^='/studio/']"))
    link.setAttribute("href", moved(link.getAttribute("href") ?? ""));
}

/** @param {string} project @param {string} [version] */
export const archiveUrl = (project, version) => url(`/projects/${project}/archive.zip`, { version });

/** @param {string} view @param {Query} [query] */
export const viewUrl = (view, query) => url(`/studio/${name}/${view}`, query);

/** Its `files` hold no art. @returns {Promise<Project>} */
export const load = () => get(`${base}/overview`);

/** @returns {Promise<ProjectFile[]>} */
export const allFiles = async () => (await get(base)).files;

/** Starts a view, on which files can be dropped, or says why the project cannot be shown. @param {(project: Project) => unknown} start */
export async function open(start) {
  try {
    // That module needs this one.
    const [project, { upload }] = await Promise.all([load(), import("./upload.js")]);
    acceptDrops(upload);
    await start(project);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const reason = error.code === "PROJECT_UNKNOWN" ? "It may have been renamed, or be in the trash." : error.hint;
    fill(
      part("view"),
      empty(error.message, h("p", {}, reason), h("a", { class: "button", href: "/" }, "All projects")),
    );
  }
}

export const noDeck = () =>
  empty(
    "This project has no deck",
    h("p", {}, "Drop a sheet on this page to make one, or start from a design."),
    h("a", { class: "button", href: viewUrl("decks") }, "Go to Decks"),
  );

/** @param {string} path */
export const fileUrl = (path) => `${base}/files/${escapePath(path)}`;

/** Refuses what is not UTF-8, since saving it again would lose letters. @param {string} path */
export async function readText(path) {
  const response = await send("GET", fileUrl(path));
  const bytes = await response.arrayBuffer();
  // A proxy that compresses may weaken the tag.
  const hash = (response.headers.get("ETag") ?? "").replace(/^W\/|"/g, "");
  try {
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(bytes), hash };
  } catch {
    const [message, hint] = [`${path} is not UTF-8 text.`, "Save it as UTF-8, and upload it again under Files."];
    throw new Problem(422, [{ severity: "error", code: "FILE_UNREADABLE", message, hint }]);
  }
}

/** Fails with FILE_CHANGED unless the file still has `hash`. @param {string} path @param {BodyInit} body @param {string | null} hash Null for a new file. @returns {Promise<ProjectFile>} */
export const writeFile = (path, body, hash) =>
  call("PUT", fileUrl(path), { body, headers: hash ? { "If-Match": `"${hash}"` } : { "If-None-Match": "*" } });

/** Parses a JSON file's text, after making `edits` to it. @param {string} file @param {string} text @param {Edit[]} [edits] @returns {Promise<Parsed>} */
export const editText = (file, text, edits = []) => call("POST", "/edits", { json: { file, text, edits } });

/** Renders, and waits for the job. It fails unless the job succeeds. @param {Query} [options] @returns {Promise<Job>} */
export const render = async (options) =>
  ended(await call("POST", `${base}/render`, { query: { ...options, wait: 10 } }));

/** Waits for a job, and fails unless it succeeds. @param {Job} job */
export async function ended(job) {
  while (job.status === "queued" || job.status === "running") job = await get(`/jobs/${job.id}`, { wait: 10 });
  if (job.status === "succeeded") return job;
  if (job.diagnostics.length) throw new Problem(422, job.diagnostics);
  throw new Problem(409, [{ severity: "error", code: "CANCELLED", message: "The render was cancelled." }]);
}

/** A few sizes only, so that both caches are hit. @param {number} pixels Of the longer side, on screen. */
export const thumbnailSize = (pixels) =>
  Math.min(1024, Math.ceil((pixels * Math.min(devicePixelRatio, 1.6)) / 64) * 64);

/** @param {string} job @param {Card} card @param {"front" | "back"} side @param {number} pixels Of the longer side, on screen. @param {string} [project] @param {string | null} [edition] */
export function thumbnailUrl(job, card, side, pixels, project = name, edition = null) {
  const size = thumbnailSize(pixels);
  const path = card[side];
  if (path) return url(`/jobs/${job}/thumbnails/${escapePath(path)}`, { size });
  return card.front || side === "back"
    ? null
    : url(`/projects/${project}/thumbnail`, { deck: card.deck, edition, item: card.id, side, size, job });
}
