// The game's variables: those at the top of its scripts, and those that its closures keep.
//
// A closure's scope counts from the moment that a later frame calls into it. So the many scopes
// that last for one call cost nothing, and a snapshot takes a scope just before it is first used.

import { page } from "./channel.js";
import { classNameOf, isThing } from "./objects.js";
import { assigned, sites } from "./sites.js";
import { savers, snapshots } from "./snapshots.js";

/** @typedef {import("./sites.js").Variable} Variable */
/** @typedef {import("./snapshots.js").Snapshot} Snapshot */
/** @typedef {{values: any, looped: Set<string>, isClosure?: boolean}} Named */

const FEW = 4;
const browsersOwn = new Set([...Object.keys(window), "$c", "$f", "$caromSend"]);

/** Its number goes up as each frame begins and ends, and is never rewound. */
export const period = { number: 0 };
let serial = 0;
/** @type {Scope[]} */
const tops = [];
/**
 * By site: the scopes that were called into, in the last frame in which any was.
 * @type {Map<number, Scope[]>}
 */
let active = new Map();
/** @type {Map<number, Scope[]>} */
const used = new Map();
/**
 * By class: the object that a timer, an event or a library last called a method of.
 * @type {Map<string, object>}
 */
let owners = new Map();
/** @type {WeakMap<Snapshot, number>} */
const periodOf = new WeakMap();

export class Scope {
  /** @type {{getters: (() => any)[], setters: ((value: any) => void)[]} | undefined} */
  #access;
  /** @type {Named | undefined} */
  #named;

  /**
   * @param {number} site
   * @param {Scope | 0} parent
   * @param {import("./sites.js").Evaluator} evaluate
   */
  constructor(site, parent, evaluate) {
    this.site = site;
    this.parent = parent;
    this.evaluate = evaluate;
    this.born = this.usedIn = period.number;
    this.serial = serial++;
  }

  /** @returns {Variable[]} */
  get variables() {
    return sites.get(this.site)?.variables ?? [];
  }

  /** A variable that has not been declared yet throws, when it is read or written. */
  get access() {
    if (!this.#access) {
      const getters = this.variables.map(({ code }) => `()=>{try{return ${code}}catch{}}`);
      const setters = this.variables.map(({ code, isFixed }) =>
        isFixed ? "()=>{}" : `$v=>{try{${code}=$v}catch{}}`,
      );
      this.#access = this.evaluate(`({getters:[${getters}],setters:[${setters}]})`);
    }
    return this.#access ?? { getters: [], setters: [] };
  }

  /** Its variables as an object's properties, by the author's names. */
  get named() {
    if (!this.#named) {
      const { getters, setters } = this.access;
      const looped = this.variables.filter((one) => one.isLooped).map((one) => one.name);
      this.#named = { values: {}, looped: new Set(looped), isClosure: !tops.includes(this) };
      for (const [n, { name }] of this.variables.entries()) {
        const property = { get: getters[n], set: setters[n], enumerable: true };
        if (name) Object.defineProperty(this.#named.values, name, property);
      }
    }
    return this.#named;
  }

  /** @param {Snapshot} snapshot */
  saveIn(snapshot) {
    if (snapshot.isNew(this)) snapshot.addVariables(this.access.getters, this.access.setters);
  }
}

/** @param {Scope} scope */
export function addTop(scope) {
  tops.push(scope);
}

/** Note a call into a scope, and so into those around it. @param {Scope | 0} scope */
export function useScope(scope) {
  for (; scope && scope.usedIn !== period.number; scope = scope.parent) {
    scope.usedIn = period.number;
    const others = used.get(scope.site) ?? [];
    if (!others.includes(scope)) used.set(scope.site, [...others, scope]);
    for (const snapshot of snapshots.values()) {
      if (scope.born <= (periodOf.get(snapshot) ?? 0)) scope.saveIn(snapshot);
    }
  }
}

/** Note the `this` of a call that did not come from the game's own code. @param {() => any} get */
export function useOwner(get) {
  let owner;
  try {
    owner = get();
  } catch {
    return; // a constructor, before `super()`
  }
  if (!isThing(owner) || owner === window || owner instanceof Node) return;
  owners.set(classNameOf(owner), owner);
  for (const snapshot of snapshots.values()) snapshot.add(owner);
}

export function nextPeriod() {
  period.number++;
}

export function endFrameOfScopes() {
  for (const [site, scopes] of used)
    active.set(
      site,
      scopes.sort((a, b) => b.serial - a.serial),
    );
  used.clear();
  period.number++;
}

/** What the game assigns with no declaration, or to `window`. @type {Named} */
const undeclared = { values: {}, looped: assigned.looped };

/** @param {string} name */
export function addGlobal(name) {
  if (
    browsersOwn.has(name) ||
    (name in page && !Object.hasOwn(page, name)) ||
    name in undeclared.values
  )
    return;
  if (tops.some((top) => top.variables.some((one) => one.code === name))) return;
  const set = (/** @type {any} */ value) => void (page[name] = value);
  Object.defineProperty(undeclared.values, name, { get: () => page[name], set, enumerable: true });
}

/** List the scopes by name, as they are now. @param {Scope[]} waiting */
export function listScopes(waiting) {
  /** @type {Map<string, Named>} */
  const found = new Map();
  /** @param {string} name @param {Named} named */
  const add = (name, named) => {
    let free = name;
    for (let count = 2; found.has(free); count++) free = `${name} #${count}`;
    found.set(free, named);
  };
  for (const scope of [...tops, ...waiting]) add(sites.get(scope.site).scope, scope.named);
  add("window", undeclared);
  for (const [site, scopes] of active) {
    const name = sites.get(site).scope;
    if (scopes.length <= FEW) scopes.forEach((scope) => add(name, scope.named));
    else
      add(
        `${name} all`,
        plain({ [name.split(" ")[1] ?? name]: scopes.map((s) => s.named.values) }),
      );
  }
  for (const [name, owner] of owners) add(`callbacks ${name}`, plain({ this: owner }));
  return found;
}

/** @param {object} values @returns {Named} */
export const plain = (values) => ({ values, looped: new Set() });

/** List the variables that every script can see. */
export function globalNames() {
  const names = tops.flatMap((top) => top.variables.map((one) => one.code));
  return [...names, ...Object.keys(undeclared.values)];
}

savers.push((snapshot) => {
  periodOf.set(snapshot, period.number++);
  for (const scope of [...tops, ...[...active.values()].flat()]) scope.saveIn(snapshot);
  const globals = Object.keys(page).filter((name) => {
    const { writable, value } = Object.getOwnPropertyDescriptor(page, name) ?? {};
    // p5.js copies numbers such as `frameCount` here. Its functions and namespaces stay as they
    // are.
    const isConstant = /^[A-Z][A-Z\d_]*$/.test(name) || isThing(value);
    return writable && !browsersOwn.has(name) && !isConstant;
  });
  const names = [...new Set([...globals, ...Object.keys(undeclared.values)])];
  snapshot.addVariables(
    names.map((name) => () => page[name]),
    names.map((name) => (value) => page[name] !== value && Reflect.set(page, name, value)),
  );
  snapshot.add(...owners.values(), page.p5?.instance, page.PIXI?.Ticker?._shared);
  const [wereActive, wereOwners] = [new Map(active), new Map(owners)];
  return () => {
    [active, owners] = [new Map(wereActive), new Map(wereOwners)];
    used.clear();
    period.number++;
  };
});
