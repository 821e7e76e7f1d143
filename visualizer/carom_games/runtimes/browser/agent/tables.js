// The game's values, read in each frame: a row for each object, a column for each number.

import { classNameOf, itemsOf, read } from "./objects.js";

/** @typedef {import("./objects.js").Step} Step */
/** @typedef {(number | boolean | null)[]} Row */
/** @typedef {Map<string, import("./scopes.js").Named>} Scopes */

const LARGEST = 1e15;
const NOT_FINITE = 1e300;

/** By key. @type {Map<string, Table>} */
export const tables = new Map();

/** Convert a number to one that JSON can hold. Anything else becomes null. @param {any} value */
export function finite(value) {
  if (typeof value !== "number") return typeof value === "boolean" ? value : null;
  if (value > -LARGEST && value < LARGEST) return value;
  return value < 0 ? -NOT_FINITE : NOT_FINITE;
}

/** @param {Row} a @param {Row | undefined} b */
export function isSameRow(a, b) {
  if (a === b) return true;
  if (a.length !== b?.length) return false;
  for (let n = 0; n < a.length; n++) if (a[n] !== b[n]) return false;
  return true;
}

export class Table {
  /** @type {string[]} */
  columns = [];
  /** It stays the same object unless it has changed. @type {Row[]} */
  rows = [];
  /** It holds a swarm, and is read no more. */
  isDropped = false;

  /**
   * @param {string} key @param {string} name @param {string} kind
   * @param {object} facts Further fields of the protocol's `TableInfo`.
   */
  constructor(key, name, kind, facts = {}) {
    this.key = key;
    this.info = { key, name, kind, ...facts };
    tables.set(key, this);
  }

  /** @type {(scopes: Scopes) => Row[]} */
  fetch = () => [];
  /** @type {(scopes: Scopes, row: number, column: number, value: number | boolean) => void} */
  write = () => {};

  /** @param {Scopes} scopes */
  update(scopes) {
    const [old, rows] = [this.rows, this.fetch(scopes)];
    if (rows.length !== old.length || rows.some((row, n) => !isSameRow(row, old[n]))) {
      this.rows = rows;
    }
  }
}

/**
 * A scope's plain numbers, one object, or the objects of one class in a list or a list of lists.
 */
export class Objects extends Table {
  /** One for each column. @type {Step[][]} */
  #paths = [];

  /**
   * @param {string} key @param {string} name @param {string} scope
   * @param {Step[]} path From the scope to the object or the list.
   * @param {number} levels Of lists.
   * @param {string} className
   */
  constructor(key, name, scope, path, levels, className) {
    super(key, name, levels ? "many" : path.length ? "one" : "names", { class_name: className });
    this.scope = scope;
    this.path = path;
    this.levels = levels;
    this.className = className;
    /** @type {Table["fetch"]} */
    this.fetch = (scopes) =>
      this.members(scopes).map(({ item }) => this.#paths.map((way) => finite(read(item, way))));
    /** @type {Table["write"]} */
    this.write = (scopes, row, column, value) => {
      const [{ item, holder, index }, way] = [this.members(scopes)[row], this.#paths[column]];
      if (way.length) way[way.length - 1].set(read(item, way.slice(0, -1)), value);
      else holder[index] = value;
    };
  }

  /** Columns are only added, so that earlier rows keep their meaning. @param {Step[][]} paths */
  add(paths) {
    for (const way of paths) {
      const text = way.map((step) => step.text).join("");
      const column = this.path.length ? text : text.slice(1);
      if (this.columns.includes(column)) continue;
      this.columns = [...this.columns, column];
      this.#paths.push(way);
    }
  }

  /**
   * List the object of each row, with its place.
   * @param {Scopes} scopes @returns {Member[]}
   * @typedef {{item: any, holder: any, index: number, outer?: Member}} Member
   */
  members(scopes) {
    /** @type {Member[]} */
    let level = [{ item: read(scopes.get(this.scope)?.values, this.path), holder: null, index: 0 }];
    for (let depth = 0; depth < this.levels; depth++) {
      /** @type {Member[]} */
      const inner = [];
      for (const outer of level) {
        const holder = outer.item;
        const items = Array.isArray(holder) ? holder : itemsOf(holder);
        items?.forEach((item, index) => inner.push({ item, holder, index, outer }));
      }
      level = inner;
    }
    const isWanted = (/** @type {any} */ item) =>
      !this.levels || classNameOf(item) === this.className;
    return level.filter(({ item }) => item !== undefined && item !== null && isWanted(item));
  }

  /** Write each row as the game would, such as `bricks[2][5]`. @param {Scopes} scopes */
  nameRows(scopes) {
    /** @type {(member: Member) => string} */
    const nameOf = ({ holder, index, outer }) => {
      if (!outer) return /[^.]*$/.exec(this.info.name)?.[0] ?? "";
      const name = Array.isArray(holder) && nameOf(outer);
      return name ? `${name}[${index}]` : "";
    };
    return this.levels && this.scope !== "hints" ? this.members(scopes).map(nameOf) : [];
  }
}
