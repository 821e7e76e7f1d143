// Look through the game's variables for anything that holds numbers, and make a table of each.

import {
  classNameOf,
  isNumber,
  isRecord,
  isThing,
  itemsOf,
  partsOf,
  read,
  stepTo,
} from "./objects.js";
import { isSprite, spritePaths } from "./shapes.js";
import { Objects, tables } from "./tables.js";

/** @typedef {import("./objects.js").Step} Step */
/** @typedef {{scope: string, path: Step[], value: any}} Found */

const MOST_TABLES = 400;
const MOST_DEPTH = 6;
const MOST_VISITS = 3000;
const FEW = 4;
const PLACE = /(\.#?_?c?x|\.left|(pos|position|center)\[0\])$/i;

/** List the paths to an object's own numbers. @param {any} value @returns {Step[][]} */
function ownPaths(value) {
  const numbers = partsOf(value).filter(([, item]) => isNumber(item));
  const paths = numbers.map(([step]) => [step]);
  if (!isSprite(value)) return paths;
  return [...spritePaths(value), ...paths.filter(([{ text }]) => !/^\.([xy]|visible)$/.test(text))];
}

/**
 * List those of an item in a list, with those of its own vectors.
 * @param {any} value @param {(step: Step, part: any) => boolean} isShared @returns {Step[][]}
 */
function memberPaths(value, isShared) {
  if (isNumber(value)) return [[]]; // as in a grid of ones and zeros
  const paths = ownPaths(value);
  for (const [step, item] of partsOf(value)) {
    const isObject = typeof item === "object" && isThing(item) && !itemsOf(item);
    const isSmall =
      isObject && (isRecord(item) || isSprite(item) || partsOf(item).length <= FEW + 2);
    if (isSmall && !isShared(step, item) && !/colou?r/i.test(step.text)) {
      paths.push(...ownPaths(item).map((path) => [step, ...path]));
    }
  }
  return paths;
}

/** @param {Step[]} path */
const spell = (path) => path.map((step) => step.text).join("");

/**
 * Find the scope in which each object that has a table was first found.
 * @param {import("./tables.js").Scopes} scopes
 */
function findHomes(scopes) {
  const homes = new Map();
  for (const table of tables.values()) {
    if (!(table instanceof Objects) || table.scope === "hints") continue;
    const value = read(scopes.get(table.scope)?.values, table.path);
    if (isThing(value) && !homes.has(value)) homes.set(value, table.scope);
  }
  return homes;
}

/** Breadth first, so that an object is known by its shortest name. */
class Walk {
  /** @type {Found[]} */
  queue = [];
  /**
   * A loop's variable is one thing now and another later, so any other name is better.
   * @type {Found[]}
   */
  passing = [];
  seen = new Set();
  listed = new Set();
  /** What a variable of its own holds. */
  named = new Set();

  /** @param {import("./tables.js").Scopes} scopes */
  run(scopes) {
    const homes = findHomes(scopes);
    for (const [scope, { values, looped, isClosure }] of scopes) {
      // What a function makes several of, such as a handler for each paddle, is given what it
      // needs.
      const hasTwins = scopes.has(`${scope} #2`) || scope.includes(" #");
      for (const name of Object.keys(values)) {
        const found = { scope, path: [stepTo(name)], value: read(values, [stepTo(name)]) };
        if (isClosure && (homes.get(found.value) ?? scope) !== scope) continue;
        const isPassing =
          looped.has(name) || scope.startsWith("callbacks") || (hasTwins && isThing(found.value));
        if (!isPassing && scope !== "hints") this.named.add(found.value);
        if (isThing(found.value)) (isPassing ? this.passing : this.queue).push(found);
        else if (isNumber(found.value) && !isPassing)
          this.add({ ...found, path: [] }, 0, "", [found.path]);
      }
    }
    for (let n = 0; n < MOST_VISITS; n++) {
      if (n === this.queue.length) {
        this.queue.push(...this.passing.splice(0).filter(({ value }) => !this.listed.has(value)));
      }
      if (n === this.queue.length) return;
      this.visit(this.queue[n]);
    }
  }

  /** @param {Found} found */
  visit(found) {
    const { scope, path, value } = found;
    const isHint = scope === "hints" && path.length < 3;
    if ((this.seen.has(value) && !isHint) || path.length > MOST_DEPTH) return;
    if (!isHint) this.seen.add(value);
    const items = itemsOf(value);
    if (items) this.visitMembers(found, items);
    else if (!/colou?r/i.test(path[path.length - 1].text)) {
      this.add(found, 0, classNameOf(value), ownPaths(value));
    }
    for (const [step, item] of partsOf(value)) {
      if (isThing(item)) this.queue.push({ scope, path: [...path, step], value: item });
    }
  }

  /** @param {Found} found @param {any[]} top */
  visitMembers(found, top) {
    let [items, levels] = [top.filter((item) => isThing(item) || isNumber(item)), 1];
    // In a grid of numbers, a short row would pass for a record.
    const isList = (/** @type {any} */ item) => Array.isArray(item) && !isRecord(item);
    for (; levels < 3 && items.length && items.slice(0, 20).every(isList); levels++) {
      items.forEach((row) => this.listed.add(row));
      items = items.flat().filter((item) => isThing(item) || isNumber(item));
    }
    const firsts = new Map(items.toReversed().map((item) => [classNameOf(item), item]));
    for (const [className, sample] of firsts) {
      if (typeof sample === "function") continue;
      const alike = items.filter((item) => classNameOf(item) === className);
      // Each brick may keep the ball, or the game.
      const isShared = (/** @type {Step} */ step, /** @type {any} */ part) =>
        alike[1]
          ? [sample, alike[1]].every((one) => read(one, [step]) === part)
          : this.named.has(part);
      const samples = [sample, alike[alike.length >> 1], alike.at(-1)];
      const paths = samples.flatMap((one) => memberPaths(one, isShared));
      this.add(found, levels, className, paths);
      if (paths.some((path) => PLACE.test(spell(path))))
        alike.forEach((one) => this.listed.add(one));
      else if (top.length <= FEW && Array.isArray(found.value) && !isRecord(sample)) {
        // A few objects with no place, such as scenes, may hold the ones that have.
        top.forEach((value, n) => {
          if (isThing(value))
            this.queue.push({ ...found, path: [...found.path, stepTo(n)], value });
        });
      }
    }
  }

  /**
   * @param {Found} found
   * @param {number} levels
   * @param {string} className
   * @param {Step[][]} paths
   */
  add({ scope, path }, levels, className, paths) {
    const name = spell(path).slice(1);
    const key = `${scope}:${name}${levels ? `[${className}]` : ""}`;
    const isNew = !tables.has(key) && paths.length && tables.size < MOST_TABLES;
    const table = isNew ? new Objects(key, name, scope, path, levels, className) : tables.get(key);
    if (table instanceof Objects) table.add(paths);
  }
}

/**
 * Make the tables that are missing, and add the columns that are.
 * @param {import("./tables.js").Scopes} scopes
 */
export function findTables(scopes) {
  new Walk().run(scopes);
}
