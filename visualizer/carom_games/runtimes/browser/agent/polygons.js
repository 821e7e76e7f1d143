// Lines and polygons, as the rows of a table that holds "shape".

/** @typedef {{xys: number[], width: number}} Polygon Two points are a segment. */

const MOST_POINTS = 12;
/** A longer line is a plot or a trail. */
const MOST_SEGMENTS = 100;
/** Pixels. A polygon as wide and as tall as this may have the ball inside it. */
const A_FIELD = 200;
const POINTS = Array.from({ length: 2 * MOST_POINTS }, (_, n) => `${"xy"[n % 2]}${n >> 1}`);
export const SHAPE_COLUMNS = [".x", ".y", ".w", ".h", "width", ...POINTS];

/** Give the x, y, width and height of the box around some points. @param {number[]} xys */
function boxOfPoints(xys) {
  const [xs, ys] = [0, 1].map((axis) => xys.filter((_, n) => n % 2 === axis));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
}

/**
 * Make one polygon of a closed path, or else a segment of each of its edges.
 * @param {number[]} xys @param {number} width @param {boolean} isClosed
 * @returns {Polygon[]}
 */
export function polygonsOf(xys, width, isClosed) {
  const count = xys.length / 2;
  if (count < 2 || count > MOST_SEGMENTS) return [];
  const isSmall = Math.min(...boxOfPoints(xys).slice(2)) < A_FIELD;
  if (count === 2 || (isClosed && isSmall && count <= MOST_POINTS)) return [{ xys, width }];
  const path = isClosed ? [...xys, xys[0], xys[1]] : xys;
  return Array.from({ length: path.length / 2 - 1 }, (_, n) => ({
    xys: path.slice(2 * n, 2 * n + 4),
    width,
  }));
}

/** @param {Polygon} polygon @returns {(number | null)[]} */
export function rowOfPolygon({ xys, width }) {
  const numbers = [...boxOfPoints(xys), width, ...xys].map((n) => Math.round(n * 1e6) / 1e6);
  return SHAPE_COLUMNS.map((_, n) => (Math.abs(numbers[n]) < 1e15 ? numbers[n] : null));
}

/** List a rect's corners, in order. @param {number} x @param {number} y @param {number} w @param {number} h */
export const cornersOf = (x, y, w, h) => [x, y, x + w, y, x + w, y + h, x, y + h];

/** @param {DOMMatrix} matrix @param {number[]} xys */
export const transformed = ({ a, b, c, d, e, f }, xys) =>
  xys.map((n, at) => (at % 2 ? b * xys[at - 1] + d * n + f : a * n + c * xys[at + 1] + e));

/** Tell whether it turns things by other than a right angle. @param {DOMMatrix} matrix */
export const isTurned = ({ a, b, c, d }) => Math.abs(a * b) + Math.abs(c * d) > 1e-6;
