// Every version of the project, newest first.

import { get } from "../lib/api.js";
import { fill, h, latest, part } from "../lib/dom.js";
import { follow } from "../lib/live.js";
import { archiveUrl, base, name, open } from "../lib/project.js";
import { button, icon } from "../lib/ui.js";
import { versionItem } from "./version.js";

/** @import { Version } from "./changes.js" */

const PAGE = 20;
const LARGEST_PAGE = 1000;

/** @param {number} most @returns {Promise<Version[]>} */
async function newestVersions(most) {
  const versions = [];
  let before = null;
  do {
    const page = await get(`${base}/versions`, { before, limit: Math.min(most - versions.length, LARGEST_PAGE) });
    versions.push(...page.versions);
    before = page.next;
  } while (before && versions.length < most);
  return versions;
}

/** @param {import("../lib/types.js").Project} project */
async function start(project) {
  const list = h("ul", { class: "versions", "aria-label": "Versions" });
  const older = button("Older versions", () => {
    wanted += PAGE;
    return reload();
  });
  let wanted = PAGE;
  /** By the two versions that each compares. @type {Map<string, ReturnType<typeof versionItem>>} */
  let items = new Map();

  const reload = latest(async () => {
    // One more, for the last to be compared with.
    const most = wanted;
    const versions = await newestVersions(most + 1);
    const next = new Map();
    for (const [at, version] of versions.slice(0, most).entries()) {
      const shown = { version, earlier: versions.at(at + 1), isNewest: at === 0 };
      const key = `${version.id} ${shown.earlier?.id}`;
      const item = items.get(key) ?? versionItem(shown, reload);
      item.show(shown);
      next.set(key, item);
    }
    // Items that stay are not moved, which would take the focus from them.
    for (const [key, { element }] of items) if (!next.has(key)) element.remove();
    for (const [at, { element }] of [...next.values()].entries())
      if (list.children[at] !== element) list.insertBefore(element, list.children[at] ?? null);
    items = next;
    older.hidden = versions.length <= most;
  });

  await reload();
  const download = h(
    "a",
    { class: "button", href: archiveUrl(name), download: true },
    icon("download"),
    "Download the project",
  );
  const about = h("p", "note", "Every change makes a version. Older ones are thinned out, but never one with a label.");
  fill(part("view"), h("div", "toolbar", about, download), list, older);
  // A linked sheet makes a version when a render reads new cells.
  let seen = `${project.updated_at} ${project.latest}`;
  follow((state) => {
    const now = `${state.updated_at} ${state.latest}`;
    if (now !== seen) reload();
    seen = now;
  });
}

await open(start);
