// The lines and polygons of an SVG picture, and the elements that are turned.

import { clientBox, toField } from "./field.js";
import { cornersOf, isTurned, polygonsOf, rowOfPolygon, transformed } from "./polygons.js";

const SVG_LINES = "line, polyline, polygon";
/** @type {WeakMap<Element, boolean>} */
const slanted = new WeakMap();

/** Give what turns and scales it, less any shift. @param {any} element */
function matrixOf(element) {
  const { transform, rotate } = getComputedStyle(element);
  return new DOMMatrix(transform).rotate(parseFloat(rotate) || 0);
}

/** Tell whether it was a line, a polygon or turned, when it was first seen. @param {any} element */
export function isSlanted(element) {
  if (!slanted.has(element)) {
    const matrix = element.matches("rect, image") ? element.getScreenCTM?.() : null;
    const isPlain =
      element instanceof SVGElement ? !(matrix && isTurned(matrix)) : !isTurned(matrixOf(element));
    slanted.set(element, element.matches(SVG_LINES) || !isPlain);
  }
  return slanted.get(element);
}

/** List its points, in the window's pixels. @param {any} element @returns {number[]} */
function pointsOf(element) {
  if (!(element instanceof SVGElement)) {
    const [{ x, y, width, height }, { a, b, c, d }] = [
      element.getBoundingClientRect(),
      matrixOf(element),
    ];
    const [w, h] = [element.offsetWidth, element.offsetHeight];
    const matrix = new DOMMatrix([a, b, c, d, x + width / 2, y + height / 2]);
    return transformed(matrix, cornersOf(-w / 2, -h / 2, w, h));
  }
  const shape = /** @type {any} */ (element);
  const read = (/** @type {string[]} */ ...names) => names.map((name) => shape[name].baseVal.value);
  let xys;
  if (shape.points) xys = [...shape.points].flatMap(({ x, y }) => [x, y]);
  else if (shape.x1) xys = read("x1", "y1", "x2", "y2");
  else {
    const [x, y, w, h] = read("x", "y", "width", "height");
    xys = cornersOf(x, y, w, h);
  }
  return transformed(shape.getScreenCTM(), xys);
}

/** Give a row for each polygon or segment of these. @param {Element[]} elements */
export function rowsOfSlanted(elements) {
  const box = clientBox();
  return elements.flatMap((element) => {
    const xys = pointsOf(element).flatMap((x, n, all) =>
      n % 2 ? [] : toField([x, all[n + 1]], box),
    );
    const isLine = element.matches("line, polyline");
    const width = isLine ? parseFloat(getComputedStyle(element).strokeWidth) || 0 : 0;
    return polygonsOf(
      xys.map((n) => Math.round(n * 1e3) / 1e3),
      width,
      !isLine,
    ).map(rowOfPolygon);
  });
}
