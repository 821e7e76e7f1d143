// Describe what a line can read: in short for a trace, and in full for a patch.

import { job } from "./channel.js";
import { isNumber, isRecord, isThing, partsOf, read, stepTo } from "./objects.js";
import { globalNames } from "./scopes.js";
import { sites } from "./sites.js";
import { finite } from "./tables.js";

/** @typedef {import("./sites.js").Evaluator} Evaluator */
/** @typedef {import("./sites.js").Line} Line */

const MOST_DEPTH = 4;
const MOST_NUMBERS = 4000;
const FEW = 4;
const GETTERS = ["left", "right", "top", "bottom", "width", "height", "radius", "pos", "position"];
/** TypeScript's private members, which only `this` may be asked for. */
const PRIVATE = new Set(job.private_members.map((/** @type {string} */ name) => `.${name}`));

/**
 * Give undefined for what cannot be read there.
 * @param {Evaluator} evaluate
 * @param {string} code
 */
export function tryToRead(evaluate, code) {
  try {
    return evaluate(code);
  } catch {
    return undefined;
  }
}

/**
 * Write a value in short. It is empty for what tells nothing about a bounce.
 * @param {any} value
 * @param {(text: string) => boolean} mayShow Says if a text cannot have been typed.
 * @returns {string}
 */
export function brief(value, mayShow) {
  if (typeof value === "number") return String(Number(value.toPrecision(6)));
  if (typeof value === "boolean" || value === null) return String(value);
  if (typeof value === "string") return mayShow(value) ? JSON.stringify(value.slice(0, 20)) : '"…"';
  if (isRecord(value)) return `(${[...value].map((item) => brief(item, mayShow)).join(", ")})`;
  if (Array.isArray(value)) return `${value.length} item${value.length === 1 ? "" : "s"}`;
  if (!isThing(value) || value instanceof Node || value === window) return "";
  for (const holder of [[], [stepTo("pos")], [stepTo("position")]]) {
    for (const names of [
      ["x", "y"],
      ["left", "top"],
    ]) {
      const place = names.map((name) => read(value, [...holder, stepTo(name)]));
      if (place.every((part) => typeof part === "number")) return `at ${brief(place, mayShow)}`;
    }
  }
  return "";
}

/** @param {any} value @returns {number[]} */
export function numbersIn(value) {
  const items = isRecord(value) ? [...value] : [value];
  return items.filter(isNumber).map((item) => Number(finite(item)));
}

/** @param {any} value @param {[string, number][]} indexes @returns {[string, any][]} */
function inside(value, indexes) {
  if (value instanceof HTMLCanvasElement)
    return [
      [".width", value.width],
      [".height", value.height],
    ];
  if (Array.isArray(value) && !isRecord(value)) {
    // What is first in a longer list is there by chance.
    const places = value.length <= FEW ? [...value.keys()].map((n) => [n, n]) : [];
    return [...indexes, ...places].map(([text, n]) => [`[${text}]`, value[Number(n)]]);
  }
  const getters = ["x", "y", ...GETTERS].filter(
    (name) => name in value && !(value instanceof Node),
  );
  const parts = [
    ...partsOf(value),
    ...getters.map((name) => [stepTo(name), read(value, [stepTo(name)])]),
  ];
  return parts.map(([step, item]) => [step.text, item]);
}

/**
 * Give the protocol's `Scope` of a line.
 * @param {Line} line @param {Line[]} guards @param {Evaluator} evaluate @param {string[]} tests
 */
export function inspect(line, guards, evaluate, tests) {
  const near = [line, ...guards].flatMap((one) => [...one.reads, ...one.assigns]);
  near.sort((a, b) => a[0].length - b[0].length);
  const visible = Object.entries(sites.get(line.names).visible);
  const named = new Map([...near, ["this", "this"], ...visible]);
  for (const name of globalNames()) if (!named.has(name)) named.set(name, name);
  const queue = [...named].map(([text, code]) => ({
    text,
    value: tryToRead(evaluate, code),
    depth: 0,
  }));
  /** @type {[string, number][]} */
  const indexes = queue
    .filter(
      ({ text, value }) =>
        Number.isInteger(value) && near.some(([own]) => own.includes(`[${text}]`)),
    )
    .map(({ text, value }) => [text, value]);
  /** @type {Record<string, number>} */
  const numbers = {};
  const seen = new Map();
  for (const { text, value, depth } of queue) {
    if (typeof value === "number") numbers[text] ??= Number(finite(value));
    if (!isThing(value) || value === window || depth >= MOST_DEPTH || queue.length > MOST_NUMBERS)
      continue;
    if (seen.set(value, (seen.get(value) ?? 0) + 1).get(value) > FEW) continue;
    for (const [step, item] of inside(value, indexes)) {
      const isHidden = text !== "this" && (step.startsWith(".#") || PRIVATE.has(step));
      if (!isHidden) queue.push({ text: text + step, value: item, depth: depth + 1 });
    }
  }
  const passed = tests.map((test) => Boolean(tryToRead(evaluate, line.tests[test] ?? "false")));
  return { numbers, boxes: [], tests: passed };
}
