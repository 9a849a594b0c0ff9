// What lies over the grid: the box in which a cell is typed, the pictures that it offers, and why a text is not saved.

import { faultsOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { allFiles, fileUrl } from "../lib/project.js";
import { icon } from "../lib/ui.js";
import { isImage } from "../lib/upload.js";
import { rowsBelowHeader } from "./arrangement.js";
import { artChoices } from "./art.js";
import { beginEdit, endEdit, type } from "./cells.js";
import { SIZE } from "./measure.js";
import { reasonFor } from "./notices.js";
import { addressOf, spotOf } from "./selection.js";
import { heldAt } from "./state.js";

/** @import { Art } from "./art.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Store } from "./main.js" */
/** @import { Place } from "./sheet.js" */
/** @import { State } from "./state.js" */

const MOST_OFFERED = 60;

/** @param {State} state @param {Place} place */
const artAround = (state, { row, column }) =>
  row !== state.sheet.header && state.about.hash ? state.uses.get(column)?.art : null;

/** @param {Store} store @param {Grid} grid */
export function cellBox(store, grid) {
  const area = h("textarea", { rows: 1, spellcheck: "false", autocapitalize: "off" });
  const list = h("div", { id: "pictures", role: "listbox", "aria-label": "Pictures", tabindex: -1 });
  const noArt = h("p", "note");
  const offer = h("div", "offer", list, noArt);
  const box = h("div", "box", area, offer);
  const opener = h(
    "button",
    {
      type: "button",
      class: "pick",
      "aria-label": "Choose a picture",
      onclick: () => store.update((state) => beginEdit(state, "amending")),
    },
    icon("image"),
  );
  const bubble = h("p", { class: "bubble", "aria-hidden": "true" });
  grid.canvas.append(opener, bubble);
  /** Null until they have been read. @type {Art[] | null} */
  let pictures = null;
  /** @type {Art[]} */
  let offered = [];
  let marked = -1;

  area.addEventListener("input", () => store.update((state) => type(state, area.value)));
  area.addEventListener("blur", () => {
    // Going to another window is not leaving the cell.
    if (document.hasFocus() && store.state.editing) store.update(endEdit);
  });
  offer.addEventListener("mousedown", (event) => event.preventDefault());

  /** @param {Art} art */
  const pick = ({ text }) => store.update((state) => endEdit(type(state, text)));

  /** @param {State} state @param {Place} place */
  async function readPictures(state, place) {
    const around = artAround(state, place);
    if (!around) return;
    try {
      const paths = (await allFiles()).map(({ path }) => path).filter(isImage);
      const others = rowsBelowHeader(state.sheet).flatMap(({ cells }) => cells[place.column] || []);
      if (store.state.editing?.column === place.column) pictures = artChoices(paths, around, others);
    } catch (error) {
      // The name can still be typed.
      faultsOf(error);
    }
    draw(store.state);
  }

  /** @param {State} state */
  function drawOffer({ editing }) {
    offer.hidden = !pictures;
    const typed = editing?.text === editing?.from ? "" : (editing?.text ?? "").trim().toLowerCase();
    const fitting = (pictures ?? []).filter(({ path }) => path.toLowerCase().includes(typed));
    const next = fitting.slice(0, MOST_OFFERED);
    if (next.length !== offered.length || next.some((art, at) => art !== offered[at])) {
      offered = next;
      marked = -1;
      const option = (/** @type {Art} */ art, /** @type {number} */ at) =>
        h(
          "div",
          { role: "option", id: `picture-${at}`, title: art.path, onclick: () => pick(art) },
          h("img", { src: fileUrl(art.path), alt: "", loading: "lazy" }),
          h("span", {}, art.text),
        );
      fill(list, offered.map(option));
    }
    list.hidden = !offered.length;
    [...list.children].forEach((option, at) => (option.ariaSelected = String(at === marked)));
    const more = fitting.length > offered.length && "Type a part of a name to see the others.";
    const none = pictures?.length
      ? "No picture has this in its name."
      : "The project has no pictures for this column. Drop some on the page.";
    fill(noArt, offered.length ? more : none);
    area.setAttribute("aria-activedescendant", marked < 0 ? "" : `picture-${marked}`);
    area.setAttribute("aria-controls", offered.length ? list.id : "");
  }

  /** @param {State} state @param {NonNullable<State["editing"]>} editing */
  function drawBox(state, editing) {
    // If its row has been removed meanwhile, it stays where it was, and takes no other row's place.
    const at = grid.boxOf(state, editing);
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = grid.element;
    if (at) {
      const room = scrollLeft + clientWidth - at.left;
      Object.assign(box.style, { left: `${at.left}px`, top: `${at.top}px` });
      Object.assign(area.style, {
        minWidth: `${Math.min(at.width, room)}px`,
        maxWidth: `${Math.max(Math.min(room, 480), 60)}px`,
      });
      offer.style.setProperty("--room", `${room}px`);
      offer.classList.toggle("above", at.top - scrollTop > Math.max(clientHeight - 290, 290));
      area.ariaLabel = `Cell ${addressOf(state, editing)}`;
    }
    if (area.value !== editing.text) area.value = editing.text;
    if (!box.isConnected) {
      pictures = null;
      grid.canvas.append(box);
      area.focus({ preventScroll: true });
      area.setSelectionRange(area.value.length, area.value.length);
      readPictures(state, editing);
    }
    drawOffer(state);
  }

  /** The reason stands beside the cell, also after Enter has moved on from it. @param {State} state */
  function drawBubble(state) {
    const held = heldAt(state, state.selection.active) ?? state.held.at(-1);
    const at = held && !state.editing && grid.boxOf(state, held);
    bubble.hidden = !at;
    if (!held || !at) return;
    fill(bubble, reasonFor(held));
    const room = grid.element.scrollLeft + grid.element.clientWidth - at.left - at.width;
    const isBeside = room > 240;
    // It is not to cover the cell that is typed in next, nor to stay in the way.
    const rowsAway = Math.abs(spotOf(state, held)[0] - spotOf(state, state.selection.active)[0]);
    bubble.hidden = held !== heldAt(state, state.selection.active) && !(isBeside && rowsAway === 1);
    const left = isBeside ? at.left + at.width + 6 : Math.max(grid.element.scrollLeft + 8, at.left + at.width - 280);
    Object.assign(bubble.style, { left: `${left}px`, top: `${at.top + (isBeside ? 0 : SIZE.row + 4)}px` });
    bubble.style.maxWidth = `${isBeside ? Math.min(room - 14, 380) : 280}px`;
  }

  /** @param {State} state */
  function draw(state) {
    const { editing, selection } = state;
    if (editing) drawBox(state, editing);
    else if (box.isConnected) {
      if (document.activeElement === area) grid.focus();
      box.remove();
    }
    const isShown = !spotOf(state, selection.active).includes(-1);
    const at = !editing && isShown && artAround(state, selection.active) && grid.boxOf(state, selection.active);
    opener.hidden = !at;
    if (at) Object.assign(opener.style, { left: `${at.left + at.width}px`, top: `${at.top}px` });
    drawBubble(state);
  }

  /** Whether the key was one for the pictures. @param {KeyboardEvent} event */
  function takesKey({ key }) {
    if (offer.hidden || !offered.length) return false;
    if ((key === "Enter" || key === "Tab") && marked >= 0) store.update((state) => type(state, offered[marked].text));
    if (key !== "ArrowDown" && key !== "ArrowUp") return false;
    marked = Math.max(-1, Math.min(marked + (key === "ArrowDown" ? 1 : -1), offered.length - 1));
    drawOffer(store.state);
    list.children[marked]?.scrollIntoView({ block: "nearest" });
    return true;
  }

  return { area, draw, takesKey };
}
