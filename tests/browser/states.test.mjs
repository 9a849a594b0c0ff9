// The changes of the views' states. They need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as connect from "../../assets/web/js/connect/state.js";
import * as editor from "../../assets/web/js/editor/state.js";
import { forgetting, recorded, travelled } from "../../assets/web/js/editor/steps.js";
import * as files from "../../assets/web/js/files/state.js";
import * as gallery from "../../assets/web/js/gallery/state.js";
import { boxOf } from "../../assets/web/js/lib/proportion.js";
import * as unsaved from "../../assets/web/js/lib/unsaved.js";
import * as print from "../../assets/web/js/print/state.js";

const error = (message, more) => ({ severity: "error", code: "VALUE_INVALID", message, ...more });
const address = (text) => new URLSearchParams(text);

test("a setting shows the user's value until it is stored, and a late answer does not undo a newer one", () => {
  const stored = unsaved.read(unsaved.NO_SETTINGS, { "/A": 1 });
  const twice = unsaved.changed(unsaved.changed(stored, "/A", 2), "/A", 3);
  for (const late of [unsaved.saved(twice, "/A", 2), unsaved.refused(twice, "/A", 2, []), unsaved.read(twice, {})])
    assert.deepEqual([unsaved.shownValue(late, "/A"), unsaved.isSaving(late)], [3, true]);
  assert.deepEqual(unsaved.saved(twice, "/A", 3), { stored: { "/A": 3 }, changes: {} });
  assert.equal(unsaved.shownValue(unsaved.changed(stored, "/A", undefined), "/A"), undefined);
});

test("a cut network marks what is on its way, and leaves a refusal as it is", () => {
  const both = unsaved.changed(unsaved.changed(unsaved.NO_SETTINGS, "/A", 1), "/B", 2);
  const { changes } = unsaved.cutOff(unsaved.refused(both, "/A", 1, [error("No.")]));
  assert.deepEqual([changes["/A"].status, changes["/B"].status], ["refused", "waiting"]);
});

test("the gallery's choice survives its address, and only finished tests are asked for", () => {
  let state = gallery.choose(gallery.begin(address("")), { sort: "Cost", deck: "spells" });
  for (const one of [{ column: "Type" }, { column: "Cost", is: "1" }, { column: "Cost", is: "" }])
    state = gallery.testCells(state, one);
  assert.deepEqual(gallery.begin(address(gallery.addressOf(state.choice))).choice, state.choice);
  assert.equal(gallery.queryOf(state).cells, '[{"column":"Cost","is":""}]');
  assert.deepEqual(gallery.begin(address("cells=7")).choice.cells, []);
  assert.deepEqual([gallery.showAll(state).choice.cells, gallery.showAll(state).choice.sort], [[], "Cost"]);
});

test("the gallery gives up a choice that is gone, but not on the word of an outdated listing", () => {
  const state = { ...gallery.begin(address("deck=cards&edition=old&sort=Cost&tag=rare")), job: "2" };
  const page = { decks: ["cards"], editions: [{ name: null }], groups: [], tags: ["rare"], columns: [] };
  const listing = { job: "2", query: gallery.queryOf(state), page };
  const { deck, edition, sort, tag } = gallery.listed(state, listing).choice;
  assert.deepEqual([deck, edition, sort, tag], ["cards", "", "", "rare"]);
  const outdated = gallery.listed(state, { ...listing, job: "1" });
  assert.deepEqual([outdated.choice, gallery.isListed(outdated)], [state.choice, false]);
});

test("pieces share a scale, which a very small one exceeds", () => {
  assert.deepEqual(boxOf([50, 100], [50, 100], 200), [200, 400]);
  assert.deepEqual(boxOf([25, 25], [50, 100], 200), [100, 100]);
  assert.deepEqual(boxOf([10, 10], [500, 500], 200), [50, 50]);
  assert.deepEqual(boxOf([10, 100], [10, 100], 200), [40, 400]);
});

