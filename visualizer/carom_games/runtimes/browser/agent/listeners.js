// The game's event listeners: which kinds it has, and putting them back at a rewind.

import { page, realListen, replaceMethod } from "./channel.js";
import { savers } from "./snapshots.js";

/** @typedef {{target: EventTarget, type: string, listener: any, options: any}} Listening */

const INPUT = /^(key|mouse|pointer|touch|click|submit)/;
const HANDLERS = ["keydown", "keyup", "keypress", "mousemove", "mousedown", "click"].map(
  (type) => `on${type}`,
);
const realUnlisten = EventTarget.prototype.removeEventListener;

/** It is replaced at each change, so a snapshot need not copy it. @type {Listening[]} */
let listening = [];

/** @param {RegExp} types */
export function isListening(types = INPUT) {
  const handlers = HANDLERS.filter((name) => types.test(name.slice(2)));
  return (
    listening.some(({ type }) => types.test(type)) ||
    handlers.some((name) =>
      [page, document, ...document.querySelectorAll("*")].some((target) => target[name]),
    )
  );
}

/** List the elements that do something when they are clicked. */
export function listClickable() {
  const targets = listening.filter(({ type }) => /^(click|(mouse|pointer)(down|up))$/.test(type));
  const inline = [...document.querySelectorAll("*")].filter(
    (/** @type {any} */ one) => one.onclick,
  );
  return [...targets.map(({ target }) => target), ...inline].filter(
    (one) => one instanceof Element,
  );
}

export function watchListeners() {
  /** @type {(a: Listening, target: any, type: string, listener: any) => boolean} */
  const isOf = (a, target, type, listener) =>
    a.target === target && a.type === type && a.listener === listener;
  replaceMethod(
    EventTarget.prototype,
    "addEventListener",
    (real) =>
      function (type, listener, options) {
        const target = this ?? window;
        if (INPUT.test(type) && !listening.some((one) => isOf(one, target, type, listener))) {
          listening = [...listening, { target, type, listener, options }];
        }
        return real.call(target, type, listener, options);
      },
  );
  replaceMethod(
    EventTarget.prototype,
    "removeEventListener",
    (real) =>
      function (type, listener, options) {
        const target = this ?? window;
        if (INPUT.test(type))
          listening = listening.filter((one) => !isOf(one, target, type, listener));
        return real.call(target, type, listener, options);
      },
  );
}

savers.push(() => {
  const saved = listening;
  const once = saved.filter(({ options }) => options?.once);
  const holders = [page, document, document.body, ...document.querySelectorAll("canvas")].filter(
    Boolean,
  );
  const handlers = holders.map((holder) => HANDLERS.map((name) => holder[name]));
  return () => {
    for (const one of listening === saved ? [] : listening) {
      if (!saved.includes(one)) realUnlisten.call(one.target, one.type, one.listener, one.options);
    }
    for (const one of listening === saved ? once : saved) {
      realListen.call(one.target, one.type, one.listener, one.options);
    }
    listening = saved;
    holders.forEach((holder, n) =>
      HANDLERS.forEach(
        (name, k) => holder[name] !== handlers[n][k] && (holder[name] = handlers[n][k]),
      ),
    );
  };
});
