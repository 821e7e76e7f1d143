// Look into the game's objects: whose they are, and what they hold.

import { assigned } from "./sites.js";

/** @typedef {{text: string, get: (o: any) => any, set: (o: any, value: any) => void}} Step */

const MOST_PROPERTIES = 200;
const LONGEST_RECORD = 6;
const USEFUL_GETTERS = ["x", "y", "visible", "alive", "active", "dead", "destroyed"];
const IDENTIFIER = /^[\p{L}_$][\p{L}\d_$]*$/u;

/** By prototype, or by class for static ones. @type {WeakMap<object, Step[]>} */
const privateFields = new WeakMap();
/** @type {WeakMap<object, boolean>} */
const isOwnByPrototype = new WeakMap();
/** @type {Map<string | number, Step>} */
const steps = new Map();

/** @param {any} value */
export const isNumber = (value) => typeof value === "number" || typeof value === "boolean";

/** @param {any} value */
export const isThing = (value) =>
  (typeof value === "object" && value !== null) || typeof value === "function";

/**
 * Note one of the game's classes.
 * @param {any} kind @param {Record<string, string>} fields By the author's name, each private one.
 * @param {import("./sites.js").Evaluator} evaluate
 */
export function defineClass(kind, fields, evaluate) {
  const own = Object.entries(fields).map(([name, code]) => ({
    text: `.${name}`,
    get: evaluate(`$o => ${code} in $o ? $o.${code} : undefined`),
    set: evaluate(`($o, $v) => { if (${code} in $o) $o.${code} = $v; }`),
  }));
  isOwnByPrototype.set(kind.prototype, true);
  privateFields.set(kind.prototype, own).set(kind, own);
}

/** @param {any} value @returns {Step[]} */
export function privateSteps(value) {
  const found = [];
  for (let level = value; level; level = Object.getPrototypeOf(level)) {
    const own = privateFields.get(level);
    if (own) found.push(...own);
  }
  return found;
}

/** @param {any} value */
export function isOwnFunction(value) {
  if (typeof value !== "function") return false;
  return privateFields.has(value) || Function.prototype.toString.call(value).includes("$c.enter(");
}

/** @param {any} prototype */
function isOwnPrototype(prototype) {
  let isOwn = isOwnByPrototype.get(prototype);
  if (isOwn === undefined) {
    // `Object.create(base)` and `Ball.prototype = {...}` leave no constructor.
    const isPlain = !Object.hasOwn(prototype, "constructor");
    isOwnByPrototype.set(prototype, (isOwn = isPlain || isOwnFunction(prototype.constructor)));
  }
  return isOwn;
}

/** Tell whether a class of a library's or of the browser's has a part in it. @param {any} value */
export function isFromLibrary(value) {
  if (typeof value === "function") return !isOwnFunction(value);
  let level = Object.getPrototypeOf(value);
  for (; level && level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    if (!isOwnPrototype(level)) return true;
  }
  return false;
}

/** @param {any} value */
export const classNameOf = (value) =>
  isThing(value) ? String(Object.getPrototypeOf(value)?.constructor?.name ?? "") : "number";

/**
 * Tell a short list that is one thing, such as [x, y], from a list of things.
 * @param {any} value
 */
export function isRecord(value) {
  const isList = Array.isArray(value) || value instanceof Float32Array;
  if (!isList || value.length < 2 || value.length > LONGEST_RECORD) return false;
  const items = [...value];
  return isNumber(items[0]) && isNumber(items[1]) && !items.some(isThing);
}

/**
 * List the items of an array, a set, a map, or an object that is used as one.
 * @param {any} value
 */
export function itemsOf(value) {
  if (Array.isArray(value)) return isRecord(value) ? null : value;
  if (!isThing(value) || typeof value === "function") return null;
  if (value instanceof Set || value instanceof Map) return [...value.values()];
  if (isFromLibrary(value)) {
    const isGroup = typeof value.getChildren === "function" || Array.isArray(value.children);
    return isGroup && !("sys" in value) ? groupMembers(value) : null;
  }
  const [first] = Object.keys(value);
  return first !== undefined && /\d/.test(first) && !IDENTIFIER.test(first)
    ? Object.values(value)
    : null;
}

/** A group of Phaser's, or a container of PixiJS's. @param {any} group @returns {any[] | null} */
function groupMembers(group) {
  const members = group.getChildren?.() ?? group.children;
  return members.length ? members : null;
}

/** @param {string | number} key */
export function stepTo(key) {
  let step = steps.get(key);
  if (!step) {
    const text = typeof key === "number" ? `[${key}]` : `.${key}`;
    steps.set(key, (step = { text, get: (o) => o[key], set: (o, value) => void (o[key] = value) }));
  }
  return step;
}

/**
 * List each property or item, with the step that reaches it. Of what a library made, only the
 * place and what the game's own code has added are listed.
 * @param {any} value @returns {[Step, any][]}
 */
export function partsOf(value) {
  if (isRecord(value)) return [...value].map((item, n) => [stepTo(n), item]);
  if (!isThing(value) || Array.isArray(value) || ArrayBuffer.isView(value)) return [];
  if (
    value instanceof Event ||
    value === window ||
    (typeof value === "function" && isFromLibrary(value))
  )
    return [];
  let keys = Object.keys(value).filter((key) => IDENTIFIER.test(key));
  if (isFromLibrary(value)) keys = keys.filter((key) => assigned.properties.has(key));
  if (typeof value === "function") keys = keys.filter((key) => key !== "prototype");
  else if (!(value instanceof Node)) keys.push(...inheritedKeys(value));
  const own = [...new Set(keys)].slice(0, MOST_PROPERTIES).map(stepTo);
  const hidden = privateSteps(value);
  // `get x() { return this.#x; }` only repeats a field, and cannot be written.
  const shown = own.filter(
    (step) => !hidden.some(({ text }) => text === `.#${step.text.slice(1)}`),
  );
  return [...hidden, ...shown].map((step) => [step, read(value, [step])]);
}

/** List the usual getters that it has, and the numbers on its prototype. @param {any} value */
function inheritedKeys(value) {
  const keys = USEFUL_GETTERS.filter((key) => key in value);
  if (isFromLibrary(value)) return keys;
  for (const key in Object.getPrototypeOf(value)) {
    if (isNumber(read(value, [stepTo(key)]))) keys.push(key);
  }
  return keys;
}

/**
 * Follow a path. A getter may throw if it is asked too early.
 * @param {any} value
 * @param {Step[]} path
 */
export function read(value, path) {
  try {
    for (let n = 0; n < path.length; n++) {
      if (value === null || value === undefined) return undefined;
      value = path[n].get(value);
    }
    return value;
  } catch {
    return undefined;
  }
}
