// What has been printed, and printing only what has changed since.

import { call, get } from "../lib/api.js";
import { fill, h, latest } from "../lib/dom.js";
import { downloadPdfs, forgetDownloads, lastDownloaded } from "../lib/printing.js";
import { base, load, name, render, viewUrl } from "../lib/project.js";
import { isReadRecently } from "../lib/reading.js";
import { settingsWritten } from "../lib/settings.js";
import { button, icon, panel, toast } from "../lib/ui.js";
import { ago, count } from "../lib/words.js";

/** @import { State } from "../lib/live.js" */
/** @import { CardPage, Job } from "../lib/types.js" */

const SNAPSHOT = "printed";

/** What can be said of a printed deck that equals the cards of `job`. @param {State | null} state @param {string | null} job */
function verdictOn(state, job) {
  if (!state) return "Whether your printed deck is up to date is not known until the server answers.";
  if (state.busy || state.latest !== job) return "Comparing your printed deck with the newest cards…";
  if (state.read_fault) return "Your printed deck may be out of date: what is linked could not be read.";
  if (!state.current) return "Your printed deck may be out of date: the newest cards could not be made.";
  if (state.read_at && !isReadRecently(state))
    return `Your printed deck matches what was read ${ago(state.read_at)}. Press Refresh to see if that has changed.`;
  return "Your printed deck is up to date.";
}

export function reprintPanel() {
  const body = h("div", "stack");
  /** @type {Job | null} */
  let changesJob = null;
  const verdict = h("b");
  /** @type {State | null} */
  let known = null;
  /** The render that the panel compares with. @type {string | null} */
  let compared = null;

  /** @param {State | null} state */
  function showState(state) {
    known = state;
    const text = verdictOn(state, compared);
    if (verdict.textContent !== text) fill(verdict, text);
  }

  /** The cards on the table are those of the last PDF, even if the sheet has moved on since. */
  async function markPrinted() {
    /** @type {Job[]} */
    const jobs = (await get(`${base}/jobs`, { status: "succeeded", limit: 1000 })).jobs;
    const downloaded = lastDownloaded(jobs);
    const job = downloaded?.id ?? (await render()).id;
    await call("PUT", `${base}/snapshots/${SNAPSHOT}`, { json: { job } });
    forgetDownloads(jobs);
    changesJob = null;
    toast(
      downloaded
        ? `Noted: you have the cards of the download that was made ${ago(downloaded.created_at)}.`
        : "Noted: you have the cards as they are now.",
    );
    await refresh();
  }

  async function printChanges() {
    await settingsWritten();
    changesJob = await render({ changed_since: SNAPSHOT, outputs: "png,pdf" });
    downloadPdfs(changesJob, "-changes");
    await refresh();
  }

  const mark = button("I printed this", markPrinted);
  const refresh = latest(async () => {
    const project = await load();
    const snapshot = project.snapshots.find((one) => one.name === SNAPSHOT);
    if (!snapshot || !project.latest)
      return fill(
        body,
        h("p", "note", "Say when you have printed the deck. From then on you can print only the cards that change."),
        h("div", "row", mark),
      );
    /** @type {CardPage} */
    const { to_print: toPrint, to_discard: toDiscard } = await get(`/jobs/${project.latest}/cards`, {
      since: snapshot.job,
    });
    compared = project.latest;
    showState(known);
    const printed = `The deck that you printed was made ${ago(snapshot.created_at)}.`;
    if (!toPrint && !toDiscard) return fill(body, h("p", {}, verdict), h("p", "note", printed));
    const discard = changesJob?.files?.find(({ path }) => path === "discard.csv");
    fill(
      body,
      h(
        "p",
        {},
        h("b", {}, `${count(toPrint ?? 0, "card")} to print, ${toDiscard} to take out. `),
        h("a", { href: viewUrl("gallery", { since: SNAPSHOT }) }, "See before and after"),
      ),
      h(
        "p",
        "note",
        printed,
        discard && [" ", h("a", { href: discard.url, download: `${name}-discard.csv` }, "List of cards to take out")],
      ),
      h(
        "div",
        "row",
        Boolean(toPrint) && button([icon("download"), "Print what changed"], printChanges, "primary"),
        mark,
      ),
    );
  });
  return { element: panel("Reprint", body), refresh, showState };
}
