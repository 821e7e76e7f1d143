// Work out what to tell Carom of the tables in a frame: only the rows that have changed.

import { job, report } from "./channel.js";
import { savers } from "./snapshots.js";
import { isSameRow, tables } from "./tables.js";
import { scopes } from "./variables.js";

/** @typedef {import("./tables.js").Row} Row */
/** @typedef {{table: number, rows: Row[], at: number, removes: number}} Edit */

/** Rows that change in one frame. Fewer may be balls, or a wall that slides. */
const A_SWARM = 400;
const SWARM_FRAMES = 4;

/** @type {Map<string, number>} */
let numbers = new Map();
/**
 * By key: the rows that Carom has, and the columns that it knows of.
 * @type {Map<string, {rows: Row[], columns: string[]}>}
 */
let sent = new Map();
/** @type {Map<string, number>} */
const swarmFrames = new Map();

savers.push(() => {
  const saved = new Map(sent);
  return () => void (sent = new Map(saved));
});

/** What the next page must know, after a reload. */
export const saveChanges = () => ({ numbers: [...numbers], sent: [...sent] });

/** @param {ReturnType<typeof saveChanges>} saved */
export function resumeChanges(saved) {
  [numbers, sent] = [new Map(saved.numbers), new Map(saved.sent)];
}

/** Read the tables, and list the edits that bring Carom's copies up to date. */
export function listEdits() {
  /** @type {Edit[]} */
  const edits = [];
  for (const key of job.tables ?? new Set([...tables.keys(), ...sent.keys()])) {
    const [table, old] = [tables.get(key), sent.get(key)];
    if (table?.isDropped || !(table || old?.rows.length)) continue;
    table?.update(scopes);
    const { rows, columns } = table ?? { rows: [], columns: old?.columns ?? [] };
    if (rows === old?.rows && columns === old.columns) continue;
    const number = numbers.get(key) ?? numbers.size;
    numbers.set(key, number);
    let own = [{ table: number, at: 0, removes: old?.rows.length ?? 0, rows }];
    if (columns === old?.columns) own = editsOf(number, old.rows, rows);
    else report("TableInfo", { number, columns, ...table?.info });
    if (table && rows.length > A_SWARM && isSwarm(key, own)) {
      table.isDropped = true;
      report("TableDropped", { number });
    } else {
      sent.set(key, { rows, columns });
      edits.push(...own);
    }
  }
  return edits;
}

/**
 * Reading particles in every frame would take longer than the game does.
 * @param {string} key
 * @param {Edit[]} edits
 */
function isSwarm(key, edits) {
  const changed = edits.reduce((count, edit) => count + edit.rows.length, 0);
  const frames = changed > A_SWARM ? (swarmFrames.get(key) ?? 0) + 1 : 0;
  swarmFrames.set(key, frames);
  return frames >= SWARM_FRAMES && !job.tables && !key.startsWith("hints:");
}

/** @param {number} table @param {Row[]} old @param {Row[]} rows @returns {Edit[]} */
function editsOf(table, old, rows) {
  if (old.length !== rows.length) {
    const most = Math.min(old.length, rows.length);
    let [at, end] = [0, 0];
    while (at < most && isSameRow(old[at], rows[at])) at++;
    while (at + end < most && isSameRow(old[old.length - 1 - end], rows[rows.length - 1 - end]))
      end++;
    return [{ table, at, removes: old.length - at - end, rows: rows.slice(at, rows.length - end) }];
  }
  /** @type {Edit[]} */
  const edits = [];
  rows.forEach((row, at) => {
    if (isSameRow(row, old[at])) return;
    const last = edits.at(-1);
    if (!last || last.at + last.removes < at) edits.push({ table, at, removes: 1, rows: [row] });
    else last.removes = last.rows.push(row);
  });
  return edits;
}
