// The shapes of the server's answers, as far as the page reads them.

/**
 * @typedef {object} Diagnostic
 * @property {"error" | "warning"} severity
 * @property {string} code
 * @property {string} message
 * @property {string} [hint]
 * @property {string} [file]
 * @property {string} [tab]
 * @property {string} [cell]
 * @property {string} [pointer]
 * @property {string} [template]
 * @property {number} [line]
 * @property {number} [column]
 * @property {string} [item]
 * @property {number} [count]
 */

/** @typedef {{path: string, url: string, bytes: number}} JobFile */
/** @typedef {JobFile & {hash: string}} ProjectFile */

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {"queued" | "running" | "succeeded" | "failed" | "cancelled"} status
 * @property {{done: number, total: number}} progress
 * @property {{items: number, copies: number}} stats
 * @property {Diagnostic[]} diagnostics
 * @property {JobFile[]} [files]
 * @property {string} created_at
 */

/**
 * @typedef {object} Summary
 * @property {string} name
 * @property {string} created_at
 * @property {string} updated_at
 * @property {string | null} latest
 * @property {string | null} last_job
 * @property {string | null} last_full_job
 * @property {boolean} webhook
 * @property {number | null} poll_seconds
 * @property {string | null} read_at
 * @property {Diagnostic | null} read_fault
 */

/** @typedef {{id: string, name: string, deleted_at: string}} Trashed */
/** @typedef {{name: string, job: string, created_at: string}} Snapshot */
/** @typedef {{id: string, job: string, at: string}} HookCall */
/** @typedef {{name: string, file: string}} Deck */
/** @typedef {Summary & {hash: string, decks: Deck[], files: ProjectFile[], snapshots: Snapshot[], hook_calls: HookCall[]}} Project */

/**
 * @typedef {object} Card
 * @property {string} deck
 * @property {string} id
 * @property {string} name
 * @property {number} copies
 * @property {[number, number] | null} size_mm
 * @property {string | null} front
 * @property {string | null} back
 * @property {string[]} warnings
 */

/** @typedef {{column: string, cell: string, before: string, after: string}} CellChange */
/** @typedef {{now: Card | null, before: Card | null, cells: CellChange[]}} Entry */

/**
 * @typedef {object} CardPage
 * @property {Entry[]} entries
 * @property {number} total
 * @property {number | null} to_print
 * @property {number | null} to_discard
 * @property {string | null} edition
 * @property {{name: string | null, changes: number, to_print: number, to_discard: number}[]} editions
 * @property {number} all
 * @property {number} warned
 * @property {string[]} decks
 * @property {string[]} groups
 * @property {string[]} tags
 * @property {{name: string, values: string[] | null}[]} columns
 * @property {[number, number] | null} extent_mm
 */

/**
 * @typedef {object} DeckSheet
 * @property {string} deck
 * @property {string} template
 * @property {string | null} source
 * @property {boolean} is_linked
 * @property {string | null} file
 * @property {string | null} tab
 */

/** @typedef {{address: string, text: string}} Cell */

/**
 * @typedef {object} RowPage
 * @property {string | null} deck
 * @property {string} file
 * @property {string | null} tab
 * @property {string | null} source
 * @property {string | null} hash
 * @property {Cell[]} header
 * @property {Cell[][]} rows
 * @property {number} offset
 * @property {number} total
 */

/** @typedef {{id: string, name: string, cell: string | null}} OutlineItem */
/** @typedef {{has_back: boolean, file: string | null, tab: string | null, items: OutlineItem[]}} Outline */

/** @typedef {[x: number, y: number, width: number, height: number]} Box In mm. */
/** @typedef {{file: string, pointer: string, type: string, box: Box, cells: string[], font_size: number | null}} Placed */
/** @typedef {{image: string, item: string, area: Box, elements: Placed[], diagnostics: Diagnostic[]}} Preview */

/** @typedef {{op: "set", pointer: string, value: unknown} | {op: "remove", pointer: string} | {op: "swap", pointer: string, with: string}} Edit */
/** @typedef {{text: string, value: any, spans: Record<string, [number, number]>}} Parsed */

export {};
