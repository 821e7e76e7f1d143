// What `probes/sites.py` says of the game's scripts, and where the game is in them.

/** @typedef {(code: string) => any} Evaluator */
/** @typedef {[text: string, code: string]} Reference */
/**
 * @typedef {object} Line One statement. It has only the first three if it is minified.
 * @property {string} file
 * @property {number} line
 * @property {string} text
 * @property {string} function
 * @property {"test" | "loop" | "other"} kind
 * @property {Reference[]} reads
 * @property {Reference[]} assigns
 * @property {number[]} guards
 * @property {Record<string, string | null>} tests The code of each part of `a || b`.
 * @property {boolean} changesObjects
 * @property {number} names The site with the variables that it can see.
 */
/** @typedef {{name: string, code: string, isFixed: boolean, isLooped: boolean}} Variable */

/** @type {Map<number, any>} */
export const sites = new Map();

/** The names that the author's code assigns. */
export const assigned = {
  /** @type {Set<string>} */ globals: new Set(),
  /** @type {Set<string>} */ looped: new Set(),
  /** @type {Set<string>} */ properties: new Set(),
};

/** By depth, the site that each of the game's calls has reached. A script's top level is at 1. */
export const stack = {
  depth: 0,
  sites: [0, 0],
  /** The line that an error last left. @type {Line | undefined} */
  thrownAt: undefined,
};

/** Give the line that runs, or the line of a caller. @returns {Line | undefined} */
export function currentLine(callsOut = 0) {
  return stack.depth > callsOut ? sites.get(stack.sites[stack.depth - callsOut]) : undefined;
}

/** Write a line's place, as in "game.js:12". @param {Line | undefined} line */
export function placeOf(line) {
  const name = line?.file.split(/[/\\]/).pop() ?? "";
  return line?.line ? `${name}:${line.line}` : name;
}
