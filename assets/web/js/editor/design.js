// The design's settings: its colours, fonts and words, which the template keeps as constants.

import { faultsOf, get } from "../lib/api.js";
import { readRows } from "../lib/cells.js";
import { fill, h } from "../lib/dom.js";
import { join, member } from "../lib/pointer.js";
import { base } from "../lib/project.js";
import { select } from "../lib/ui.js";
import { hex } from "./controls.js";
import { colourEdits, colourName, newValues, paletteOf, settingsOf } from "./settings.js";

/** @import { Editor } from "./editor.js" */
/** @import { Setting } from "./settings.js" */

const ROWS_PER_PAGE = 1000;
/** A column with more new values than this is no longer one of types. */
const MOST_NEW_TYPES = 24;
const FITS = /** @type {[string, string][]} */ ([
  ["Cover", "Fill the frame"],
  ["Contain", "Show all of it"],
]);

const isFont = (/** @type {Setting} */ { key }) => /^font$/i.test(key);
/** A picker would drop a colour's transparency, and a word such as "gold" may be meant as text. @param {Setting} setting */
const isColour = ({ key, value }) =>
  /^#([\da-f]{3}){1,2}$/i.test(String(value)) ||
  (/color$|^background$/i.test(key) && /^(?!transparent$)[a-z]+$/i.test(String(value)));

/** Nothing for a template with no constants. @param {Editor} editor */
export function designPanel(editor) {
  const { draft, subject } = editor;
  const { file } = subject.deck;
  const settings = settingsOf(editor.top(file));
  if (!settings.length) return null;

  /** @param {string} name */
  const setter = (name) => (/** @type {unknown} */ value) =>
    draft.edit(file, [{ op: "set", pointer: join("/Constants", name), value }], `form setting ${name}`);
  const colours = settings.filter(isColour).map(({ name, value }) => picker(name, String(value), setter(name)));
  const others = settings.filter((setting) => !isColour(setting));
  const fonts = others.filter(isFont).map(({ name, value }) => fontMenu(name, String(value), setter(name)));
  const rest = others.filter((setting) => !isFont(setting)).map((setting) => plain(setting, setter(setting.name)));
  const newTypes = h("div", { class: "stack tight", hidden: true });
  const panel = h(
    "section",
    { class: "design stack", "aria-label": "Design settings" },
    h("h2", {}, "Design settings"),
    colours.length > 0 && h("div", "swatches", colours),
    newTypes,
    others.length > 0 &&
      h(
        "div",
        "properties",
        fonts.map(({ element }) => element),
        rest,
      ),
  );

  /** @param {string[]} own The project's families. */
  const offerFonts = (own) => {
    const builtIn = editor.schema.$defs.TextElement.properties.Font.anyOf[0].examples;
    for (const menu of fonts) menu.offer([...own, ...builtIn]);
  };
  offerFonts([]);
  // The Row tab and other pages change the sheet while the panel is out of sight.
  const watcher = new IntersectionObserver(async (changes) => {
    if (!panel.isConnected) return watcher.disconnect();
    if (!changes.at(-1)?.isIntersecting) return;
    if (fonts.length) offerFonts(await projectFamilies());
    await showNewTypes(newTypes, editor);
  });
  watcher.observe(panel);
  return panel;
}

const idOf = (/** @type {string} */ name) => `setting-${encodeURIComponent(name)}`;

/** @param {string} name @param {string} colour @param {(colour: string) => unknown} onChange */
function picker(name, colour, onChange) {
  const input = h("input", { type: "color", id: idOf(name), value: hex(colour), oninput: () => onChange(input.value) });
  return h("div", "swatch", input, h("label", { for: input.id }, name));
}

/** @param {string} name @param {HTMLElement} input @param {string} [kind] */
const labelled = (name, input, kind = "") => h("div", `property ${kind}`, h("label", { for: input.id }, name), input);

/** @param {string} name @param {string} family @param {(family: string) => unknown} onChange */
function fontMenu(name, family, onChange) {
  const menu = select([family], family, onChange, { id: idOf(name) });
  /** @param {string[]} families */
  const offer = (families) => {
    const chosen = menu.value;
    const all = [...new Set([...families, family, chosen])];
    fill(
      menu,
      all.map((value) => h("option", { value, selected: value === chosen }, value)),
    );
  };
  return { element: labelled(name, menu, "wide"), offer };
}

/** @param {Setting} setting @param {(value: unknown) => unknown} onChange */
function plain({ name, key, value }, onChange) {
  const id = idOf(name);
  if (/^fit$/i.test(key) && FITS.some(([fit]) => fit === value))
    return labelled(name, select(FITS, String(value), onChange, { id }));
  const input = h("input", { id, value: String(value), autocomplete: "off" });
  input.addEventListener("input", () => {
    const isNumber = typeof value === "number" && input.value.trim() !== "" && Number.isFinite(Number(input.value));
    onChange(isNumber ? Number(input.value) : input.value);
  });
  return labelled(name, input);
}

/** While the files have errors there are none to offer. The preview tells of those. @returns {Promise<string[]>} */
async function projectFamilies() {
  return Object.values(await get(`${base}/fonts`).catch((error) => faultsOf(error) && {})).flat();
}

/** @param {string} deck @param {string} column */
async function cellsOf(deck, column) {
  /** @type {string[]} */
  const cells = [];
  for (;;) {
    const page = await readRows({ deck, offset: cells.length, limit: ROWS_PER_PAGE });
    const at = page.header.findIndex(({ text }) => text.toLowerCase() === column.toLowerCase());
    if (at < 0) return cells;
    cells.push(...page.rows.map((row) => row[at].text));
    if (!page.rows.length || cells.length >= page.total) return cells;
  }
}

/** Offers a colour for each type that the sheet has gained. @param {HTMLElement} holder @param {Editor} editor */
async function showNewTypes(holder, editor) {
  const { file, name: deck } = editor.subject.deck;
  const palette = paletteOf(editor.top(file));
  if (!palette) return;
  const cells = await cellsOf(deck, palette.column).catch((error) => faultsOf(error) && []);
  const fallback = String(member(member(editor.top(file), "Constants"), palette.fallback));
  const unshown = newValues(palette, cells).filter((value) => !document.getElementById(idOf(colourName(value))));
  const added = unshown.slice(0, MOST_NEW_TYPES).map((value) => {
    /** @param {string} colour */
    const give = (colour) =>
      editor.draft.edit(file, () => colourEdits(editor.top(file), value, colour), `form setting ${colourName(value)}`);
    return picker(colourName(value), fallback, give);
  });
  if (!added.length) return;
  if (holder.hidden) {
    const note = `New in the column ${palette.column}. Each has the ${palette.fallback.toLowerCase()} until you pick one.`;
    fill(holder, h("p", "note", note), h("div", "swatches"));
    holder.hidden = false;
  }
  holder.lastElementChild?.append(...added);
}
