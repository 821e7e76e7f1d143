// Keep track of changes to the page, and undo them at a rewind.

import { savers } from "./snapshots.js";

/** Each goes up at a change, and is never rewound. */
export const versions = { looks: 0, structure: 0 };
/** The nodes that have changed since the page was as a snapshot has it. @type {Set<Node>} */
const changed = new Set();
/** @type {object | null} */
let lastSnapshot = null;

/** @param {MutationRecord[]} records */
function note(records) {
  for (const { type, target, attributeName, addedNodes, removedNodes } of records) {
    const hasElements = [...addedNodes, ...removedNodes].some((node) => node instanceof Element);
    if (lastSnapshot) changed.add(target);
    versions.looks++;
    if (type === "childList" ? hasElements : attributeName === "class") versions.structure++;
  }
}

const observer = new MutationObserver(note);

export function watchPage() {
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
}

export function catchUpWithPage() {
  note(observer.takeRecords());
}

/** @param {any} node @returns {() => void} */
function saveNode(node) {
  const [children, { nodeValue }] = [[...node.childNodes], node];
  const attributes = new Map([...(node.attributes ?? [])].map(({ name, value }) => [name, value]));
  return () => {
    if (node.nodeValue !== nodeValue) node.nodeValue = nodeValue;
    for (const name of node.getAttributeNames?.() ?? [])
      if (!attributes.has(name)) node.removeAttribute(name);
    for (const [name, value] of attributes)
      if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    for (const child of [...node.childNodes]) if (!children.includes(child)) child.remove();
    children.forEach(
      (child, n) =>
        node.childNodes[n] !== child && node.insertBefore(child, node.childNodes[n] ?? null),
    );
  };
}

savers.push((snapshot) => {
  /** @type {Map<Node, () => void>} */
  const undos = new Map();
  const walker = document.createTreeWalker(document.documentElement);
  for (let /** @type {Node | null} */ node = walker.root; node; node = walker.nextNode())
    undos.set(node, saveNode(node));
  catchUpWithPage();
  changed.clear();
  lastSnapshot = snapshot;
  return () => {
    catchUpWithPage();
    for (const node of lastSnapshot === snapshot ? [...changed] : undos.keys()) undos.get(node)?.();
    catchUpWithPage();
    changed.clear();
    lastSnapshot = snapshot;
  };
});
