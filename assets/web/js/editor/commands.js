// The changes that gestures and buttons make to the template.

import { Problem } from "../lib/api.js";
import { join, member, parentOf, valueAt } from "../lib/pointer.js";
import { childrenAt, faceToShow, isObject, newElement, sideAt } from "./elements.js";
import { placement } from "./geometry.js";

/** @import { Box, Placed } from "../lib/types.js" */
/** @import { Place } from "./elements.js" */
/** @import { Editor } from "./editor.js" */

/** The selected element's list and its place in that. Null for what is in no list. @param {Editor} editor */
export function siblingsOf(editor) {
  const { file, pointer } = editor.selected;
  const list = parentOf(pointer);
  const entries = pointer ? valueAt(editor.top(file), list) : null;
  return Array.isArray(entries)
    ? { file, pointer, list, entries, index: Number(pointer.slice(list.length + 1)) }
    : null;
}

/** @param {Editor} editor @param {string} type @param {string} source */
export async function add(editor, type, source) {
  const { file } = editor.subject.deck;
  const top = editor.top(file);
  const list = childrenAt(top, sideAt(top, editor.subject.side));
  const index = valueAt(top, list)?.length ?? 0;
  const shown = type === "Card" ? faceToShow(editor.state, Boolean(member(top, "Back"))) : {};
  if (!shown) {
    const message = "A card cannot show itself. Add a back or another deck first.";
    throw new Problem(422, [{ severity: "error", code: "REFERENCE_CYCLE", message }]);
  }
  const value = { ...newElement(type, source, ...editor.state.cardSize), ...shown };
  await editor.draft.edit(file, [{ op: "set", pointer: join(list, "-"), value }]);
  await editor.select({ file, pointer: join(list, index) });
}

/** @param {Editor} editor */
export function addBack({ draft, subject }) {
  const title = {
    Type: "Text",
    Source: subject.deck.name,
    FontSize: 20,
    Style: "Bold",
    Color: "white",
    Align: "Center",
    VAlign: "Middle",
  };
  return draft.edit(subject.deck.file, [
    { op: "set", pointer: "/Back", value: { Background: "#2b2b4d", Children: [title] } },
  ]);
}

/** @param {Editor} editor */
export async function remove(editor) {
  const at = siblingsOf(editor);
  if (!at) return;
  await editor.select(null);
  await editor.draft.edit(at.file, [{ op: "remove", pointer: at.pointer }]);
}

/** @param {Editor} editor */
export async function duplicate(editor) {
  const at = siblingsOf(editor);
  if (!at) return;
  await editor.draft.edit(at.file, [{ op: "set", pointer: join(at.list, "-"), value: at.entries[at.index] }]);
  await editor.select({ file: at.file, pointer: join(at.list, at.entries.length) });
}

/** @param {Editor} editor @param {number} by */
export async function reorder(editor, by) {
  const at = siblingsOf(editor);
  if (at?.entries[at.index + by] === undefined || !at) return;
  const other = join(at.list, at.index + by);
  await editor.draft.edit(at.file, [{ op: "swap", pointer: at.pointer, with: other }]);
  await editor.select({ file: at.file, pointer: other });
}

let gestures = Promise.resolve();
let gestureCount = 0;

/** Each gesture starts from the preview of the one before. @param {Editor} editor @param {Place} place @param {Box} to */
export function reshape(editor, { file, pointer }, to) {
  const kind = `gesture ${gestureCount++}`;
  /** @returns {Promise<boolean>} Whether the element is sure to be there now. */
  const move = async () => {
    await editor.draft.open(file);
    const [placed, element] = [editor.stage.chosen(), valueAt(editor.top(file), pointer)];
    if (placed?.pointer !== pointer || !isObject(element) || editor.state.isStale) return true;
    const { edits, isExact } = placement(element, pointer, { from: placed.box, to, parent: parentBox(editor, placed) });
    await editor.draft.edit(file, edits, kind);
    await editor.refresh();
    return isExact;
  };
  const run = async () => void ((await move()) || (await move()));
  return (gestures = gestures.then(run, run));
}

/** @param {Editor} editor @param {Placed} child @returns {Box} */
function parentBox({ state: { preview, cardSize } }, child) {
  const earlier = preview?.elements.slice(0, preview.elements.indexOf(child)) ?? [];
  return (
    earlier.findLast(({ file, pointer }) => file === child.file && child.pointer.startsWith(`${pointer}/`))?.box ?? [
      0,
      0,
      ...cardSize,
    ]
  );
}
