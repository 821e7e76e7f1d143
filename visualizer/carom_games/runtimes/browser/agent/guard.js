// What a page may do that a run cannot have: dialogs, sockets, workers, and leaving the page.

import {
  RealPromise,
  isByHand,
  page,
  realListen,
  replaceMethod,
  report,
  tellHost,
} from "./channel.js";
import { currentLine, placeOf } from "./sites.js";
import { rewindToo, savers } from "./snapshots.js";
import { played, record, tape } from "./tape.js";

export const wishes = {
  /** The address that the game has asked to go to. */
  address: "",
  /** What its own code has used that is not supported. */
  unsupported: "",
};
rewindToo(wishes);
let mayLeave = false;

/** @param {string} address */
export function leavePage(address) {
  mayLeave = true;
  if (address === location.href) location.reload();
  else location.href = address;
}

function adaptDialogs() {
  /** @type {Record<string, (question: any, usual: any) => any>} */
  const automatic = { confirm: () => true, prompt: (_, usual) => usual || "Player" };
  for (const [name, answer] of Object.entries(automatic)) {
    replaceMethod(page, name, (real) => (question, usual) => {
      const taped = played().answers?.[tape.answered++];
      if (taped !== undefined) return taped;
      const given = (isByHand ? real : answer).call(page, question, usual);
      if (isByHand) record("answers", given, typeof given === "string");
      return given;
    });
  }
  if (isByHand) return;
  page.alert = page.print = () => {};
  page.open = () => void report("HeldBack", { what: "opening a window" });
  for (const name of ["log", "info", "debug", "warn", "error", "table"])
    page.console[name] = () => {};
  Element.prototype.requestFullscreen = Element.prototype.requestPointerLock = () =>
    RealPromise.resolve();
}

/** A dev server's socket would load new code in the middle of a play, so it never opens. */
function adaptSockets() {
  class Unopened extends EventTarget {
    readyState = 0;
    send() {}
    close() {}
  }
  for (const name of ["WebSocket", "EventSource"]) {
    page[name] = new Proxy(page[name], {
      construct(real, args) {
        const { host } = new URL(args[0], location.href);
        const isDevServers = host === location.host && !currentLine();
        if (!isDevServers && !isByHand) report("HeldBack", { what: `connecting to ${host}` });
        return isByHand && !isDevServers ? new real(...args) : new Unopened();
      },
    });
  }
  if (!isByHand)
    page.RTCPeerConnection = page.webkitRTCPeerConnection = page.WebTransport = undefined;
  replaceMethod(page.navigator.serviceWorker, "register", () => () => new RealPromise(() => {}));
}

/** A library may use these for its own ends, as PixiJS does to decode pictures. */
function noteUnsupported() {
  /** @param {string} what @param {string} word */
  const note = (what, word) => {
    const line = currentLine();
    if (line?.text.includes(word)) wishes.unsupported ||= `${what} (${placeOf(line)})`;
    else tellHost({ used: what });
  };
  for (const name of ["Worker", "SharedWorker"]) {
    page[name] = new Proxy(page[name], {
      construct(real, args) {
        // p5.sound keeps time in a worker that it writes itself.
        if (!String(args[0]).startsWith("blob:") || currentLine()) note("a worker", name);
        return new real(...args);
      },
    });
  }
  for (const name of [
    "instantiate",
    "instantiateStreaming",
    "compile",
    "compileStreaming",
    "Instance",
  ]) {
    const watch =
      (/** @type {any} */ reflect) =>
      (/** @type {any[]} */ ...args) => {
        note("WebAssembly", "WebAssembly");
        return reflect(...args);
      };
    page.WebAssembly[name] = new Proxy(page.WebAssembly[name], {
      apply: watch(Reflect.apply),
      construct: watch(Reflect.construct),
    });
  }
}

export function guardPage() {
  adaptDialogs();
  adaptSockets();
  noteUnsupported();
  // `location.reload` cannot be replaced, but what it starts can be put off to the frame's end.
  realListen.call(page.navigation, "navigate", (/** @type {any} */ event) => {
    if (mayLeave || event.destination.sameDocument || event.downloadRequest !== null) return;
    event.preventDefault();
    wishes.address ||= event.destination.url;
  });
}

savers.push(() => {
  const saved = JSON.stringify(localStorage);
  return () => {
    if (JSON.stringify(localStorage) === saved) return;
    localStorage.clear();
    Object.assign(localStorage, JSON.parse(saved));
  };
});
