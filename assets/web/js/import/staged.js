// Files that wait on the server to become decks.

import { call, form, hasCode } from "../lib/api.js";

/** @import { Options, Query } from "../lib/api.js" */
/** @import { Picked } from "../lib/drop.js" */
/** @import { Question } from "./state.js" */
/** @import { TabChoices, Understood } from "./types.js" */

/**
 * @typedef {object} Material
 * @property {Picked} [files]
 * @property {Query} [query] The `project` that it is for, and any of `link`, `sheet`, `deck`, `design` and `sample`.
 */

/** @param {Picked} files */
export const isZip = (files) => files.length === 1 && /\.zip$/i.test(files[0][0]);

/** @param {Picked} files @returns {Options} */
function asBody(files) {
  if (isZip(files)) return { body: files[0][1], headers: { "Content-Type": "application/zip" } };
  return files.length ? { body: form(files) } : {};
}

/** @param {Material} material */
export async function stage({ files = [], query }) {
  /** @type {Picked[]} */
  const additions = [];

  /** @param {string} id @param {Picked} more */
  const add = (id, more) => call("POST", `/imports/${id}/files`, { body: form(more) });

  async function upload() {
    /** @type {{id: string, is_game: boolean, choices: TabChoices[]}} */
    const sent = await call("POST", "/imports", { ...asBody(files), query });
    for (const more of additions) await add(sent.id, more);
    return sent;
  }

  let staged = await upload();

  /** A server that was restarted has forgotten the files, but the page has not. @template T @param {(id: string) => Promise<T>} request */
  async function resending(request) {
    try {
      return await request(staged.id);
    } catch (error) {
      if (!hasCode(error, "IMPORT_UNKNOWN")) throw error;
      staged = await upload();
      return request(staged.id);
    }
  }

  return {
    /** It has templates already, so there is nothing to choose. */
    isGame: staged.is_game,
    choices: staged.choices,
    /** @param {Question} question @returns {Promise<Understood>} */
    understand: (question) => resending((id) => call("POST", `/imports/${id}/plan`, { json: question })),
    /** @param {Picked} more */
    async add(more) {
      await resending((id) => add(id, more));
      additions.push(more);
    },
    /** @param {TabChoices[]} choices @param {string} name That of the project, if it is new. @returns {Promise<{name: string}>} */
    accept: (choices, name) => resending((id) => call("POST", `/imports/${id}/accept`, { json: { choices, name } })),
    /** If this fails, the server forgets them after a while. */
    discard: () => call("DELETE", `/imports/${staged.id}`).catch(() => null),
  };
}

/** @typedef {Awaited<ReturnType<typeof stage>>} Staged */
