// The template's Pdf settings. Each is saved as it is changed.

import { h } from "../lib/dom.js";
import { readSettings, writeSetting } from "../lib/settings.js";
import { checkbox, field, panel, select } from "../lib/ui.js";

/** @import { Choice } from "../lib/ui.js" */

/** The first choice is what holds when the key is not given. @type {[key: string, label: string, choices: [string, string][]][]} */
const MENUS = [
  [
    "Paper",
    "Paper",
    [
      ["A4", "A4"],
      ["Letter", "US Letter"],
      ["A3", "A3"],
      ["A5", "A5"],
      ["Legal", "US Legal"],
      ["Tabloid", "Tabloid"],
      ["Card", "One card a page"],
    ],
  ],
  [
    "Marks",
    "Cutting marks",
    [
      ["Crop", "Crop marks"],
      ["Lines", "Lines across"],
      ["Outline", "Outlines"],
      ["None", "None"],
    ],
  ],
  [
    "Backs",
    "Backs",
    [
      ["LongEdge", "Two-sided, flipped on the long edge"],
      ["ShortEdge", "Two-sided, flipped on the short edge"],
      ["Fold", "Beside the fronts, to fold and glue"],
      ["Separate", "In a file of their own"],
      ["None", "Do not print backs"],
    ],
  ],
];
const LENGTHS = [
  ["Margin", "Margin, mm", "5"],
  ["Spacing", "Gap, mm", "0"],
  ["Bleed", "Bleed, mm", "0"],
];
const FLAGS = [
  ["InkSaver", "Save ink: no pictures or backgrounds"],
  ["Calibration", "Add a sheet to line up the backs"],
];

export async function optionsPanel() {
  const read = await readSettings();
  const shown = (/** @type {string} */ key) => {
    const value = read(`/Pdf/${key}`) ?? "";
    return Array.isArray(value) ? value.join(", ") : String(value);
  };
  const menus = MENUS.map(([key, label, known]) => {
    const current =
      known.find(([word]) => word.toLowerCase() === shown(key).toLowerCase())?.[0] ?? (shown(key) || known[0][0]);
    const isCustom = !known.some(([word]) => word === current);
    /** @type {Choice[]} */
    const choices = isCustom ? [...known, current] : known;
    return field(
      label,
      select(choices, current, (word) =>
        writeSetting(`/Pdf/${key}`, isCustom && word === current ? read(`/Pdf/${key}`) : word),
      ),
    );
  });
  const lengths = LENGTHS.map(([key, label, usual]) => {
    const pair = Array.isArray(read(`/Pdf/${key}`)) || Number.isNaN(Number(shown(key)));
    const input = h("input", {
      type: "number",
      min: 0,
      step: "any",
      value: pair ? null : shown(key),
      placeholder: pair ? shown(key) : usual,
    });
    input.addEventListener(
      "change",
      () => input.reportValidity() && writeSetting(`/Pdf/${key}`, input.value ? input.valueAsNumber : undefined),
    );
    return field(label, input);
  });
  const flags = FLAGS.map(([key, label]) =>
    checkbox(label, shown(key) === "true", (on) => writeSetting(`/Pdf/${key}`, on || undefined)),
  );
  return panel("Print at home", h("div", "options", menus), h("div", "lengths", lengths), h("div", "flags", flags));
}
