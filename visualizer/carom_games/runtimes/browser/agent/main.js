// The agent: it runs in the game's page, before any of the game's scripts.

import { isByHand, nextTurn, realListen } from "./channel.js";
import { installClock } from "./clock.js";
import { watchCanvases } from "./drawing.js";
import { watchErrors } from "./errors.js";
import { watchEvents } from "./events.js";
import { guardPage } from "./guard.js";
import { watchListeners } from "./listeners.js";
import { watchLoads } from "./loading.js";
import { watchPage } from "./mutations.js";
import { probes } from "./probes.js";
import { beginSession, runSession } from "./session.js";
import { adaptSound, readyMediaOfPage } from "./sound.js";

Object.defineProperties(window, { $c: { value: probes }, $f: { value: 1 } });
beginSession();
installClock();
watchErrors();
watchEvents();
watchListeners();
watchLoads();
watchCanvases();
watchPage();
adaptSound();
guardPage();
if (!isByHand) {
  // A transition takes real time, of which an unattended run has none.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { transition: none !important; animation-duration: 0s !important }");
  document.adoptedStyleSheets = [sheet];
}
realListen.call(document, "DOMContentLoaded", readyMediaOfPage);
realListen.call(window, "load", () => nextTurn().then(runSession), { once: true });
