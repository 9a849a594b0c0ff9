// The import step: it shows what was understood of a sheet, takes corrections, and makes the decks.

import { faultsOf } from "../lib/api.js";
import { fill, h, latest } from "../lib/dom.js";
import { acceptDrops, choose } from "../lib/drop.js";
import { faultList } from "../lib/faults.js";
import { name as projectName, viewUrl } from "../lib/project.js";
import { button, field } from "../lib/ui.js";
import { isSheet, upload } from "../lib/upload.js";
import { count } from "../lib/words.js";
import { loadMenus } from "./designs.js";
import { stage } from "./staged.js";
import { answer, ask, begin, fail, firstQuestion, isCutOff, isSettled, totals } from "./state.js";
import { cardsView, planView } from "./view.js";

/** @import { Picked } from "../lib/drop.js" */
/** @import { Material, Staged } from "./staged.js" */
/** @import { State } from "./state.js" */

const RETRY_MS = 3000;
const NOTE = "This is what was understood. Change whatever is wrong.";
const REDESIGN_NOTE = "It replaces all that you have changed in the editor. History keeps the old design.";

/** Opens the step for sheets that were dropped on a project. @param {Picked} files */
export const importSheets = (files) => importIntoProject({ files });

/** @param {Material} material @param {string} [title] */
export async function importIntoProject({ files, query }, title = "Add a deck") {
  const staged = await stage({ files, query: { ...query, project: projectName } });
  if (await importStep(staged, { title, isRedesign: Boolean(query?.deck) })) location.assign(viewUrl("gallery"));
}

/** Draws `element` anew, and keeps the focus and what is scrolled. @param {HTMLElement} element @param {() => void} draw */
function keepingPlace(element, draw) {
  const key = element.querySelector(":focus")?.getAttribute("data-key");
  const scrolled = [element, ...element.querySelectorAll(".plan")].map((pane) => ({ pane, top: pane.scrollTop }));
  draw();
  for (const { pane, top } of scrolled) pane.scrollTop = top;
  const control = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/**
 * Resolves to the name of the project that has the new decks, or to null if the step is closed.
 * @param {Staged} staged
 * @param {{title: string, name?: string, isRedesign?: boolean}} options A name is suggested for a project that is new.
 * @returns {Promise<string | null>}
 */
export async function importStep(staged, { title, name, isRedesign = false }) {
  const question = firstQuestion(staged.choices);
  const [menus, understood] = await Promise.all([loadMenus(), staged.understand(question)]);
  let state = begin(question, understood);

  const update = latest(async () => {
    if (isSettled(state) || !element.open) return;
    const asked = state.question;
    try {
      const understood = await staged.understand(asked);
      state = answer(state, asked, understood);
    } catch (error) {
      state = fail(state, faultsOf(error));
      if (isCutOff(state.faults)) setTimeout(update, RETRY_MS);
    }
    draw();
  });

  /** @param {(state: State) => State} next */
  function change(next) {
    state = next(state);
    drawFoot();
    update();
  }

  /** @param {() => Promise<unknown>} action */
  async function attempt(action) {
    try {
      await action();
    } catch (error) {
      state = { ...state, faults: faultsOf(error) };
      drawFoot();
    }
  }

  /** A project that exists takes its art at once, as under Files. @param {Picked} files */
  const addFiles = (files) =>
    attempt(async () => {
      const waiting = name ? files : files.filter(([path]) => isSheet(path) && !isRedesign);
      await upload(files.filter((file) => !waiting.includes(file)));
      if (waiting.length) await staged.add(waiting);
      change((now) => ask(now, {}));
    });

  const accept = () =>
    attempt(async () => {
      // What is accepted is what was chosen, so a choice that is refused stops it.
      const { question } = state;
      await update();
      if (state.answered !== question) return;
      if (name && !nameInput.reportValidity()) return;
      const made = await staged.accept(state.question.choices, nameInput.value.trim());
      element.close(made.name);
    });

  const plan = h("div", "plan");
  const cards = h("section", { class: "cards", "aria-label": "Cards" });
  const faults = h("div", { role: "alert" });
  const total = h("p", { class: "total", role: "status" });
  const nameInput = h("input", { value: name, required: true, maxlength: 64, autocapitalize: "off" });
  const acceptButton = button("Make the deck", accept, { class: "primary", autofocus: true });
  const cancel = button("Cancel", () => element.close());
  const element = h(
    "dialog",
    { class: "import", "aria-label": title },
    h("header", {}, h("h2", {}, title), h("p", "note", isRedesign ? REDESIGN_NOTE : NOTE)),
    plan,
    cards,
    h("footer", {}, faults, name && field("Project name", nameInput), total, h("div", "row", cancel, acceptButton)),
  );

  function drawFoot() {
    const { decks, cards: all } = totals(state);
    cards.ariaBusy = isSettled(state) ? null : "true";
    fill(faults, state.faults.length > 0 && faultList(state.faults));
    fill(total, decks ? `${count(all, "card")} in ${count(decks, "deck")}` : "Tick a tab to make a deck of it.");
    fill(acceptButton, isRedesign ? "Use this design" : decks > 1 ? "Make the decks" : "Make the deck");
    acceptButton.disabled = !decks;
  }

  function draw() {
    const addPictures = async () => addFiles(await choose({ multiple: true }));
    const context = { state, menus, isRedesign, change, addPictures };
    keepingPlace(element, () => {
      fill(plan, planView(context));
      fill(cards, cardsView(context));
    });
    drawFoot();
  }

  draw();
  document.body.append(element);
  element.showModal();
  element.scrollTop = 0;
  const releaseDrops = acceptDrops(addFiles);
  return new Promise((resolve) =>
    element.addEventListener("close", () => {
      releaseDrops();
      element.remove();
      if (!element.returnValue) staged.discard();
      resolve(element.returnValue || null);
    }),
  );
}
