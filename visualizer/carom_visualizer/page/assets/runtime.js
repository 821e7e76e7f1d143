// One Python for all the figures of a page, and for those in other frames of the same site.
/* exported sharedRuntime, topOfSite */
const SILENCE_WHILE_LOADING = 60_000;
const SILENCE_WHILE_RUNNING = 12_000;
const EXPECTED_BYTES = 19e6;

class Runtime {
  waiting = new Map();
  watchers = new Set();
  code = [];
  count = 0;
  progress = { words: "Loading Python…", share: 0 };
  error = null;

  constructor(folder) {
    // A blob shares the page's origin, so a runtime on the same site needs no CORS. A page with no
    // origin, such as one opened from a file, cannot start a module from a blob.
    const source = document.querySelector(".carom-worker").textContent;
    const address = /^https?:/.test(origin)
      ? URL.createObjectURL(new Blob([source], { type: "text/javascript" }))
      : `data:text/javascript,${encodeURIComponent(source)}`;
    this.worker = new Worker(address, { type: "module" });
    this.worker.onerror = (event) => this.stop(event.message || "the browser would not start it");
    this.worker.onmessage = ({ data }) => this.hear(data);
    addEventListener("pagehide", () => this.stop("the page that ran it was closed"));
    this.loaded = this.ask("load", folder);
  }

  // `elements` hold the sources. A lesson has one more than a figure.
  async ready(elements, watch) {
    this.watchers.add(watch);
    watch(this.progress);
    try {
      await this.loaded;
      for (const [place, element] of elements.entries()) {
        await (this.code[place] ??= this.ask("unpack", element.textContent));
      }
    } finally {
      this.watchers.delete(watch);
    }
  }

  ask(task, value) {
    return new Promise((resolve, reject) => {
      if (this.error) return reject(this.error);
      this.waiting.set(++this.count, { resolve, reject, task });
      this.worker.postMessage({ id: this.count, task, value });
      if (this.waiting.size === 1) this.watchForSilence();
    });
  }

  hear({ id, result, error, bytes, starting, failed }) {
    const asked = this.waiting.get(id);
    if (failed || (error && asked?.task !== "respond")) return this.stop(failed || error);
    if (bytes || starting) {
      const words = starting ? "Starting Python…" : `Loading Python… ${(bytes / 1e6).toFixed(1)} MB`;
      this.progress = { words, share: starting ? null : Math.min(1, bytes / EXPECTED_BYTES) };
      for (const watch of this.watchers) watch(this.progress);
    }
    this.waiting.delete(id);
    this.watchForSilence();
    if (error) asked?.reject(new Error(error));
    else asked?.resolve(result);
  }

  watchForSilence() {
    clearTimeout(this.timer);
    const [next] = this.waiting.values();
    if (next?.task === "respond") {
      this.timer = setTimeout(() => this.stop("it ran too long. Is there an endless loop?"), SILENCE_WHILE_RUNNING);
    } else if (next) {
      this.timer = setTimeout(() => this.stop("nothing arrived for a minute"), SILENCE_WHILE_LOADING);
    }
  }

  stop(why) {
    this.error ??= new Error(why);
    this.worker.terminate();
    clearTimeout(this.timer);
    for (const { reject } of this.waiting.values()) reject(this.error);
    this.waiting.clear();
  }
}

function topOfSite() {
  let owner = window;
  try {
    while (owner.parent !== owner && owner.parent.document) owner = owner.parent;
  } catch {
    // The frame above is of another site.
  }
  return owner;
}

function sharedRuntime(folder, version) {
  const runtimes = (topOfSite().caromRuntimes ??= {});
  const key = `${version} ${folder}`;
  if (!runtimes[key] || runtimes[key].error) runtimes[key] = new Runtime(folder);
  return runtimes[key];
}
