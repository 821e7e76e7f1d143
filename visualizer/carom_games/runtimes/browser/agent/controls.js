// Press the keys and move the mouse as Carom says, and tell it where the page's buttons are.

import { heldKeys, sendEvent } from "./events.js";
import { field, toClient, toField } from "./field.js";
import { isListening, listClickable } from "./listeners.js";
import { job } from "./channel.js";
import { rewindToo } from "./snapshots.js";

const MOST_BUTTONS = 8;
const STARTS = /start|play|begin|new game|jugar|jouer|iniciar|easy|single|1 player/i;

const pointer = {
  /** @type {number[] | null} */ place: null,
  isDown: false,
  clientX: 0,
  clientY: 0,
};
rewindToo(pointer);

/** @param {string[]} names */
function holdKeys(names) {
  // A player would first click the field, which gives the keys to what can take the focus there.
  const focused =
    field.element?.closest("[tabindex]") ?? document.querySelector("canvas[tabindex]");
  const target = focused ?? document.body ?? document;
  const wanted = names.map((name) => job.keys[name]);
  for (const [code, fields] of [...heldKeys]) {
    if (!wanted.some((key) => key.code === code))
      sendEvent(target, { ...fields, type: "keyup", repeat: false });
  }
  for (const key of wanted.filter(({ code }) => !heldKeys.has(code))) {
    sendEvent(target, { ...key, type: "keydown", which: key.keyCode });
    const letter =
      key.key === "Enter" ? key.keyCode : key.key.length === 1 && key.key.charCodeAt(0);
    if (letter)
      sendEvent(target, {
        ...key,
        type: "keypress",
        keyCode: letter,
        charCode: letter,
        which: letter,
      });
  }
}

/** A button or the field may lie below the window's edge. @param {number} x @param {number} y */
function elementAt(x, y) {
  const holds = (/** @type {Element} */ element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left <= x && x <= right && top <= y && y <= bottom;
  };
  return (
    document.elementFromPoint(x, y) ?? findButtons().find(holds) ?? field.element ?? document.body
  );
}

/** @param {number[] | null} place @param {boolean} isDown */
function holdMouse(place, isDown) {
  const hasMoved = String(place) !== String(pointer.place);
  if (!place || !(hasMoved || isDown !== pointer.isDown)) return;
  const [clientX, clientY] = toClient(place);
  const target = elementAt(clientX, clientY);
  const isFirst = !pointer.place;
  const [movementX, movementY] = isFirst
    ? [0, 0]
    : [clientX - pointer.clientX, clientY - pointer.clientY];
  const where = { clientX, clientY, screenX: clientX, screenY: clientY, movementX, movementY };
  const fields = {
    ...where,
    buttons: Number(isDown),
    pointerId: 1,
    pointerType: "mouse",
    isPrimary: true,
  };
  const hasOnlyTouch = isListening(/^touchmove/) && !isListening(/^(mouse|pointer)move/);
  /** @param {string[]} types */
  const send = (...types) => types.forEach((type) => sendEvent(target, { ...fields, type }));
  /** @param {string[]} types */
  const touch = (...types) => {
    const one = [{ ...where, pageX: clientX + scrollX, pageY: clientY + scrollY }];
    for (const type of hasOnlyTouch ? types : []) {
      const touches = type === "touchend" ? [] : one;
      sendEvent(target, { type, touches, targetTouches: touches, changedTouches: one });
    }
  };
  if (hasMoved) {
    send(
      ...(isFirst ? ["pointerover", "mouseover", "mouseenter"] : []),
      "pointermove",
      "mousemove",
    );
    touch(...(isFirst ? ["touchstart"] : []), "touchmove");
  }
  if (isDown && !pointer.isDown) {
    touch("touchend", "touchstart");
    send("pointerdown", "mousedown");
  }
  if (!isDown && pointer.isDown) send("pointerup", "mouseup", "click");
  Object.assign(pointer, { place, isDown, clientX, clientY });
}

/**
 * Hold the protocol's `Controls`.
 * @param {{keys?: string[], mouse?: number[], button?: boolean}} controls
 */
export function holdControls({ keys = [], mouse, button = false }) {
  holdKeys(keys.toSorted());
  holdMouse(mouse ?? pointer.place, button);
}

/** List the buttons that can be seen. One that says "Start" comes first. */
function findButtons() {
  const plain = document.querySelectorAll(
    "button, input[type=button], input[type=submit], a[href]",
  );
  const isStart = (/** @type {any} */ one) =>
    STARTS.test(`${one.textContent} ${one.value ?? ""} ${one.id}`);
  const isUsable = (/** @type {any} */ one) =>
    !one.matches("html, body, canvas, :disabled") &&
    one.checkVisibility({ visibilityProperty: true }) &&
    (!one.href || (one.origin === location.origin && isStart(one)));
  const buttons = [...new Set([...plain, ...listClickable()])].filter(isUsable);
  return buttons.sort((a, b) => Number(isStart(b)) - Number(isStart(a))).slice(0, MOST_BUTTONS);
}

/** Give the middle of each button, in the game's coordinates. */
export function placeButtons() {
  return findButtons().map((button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return toField([x + width / 2, y + height / 2]);
  });
}
