// The agent: it runs in the game's page, before any of the game's scripts.

import { nextTurn, realListen } from "./channel.js";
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
realListen.call(document, "DOMContentLoaded", readyMediaOfPage);
realListen.call(window, "load", () => nextTurn().then(runSession), { once: true });
