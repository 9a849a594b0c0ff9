// The controls that choose the face on the stage: the deck, the edition, the item and the side.

import { h } from "../lib/dom.js";
import { region } from "../lib/region.js";
import { checkbox, iconButton, segments, select } from "../lib/ui.js";
import { columnsOf, positionOf, step, turnTo } from "./state.js";

/** @import { Choice } from "../lib/ui.js" */
/** @import { Face, State } from "./state.js" */

/** A menu of every item of a huge deck would be slow to build and of no use. */
const NEARBY = 200;

/** A menu that is left out unless there is a choice. @param {string} label @param {(value: string) => unknown} onChange @param {number} least */
const menu = (label, onChange, least) =>
  region(
    h("span", "picker"),
    (/** @type {{choices: Choice[], value: string}} */ { choices, value }) =>
      choices.length >= least && select(choices, value, onChange, { "aria-label": label }),
  );

/** @param {() => State} current @param {(next: (state: State) => State) => void} change */
export function subjectBar(current, change) {
  const turn = (/** @type {Partial<Face>} */ face) => change((state) => turnTo(state, face));
  // Each deck is a page of its own, so leaving one with unsaved edits asks first.
  const openDeck = (/** @type {string} */ deck) => {
    for (const list of decks.querySelectorAll("select")) list.value = current().deck.name;
    const { edition } = current().face;
    location.assign(`?${new URLSearchParams(edition ? { deck, edition } : { deck })}`);
  };
  const decks = menu("Deck", openDeck, 2);
  const editions = menu("Edition", (edition) => turn({ edition }), 2);
  const items = menu("Card", (item) => turn({ item }), 0);
  const sides = segments(
    "Side",
    [
      ["front", "Front"],
      ["back", "Back"],
    ],
    current().face.side,
    (side) => turn({ side }),
  );
  const element = h(
    "div",
    "row subject",
    decks,
    editions,
    h(
      "div",
      "stepper",
      iconButton("left", "Previous card", () => change((state) => step(state, -1))),
      items,
      iconButton("right", "Next card", () => change((state) => step(state, 1))),
    ),
    sides,
    checkbox("Guides", current().face.guides, (guides) => turn({ guides })),
  );

  function show() {
    const state = current();
    const { deck, face, outline } = state;
    const first = Math.max(0, positionOf(state) - NEARBY);
    /** @type {Choice[]} */
    const nearby = outline.items
      .slice(first, first + 2 * NEARBY)
      .map(({ id, name }, at) => [id, `${first + at + 1}. ${name}`]);
    decks.show({ choices: state.decks.map(({ name }) => name), value: deck.name });
    editions.show({ choices: state.editions, value: face.edition });
    items.show({ choices: nearby, value: face.item ?? "" });
    for (const one of [decks, editions]) one.hidden = !one.firstChild;
    sides.show(face.side);
  }

  return {
    element,
    show,
    get deck() {
      return current().deck;
    },
    get side() {
      return current().face.side;
    },
    get columns() {
      return columnsOf(current());
    },
  };
}
