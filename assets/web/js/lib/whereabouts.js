// What has become of the project of an open page, and telling the user so.

import { call, get, setTaken } from "./api.js";
import { fill, h, part } from "./dom.js";
import { base, followRename, name } from "./project.js";
import { button } from "./ui.js";

/** @import { Summary, Trashed } from "./types.js" */

const notice = h("div", { role: "alert" });

/** @param {"warn" | "bad"} kind @param {string} text @param {HTMLElement | undefined} action */
function say(kind, text, action) {
  if (notice.dataset.text === text) return;
  Object.assign(notice.dataset, { kind, text });
  fill(notice, h("div", `banner ${kind} whereabouts`, h("b", {}, text), action));
  part("view").before(notice);
}

export const isGone = () => notice.isConnected && notice.dataset.kind === "bad";

/** The project answers again. */
export function foundAgain() {
  setTaken(null);
  if (!isGone()) return;
  notice.remove();
  delete notice.dataset.text;
}

/**
 * A renamed project is followed, so that unsaved work can still be saved.
 * @param {string} createdAt It stays through a rename, and tells the project from another that has taken its name.
 * @returns {Promise<"here" | "renamed" | "deleted">}
 */
export async function locate(createdAt) {
  /** @type {Summary[]} */
  const projects = (await get("/projects")).projects;
  const own = projects.filter((project) => project.created_at === createdAt);
  if (own.some((project) => project.name === name)) return "here";
  if (own.length) {
    const old = name;
    followRename(own[0].name);
    const reload = button("Reload", () => location.reload(), "small");
    say("warn", `${old} has been renamed to ${name}. Save your work, then reload this page.`, reload);
    return "renamed";
  }
  /** @type {Trashed[]} */
  const trash = (await get("/trash")).projects;
  const trashed = trash.find((project) => project.name === name);
  const isTaken = projects.some((project) => project.name === name);
  setTaken(isTaken ? base : null);
  if (isTaken) {
    const action = trashed ? restoreBeside(trashed, projects) : homeLink();
    say("bad", `${name} has been deleted, and another project has its name. Nothing here can be saved.`, action);
  } else if (!trashed) say("bad", `${name} has been deleted for good.`, homeLink());
  else {
    const restore = button("Restore it", () => call("POST", `/trash/${trashed.id}/restore`), "small");
    say("bad", `${name} has been moved to the trash. Nothing can be saved until it is restored.`, restore);
  }
  return "deleted";
}

/** Restores a project under a name that none of `projects` has. @param {Trashed} trashed @param {Summary[]} projects */
function restoreBeside(trashed, projects) {
  let number = 2;
  const numbered = () => `${trashed.name.slice(0, 60)}-${number}`;
  while (projects.some((project) => project.name === numbered())) number++;
  const json = { name: numbered() };
  return button(`Restore it as ${json.name}`, () => call("POST", `/trash/${trashed.id}/restore`, { json }), "small");
}

const homeLink = () => h("a", { class: "button small", href: "/" }, "All projects");
