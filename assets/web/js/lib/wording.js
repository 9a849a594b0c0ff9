// The server words a diagnostic for all who use it, with the keys, flags and routes that mend it. The page says it in
// terms of its own controls.

import { spaced } from "./words.js";

/** @import { Diagnostic } from "./types.js" */

const ASK_OPERATOR = "Whoever runs this server can";

/** Each is tried on the message and on the hint. @type {[RegExp, string][]} */
const REWRITES = [
  [/^Add "HiddenRows".*/, "Say whether hidden rows make cards."],
  [
    /^If that is right, add "Encoding".*/,
    "Say whether that word is right. Saving the sheet as CSV UTF-8 settles it too.",
  ],
  [/If the template has Encoding, it may be wrong\./, "Or the wrong encoding was chosen."],
  [/; Encoding names another\./, "."],
  [/^Encoding is (\S+), but the file is not in that encoding\./, "The file is not in the encoding $1."],
  [/or name another\.$/, "or choose another."],
  [/; SheetId chooses another: /, ". The others are "],
  [/, counted from 0,/, ""],
  [/^Remove SheetId, or use/, "Read the whole file, or use"],
  [
    /^Open the tab, use its address as SheetFile.*/,
    "Link the tab's own address under Connect, or give it a shorter title.",
  ],
  [/^Add "Copies":.*/, "Say whether it should."],
  [/^Add "CsvSeparator": (".*") to the template, or/, "Split the cells at $1, or"],
  [/HeaderRow says which row is the header\./, "Or choose another row as the header."],
  [/^HeaderRow is (\d+), but that row is blank\./, "Row $1 was chosen as the header, but it is blank."],
  [/^Give the element "Bleed": true,/, "In the editor, set the element's Bleed to Yes,"],
  [/^Use fewer Columns or Rows.*/, "Under Print, choose larger paper, or less margin, gap or bleed."],
  [/share print\.pdf but differ in (\w+), which belongs in project\.json\./, "share one PDF but differ in its $1."],
  [/^Set "Pdf":.*/, "It must be the same for all decks."],
  [/^Set SizeMM to one of those.*/, "Give the card one of those sizes in the editor, or choose another deck."],
  [/^Upload the images in .* as base_url\..*/, `${ASK_OPERATOR} give it an address that other players can reach.`],
  [/^(Name a sheet with SheetFile.*|Give its template a SheetFile\.)/, "Link a sheet under Connect, or drop one here."],
  [/^Add a template named .*/, "Drop a sheet here to make one."],
  [/^Add the file to the project\./, "Drop the file on this page."],
  [/, or rename one of the files\./, ", or remove one of them under Files."],
  [/, or name it in the template's KeepRows/, ""],
  [/^Give the template a Back\./, "Add one in the editor."],
  [/, and send it with --data-binary/, ""],
  [/ \(limits\.\w+\)/, ""],
  [/, or raise limits\.\w+ in the settings\./, `. ${ASK_OPERATOR} raise the limit.`],
  [/^If it is yours to use, add .*/, `${ASK_OPERATOR} allow it.`],
  [/^Set google\.api_key or google\.service_account, or put/, `${ASK_OPERATOR} give it access to Google. Or put`],
  [/^The file in google\.service_account/, "The server's key for Google"],
  [/^Send it whole, with no pause.*/, "Try again."],
  [/^The render that changed_since names/, "The earlier render"],
  [/^discard\.csv lists any cards to take out\./, ""],
  // An item with no name of its own goes by its place.
  [/"[^"]*-d\d+-r(\d+)-v\d+"/g, "card $1"],
];

/** A flag, a command, a route, a server's setting, an option with its value, or a key with its value. */
const TECHNICAL =
  /(^|\s)--[a-z]|\bcurl\b|\bdeckpress [a-z]|\b(GET|POST|PUT|PATCH|DELETE) \/|\b(server|limits|fetch|google|store|callbacks)\.[a-z]+_?[a-z]*\b(?<!\.(com|csv|tsv|png|svg|jpg|json|xlsx))|\b(changed_since|base_url|snapshot=|Content-Type)|"[A-Z]\w+": /;

/** Those whose subject is the template's text, which has its own panel in the editor. */
const OF_TEXT = /^(JSON_INVALID|KEY_UNKNOWN|KEY_REPEATED|KEY_MISSING|REFERENCE_\w+|CONDITION_INVALID)$/;

/** What is in quotes, or part of a file's name or a reference, is the user's own. A key is all that the group holds. */
const KEY = /"[^"]*"|\{\{.*?\}\}|\S+\.\w+|\b((?:[A-Z][a-z]+){2,})\b/g;
const NAMES = /^(MakePlayingCards|DriveThruCards|TrueType|OpenType|LibreOffice|JavaScript)$/;

/** `Tint colour` for `TintColor`, as the editor labels it. @param {string} text */
const withLabels = (text) =>
  text.replace(KEY, (whole, key) => (key && !NAMES.test(key) ? `“${spaced(key).replace("color", "colour")}”` : whole));

const rewritten = (/** @type {string} */ text) =>
  REWRITES.reduce((words, [pattern, other]) => words.replace(pattern, other), text);

/** @param {Diagnostic} fault @returns {{message: string, hint: string}} */
export function inPageWords({ code, message, hint = "" }) {
  if (OF_TEXT.test(code)) return { message, hint };
  const sentences = rewritten(hint).split(/(?<=\.) (?=[A-Z])/);
  const usable = sentences.filter((sentence) => !TECHNICAL.test(sentence));
  return { message: rewritten(message), hint: withLabels(usable.join(" ")) };
}

/** The first error, or else the first warning, with its hint. @param {Diagnostic[]} faults */
export function sentenceOf(faults) {
  const { message, hint } = inPageWords(faults.find((fault) => fault.severity === "error") ?? faults[0]);
  return `${message} ${hint}`.trim();
}
