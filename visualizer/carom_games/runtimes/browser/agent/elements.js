// A game with no canvas: its parts are elements of the page, or shapes of an SVG picture.

import { job } from "./channel.js";
import { clientBox, field, setField, toField } from "./field.js";
import { catchUpWithPage, versions } from "./mutations.js";
import { SHAPE_COLUMNS } from "./polygons.js";
import { isSlanted, rowsOfSlanted } from "./slanted_elements.js";
import { Table, finite, tables } from "./tables.js";

/** @typedef {import("./tables.js").Row} Row */

const SMALLEST_FIELD = 100;
const MOST_ELEMENTS = 1500;
const PLACING_STYLE = /^(left|top|right|bottom|transform|translate|margin-(left|top)|--.*)$/;
const NUMBER = /(?<![\w.])-?(\d+\.?\d*|\.\d+)(e-?\d+)?/g;
const NUDGE = 64;
const SVG_SHAPES = "rect, circle, ellipse, image";

/** By key, the elements of each table. @type {Map<string, any[]>} */
let groups = new Map();
let listedAt = -1;

/** Tell whether it has a look of its own, as a part of a game has. @param {Element} element */
function hasLook(element) {
  if (element instanceof SVGElement) return element.matches(SVG_SHAPES);
  const { backgroundColor, backgroundImage, borderTopWidth, position } = getComputedStyle(element);
  const isPainted =
    backgroundColor !== "rgba(0, 0, 0, 0)" ||
    backgroundImage !== "none" ||
    borderTopWidth !== "0px";
  return (
    (isPainted || element.matches("img") || position === "absolute") &&
    !element.matches("button, input, select")
  );
}

/** Find the element that it is placed in. @param {any} element */
function holderOf(element) {
  if (element instanceof SVGElement) return element.ownerSVGElement;
  if (!/absolute|fixed|relative/.test(getComputedStyle(element).position)) return null;
  for (
    let holder = element.parentElement;
    holder && holder !== document.body;
    holder = holder.parentElement
  ) {
    const isLarge = Math.min(holder.clientWidth, holder.clientHeight) >= SMALLEST_FIELD;
    if (isLarge && (holder === element.offsetParent || hasLook(holder))) return holder;
  }
  return document.documentElement;
}

/**
 * The field holds the smallest thing that is placed freely, which is most often the ball.
 * @param {any[]} elements
 */
function findField(elements) {
  const oddness = (/** @type {Element} */ element) => {
    const { width, height } = element.getBoundingClientRect();
    return (
      (Math.max(width, height) || 1e6) *
      (/ball/i.test(`${element.id} ${element.getAttribute("class")}`) ? 1e-3 : 1)
    );
  };
  const [ball] = elements.filter(holderOf).sort((a, b) => oddness(a) - oddness(b));
  const holder = ball && holderOf(ball);
  const isYUp = Boolean(ball?.style.bottom && !ball.style.top);
  if (!holder || holder === document.documentElement)
    return setField(null, [0, 0, innerWidth, innerHeight], isYUp);
  const { x, y, width, height } = holder.viewBox?.baseVal ?? {};
  const rect = width ? [x, y, width, height] : [0, 0, holder.clientWidth, holder.clientHeight];
  return setField(holder, rect, isYUp);
}

/**
 * Name it as a style sheet would. A number tells only one brick from the next.
 * @param {Element} element
 */
function selectorOf(element) {
  const [id, kind] = [element.id, element.classList[0]];
  if (
    id &&
    !(
      /\d/.test(id) &&
      document.querySelectorAll(`[id^="${CSS.escape(id.split(/\d/)[0])}"]`).length > 2
    )
  )
    return `#${id}`;
  return kind ? `.${kind.replace(/[-_]?\d+$/, "")}` : element.localName;
}

/** @param {Element} element @param {number[]} box The field's. @returns {Row} */
function rowOf(element, box) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const [[x0, y0], [x1, y1]] = [toField([left, top], box), toField([right, bottom], box)];
  return [x0, Math.min(y0, y1), x1 - x0, Math.abs(y1 - y0)].map((number) =>
    finite(Math.round(number * 1e3) / 1e3),
  );
}

/** List those that can be seen. @param {string} key */
const listShown = (key) =>
  (groups.get(key) ?? []).filter((one) =>
    one.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );

/** List those that can be seen, each with its row. @param {string} key @returns {[any, Row][]} */
function measure(key) {
  const box = clientBox();
  /** @type {[any, Row][]} */
  const rows = listShown(key).map((element) => [element, rowOf(element, box)]);
  return rows.filter(([, row]) => row[2]);
}

