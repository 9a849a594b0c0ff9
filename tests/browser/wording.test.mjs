// Diagnostics in the page's own words, and the keys that mend them. It needs no browser.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { decksOf, remediesFor } from "../../assets/web/js/lib/remedies.js";
import { inPageWords } from "../../assets/web/js/lib/wording.js";

const hint = (text) => inPageWords({ code: "VALUE_INVALID", message: "", hint: text }).hint;

test("no hint in the server's source reaches the page with a flag, a route, a setting or JSON", () => {
  const source = new URL("../../src/", import.meta.url);
  const files = readdirSync(source, { recursive: true }).filter(
    (path) => path.endsWith(".rs") && !/^(cli|play)/.test(path),
  );
  const hints = files
    .flatMap((path) => [
      ...readFileSync(new URL(path, source), "utf8").matchAll(
        /hint(?:\(| = )\s*(?:format!\(\s*)?"((?:[^"\\]|\\.)*)"/gs,
      ),
    ])
    .map(([, text]) =>
      text
        .replace(/\\\n\s*/g, "")
        .replaceAll('\\"', '"')
        .replace(/(?<!\{)\{\w*\}/g, "x"),
    );
  assert.ok(hints.length > 100);
  const technical =
    /(^| )--[a-z]|curl|(GET|POST|PUT) \/|\b(server|limits|fetch|google)\.\w+_|changed_since|base_url|"\w+": /;
  assert.deepEqual(
    hints.map(hint).filter((text) => technical.test(text)),
    [],
  );
});

test("the advice that a user can follow stays, and their own words are left alone", () => {
  assert.equal(
    hint("Zip the folder again with no password, and send it with --data-binary."),
    "Zip the folder again with no password.",
  );
  assert.equal(hint("Use TintColor for a bitmap."), "Use “Tint colour” for a bitmap.");
  for (const own of ['Did you mean "FireBall"?', "Replace MyFont.ttf.", "Use {{CardName}} from docs.google.com."])
    assert.equal(hint(own), own);
  assert.equal(
    inPageWords({ code: "BACK_MISSING", message: '"cards-d1-r4-v1" has no back.' }).message,
    "card 4 has no back.",
  );
});

test("a remedy takes its value from the diagnostic", () => {
  const remedies = (code, text, more) =>
    remediesFor({ code, message: "", hint: text, ...more }).map(({ pointer, value, asks }) => [pointer, asks ?? value]);
  assert.deepEqual(remedies("ROWS_HIDDEN", ""), [
    ["/HiddenRows", "Skip"],
    ["/HiddenRows", "Print"],
  ]);
  assert.deepEqual(remedies("ENCODING_GUESSED", 'If that is right, add "Encoding": "EUC-KR" to it.'), [
    ["/Encoding", "EUC-KR"],
    ["/Encoding", "encoding"],
  ]);
  assert.deepEqual(remedies("TAB_UNKNOWN", "", { pointer: "/SheetId" }), [["/SheetId", "tab"]]);
  assert.deepEqual(remedies("TAB_UNKNOWN", "", { pointer: "/Lookups/0" }), []);
});

test("a remedy goes to the decks that read the tab, and not to their neighbours in the workbook", () => {
  const decks = ["Spells", "Items"].map((tab) => ({ deck: tab, template: `${tab}.deck.json`, file: "a.xlsx", tab }));
  const names = (fault) => decksOf(fault, decks).map(({ deck }) => deck);
  assert.deepEqual(names({ file: "a.xlsx", tab: "Items" }), ["Items"]);
  assert.deepEqual(names({ file: "a.xlsx", template: "Spells.deck.json" }), ["Spells"]);
  assert.deepEqual(names({ file: "costs.csv" }), ["Spells", "Items"]);
});
