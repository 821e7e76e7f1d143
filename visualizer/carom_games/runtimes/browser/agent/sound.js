// Sounds are ready at once, in every run. Unattended, they are reported and not played.

import {
  RealPromise,
  isByHand,
  job,
  page,
  realListen,
  replaceMethod,
  report,
  watchSetter,
} from "./channel.js";
import { later } from "./clock.js";
import { currentLine } from "./sites.js";

const READY = ["loadedmetadata", "loadeddata", "canplay", "canplaythrough"];

/** @type {WeakSet<object>} */
const known = new WeakSet();

/** @param {string} name */
function reportSound(name) {
  if (job.reports_sounds) report("Sound", { name });
}

/**
 * Tell the game in the next frame that it is ready, and hide the browser's own word of that.
 * @param {any} media
 */
function makeReady(media) {
  if (!known.has(media)) {
    known.add(media);
    const hide = (/** @type {Event} */ event) =>
      event.isTrusted && event.stopImmediatePropagation();
    for (const type of [...READY, "error", "ended"].slice(0, isByHand ? -1 : undefined)) {
      realListen.call(media, type, hide, true);
    }
  }
  later(() => READY.forEach((type) => media.dispatchEvent(new Event(type))));
}

export function readyMediaOfPage() {
  document.querySelectorAll("audio, video").forEach(makeReady);
}

export function adaptSound() {
  const media = HTMLMediaElement.prototype;
  page.Audio = new Proxy(Audio, {
    construct(_, [address]) {
      const audio = new _();
      audio.preload = isByHand ? "auto" : "none";
      if (address !== undefined) audio.src = address;
      return audio;
    },
  });
  watchSetter(media, "src", makeReady);
  Object.defineProperty(media, "readyState", { get: () => HTMLMediaElement.HAVE_ENOUGH_DATA });
  replaceMethod(
    media,
    "load",
    (real) =>
      function () {
        makeReady(this);
        if (isByHand) real.call(this);
      },
  );
  if (isByHand) return;
  replaceMethod(
    media,
    "play",
    () =>
      function () {
        reportSound(this.src.split("/").pop().slice(0, 80));
        return RealPromise.resolve();
      },
  );
  for (const owner of [AudioScheduledSourceNode.prototype, AudioBufferSourceNode.prototype]) {
    owner.start = () => reportSound(currentLine()?.text ?? "a tone");
  }
  AudioScheduledSourceNode.prototype.stop = () => {};
  // Nodes that never play would pile up in the audio thread.
  replaceMethod(AudioNode.prototype, "connect", () => (target) => target);
  replaceMethod(AudioNode.prototype, "disconnect", () => () => {});
  replaceMethod(AudioContext.prototype, "resume", () => () => RealPromise.resolve());
}
