// The Frames of the elements at the table: one's own first.

import { fill, h } from "../lib/dom.js";
import { toast } from "../lib/ui.js";
import { spaced } from "../lib/words.js";
import { runAction } from "./action.js";
import { drawFrame } from "./frame.js";
import { ask, nameOf } from "./seat.js";

/** @import { Element, Table } from "./seat.js" */

export function sheets() {
  const [own, others] = [h("div", "frames"), h("div", "frames")];
  const rest = h("section", "stack", h("h2", {}, "Others at the table"), others);
  /** Each element as it was drawn. @type {Map<string, {state: string, nodes: HTMLElement[]}>} */
  const drawn = new Map();

  /** @param {Table} table @param {Element} element */
  async function draw(table, element) {
    const state = JSON.stringify(element);
    const old = drawn.get(element.id);
    if (old?.state === state) return old.nodes;
    const roll = async (/** @type {string} */ formula) =>
      toast(`${formula}: ${(await ask("POST", "/rolls", { formula })).total}`);
    const mayAct = table.me.role === "gm" || element.owner === table.me.id;
    const on = {
      roll,
      press: mayAct ? (/** @type {import("./frame.js").Button} */ pressed) => runAction(table, element, pressed) : null,
    };
    const frames = await Promise.all(
      element.frames.map((name) => ask("GET", `/elements/${element.id}/frames/${encodeURIComponent(name)}`)),
    );
    const plain = () =>
      h(
        "div",
        "down",
        h("h2", {}, nameOf(element)),
        Object.entries(element.attributes).map(([key, value]) => h("p", {}, `${spaced(key)}: ${value}`)),
      );
    const bodies = frames.length ? frames.map(({ layout }) => drawFrame(layout, on)) : [plain()];
    const nodes = bodies.map((body, at) => {
      const frame = old?.nodes[at] ?? h("article", "frame");
      const focused = [...frame.querySelectorAll("button")].findIndex((one) => one === document.activeElement);
      frame.ariaLabel = nameOf(element);
      fill(frame, body);
      frame.querySelectorAll("button")[focused]?.focus();
      return frame;
    });
    drawn.set(element.id, { state, nodes });
    return nodes;
  }

  /** Moving a node would take the focus from it. @param {HTMLElement} holder @param {HTMLElement[]} nodes */
  const arrange = (holder, nodes) =>
    (nodes.length === holder.children.length && nodes.every((node, at) => node === holder.children[at])) ||
    fill(holder, nodes);

  return {
    own,
    rest,
    /** @param {Table} table */
    async show(table) {
      const nodes = await Promise.all(table.elements.map((element) => draw(table, element)));
      const of = (/** @type {boolean} */ mine) =>
        nodes.filter((_, at) => (table.me.role === "gm" || table.elements[at].owner === table.me.id) === mine).flat();
      const advice =
        table.me.role === "gm"
          ? "Invite the players, then give each of them a sheet."
          : "You have no sheet yet. Your GM can give you one.";
      arrange(own, of(true).length ? of(true) : table.frameworks.length ? [h("p", "note", advice)] : []);
      arrange(others, of(false));
      rest.hidden = !of(false).length;
    },
  };
}
