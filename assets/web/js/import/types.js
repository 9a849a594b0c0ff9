// What the server says of an import, and what the designer may change in it.

/** @import { Diagnostic } from "../lib/types.js" */

/** @typedef {{row: number, text: string}} RowText */
/** @typedef {{letter: string, header: string, samples: string[], role: string, reason: string | null}} ColumnPlan */

/**
 * @typedef {object} TabPlan
 * @property {string} sheet
 * @property {string | null} tab
 * @property {boolean} taken
 * @property {string | null} reason Why it is not taken.
 * @property {number} cards
 * @property {number} copies
 * @property {number} header_row From 1. 0 if it has none.
 * @property {string} orientation
 * @property {RowText[]} first_rows
 * @property {{name: string, guessed: boolean} | null} encoding
 * @property {ColumnPlan[]} columns
 * @property {(RowText & {reason: string, can_keep: boolean})[]} left_out
 * @property {{found: string[], missing: string[]}} pictures
 * @property {string} design
 * @property {[number, number]} size_mm
 */

/**
 * @typedef {object} Corrections
 * @property {boolean} [taken]
 * @property {number} [header_row]
 * @property {string} [orientation]
 * @property {string} [encoding]
 * @property {Record<string, string>} [roles] By column letter.
 * @property {Record<string, boolean>} [rows] Whether each is a card, by its number.
 * @property {string} [design]
 * @property {string} [size]
 */
/** @typedef {Corrections & {sheet: string, tab: string | null}} TabChoices */

/** @typedef {{position: number, image: string}} SampleCard */
/** @typedef {{tabs: TabPlan[], shown: number, cards: SampleCard[], faults: Diagnostic[]}} Understood */

/** @typedef {{name: string, label: string}} Named */
/** @typedef {Named & {size_mm: [number, number]}} Sized */
/** @typedef {{roles: Named[], designs: Named[], sizes: Sized[], encodings: Named[]}} Menus */

export {};