test("files are found by path or family, and each missing one is named once", () => {
  const paths = ["art/fox.png", "art/old.png", "fonts/a.ttf", "cards.svg"];
  const state = {
    ...files.FIRST,
    files: paths.map((path) => ({ path })),
    decks: [{ name: "cards", file: "cards.svg" }],
    families: { "fonts/a.ttf": ["Cinzel"] },
    usage: { unused: ["art/old.png"], missing: [error("No eel."), error("No eel.")] },
    errors: [error("No eel."), error("Broken.")],
  };
  const pathsIn = (section) => section.map(({ path }) => path).join();
  const shown = (one) => ["art", "fonts", "others"].map((kind) => pathsIn(files.sectionsOf(one)[kind]));
  assert.deepEqual(shown(state), ["art/fox.png,art/old.png", "fonts/a.ttf", "cards.svg"]);
  assert.deepEqual(shown(files.narrow(state, { search: "CINZ" })), ["", "fonts/a.ttf", ""]);
  assert.deepEqual(shown(files.narrow(state, { onlyUnused: true })), ["art/old.png", "", ""]);
  assert.deepEqual([files.missingOf(state).length, files.otherErrors(state)], [1, [error("Broken.")]]);
  const gone = files.removed(files.markRemoval(state, "art/old.png", "waiting"), "art/old.png");
  assert.deepEqual([shown(gone)[0], gone.removals], ["art/fox.png", {}]);
});

test("Print forgets what it knew of another part, and drops an answer that comes late", () => {
  const cards = { ...print.offer(print.begin(address("deck=cards&edition=de")), ["cards", "tokens"], null), sheet: {} };
  assert.deepEqual(cards.part, { deck: "cards", edition: "de" });
  const tokens = print.choose(cards, { deck: "tokens" });
  assert.equal(print.answered(tokens, cards.part, { sheet: {} }).sheet, null);
  assert.deepEqual(print.offer(tokens, ["cards"], ["en"]).part, { deck: "", edition: "" });
});

test("a printed deck is up to date only by the newest render of a recent reading", () => {
  const live = { busy: false, latest: "2", current: true, read_fault: null };
  const verdict = (more, isRecent = true) =>
    print.verdictOf({ live: more && { ...live, ...more }, comparison: { job: "2" } }, isRecent);
  assert.deepEqual(
    [
      verdict({}),
      verdict({}, false),
      verdict(null),
      verdict({ latest: "3" }),
      verdict({ current: false }),
      verdict({ read_fault: {} }),
    ],
    ["current", "aged", "offline", "comparing", "failed", "unread"],
  );
});

test("a refused link is forgotten once the deck has another sheet", () => {
  const sheets = [{ deck: "cards", source: "cards.csv" }];
  const refused = connect.requested(connect.withSheets(connect.FIRST, sheets), "cards", "refused", [error("No.")]);
  assert.equal(connect.withSheets(refused, sheets).requests.cards.status, "refused");
  assert.deepEqual(connect.withSheets(refused, [{ deck: "cards", source: "other.csv" }]).requests, {});
});

test("the editor steps round its cards, and falls back to the first when its own is gone", () => {
  const outline = (...ids) => ({ items: ids.map((id) => ({ id })) });
  const state = editor.withOutline(
    editor.begin([{ name: "cards", file: "c" }], address("item=b&edition=de")),
    outline("a", "b"),
  );
  assert.deepEqual([editor.step(state, 1).face.item, editor.withOutline(state, outline("c")).face.item], ["a", "c"]);
  assert.equal(editor.withEditions(state, ["en"]).face.edition, "");
  assert.equal(editor.previewFailed(state, [error("Gone.", { code: "ITEM_UNKNOWN" })]).face.item, null);
});

test("a field is refused for any new error, but in a broken template only for its own", () => {
  const faults = [error("Own.", { pointer: "/Children/1/color" }), error("Other.", { pointer: "/Children/1/ColorB" })];
  const errors = (isStale) =>
    editor.errorsOfValue({ isStale }, faults, ["/Children/1/Color"]).map(({ message }) => message);
  assert.deepEqual([errors(false), errors(true)], [["Own.", "Other."], ["Own."]]);
  assert.deepEqual(editor.judged(editor.judged({ refusals: {} }, "form /X", faults), "form /X", []).refusals, {});
});

test("quick edits of one kind are one step, which undo ends and others' changes erase", () => {
  const step = (before, after, at) => ({ file: "f", before, after, kind: "text", at });
  const run = [step("a", "b", 0), step("b", "c", 100)].reduce(recorded, { done: [], undone: [] });
  assert.deepEqual(run.done, [step("a", "c", 100)]);
  assert.equal(recorded(run, step("c", "d", 9000)).done.length, 2);
  assert.equal(recorded(travelled(travelled(run, "done"), "undone"), step("c", "d", 200)).done.length, 2);
  assert.deepEqual(forgetting(run, "f"), { done: [], undone: [] });
});
