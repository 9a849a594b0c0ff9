// One picture, font or other file of the list.

import { h } from "../lib/dom.js";
import { fileName, isSheet } from "../lib/placing.js";
import { viewUrl } from "../lib/project.js";
import { iconButton } from "../lib/ui.js";
import { size } from "../lib/words.js";

/** @import { Shown } from "./state.js" */
/** @typedef {{replace: (file: Shown) => void, remove: (file: Shown) => void}} Actions */

const SAMPLE = "Draw two cards, then discard one. 0123456789";

/** @param {Shown} file @param {Actions} actions */
const tools = (file, { replace, remove }) =>
  h(
    "div",
    "tools",
    iconButton("upload", `Replace ${file.path}`, () => replace(file)),
    iconButton("trash", `Remove ${file.path}`, () => remove(file)),
  );

/** @param {Shown} file */
function flag({ removal, isUnused }) {
  if (removal === "waiting") return h("span", "pill bad", "Not removed yet");
  if (removal) return h("span", "pill busy", "Removing");
  return isUnused && h("span", "pill warn", "Unused");
}

/** @param {Shown} file @param {string} text */
const link = (file, text) => h("a", { href: file.url, download: fileName(file.path), title: file.path }, text);

/** It gets past the browser's cache when the file has changed. @param {Shown} file */
const contentUrl = ({ url, hash }) => `${url}?${hash.slice(0, 12)}`;

/** @param {Shown} file @param {Actions} actions */
export function pictureEntry(file, actions) {
  // Most browsers cannot show a TIFF.
  const image = /\.tiff?$/i.test(file.path)
    ? h("span", "note", "TIFF")
    : h("img", { src: contentUrl(file), alt: "", loading: "lazy" });
  return h(
    "li",
    {},
    h("div", "picture", image, flag(file)),
    link(file, fileName(file.path)),
    h("div", "row apart note", size(file.bytes), tools(file, actions)),
  );
}

/** @param {Shown} file */
function sample(file) {
  const family = `sample-${file.hash.slice(0, 12)}`;
  if (![...document.fonts].some((face) => face.family === family))
    document.fonts.add(new FontFace(family, `url("${contentUrl(file)}")`));
  const element = h("p", "sample", SAMPLE);
  element.style.fontFamily = family;
  return element;
}

/** @param {Shown} file @param {Actions} actions */
export function fontEntry(file, actions) {
  const { families } = file;
  const look = families?.length ? [h("b", {}, families.join(", ")), sample(file)] : families && h("b", {}, "Damaged");
  return h(
    "li",
    {},
    h("div", "grow", look, h("p", "path", link(file, file.path))),
    flag(file),
    h("span", "note", size(file.bytes)),
    tools(file, actions),
  );
}

/** @param {Shown} file @param {Actions} actions */
export function otherEntry(file, actions) {
  const { deck, path } = file;
  const view = deck ? viewUrl("editor", { deck }) : isSheet(path) && viewUrl("data", { file: path });
  return h(
    "li",
    {},
    h("span", "grow", link(file, path)),
    flag(file),
    h("span", "note", size(file.bytes)),
    view && h("a", { class: "button small", href: view, "aria-label": `Open ${path}` }, "Open"),
    tools(file, actions),
  );
}
