// The dialog that asks for an action's inputs. A rolled one has a Roll button, and no way to type a number.

import { faultsOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, dialog, field, icon, select } from "../lib/ui.js";
import { spaced } from "../lib/words.js";
import { ask, nameOf } from "./seat.js";

/** @import { Button, Input } from "./frame.js" */
/** @import { Element, OpenRoll, Table, Throw } from "./seat.js" */

/** @param {Throw} thrown */
export const diceOf = ({ dice }) => dice.slice(0, 24).map(({ value, kept }) => h(kept ? "span" : "s", "die", value));

/** @param {Table} table @param {Element} element @param {Button} pressed */
export async function runAction(table, element, { label, action, inputs }) {
  const path = `/elements/${element.id}/actions/${encodeURIComponent(action)}`;
  if (!inputs.length) return ask("POST", path);
  /** @type {OpenRoll[]} */
  const open = inputs.some(({ roll }) => roll) ? (await ask("GET", "/me")).rolls : [];
  /** @type {Record<string, string>} */
  const rolls = {};
  /** @type {Record<string, () => unknown>} */
  const readers = {};

  /** @param {Input} input */
  function rolled({ name, roll: formula }) {
    const earlier = open.find((one) => one.element === element.id && one.action === action && one.input === name);
    const result = h("output", {}, earlier && h("b", {}, earlier.total));
    if (earlier) rolls[name] = earlier.id;
    const roller = button([icon("die"), `Roll ${formula}`], async () => {
      try {
        /** @type {Throw & {id: string, rolls_left?: number}} */
        const thrown = await ask("POST", `${path}/inputs/${encodeURIComponent(name)}/roll`);
        rolls[name] = thrown.id;
        fill(result, thrown.dice.length > 1 && diceOf(thrown), h("b", {}, thrown.total));
        roller.disabled = thrown.rolls_left === 0;
      } catch (error) {
        result.append(h("span", "fault", faultsOf(error)[0].message));
        roller.disabled = true;
      }
    });
    return h("div", "field", h("span", {}, spaced(name)), h("div", "row apart", roller, result));
  }

  /** @param {Input} input */
  function typed({ name, type, targets, framework }) {
    if (type === "element") {
      const isAllowed = (/** @type {Element} */ one) =>
        targets === "any" || table.me.role === "gm" || one.owner === table.me.id;
      const choices = table.elements.filter((one) => isAllowed(one) && (!framework || one.framework === framework));
      const menu = select(
        choices.map((one) => [one.id, nameOf(one)]),
        "",
        undefined,
        { required: true },
      );
      readers[name] = () => menu.value;
      return field(spaced(name), menu);
    }
    const box = h("input", {
      type: { number: "number", boolean: "checkbox" }[type] ?? "text",
      step: type === "number" && "any",
      required: type === "number",
    });
    readers[name] = () => (type === "number" ? box.valueAsNumber : type === "boolean" ? box.checked : box.value);
    return field(spaced(name), box);
  }

  const submit = () =>
    ask("POST", path, {
      inputs: Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, read()])),
      rolls,
    });
  await dialog(
    `${label}: ${nameOf(element)}`,
    inputs.map((input) => (input.roll ? rolled(input) : typed(input))),
    { action: label, submit },
  );
}
