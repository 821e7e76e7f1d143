// Tape a person's keys, mouse and touches, and give them to the game again.

import {
  isByHand,
  page,
  realListen,
  realNow,
  report,
  tellHost,
  nextTurn,
  realTimeout,
  RealPromise,
} from "./channel.js";
import { runGame } from "./errors.js";
import { leaveGame } from "./probes.js";
import { rewindToo } from "./snapshots.js";
import { record } from "./tape.js";

const MODIFIERS = ["shiftKey", "ctrlKey", "altKey", "metaKey"];
const OF_KEYS = ["key", "code", "keyCode", "charCode", "which", "repeat", "location", ...MODIFIERS];
const OF_MICE = [
  "clientX",
  "clientY",
  "screenX",
  "screenY",
  "movementX",
  "movementY",
  "button",
  "buttons",
  "detail",
];
const OF_POINTERS = ["pointerId", "pointerType", "isPrimary", "deltaX", "deltaY"];
const TOUCH_LISTS = ["touches", "targetTouches", "changedTouches"];
const TYPES =
  `keydown keyup keypress click dblclick contextmenu wheel input change blur focus resize
  mousemove mousedown mouseup mouseenter mouseleave mouseover mouseout visibilitychange
  pointermove pointerdown pointerup pointerenter pointerleave pointerover pointerout
  touchstart touchmove touchend touchcancel transitionend animationend`.split(/\s+/);
const UNBUBBLING = /(enter|leave|blur|focus|resize)$/;
/** Any other key is private, so that a letter of any alphabet is. */
const PUBLIC_KEY = /^(Arrow\w+|Space|Enter|NumpadEnter|Escape|F\d+)$/;
const MOST_WAITS_FOR_SIZE = 200;
const KEY_REPEATS_WITHIN = 700;
let debugKeyAt = -Infinity;

/** By code, the keys that are down, each with its event's fields. @type {Map<string, any>} */
export const heldKeys = new Map();
const view = { isHidden: false };
rewindToo(heldKeys, view);

export const readView = () => [innerWidth, innerHeight, devicePixelRatio];

/** Give the way to a node from the document, or null for the window. @param {any} node */
function pathTo(node) {
  if (node === window) return null;
  const path = [];
  for (; node.parentNode; node = node.parentNode)
    path.unshift([...node.parentNode.children].indexOf(node));
  return path;
}

/** @param {any} source @param {string[]} names */
const pick = (source, names) =>
  Object.fromEntries(names.filter((name) => source[name]).map((name) => [name, source[name]]));

/** @param {any} event */
function tapeEvent(event) {
  const { type, target } = event;
  const taped = {
    type,
    at: pathTo(target),
    ...pick(event, event instanceof KeyboardEvent ? OF_KEYS : []),
  };
  const isTyped = type === "input" || type === "change";
  if (event instanceof MouseEvent)
    Object.assign(taped, pick(event, [...OF_MICE, ...OF_POINTERS, ...MODIFIERS]));
  if (isTyped) Object.assign(taped, { value: target.value });
  if (type.endsWith("end")) Object.assign(taped, pick(event, ["propertyName", "animationName"]));
  if (type === "resize") Object.assign(taped, { view: readView() });
  if (type === "visibilitychange") Object.assign(taped, { isHidden: document.hidden });
  for (const list of type.startsWith("touch") ? TOUCH_LISTS : []) {
    const names = ["identifier", "clientX", "clientY", "pageX", "pageY"];
    Object.assign(taped, { [list]: [...event[list]].map((touch) => pick(touch, names)) });
  }
  Object.assign(taped, pick(window, ["scrollX", "scrollY"]));
  record(
    "events",
    taped,
    isTyped || (event instanceof KeyboardEvent && !PUBLIC_KEY.test(event.code)),
  );
}

/** Send one event, as `tapeEvent` describes it. @param {any} target @param {any} taped */
export function sendEvent(target, taped) {
  const { type } = taped;
  const fields = {
    ...taped,
    view: window,
    bubbles: !UNBUBBLING.test(type),
    cancelable: true,
    composed: true,
  };
  let kind = /^(mouse|click|dblclick|contextmenu)/.test(type) ? MouseEvent : page.Event;
  if (type.startsWith("key")) kind = KeyboardEvent;
  if (type.startsWith("pointer")) kind = PointerEvent;
  if (type === "wheel") kind = WheelEvent;
  if (type === "transitionend") kind = TransitionEvent;
  if (type === "animationend") kind = AnimationEvent;
  if (type.startsWith("touch")) {
    kind = TouchEvent;
    for (const list of TOUCH_LISTS) {
      fields[list] = taped[list].map(
        (/** @type {any} */ one) => new Touch({ identifier: 0, ...one, target }),
      );
    }
  }
  if (type === "keydown") heldKeys.set(taped.code, taped);
  if (type === "keyup") heldKeys.delete(taped.code);
  runGame(() => target.dispatchEvent(new kind(type, fields)));
}

/** Have the runtime resize the window. @param {number[]} wanted */
async function resize(wanted) {
  tellHost({ view: wanted });
  for (let waits = 0; waits < MOST_WAITS_FOR_SIZE && innerWidth !== wanted[0]; waits++) {
    await new RealPromise((resolve) => realTimeout(resolve, 5));
  }
  await nextTurn();
}

/** @param {any} taped */
export async function replayEvent(taped) {
  /** @type {any} */
  let target = taped.at ? document : window;
  for (const place of taped.at ?? []) target = target.children[place] ?? target;
  if (taped.view) await resize(taped.view);
  if ("value" in taped) target.value = taped.value;
  view.isHidden = taped.isHidden ?? view.isHidden;
  const [left, top] = [taped.scrollX ?? 0, taped.scrollY ?? 0];
  if ("clientX" in taped && (left !== scrollX || top !== scrollY))
    scrollTo({ left, top, behavior: "instant" });
  sendEvent(target, taped);
}

/** @param {any} event */
function onEvent(event) {
  if (!event.isTrusted) return;
  const isDebugKey = event.code === "F9";
  // The game's own `focus()` makes these too, and will again in a replay.
  if (/^(blur|focus)$/.test(event.type) && event.target !== window) return;
  if (!isByHand || isDebugKey) event.stopImmediatePropagation();
  else tapeEvent(event);
  if (isDebugKey && event.type === "keydown") {
    // A key that is held may come as many presses.
    if (realNow() > debugKeyAt + KEY_REPEATS_WITHIN) report("DebugKey");
    debugKeyAt = realNow();
  }
  leaveGame();
}

export function watchEvents() {
  for (const type of TYPES)
    realListen.call(window, type, onEvent, { capture: true, passive: true });
  // There is no pointer to capture.
  if (isByHand) return;
  Element.prototype.setPointerCapture = Element.prototype.releasePointerCapture = () => {};
  Object.defineProperty(document, "hidden", { get: () => view.isHidden });
  Object.defineProperty(document, "visibilityState", {
    get: () => (view.isHidden ? "hidden" : "visible"),
  });
}
