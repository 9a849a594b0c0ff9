// What the editor shows beside the templates' texts, and how that changes.

/** @import { Deck, Diagnostic, Outline, Preview, RowPage } from "../lib/types.js" */
/** @import { Place } from "./elements.js" */

/** @typedef {{edition: string, item: string | null, side: string, guides: boolean}} Face Which one is on the stage. */

/**
 * @typedef {object} State
 * @property {Deck[]} decks
 * @property {Deck} deck
 * @property {string[]} editions
 * @property {Face} face
 * @property {number} picks How often the user has turned to another face.
 * @property {Outline} outline
 * @property {RowPage | null} sheet Holds the item's row.
 * @property {Place} selected
 * @property {Preview | null} preview The last one that could be drawn.
 * @property {boolean} isStale Whether that is older than the text.
 * @property {Diagnostic[]} faults
 * @property {[number, number]} cardSize
 * @property {Record<string, Diagnostic[]>} refusals Why a field's value is not in the template, by the kind of its edit.
 */

/** @param {Deck[]} decks @param {URLSearchParams} address @returns {State} */
export function begin(decks, address) {
  const deck = decks.find(({ name, file }) => name === address.get("deck") || file === address.get("file")) ?? decks[0];
  const side = address.get("side") === "back" ? "back" : "front";
  return {
    decks,
    deck,
    editions: [],
    face: { edition: address.get("edition") ?? "", item: address.get("item"), side, guides: address.has("guides") },
    picks: 0,
    outline: { has_back: false, file: null, tab: null, items: [] },
    sheet: null,
    selected: { file: deck.file, pointer: "" },
    preview: null,
    isStale: false,
    faults: [],
    cardSize: [63, 88],
    refusals: {},
  };
}

/** @param {State} state */
export const addressOf = ({ deck, face }) => ({
  deck: deck.name,
  edition: face.edition,
  item: face.item,
  side: face.side === "back" ? "back" : "",
  guides: face.guides ? "on" : "",
  file: "",
  pointer: "",
});

/** @param {State} state */
export const positionOf = ({ outline, face }) =>
  Math.max(
    0,
    outline.items.findIndex(({ id }) => id === face.item),
  );

/** @param {State} state */
export const columnsOf = ({ sheet }) => sheet?.header.map(({ text }) => text).filter(Boolean) ?? [];

/** @param {State} state @param {Partial<Face>} face @returns {State} */
export const turnTo = (state, face) => ({ ...state, face: { ...state.face, ...face }, picks: state.picks + 1 });

/** The last card is followed by the first. @param {State} state @param {number} by */
export function step(state, by) {
  const { items } = state.outline;
  return items.length
    ? turnTo(state, { item: items[(positionOf(state) + by + items.length) % items.length].id })
    : state;
}

/** @param {State} state @param {string[]} editions @returns {State} */
export function withEditions(state, editions) {
  const edition = editions.includes(state.face.edition) ? state.face.edition : "";
  return { ...state, editions, face: { ...state.face, edition } };
}

/** An item that is gone gives way to the first. @param {State} state @param {Outline} outline @returns {State} */
export function withOutline(state, outline) {
  const item = outline.items[positionOf({ ...state, outline })]?.id ?? state.face.item;
  return { ...state, outline, face: { ...state.face, item } };
}

/** @param {State} state @param {Preview} preview @returns {State} */
export function previewed(state, preview) {
  const [x, y, width, height] = preview.area;
  return { ...state, preview, faults: preview.diagnostics, isStale: false, cardSize: [width + 2 * x, height + 2 * y] };
}

/** An edit can take the item or the edition away, and then the first is shown. @param {State} state @param {Diagnostic[]} faults @returns {State} */
export function previewFailed(state, faults) {
  const [{ code }] = faults;
  const gone = code === "ITEM_UNKNOWN" ? { item: null } : code === "OPTION_INVALID" ? { edition: "" } : {};
  return { ...state, faults, isStale: true, face: { ...state.face, ...gone } };
}

/**
 * The errors for which a field's value is refused. While the template has another error, only those at the field are
 * known to be its own.
 * @param {State} state
 * @param {Diagnostic[]} faults Of a preview with that value.
 * @param {string[]} pointers Where the value goes.
 */
export function errorsOfValue({ isStale }, faults, pointers) {
  const isAtField = (/** @type {Diagnostic} */ { pointer = "" }) =>
    pointers.some((own) => `${pointer}/`.toLowerCase().startsWith(`${own}/`.toLowerCase()));
  const errors = faults.filter(
    ({ severity, code }) => severity === "error" && !/^(ITEM_UNKNOWN|BACK_MISSING)$/.test(code),
  );
  return isStale ? errors.filter(isAtField) : errors;
}

/** @param {State} state @param {string} kind @param {Diagnostic[]} errors None if the value is taken. @returns {State} */
export function judged(state, kind, errors) {
  const others = Object.entries(state.refusals).filter(([other]) => other !== kind);
  return { ...state, refusals: Object.fromEntries(errors.length ? [...others, [kind, errors]] : others) };
}

/** What is said beside Save. @param {{isCutOff: boolean, hasUnsaved: boolean, hasRefused: boolean}} facts */
export function savingWords({ isCutOff, hasUnsaved, hasRefused }) {
  if (isCutOff) return "Not saved. Trying again…";
  if (hasUnsaved) return "Unsaved";
  return hasRefused ? "Saved, but for what is marked" : "Saved";
}
