// Follows the project, keeps its render current, and shows how that goes in the header.

import { call, faultsOf } from "./api.js";
import { fill, h, part } from "./dom.js";
import { base, load, name, viewUrl } from "./project.js";
import { isLinked, isReadRecently, showReading } from "./reading.js";
import { foundAgain, isGone, locate } from "./whereabouts.js";
import { count } from "./words.js";

/** @import { Diagnostic, Job, Summary } from "./types.js" */
/** @typedef {{reread_at: string | null, links_changed_at: string | null, has_linked_sheet: boolean}} Links */
/** @typedef {Summary & Links & {render: Job | null, stale: boolean}} Told */

/**
 * @typedef {object} Known
 * @property {boolean} busy A render is due or running.
 * @property {boolean} current `latest` shows the files as they are, with the cells last read.
 * @property {Diagnostic[]} faults Of the newest attempt.
 * @property {string} inputs Differs whenever a preview may. With no links, it is `updated_at`.
 */
/** @typedef {Told & Known} State */

const RETRY_MS = 3000;
const AGEING_MS = 5000;

/**
 * @param {(state: State) => unknown} [listener] Called at once, and on every change.
 * @param {(state: State | null) => unknown} [watcher] For what depends on the time too. Gets null while nothing is known.
 */
export function follow(listener, watcher) {
  /** @type {EventSource | null} */
  let source = null;
  /** @type {Told} */
  let told;
  /** Null while the server is out of reach. @type {State | null} */
  let state = null;
  /** The revision that a render was asked for, and why none was started. @type {{revision: string, refusal?: Diagnostic[]}} */
  let attempt = { revision: "" };

  function publish() {
    const running = told.render?.status === "queued" || told.render?.status === "running";
    const revision = `${told.updated_at} ${told.reread_at ?? ""}`.trim();
    if (told.stale && !running && attempt.revision !== revision) renderRevision(revision);
    const refusal = told.stale && attempt.revision === revision ? attempt.refusal : undefined;
    const busy = running || (told.stale && !refusal);
    const faults = refusal ?? told.render?.diagnostics ?? [];
    const current = !told.stale && told.render?.status === "succeeded";
    // New cells bring a new render, unless they have errors.
    const cells = `${told.latest} ${faults.some(isError) ? told.links_changed_at : ""}`;
    const inputs = isLinked(told) ? `${told.updated_at} ${cells}` : told.updated_at;
    state = { ...told, busy, faults, current, inputs };
    show();
    listener?.(state);
  }

  function show() {
    if (state) showStatus(state);
    if (told) showReading(told);
    watcher?.(state);
  }

  /** @param {string} revision */
  async function renderRevision(revision) {
    /** @type {typeof attempt} */
    const own = (attempt = { revision });
    try {
      // With the key, every open tab gets the same job.
      const headers = { "Idempotency-Key": `studio ${name} ${revision}` };
      if ((await load()).decks.length) return await call("POST", `${base}/render`, { headers });
      own.refusal = [];
    } catch (error) {
      own.refusal = faultsOf(error);
    }
    if (state) publish();
  }

  // A browser has only six connections to a server, so a hidden tab gives its own up.
  function connect() {
    source?.close();
    if (document.hidden && told) return;
    source = new EventSource(`${base}/events`);
    source.onmessage = (event) => {
      /** @type {Told} */
      const next = JSON.parse(event.data);
      if (told && next.created_at !== told.created_at) {
        source?.close();
        return lost();
      }
      told = next;
      foundAgain();
      publish();
    };
    source.onerror = lost;
  }

  async function lost() {
    attempt = { revision: "" };
    state = null;
    show();
    // It tries again by itself after a broken connection, but not after an error such as a proxy's 502.
    setTimeout(() => source?.readyState === EventSource.CLOSED && connect(), RETRY_MS);
    if (!isGone()) fill(part("status"), h("span", "pill bad", "Not connected"));
    // If the server does not answer, nothing is known of the project.
    const fate = told && (await locate(told.created_at).catch((error) => faultsOf(error)[0].code));
    if (fate === "UNAUTHORIZED") fill(part("status"), signInLink());
    if (fate === "renamed") connect();
    if (fate === "deleted") fill(part("status"), h("span", "pill bad", "Deleted"));
  }
  document.addEventListener("visibilitychange", connect);
  setInterval(show, AGEING_MS);
  connect();
}

/** @param {Diagnostic} fault */
const isError = (fault) => fault.severity === "error";

/** It opens another tab, so that unsaved work stays in this one. */
const signInLink = () => h("a", { class: "pill bad", href: "/", target: "_blank" }, "Signed out");

/** @param {State} state */
function statusPill(state) {
  const { busy, current, render, faults } = state;
  const errors = faults.filter(isError).length;
  const link = (/** @type {string} */ kind, /** @type {string} */ text) =>
    h("a", { class: `pill ${kind}`, href: viewUrl("gallery", { faults: "open" }) }, text);
  if (busy) {
    const { done, total } = render?.status === "running" ? render.progress : { done: 0, total: 0 };
    const progress = total ? ` ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "";
    return h("span", "pill busy", `Rendering${progress}`);
  }
  if (errors) return link("bad", count(errors, "error"));
  if (state.read_fault) return h("span", "pill bad", state.has_linked_sheet ? "Sheet not read" : "Link not read");
  if (faults.length) return link("warn", count(faults.length, "warning"));
  if (!current) return null;
  return isReadRecently(state) ? h("span", "pill good", "Up to date") : h("span", "pill", "Rendered");
}

/** A pill that stays the same is left in place, as it may have the focus. @param {State} state */
function showStatus(state) {
  const pill = statusPill(state);
  if (!pill?.isEqualNode(part("status").firstChild)) fill(part("status"), pill);
}
