// Follows the project, keeps its render current, and shows how that goes in the header.

import { call, faultsOf } from "./api.js";
import { fill, h, part } from "./dom.js";
import { base, load, name, viewUrl } from "./project.js";
import { foundAgain, isGone, locate } from "./whereabouts.js";
import { count } from "./words.js";

/** @import { Diagnostic, Job, Summary } from "./types.js" */
/** @typedef {Summary & {render: Job | null, stale: boolean}} Told */

/**
 * @typedef {object} Known
 * @property {boolean} busy A render is due or running.
 * @property {boolean} current `latest` shows the files as they are.
 * @property {Diagnostic[]} faults Of the newest attempt.
 */
/** @typedef {Told & Known} State */

const RETRY_MS = 3000;

/** @param {(state: State) => unknown} [listener] Called at once, and on every change. */
export function follow(listener) {
  /** @type {EventSource | null} */
  let source = null;
  /** @type {Told} */
  let told;
  /** The revision that a render was asked for, and why none was started. @type {{revision: string, refusal?: Diagnostic[]}} */
  let attempt = { revision: "" };

  function publish() {
    const running = told.render?.status === "queued" || told.render?.status === "running";
    if (told.stale && !running && attempt.revision !== told.updated_at) renderRevision(told.updated_at);
    const refusal = told.stale && attempt.revision === told.updated_at ? attempt.refusal : undefined;
    const busy = running || (told.stale && !refusal);
    const faults = refusal ?? told.render?.diagnostics ?? [];
    const state = { ...told, busy, faults, current: !told.stale && told.render?.status === "succeeded" };
    showStatus(state);
    listener?.(state);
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
    publish();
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
  connect();
}

/** It opens another tab, so that unsaved work stays in this one. */
const signInLink = () => h("a", { class: "pill bad", href: "/", target: "_blank" }, "Signed out");

/** @param {State} state */
function showStatus({ busy, current, render, faults }) {
  const errors = faults.filter((fault) => fault.severity === "error").length;
  const link = (/** @type {string} */ kind, /** @type {string} */ text) =>
    h("a", { class: `pill ${kind}`, href: viewUrl("gallery", { faults: "open" }) }, text);
  if (busy) {
    const { done, total } = render?.status === "running" ? render.progress : { done: 0, total: 0 };
    fill(
      part("status"),
      h(
        "span",
        "pill busy",
        total ? `Rendering ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "Rendering",
      ),
    );
  } else if (errors) fill(part("status"), link("bad", count(errors, "error")));
  else if (faults.length) fill(part("status"), link("warn", count(faults.length, "warning")));
  else fill(part("status"), current && h("span", "pill good", "Up to date"));
}