/** @typedef {{get: () => number, set: (value: number) => void}} Dial */

/**
 * List each number in its own style, and those that place an SVG shape.
 * @param {any} element
 * @returns {Dial[]}
 */
function listDials(element) {
  const { style } = element;
  const names =
    element instanceof SVGElement ? ["cx", "cy", "x", "y"].filter((name) => name in element) : [];
  const attributes = names.map((name) => ({
    get: () => parseFloat(element.getAttribute(name)) || 0,
    set: (/** @type {number} */ value) => element.setAttribute(name, value),
  }));
  const styles = [...style]
    .filter((name) => PLACING_STYLE.test(name))
    .flatMap((name) =>
      (style.getPropertyValue(name).match(NUMBER) ?? []).map(
        (/** @type {string} */ _, /** @type {number} */ at) => ({
          get: () => Number(style.getPropertyValue(name).match(NUMBER)?.[at]),
          set(/** @type {number} */ value) {
            let count = 0;
            const swap = (/** @type {string} */ old) => (count++ === at ? value : old);
            style.setProperty(name, style.getPropertyValue(name).replace(NUMBER, swap));
          },
        }),
      ),
    );
  return [...attributes, ...styles];
}

/**
 * Move it by the number that the game itself sets, in whatever unit, since the game may read that
 * back.
 * @param {any} element @param {number} axis @param {number} to
 */
function move(element, axis, to) {
  const placeNow = () => Number(rowOf(element, clientBox())[axis]);
  const from = placeNow();
  for (const { get, set } of listDials(element)) {
    const old = get();
    set(old + NUDGE);
    const slope = (placeNow() - from) / NUDGE;
    set(slope ? old + (to - from) / slope : old);
    if (slope) return;
  }
}

/** @param {string} key @param {string} name @param {string} holds */
function makeTable(key, name, holds) {
  const table = new Table(key, name, "drawn", { holds, words: name, can_move: holds !== "shape" });
  let readAt = -1;
  table.columns = SHAPE_COLUMNS.slice(0, holds === "shape" ? undefined : 4);
  table.fetch = () => {
    catchUpWithPage();
    if (readAt === versions.looks) return table.rows;
    if (listedAt !== versions.structure) listElements();
    readAt = versions.looks;
    if (holds === "shape") return rowsOfSlanted(listShown(key));
    return measure(key).map(([, row]) => row);
  };
  table.write = (_, row, column, value) => {
    if (column < 2) move(measure(key)[row][0], column, Number(value));
  };
}

/** @type {WeakMap<Element, {name: string, holds: string} | null>} */
const described = new WeakMap();

/**
 * An element stays in its first table, whatever classes it is given later.
 * @param {Element} element
 */
function describe(element) {
  if (!described.get(element) && hasLook(element)) {
    const { borderTopLeftRadius: radius, width } = getComputedStyle(element);
    const share = radius.endsWith("%")
      ? parseFloat(radius) / 100
      : parseFloat(radius) / parseFloat(width);
    const isRound = element.matches("circle, ellipse") || share > 0.4;
    const isText =
      !element.childElementCount &&
      /\w/.test(element.textContent ?? "") &&
      element.matches("h1, h2, h3, p, span");
    described.set(element, {
      name: selectorOf(element),
      holds: isText ? "text" : isRound ? "round" : "box",
    });
  }
  return described.get(element);
}

function listElements() {
  listedAt = versions.structure;
  const every = [...document.querySelectorAll("body *")].slice(0, MOST_ELEMENTS);
  const elements = every.filter(describe);
  findField(elements);
  groups = new Map();
  for (const element of elements) {
    const { name = "", holds = "" } = describe(element) ?? {};
    addToGroup(element, name, holds);
  }
  for (const element of every.filter(isSlanted))
    addToGroup(element, describe(element)?.name ?? selectorOf(element), "shape");
}

/** @param {Element} element @param {string} name @param {string} holds */
function addToGroup(element, name, holds) {
  const key = `drawn:${holds} ${name}`;
  if (element.contains(field.element) || !(job.tables?.includes(key) ?? true)) return;
  groups.set(key, [...(groups.get(key) ?? []), element]);
  if (!tables.has(key)) makeTable(key, name, holds);
}

/**
 * A menu may hide the field at first, so it is looked for again now and then.
 * @param {number} frame
 */
export function endFrameOfElements(frame) {
  catchUpWithPage();
  if (listedAt !== versions.structure || frame % 30 === 1) listElements();
}
