// The panel of the selected element: what it is, what can be done to it, and its properties.

import { fill, h } from "../lib/dom.js";
import { choose } from "../lib/drop.js";
import { join, member, valueAt } from "../lib/pointer.js";
import { button, icon, iconButton } from "../lib/ui.js";
import { upload } from "../lib/upload.js";
import { duplicate, remove, reorder, siblingsOf } from "./commands.js";
import { designPanel } from "./design.js";
import { isObject, typeOf } from "./elements.js";
import { propertyForm } from "./form.js";

/** @import { Editor } from "./editor.js" */

/** @param {HTMLElement} holder @param {Editor} editor */
export function showInspector(holder, editor) {
  const { draft, schema, subject, selected } = editor;
  const { file, pointer } = selected;
  const element = valueAt(editor.top(file), pointer);
  const note = (/** @type {string} */ text) => fill(holder, h("p", "note", text));
  if (draft.files.get(file)?.faults.length) return note("The form is back as soon as the fault in the text is mended.");
  if (!editor.top(file)) return note(`This deck is drawn in ${file}. Change it in a drawing program, or in the text.`);
  if (!isObject(element)) return note("Click something on the card to change it.");

  const role = !pointer && file === subject.deck.file ? "card" : /^\/back$/i.test(pointer) ? "back" : "element";
  const constants = member(editor.top(subject.deck.file), "Constants");
  const context = {
    columns: subject.columns,
    resolve: (/** @type {string} */ text) =>
      text.replace(/\[\[([^[\]]+)\]\]/g, (_, name) => String(member(constants, name))),
  };
  /** @param {string} key @param {unknown} value */
  const onChange = (key, value) => {
    const at = join(pointer, key);
    return draft.edit(
      file,
      [value === undefined ? { op: "remove", pointer: at } : { op: "set", pointer: at, value }],
      `form ${at}`,
    );
  };

  const siblings = siblingsOf(editor);
  const tools = siblings && [
    Object.assign(
      iconButton("up", "Send backward", () => reorder(editor, -1)),
      { disabled: siblings.index === 0 },
    ),
    Object.assign(
      iconButton("down", "Bring forward", () => reorder(editor, 1)),
      { disabled: siblings.index === siblings.entries.length - 1 },
    ),
    iconButton("copy", "Duplicate", () => duplicate(editor)),
    iconButton("trash", "Remove", () => remove(editor)),
  ];
  const title = { card: "Card", back: "Back", element: typeOf(element) }[role];
  const art =
    /^image$/i.test(title) &&
    button([icon("upload"), "Upload art"], async () => upload(await choose({ multiple: true, accept: "image/*" })));
  const [first, ...rest] = propertyForm(schema, element, role, context, onChange);
  const focused = holder.contains(document.activeElement) && document.activeElement;
  fill(
    holder,
    role !== "element" && designPanel(editor),
    h("div", "row apart", h("h2", {}, title), h("div", "tools", tools)),
    file !== subject.deck.file && h("p", "note", `In ${file}`),
    editor.fitNote,
    first,
    art,
    rest,
  );
  if (focused)
    /** @type {HTMLElement | null} */ (
      document.getElementById(focused.id) ??
        [...holder.querySelectorAll("button")].find((one) => one.title === focused.ariaLabel)
    )?.focus();
}
