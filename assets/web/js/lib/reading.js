// When the project's linked sheet was last read, why it could not be, and the button that reads it again.

import { call } from "./api.js";
import { fill, h, part } from "./dom.js";
import { base } from "./project.js";
import { button } from "./ui.js";
import { sentenceOf } from "./wording.js";
import { ago, moment } from "./words.js";

/** @import { Told } from "./live.js" */
/** @import { Job, Summary } from "./types.js" */

/** A sheet can be edited at any time, so a reading vouches for the cards only this long. Polls each minute suffice. */
const RECENT_MS = 90_000;

/** @param {Summary} project */
export const isLinked = (project) => Boolean(project.read_at || project.read_fault);

/** Whether there are grounds to take the cells last read for those of the sheet. @param {Summary} project */
export const isReadRecently = ({ read_at: at, read_fault: fault }) =>
  !fault && (!at || Date.now() - Date.parse(at) < RECENT_MS);

/** @param {Told} state */
const subjectOf = (state) => (state.has_linked_sheet ? "The sheet" : "A linked file");

/** Starts the render that asks every link again. @returns {Promise<Job>} */
export const refreshLinks = () => call("POST", `${base}/refresh`);

const reason = h("div", { role: "alert" });
const time = h("time");
const bar = h(
  "section",
  { class: "reading", "aria-label": "Linked sources" },
  h("div", "grow", reason, time),
  button("Refresh", refreshLinks, "small"),
);

// The editor and the sheet fill the window, and must leave room for it.
new ResizeObserver(() => document.body.style.setProperty("--reading", `${bar.offsetHeight}px`)).observe(bar);

/** @param {Told} state */
export function showReading(state) {
  if (!isLinked(state)) return bar.remove();
  if (!bar.isConnected) part("view").before(bar);
  const { read_at: at, read_fault: fault } = state;
  bar.classList.toggle("bad", Boolean(fault));
  const why = fault ? sentenceOf([fault]) : "";
  // A screen reader would say it again at every change.
  if (reason.dataset.why !== why) fill(reason, fault && [h("b", {}, `${subjectOf(state)} could not be read. `), why]);
  reason.dataset.why = why;
  const read = state.has_linked_sheet ? "Sheet last read" : "Linked files last read";
  fill(time, at && `${read} ${ago(at)}.`, at && fault && " The cards lack any later edits.");
  Object.assign(time, { dateTime: at ?? "", title: at ? moment(at) : "" });
}
