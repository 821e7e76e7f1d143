// One figure's talk with Python, from the load until it fails or is ended. Events go in order, and
// those that come while Python is busy go together.
/* global Progress, sharedRuntime, topOfSite */
/* exported Talk */
const LONGEST_TICK = 0.25; // seconds, so that a tab that was hidden goes on where it was
const narrow = matchMedia("(max-width: 520px)");

class Talk {
  runtime = null; // once it has loaded
  unanswered = []; // sent, but not yet drawn
  isOver = false;

  // `reading` hears of the load's progress, of each answer, and of a failure.
  constructor(reading, events) {
    Object.assign(this, { reading, unsent: events, ending: new AbortController() });
    narrow.addEventListener("change", () => this.wake(), { signal: this.ending.signal });
  }

  get waiting() {
    return [...this.unanswered, ...this.unsent];
  }

  // An event that it makes needless is dropped, if that has not gone yet.
  send(event, needless) {
    if (needless && this.unsent.at(-1) === needless) this.unsent.pop();
    this.unsent.push(event);
    this.wake();
  }

  end() {
    this.isOver = true;
    this.ending.abort();
    this.endWait?.();
  }

  async begin() {
    const { reading } = this;
    const { runtime: folder, version, glyphs, formulas, lesson } = reading.data;
    try {
      const runtime = sharedRuntime(new URL(folder, document.baseURI).href, version);
      await runtime.ready([...document.querySelectorAll(".carom-code")], (progress) => this.isOver || reading.loading(progress));
      this.runtime = runtime;
      topOfSite().dispatchEvent(new Event("carom-loaded"));
      if (lesson) reading.spec.lesson.data = lesson;
      for (let start = { spec: reading.spec, glyphs, formulas }; !this.isOver; start = null) await this.exchange(start);
    } catch (error) {
      if (!this.isOver) reading.failed(error.message, this.runtime !== null);
    }
  }

  async exchange(start) {
    const { reading } = this;
    const now = performance.now();
    const seconds = this.isMoving ? Math.min((now - this.lastAsked) / 1000, LONGEST_TICK) : 0;
    const events = this.unsent.splice(0);
    const record = reading.data.lesson ? Progress.of(Progress.lesson)?.record : null;
    const request = { id: reading.id, layout: narrow.matches ? "narrow" : "wide", events, seconds, start, record };
    this.unanswered.push(...events);
    Object.assign(this, { lastAsked: now, isWoken: false });
    const answer = JSON.parse(await this.runtime.ask("respond", JSON.stringify(request)));
    if (this.isOver) return;
    this.isMoving = answer.game || answer.watching;
    this.unanswered.splice(0, this.unanswered.length - answer.waiting);
    reading.answered(answer);
    if (this.isWoken) return;
    reading.display.showBusy(answer.busy);
    await new Promise((resolve) => {
      this.endWait = resolve;
      // During a drag, work between two moves would only delay the second.
      if (answer.busy) reading.isHeld && !this.isMoving ? setTimeout(resolve, 200) : requestAnimationFrame(resolve);
    });
  }

  wake() {
    this.isWoken = true;
    this.endWait?.();
    this.reading.display.showBusy(true);
  }
}
