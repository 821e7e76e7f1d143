// Rewind a loop that is written with `await`.
//
// A promise settles only once. So after a rewind, the old timer is made to settle the promise that
// the game now waits for at the same place, and the function's variables are put back.

import { RealPromise } from "./channel.js";
import { conditions, savers } from "./snapshots.js";

/** @typedef {import("./scopes.js").Scope} Scope */
/** @typedef {{site: number, settle: (value: any) => void}} Gate */

/** The game's own promises that have not settled. @type {Set<Gate>} */
let gates = new Set();
/** The variables of each function that waits. @type {Set<Scope>} */
let waiting = new Set();

export const listWaiting = () => [...waiting];

/**
 * Wrap the function that is given to `new Promise`.
 * @param {number} site
 * @param {Function} executor
 */
export function watchPromise(site, executor) {
  return (/** @type {(value: any) => void} */ resolve, /** @type {Function} */ reject) => {
    const gate = { site, settle: resolve };
    gates.add(gate);
    const settle = (/** @type {any} */ value) => {
      gates.delete(gate);
      gate.settle(value);
    };
    executor(settle, (/** @type {any} */ error) => {
      gates.delete(gate);
      reject(error);
    });
  };
}

/** @param {Scope} scope @param {any} awaited */
export function waitIn(scope, awaited) {
  waiting.add(scope);
  const leave = () => waiting.delete(scope);
  const promise = RealPromise.resolve(awaited);
  promise.then(leave, leave);
  return promise;
}

/**
 * Find what stands for each of some old things now. Give null if one has nothing.
 * @template {{site: number}} T @param {T[]} old @param {Set<T>} now @returns {T[] | null}
 */
function pairUp(old, now) {
  const others = [...now].filter((one) => !old.includes(one));
  const pairs = [];
  for (const one of old) {
    const at = now.has(one) ? -2 : others.findIndex((other) => other.site === one.site);
    if (at === -1) return null;
    pairs.push(at < 0 ? one : others.splice(at, 1)[0]);
  }
  return pairs;
}

conditions.push(() => {
  const [oldGates, oldWaiting] = [[...gates], [...waiting]];
  return () => Boolean(pairUp(oldGates, gates) && pairUp(oldWaiting, waiting));
});

savers.push((snapshot) => {
  const [oldGates, oldWaiting] = [[...gates], [...waiting]];
  const values = oldWaiting.map((scope) => scope.access.getters.map((get) => get()));
  snapshot.add(...values.flat());
  return () => {
    pairUp(oldGates, gates)?.forEach((gate, n) => (oldGates[n].settle = gate.settle));
    const scopes = pairUp(oldWaiting, waiting) ?? [];
    scopes.forEach((scope, n) => scope.access.setters.forEach((set, k) => set(values[n][k])));
    [gates, waiting] = [new Set(oldGates), new Set(scopes)];
  };
});
