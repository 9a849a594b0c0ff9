// The designs that a deck can start from, each with a picture.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dialog } from "../lib/ui.js";

/** @import { Menus, Named } from "./types.js" */

/** @returns {Promise<Menus>} */
export const loadMenus = () => get("/imports/menus");

/** @param {Named[]} designs @param {string} chosen @param {(name: string) => void} choose */
export function designPicker(designs, chosen, choose) {
  const group = `design-${crypto.getRandomValues(new Uint32Array(1))}`;
  const option = (/** @type {Named} */ { name, label }) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: group,
        checked: name === chosen,
        "data-key": `design ${name}`,
        onchange: () => choose(name),
      }),
      h("img", { src: `/designs/${name}/picture`, alt: "" }),
      h("span", {}, label),
    );
  return h("div", { class: "designs", role: "radiogroup", "aria-label": "Design" }, designs.map(option));
}

/** @param {string} action @param {(design: string) => Promise<unknown>} submit */
export async function askDesign(action, submit) {
  const { designs } = await loadMenus();
  let chosen = designs[0].name;
  const about = h("p", "note", "It comes with a few cards. Type your own over them under Data.");
  const picker = designPicker(designs, chosen, (name) => (chosen = name));
  return dialog("Choose a design", [about, picker], { action, submit: () => submit(chosen) });
}
