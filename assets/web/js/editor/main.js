// One card beside its template and its row.

import { get } from "../lib/api.js";
import { asked, fill, guardLeaving, h, latest, part } from "../lib/dom.js";
import { follow } from "../lib/live.js";
import { member } from "../lib/pointer.js";
import { load, noDeck, open } from "../lib/project.js";
import { untilReached } from "../lib/retry.js";
import { button, icon } from "../lib/ui.js";
import { add } from "./commands.js";
import { Editor } from "./editor.js";
import { askForElement } from "./layers.js";

/** @param {import("../lib/types.js").Project} project */
async function start(project) {
  const { decks } = project;
  if (!decks.length) return fill(part("view"), noDeck());
  const editor = new Editor(decks, await get("/schema/deck.json"));
  const { subject, draft } = editor;
  const adder = button(
    [icon("plus"), "Add"],
    () => askForElement(subject.columns, (type, source) => add(editor, type, source)),
    "small",
  );
  const [file, pointer] = [asked().get("file"), asked().get("pointer")];

  editor.showTab("properties");
  fill(
    part("view"),
    h(
      "section",
      { class: "elements", "aria-label": "Elements" },
      h("div", "row apart", h("h2", {}, "Elements"), adder),
      editor.layers,
    ),
    h(
      "section",
      { class: "canvas", "aria-label": "Preview" },
      h("div", "bar", subject.element, editor.saving.element),
      editor.stage.element,
      editor.faultPanel,
    ),
    h("section", { class: "inspector", "aria-label": "Template and row" }, editor.tabs, Object.values(editor.panels)),
  );
  await Promise.all([draft.open(subject.deck.file), editor.loadOutline()]);
  const top = editor.top(subject.deck.file);
  adder.hidden = !/\.json$/i.test(subject.deck.file) || Boolean(member(top, "SvgFile"));
  editor.stage.element.classList.toggle("fixed", adder.hidden);
  await Promise.all([editor.select(null), editor.refresh(), editor.loadRow()]);
  const linked = editor.state.faults.find((fault) => (pointer ? fault.pointer === pointer : fault.line));
  if (file && project.files.some(({ path }) => path === file))
    await editor.reveal(linked ?? { severity: "warning", code: "", message: "", file, pointer: pointer ?? "" });

  guardLeaving(() => draft.isDirty || editor.row.hasUnsaved());
  const catchUp = latest(async () => {
    const [{ files, decks: now }] = await Promise.all([untilReached(load), editor.loadOutline()]);
    editor.change((state) => ({ ...state, decks: now }));
    await draft.catchUp(files);
    await Promise.all([editor.refresh(), editor.loadRow()]);
  });
  let seen = project.updated_at;
  follow((state) => {
    if (state.inputs !== seen) catchUp();
    seen = state.inputs;
  });
}

await open(start);
