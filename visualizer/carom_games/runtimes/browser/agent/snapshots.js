// Keep the game's objects, and write what they held back into those same objects.

import { isOwnFunction, privateSteps } from "./objects.js";

/** @typedef {() => void} Undo */

const MOST_OBJECTS = 60_000;
const LONGEST_BUFFER = 4096;

export class CannotRewind extends Error {}

/**
 * Each gives a function that puts its part back as it is now.
 * @type {((snapshot: Snapshot) => Undo | void)[]}
 */
export const savers = [];
/**
 * Each gives a function that says whether the game can go back to now.
 * @type {(() => () => boolean)[]}
 */
export const conditions = [];
/** @type {Map<number, Snapshot>} */
export const snapshots = new Map();

/** Have these objects of the agent's rewound with the game. @param {object[]} objects */
export function rewindToo(...objects) {
  savers.push((snapshot) => objects.forEach((object) => snapshot.add(object)));
}

export class Snapshot {
  /** @type {Set<object>} */
  #seen = new Set();
  /** @type {Undo[]} */
  #undos = [];
  #conditions = conditions.map((condition) => condition());

  constructor() {
    for (const save of savers) {
      const undo = save(this);
      if (undo) this.#undos.push(undo);
    }
  }

  get isInReach() {
    return this.#conditions.every((holds) => holds());
  }

  rewind() {
    for (const undo of this.#undos) undo();
  }

  /** Say whether this is the first time that it is asked of an object. @param {object} object */
  isNew(object) {
    return this.#seen.size < this.#seen.add(object).size;
  }

  /**
   * Keep some variables.
   * @param {(() => any)[]} getters
   * @param {((value: any) => void)[]} setters
   */
  addVariables(getters, setters) {
    const values = getters.map((get) => get());
    this.#undos.push(() => {
      for (let n = 0; n < values.length; n++) setters[n](values[n]);
    });
    this.add(...values);
  }

  /** Keep these, and all that they lead to. @param {any[]} pending */
  add(...pending) {
    for (let n = 0; n < pending.length && this.#seen.size < MOST_OBJECTS; n++) {
      const value = pending[n];
      const isObject = typeof value === "object" && value !== null && value !== window;
      if ((isObject || isOwnFunction(value)) && this.isNew(value)) this.#keep(value, pending);
    }
  }

  /** @param {any} value @param {any[]} pending */
  #keep(value, pending) {
    if (Array.isArray(value)) this.#undos.push(keepArray(value, pending));
    else if (ArrayBuffer.isView(value)) this.#undos.push(...keepBuffer(value));
    else if (value instanceof Map || value instanceof Set)
      this.#undos.push(keepCollection(value, pending));
    else if (value instanceof Date) this.#undos.push(value.setTime.bind(value, value.getTime()));
    else if (!(
      value instanceof Storage ||
      value instanceof CSSStyleDeclaration ||
      value instanceof Location
    )) {
      this.#undos.push(...keepProperties(value, pending));
    }
    for (const { get, set } of privateSteps(value)) {
      const held = get(value);
      pending.push(held);
      this.#undos.push(() => set(value, held));
    }
  }
}

/** @param {any[]} array @param {any[]} pending @returns {Undo} */
function keepArray(array, pending) {
  const items = array.slice();
  items.forEach((item) => typeof item !== "number" && pending.push(item));
  if (Object.isFrozen(array)) return () => {};
  return () => {
    if (array.length !== items.length) array.length = items.length;
    for (let n = 0; n < items.length; n++) {
      if (array[n] === items[n]) continue;
      if (n in items) array[n] = items[n];
      else delete array[n];
    }
  };
}

/** A long one holds pixels or vertices. @param {any} buffer @returns {Undo[]} */
function keepBuffer(buffer) {
  if (!(buffer.length <= LONGEST_BUFFER) || !buffer.length) return [];
  const items = buffer.slice();
  return [() => buffer.length && buffer.set(items)];
}

/** @param {any} collection @param {any[]} pending @returns {Undo} */
function keepCollection(collection, pending) {
  const entries = [...collection.entries()];
  for (const entry of entries) pending.push(...entry);
  const put = collection instanceof Map ? collection.set : collection.add;
  return () => {
    if (collection.size) collection.clear();
    for (const [key, item] of entries) put.call(collection, key, item);
  };
}

/** @param {any} object @param {any[]} pending @returns {Undo[]} */
function keepProperties(object, pending) {
  const all = Object.keys(object);
  /** @type {string[]} */
  const keys = [];
  /** @type {any[]} */
  const values = [];
  for (const key of all) {
    const { value, writable } = Object.getOwnPropertyDescriptor(object, key) ?? {};
    pending.push(value);
    if (writable) {
      keys.push(key);
      values.push(value);
    }
  }
  const undo = () => {
    for (let n = 0; n < keys.length; n++) {
      if (object[keys[n]] !== values[n]) Reflect.set(object, keys[n], values[n]);
    }
    const now = Object.keys(object);
    if (now.length === all.length) return;
    for (const key of now) if (!all.includes(key)) Reflect.deleteProperty(object, key);
  };
  return Object.isFrozen(object) ? [] : [undo];
}
