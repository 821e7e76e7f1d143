// Find, read and write the game's numbers between two frames.

import { job } from "./channel.js";
import { listWaiting } from "./coroutines.js";
import { listScopes, plain } from "./scopes.js";
import { tables } from "./tables.js";
import { findTables } from "./walk.js";

/** @typedef {{table: string, row: number, column: string}} Place */

const WALK_EVERY = 15;
const FIRST_FRAMES = [0, 1, 3];

/** @type {import("./tables.js").Scopes} */
export const scopes = new Map();
/** By role. It is empty once the hint has worked. @type {Record<string, string>} */
export const hintErrors = {};
const knownScopes = new Set();
let furthest = -1;

/** @type {[string, Function][]} */
const hints = Object.entries(job.hints).map(([role, code]) => [
  role,
  new Function("names", `with (names) return (${code});`),
]);

/** A hint may name any of the game's variables, and nothing else. */
const everyVariable = new Proxy(
  {},
  {
    has: () => true,
    get(_, name) {
      const holder = [...scopes.values()].find(({ values }) => Object.hasOwn(values, name));
      if (holder || typeof name === "symbol") return holder?.values[name];
      throw new ReferenceError(`${name} is not defined`);
    },
  },
);

export function refreshScopes() {
  scopes.clear();
  listScopes(listWaiting()).forEach((named, name) => scopes.set(name, named));
  /** @type {Record<string, any>} */
  const values = {};
  for (const [role, evaluate] of hints) {
    try {
      const owner = [...scopes.values()].find((scope) => "this" in scope.values)?.values.this;
      values[role] = evaluate.call(owner, everyVariable);
      hintErrors[role] = "";
    } catch (error) {
      hintErrors[role] ??= String(error);
    }
  }
  if (hints.length) scopes.set("hints", plain(values));
}

/**
 * Find the scopes as they are now, and from time to time what is new in them.
 * @param {number} frame
 */
export function lookAtVariables(frame) {
  refreshScopes();
  if (frame <= furthest) return; // after a rewind, these frames have been searched
  const isFirst = furthest < 0;
  const count = knownScopes.size;
  furthest = frame;
  for (const name of scopes.keys()) knownScopes.add(name);
  const isDue = FIRST_FRAMES.includes(frame) || frame % WALK_EVERY === 0;
  if (isFirst || isDue || knownScopes.size > count) findTables(scopes);
}

/** Give one number as it was last reported, or NaN. @param {Place} place */
export function readNumber({ table, row, column }) {
  const own = tables.get(table);
  return Number(own?.rows[row]?.[own.columns.indexOf(column)] ?? NaN);
}

/**
 * Set one number. One that the game lacks is left out; Carom sees that in the frames.
 * @param {Place & {value: number}} write
 */
export function writeNumber({ table, row, column, value }) {
  const own = tables.get(table);
  const at = own?.columns.indexOf(column) ?? -1;
  if (!own || at < 0) return;
  own.update(scopes);
  const old = own.rows[row]?.[at];
  if (old === undefined || old === null || Number(old) === value) return;
  const staysBoolean = typeof old === "boolean" && (value === 0 || value === 1);
  try {
    own.write(scopes, row, at, staysBoolean ? Boolean(value) : value);
  } catch {
    // It has only a getter, or it is frozen.
  }
}
