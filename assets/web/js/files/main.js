// The project's files: which there are, which no card uses, and which the cards lack.

import { call, faultsOf, get } from "../lib/api.js";
import { fill, h, latest, part } from "../lib/dom.js";
import { acceptDrops, choose } from "../lib/drop.js";
import { faultList } from "../lib/faults.js";
import { follow } from "../lib/live.js";
import { allFiles, base, fileUrl, load, open, viewUrl, writeFile } from "../lib/project.js";
import { button, checkbox, dialog, icon, iconButton, panel, toast } from "../lib/ui.js";
import { fileName, isFont, isImage, isSheet, upload } from "../lib/upload.js";
import { count, size } from "../lib/words.js";

/** @import { Diagnostic, Project, ProjectFile } from "../lib/types.js" */

/** More would load the art of a huge deck at its full size. */
const SHOWN_AT_ONCE = 60;

/** @param {Project} project */
async function start(project) {
  let stored = await allFiles();
  /** @type {{unused: string[], missing: Diagnostic[]}} */
  let usage = { unused: [], missing: [] };
  let [onlyUnused, shown] = [false, SHOWN_AT_ONCE];
  const [lists, summary] = [h("div", "stack"), h("p", "note summary")];
  const search = h("input", {
    type: "search",
    placeholder: "Search files",
    "aria-label": "Search files",
    oninput: () => show(),
  });

  /** @param {ProjectFile} file */
  function tools({ path, hash }) {
    const replace = async () => {
      const [picked] = await choose({ accept: path.slice(path.lastIndexOf(".")) });
      if (picked) toast(`Replaced ${(await writeFile(path, picked[1], hash)).path}.`);
    };
    const submit = () => call("DELETE", fileUrl(path), { headers: { "If-Match": `"${hash}"` } });
    const warning = h(
      "p",
      {},
      usage.unused.includes(path) ? "No card uses it." : "Cards that use it will lack it. This cannot be undone.",
    );
    const remove = () => dialog(`Remove ${fileName(path)}?`, warning, { action: "Remove", danger: true, submit });
    return h(
      "div",
      "tools",
      iconButton("upload", `Replace ${path}`, replace),
      iconButton("trash", `Remove ${path}`, remove),
    );
  }

  const flag = (/** @type {ProjectFile} */ { path }) => usage.unused.includes(path) && h("span", "pill warn", "Unused");
  const link = (/** @type {ProjectFile} */ file, /** @type {string} */ text) =>
    h("a", { href: file.url, download: fileName(file.path), title: file.path }, text);

  /** @param {ProjectFile} file */
  function picture(file) {
    // Most browsers cannot show a TIFF.
    const image = /\.tiff?$/i.test(file.path)
      ? h("span", "note", "TIFF")
      : h("img", { src: `${file.url}?${file.hash.slice(0, 12)}`, alt: "", loading: "lazy" });
    return h(
      "li",
      {},
      h("div", "picture", image, flag(file)),
      link(file, fileName(file.path)),
      h("div", "row apart note", size(file.bytes), tools(file)),
    );
  }

  /** @param {ProjectFile} file */
  function line(file) {
    const deck = project.decks.find((one) => one.file === file.path)?.name;
    const view = deck ? viewUrl("editor", { deck }) : isSheet(file.path) && viewUrl("data", { file: file.path });
    const opener = view && h("a", { class: "button small", href: view, "aria-label": `Open ${file.path}` }, "Open");
    return h(
      "li",
      {},
      h("span", "grow", link(file, file.path)),
      flag(file),
      h("span", "note", size(file.bytes)),
      opener,
      tools(file),
    );
  }

  function show() {
    const words = search.value.toLowerCase();
    const files = stored.filter(
      ({ path }) => path.toLowerCase().includes(words) && (!onlyUnused || usage.unused.includes(path)),
    );
    const [art, fonts] = [files.filter(({ path }) => isImage(path)), files.filter(({ path }) => isFont(path))];
    const others = files.filter(({ path }) => !isImage(path) && !isFont(path));
    const none = (/** @type {string} */ advice) => h("p", "note", words || onlyUnused ? "None match." : advice);
    const more =
      art.length > shown &&
      h(
        "div",
        {},
        button(`Show more (${art.length - shown} left)`, () => ((shown += SHOWN_AT_ONCE), show())),
      );
    const missing =
      usage.missing.length > 0 &&
      h(
        "section",
        "banner warn",
        h("h2", {}, `Missing: ${count(usage.missing.length, "file")}`),
        faultList(usage.missing),
      );
    fill(summary, `${count(stored.length, "file")}, ${size(stored.reduce((sum, file) => sum + file.bytes, 0))}`);
    fill(
      lists,
      missing,
      panel(
        "Art",
        art.length
          ? h("ul", "art", art.slice(0, shown).map(picture))
          : none("Drop PNG, JPEG, WebP, TIFF or SVG files anywhere on this page. A cell names one by its file name."),
        more,
      ),
      panel(
        "Fonts",
        fonts.length
          ? h("ul", "lines", fonts.map(line))
          : none("Drop a TTF, OTF or WOFF file here, then type its family name as a text's Font. Lato is built in."),
      ),
      panel(
        "Sheets, templates and the rest",
        others.length ? h("ul", "lines", others.map(line)) : none("Drop a sheet here."),
      ),
    );
  }

  const refresh = latest(async () => {
    [project, stored] = await Promise.all([load(), allFiles()]);
    show();
    // While the project has errors, nothing is known to be unused.
    const unknown = { unused: [], missing: [] };
    usage = project.decks.length ? await get(`${base}/usage`).catch((error) => faultsOf(error) && unknown) : unknown;
    show();
  });

  const uploader = button(
    [icon("upload"), "Upload files"],
    async () => upload(await choose({ multiple: true })),
    "primary",
  );
  fill(
    part("view"),
    h(
      "div",
      "toolbar",
      search,
      checkbox("Only unused", false, (on) => ((onlyUnused = on), show())),
      summary,
      uploader,
    ),
    lists,
  );
  show();
  acceptDrops(upload);
  let revision = "";
  follow((state) => {
    if (state.updated_at !== revision) refresh();
    revision = state.updated_at;
  });
}

await open(start);
