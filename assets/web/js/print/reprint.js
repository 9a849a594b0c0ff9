// What has been printed, and printing only what has changed since.

import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { downloadName, downloadPdfs, downloadedPart, forgetDownloads, lastDownloads } from "../lib/printing.js";
import { base, load, render, viewUrl } from "../lib/project.js";
import { isReadRecently } from "../lib/reading.js";
import { region } from "../lib/region.js";
import { persisting } from "../lib/retry.js";
import { settingsWritten } from "../lib/settings.js";
import { button, checkbox, dialog, icon, toast } from "../lib/ui.js";
import { ago, count } from "../lib/words.js";
import { verdictOf } from "./state.js";

/** @import { Part } from "../lib/printing.js" */
/** @import { CardPage, Job } from "../lib/types.js" */
/** @import { State } from "./state.js" */

const SNAPSHOT = "printed";

/** @param {Part} part @returns {Promise<State["comparison"]>} */
export async function compare(part) {
  const { snapshots, latest: job } = await load();
  const printed = snapshots.find(({ name }) => name === SNAPSHOT);
  if (!printed || !job) return "unprinted";
  /** @type {CardPage} */
  const page = await get(`/jobs/${job}/cards`, { ...part, since: printed.job });
  return { job, printed, toPrint: page.to_print ?? 0, toDiscard: page.to_discard ?? 0 };
}

/** A download may have been only for a look, so just the newest is ticked. @param {Job[]} downloads Oldest first. */
async function askWhichPrinted(downloads) {
  const printed = new Set(downloads.slice(-1));
  const ticks = downloads.map((job) =>
    checkbox(`${downloadedPart(job)}, made ${ago(job.created_at)}`, printed.has(job), (isPrinted) =>
      isPrinted ? printed.add(job) : printed.delete(job),
    ),
  );
  const isAnswered = await dialog("Which downloads did you print?", ticks, { action: "I printed these" });
  return downloads.filter((job) => isAnswered && printed.has(job));
}

/** The cards on the table are those of the last PDFs, even if the sheet has moved on since. @param {Part} part */
export async function markPrinted(part) {
  /** @template T @param {() => Promise<T>} task */
  const reached = (task) => persisting("Not noted yet.", task);
  /** @type {{jobs: Job[]}} */
  const { jobs } = await reached(() => get(`${base}/jobs`, { status: "succeeded", limit: 1000 }));
  const all = lastDownloads(jobs);
  const downloads = all.length > 1 ? await askWhichPrinted(all) : all;
  if (all.length && !downloads.length) return;
  for (const { id } of downloads.length ? downloads : [await reached(() => render(part))])
    await reached(() => call("PUT", `${base}/snapshots/${SNAPSHOT}`, { json: { job: id } }));
  forgetDownloads(jobs);
  const last = downloads.at(-1);
  const which = downloads.length > 1 ? `${downloads.length} downloads, of which the last` : "the download that";
  toast(`Noted: you have the cards ${last ? `of ${which} was made ${ago(last.created_at)}` : "as they are now"}.`);
}

/** Gives its lists of cards to take out. @param {Part} part */
export async function printChanges(part) {
  await settingsWritten();
  const job = await render({ ...part, changed_since: SNAPSHOT, outputs: "png,pdf" });
  downloadPdfs(job, part, "changes");
  return (job.files ?? []).filter(({ path }) => /(^|\/)discard\.csv$/.test(path));
}

/** @param {State} state */
function verdict(state) {
  const readAt = state.live?.read_at;
  return {
    offline: "Whether your printed deck is up to date is not known until the server answers.",
    comparing: "Comparing your printed deck with the newest cards…",
    unread: "Your printed deck may be out of date: what is linked could not be read.",
    failed: "Your printed deck may be out of date: the newest cards could not be made.",
    aged: `Your printed deck matches what was read ${readAt && ago(readAt)}. Press Refresh to see if that has changed.`,
    current: "Your printed deck is up to date.",
  }[verdictOf(state, state.live !== null && isReadRecently(state.live))];
}

/** @param {State} state */
function sliceOf(state) {
  const { comparison, part, discardLists } = state;
  if (comparison === null || comparison === "unprinted") return comparison;
  const { toPrint, toDiscard, printed } = comparison;
  const same = toPrint || toDiscard ? null : verdict(state);
  return { toPrint, toDiscard, same, part, discardLists, age: ago(printed.created_at) };
}

/** @param {{mark: () => void, print: () => void}} actions */
export function reprintBody(actions) {
  const mark = button("I printed this", actions.mark);
  const print = button([icon("download"), "Print what changed"], actions.print, "primary");
  const element = region(h("div", "stack"), (/** @type {ReturnType<typeof sliceOf>} */ slice) => {
    if (!slice) return null;
    if (slice === "unprinted")
      return [
        h("p", "note", "Say when you have printed the deck. From then on you can print only the cards that change."),
        h("div", "row", mark),
      ];
    const { toPrint, toDiscard, same, part, discardLists, age } = slice;
    const printed = `The deck that you printed was made ${age}.`;
    if (same) return [h("p", {}, h("b", {}, same)), h("p", "note", printed)];
    const lists = discardLists.map(({ path, url }) => {
      const edition = path.split("/").at(-2);
      const label = `List of cards to take out${edition ? ` of ${edition}` : ""}`;
      return [" ", h("a", { href: url, download: downloadName(edition ?? "", "discard.csv") }, label)];
    });
    return [
      h(
        "p",
        {},
        h("b", {}, `${count(toPrint, "card")} to print, ${toDiscard} to take out. `),
        h("a", { href: viewUrl("gallery", { ...part, since: SNAPSHOT }) }, "See before and after"),
      ),
      h("p", "note", printed, lists),
      h("div", "row", toPrint > 0 && print, mark),
    ];
  });
  return { element, show: (/** @type {State} */ state) => element.show(sliceOf(state)) };
}
