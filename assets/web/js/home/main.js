// The projects, and the ways to start one.

import { faultsOf, get } from "../lib/api.js";
import { fill, h, part } from "../lib/dom.js";
import { faultList } from "../lib/faults.js";
import { pieceImage } from "../lib/piece.js";
import { thumbnailUrl } from "../lib/project.js";
import { ago, count } from "../lib/words.js";
import { projectActions } from "./actions.js";
import { starter } from "./start.js";
import { trashPanel } from "./trash.js";

/** @import { CardPage, Job, Summary } from "../lib/types.js" */

const FAN_PX = 170;

/** @param {Summary} project */
function tile({ name, latest, last_full_job: job, updated_at: updated, read_at: readAt, read_fault: fault }) {
  const fan = h("div", "fan");
  const about = h("p", "note", `Changed ${ago(updated)}`);
  const reading = h("p", "note links", readAt && `Links last read ${ago(readAt)}. `, fault?.message);
  const pill = h("span");
  if (latest) {
    get(`/jobs/${latest}/cards`, { limit: 3 }).then((/** @type {CardPage} */ page) => {
      const cards = page.entries.flatMap((entry) => entry.now ?? []).reverse();
      fill(
        fan,
        cards.map((card) =>
          pieceImage({ src: thumbnailUrl(latest, card, "front", FAN_PX, name), alt: "", loading: "lazy" }),
        ),
      );
      about.prepend(`${count(page.all, "card")} · `);
    });
  }
  get(`/projects/${name}/jobs`, { limit: job ? 10 : 1 }).then((/** @type {{jobs: Job[]}} */ { jobs }) => {
    const last = jobs.find(({ id }) => id === job) ?? jobs[0];
    const looks = {
      queued: ["busy", "Rendering"],
      running: ["busy", "Rendering"],
      failed: ["bad", "Failed"],
      cancelled: ["warn", "Cancelled"],
      succeeded: ["good", "Rendered"],
    };
    const [kind, text] = last ? looks[last.status] : ["", "Not rendered"];
    const warnings = last?.status === "succeeded" ? last.diagnostics.length : 0;
    if (fault && kind !== "busy") return fill(pill, h("span", "pill bad", "Link not read"));
    fill(
      pill,
      h(
        "span",
        { class: `pill ${warnings ? "warn" : kind}`, title: last && ago(last.created_at) },
        warnings ? count(warnings, "warning") : text,
      ),
    );
  });
  const link = h("a", { href: `/studio/${name}/gallery` }, name);
  return h(
    "li",
    "tile",
    fan,
    h("div", "about", h("h2", {}, link), pill, about, (readAt || fault) && reading, projectActions(name, show)),
  );
}

const start = starter();

/** @returns {Promise<void>} */
async function show() {
  try {
    const [listed, trashed] = await Promise.all([get("/projects"), get("/trash")]);
    /** @type {Summary[]} */
    const projects = listed.projects;
    const trash = trashed.projects.length > 0 && trashPanel(trashed.projects, show);
    projects.sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at));
    part("view").classList.toggle("first", !projects.length);
    if (projects.length)
      return fill(part("view"), h("h1", {}, "Projects"), h("ul", "tiles", projects.map(tile)), start, trash);
    const pitch = h(
      "p",
      "pitch",
      "Each row becomes a card. Design it once, then print it, order it or play it online.",
    );
    fill(part("view"), h("h1", {}, "From a spreadsheet to a deck"), pitch, start, trash);
  } catch (error) {
    fill(part("view"), faultList(faultsOf(error)));
  }
}

await show();
