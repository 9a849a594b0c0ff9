// The project's files: which there are, which no card uses, and which the cards lack.

import { call, get, hasCode } from "../lib/api.js";
import { fill, guardLeaving, h, latest, part } from "../lib/dom.js";
import { choose } from "../lib/drop.js";
import { errorBanner, errorsOf, faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { allFiles, base, fileUrl, load, open } from "../lib/project.js";
import { region } from "../lib/region.js";
import { unlessBroken, untilReached } from "../lib/retry.js";
import { button, checkbox, dialog, icon, panel } from "../lib/ui.js";
import { fileName, replaceFile, upload } from "../lib/upload.js";
import { count, size } from "../lib/words.js";
import { fontEntry, otherEntry, pictureEntry } from "./entries.js";
import { FIRST, UNKNOWN, markRemoval, missingOf, narrow, otherErrors, removed, sectionsOf, showMore } from "./state.js";

/** @import { Diagnostic, Project } from "../lib/types.js" */
/** @import { Shown, State } from "./state.js" */

let state = FIRST;

/** @param {(state: State) => State} next */
function change(next) {
  state = next(state);
  draw();
}

const refresh = latest(async () => {
  const read = () => Promise.all([load(), allFiles(), get(`${base}/fonts`)]);
  const [{ decks }, files, families] = await untilReached(read);
  change((now) => ({ ...now, decks, files, families }));
  const usage = (await unlessBroken(() => get(`${base}/usage`))) ?? UNKNOWN;
  change((now) => ({ ...now, usage }));
});

/** @param {Shown} file */
async function remove({ path, hash, isUnused }) {
  const warning = isUnused ? "No card uses it." : "Cards that use it will lack it.";
  const advice = h("p", {}, `${warning} History can bring it back.`);
  if (!(await dialog(`Remove ${fileName(path)}?`, advice, { action: "Remove", danger: true }))) return;
  change((now) => markRemoval(now, path, "removing"));
  try {
    const send = () => call("DELETE", fileUrl(path), { headers: { "If-Match": `"${hash}"` } });
    await untilReached(send, () => change((now) => markRemoval(now, path, "waiting")));
  } catch (error) {
    // Another tab may have removed it first, or an earlier try whose answer was lost.
    const isGone = hasCode(error, "FILE_CHANGED") && (await allFiles()).every((file) => file.path !== path);
    change((now) => markRemoval(now, path, null));
    if (!isGone) throw error;
  }
  change((now) => removed(now, path));
}

/** @param {Shown} file */
async function replace(file) {
  const [picked] = await choose({ accept: file.path.slice(file.path.lastIndexOf(".")) });
  if (picked) await replaceFile(file, picked[1]);
}

const actions = { remove, replace };
const summary = h("p", "note summary");
const errors = region(h("div"), errorBanner);
const missing = region(
  h("div"),
  (/** @type {Diagnostic[]} */ faults) =>
    faults.length > 0 &&
    h("section", "banner warn", h("h2", {}, `Missing: ${count(faults.length, "file")}`), faultList(faults)),
);

/** @param {string} title @param {string} kind @param {typeof otherEntry} entry @param {string} advice For when there is none. */
const section = (title, kind, entry, advice) =>
  region(
    h("div"),
    (/** @type {{files: Shown[], isNarrowed: boolean, more?: number}} */ { files, isNarrowed, more }) => {
      const entries = files.map((file) => entry(file, actions));
      return panel(
        title,
        files.length ? h("ul", kind, entries) : h("p", "note", isNarrowed ? "None match." : advice),
        more
          ? h(
              "div",
              {},
              button(`Show more (${more} left)`, () => change(showMore)),
            )
          : null,
      );
    },
  );

const art = section(
  "Art",
  "art",
  pictureEntry,
  "Drop PNG, JPEG, WebP, TIFF or SVG files anywhere on this page. A cell names one by its file name.",
);
const fonts = section(
  "Fonts",
  "lines",
  fontEntry,
  "Drop a TTF, OTF or WOFF file here, then give its family name as a text's Font in the editor.",
);
const others = section("Sheets, templates and the rest", "lines", otherEntry, "Drop a sheet here.");

function draw() {
  const { files } = state;
  const { isNarrowed, moreArt, ...lists } = sectionsOf(state);
  fill(summary, `${count(files.length, "file")}, ${size(files.reduce((sum, file) => sum + file.bytes, 0))}`);
  errors.show(otherErrors(state));
  missing.show(missingOf(state));
  art.show({ files: lists.art, isNarrowed, more: moreArt });
  fonts.show({ files: lists.fonts, isNarrowed });
  others.show({ files: lists.others, isNarrowed });
}

/** @param {Project} project */
async function start({ decks }) {
  const files = await allFiles();
  const search = h("input", {
    type: "search",
    placeholder: "Search files",
    "aria-label": "Search files",
    oninput: () => change((now) => narrow(now, { search: search.value })),
  });
  fill(
    part("view"),
    h(
      "div",
      "toolbar",
      search,
      checkbox("Only unused", false, (onlyUnused) => change((now) => narrow(now, { onlyUnused }))),
      summary,
      button("Upload a folder", async () => upload(await choose({ webkitdirectory: true }))),
      button([icon("upload"), "Upload files"], async () => upload(await choose({ multiple: true })), "primary"),
    ),
    h("div", "stack", errors, missing, art, fonts, others),
  );
  change((now) => ({ ...now, decks, files }));
  guardLeaving(() => Object.keys(state.removals).length > 0);
  let inputs = "";
  follow((live) => {
    if (!live.busy) change((now) => ({ ...now, errors: errorsOf(live.faults) }));
    if (live.inputs !== inputs) refresh();
    inputs = live.inputs;
  });
}

await open(start);
