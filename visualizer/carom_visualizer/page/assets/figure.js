// A figure shows its stills until it is changed. Then it passes events to Python, and shows the HTML
// that comes back. It knows nothing of collisions, layout or lessons.
/* global Progress, sharedRuntime */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };
const narrow = matchMedia("(max-width: 520px)");
const data = unpacked(document.querySelector(".carom-data")).then(JSON.parse);

async function unpacked(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

// Most of a picture stays as it was, and only what is replaced has to be laid out again.
function update(shown, wanted) {
  const [olds, news] = [[...shown.childNodes], [...wanted.childNodes]];
  for (const old of olds.splice(news.length)) old.remove();
  for (const [place, node] of news.entries()) {
    const old = olds[place];
    if (!old) shown.append(node);
    else if (old.isEqualNode(node)) continue;
    else if (old.nodeName !== node.nodeName || !node.attributes || old.dataset.id !== node.dataset.id) old.replaceWith(node);
    else {
      for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      update(old, node);
    }
  }
}

class Figure {
  id = String(Math.random());
  act = "reset"; // the still on show
  runtime = null; // set while it is live
  events = [];
  held = new Set();
  turn = 0; // an answer from an earlier turn is dropped

  constructor(root, number) {
    Object.assign(this, { root, number, view: root.querySelector(".view") });
    this.status = root.querySelector(".status");
    this.failure = root.querySelector(".failure");
    this.editor = root.querySelector("textarea");
    const view = this.view;
    root.addEventListener("click", (event) => this.click(event));
    root.addEventListener("keydown", (event) => this.key(event));
    root.addEventListener("keyup", (event) => this.held.delete(event.key) && this.sendKeys());
    root.addEventListener("change", ({ target }) => target.matches("select") && this.do(`solver ${target.value}`));
    view.addEventListener("pointerdown", (event) => this.press(event));
    view.addEventListener("pointermove", (event) => this.move(event));
    view.addEventListener("pointerup", (event) => this.release(event));
    view.addEventListener("pointercancel", (event) => this.release(event, ["cancel"]));
    view.addEventListener("pointerleave", () => this.isLive && !this.pointer && this.send(["leave"]));
    narrow.addEventListener("change", () => this.isLive && this.send());
    this.say("Drag the ball, its arrow or a block", "invite");
  }

  get isLive() {
    return this.runtime && !this.runtime.error;
  }

  // Input

  click({ target }) {
    const act = target.closest("[data-act]")?.dataset.act;
    if (act) this.do(act);
    else if (target.closest(".retry") || (target.closest(".view") && !this.runtime)) this.send();
  }

  async do(act) {
    const { figures, lesson } = await data;
    const isStill = act in figures[this.number].stills;
    const isChanged = this.runtime || this.events.length;
    if (isStill && (!isChanged || (act === "reset" && !lesson))) return this.showStill(act);
    this.send(["act", act, ...(act === "run" ? [this.editor.value] : [])]);
    if (act === "play") this.view.focus();
    if (act === "play" || act === "show") this.view.scrollIntoView({ block: "nearest" });
  }

  key(event) {
    const { key, target } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const isUndo = isCommand && key.toLowerCase() === "z" && this.isLive;
    if ((isCommand && !isUndo) || event.altKey || !target.closest("figure") || target.matches("select")) return;
    const [way, grip] = [ARROWS[key], target.dataset.grip];
    const button = [...this.root.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
    const size = event.shiftKey ? 10 : 1;
    if (isUndo) this.send([event.shiftKey ? "redo" : "undo"]);
    else if (way && this.isPlaying) this.held.add(key), this.sendKeys();
    else if (way && grip) this.send(["nudge", grip, way[0] * size, way[1] * size]);
    else if (grip && ["Enter", "Delete", "Backspace"].includes(key)) this.send(["key", grip, key]);
    else if (key === "Escape" && this.pointer) this.send(["cancel"]);
    else if (ZOOMS[key]) this.send(["zoom", ZOOMS[key]]);
    else if (button && (key !== " " || target === this.view)) button.click();
    else return;
    event.preventDefault();
  }

  sendKeys() {
    const sum = (axis) => [...this.held].reduce((total, key) => total + ARROWS[key][axis], 0);
    this.send(["keys", sum(0), sum(1)]);
  }

  // A finger on empty space scrolls the page.
  press(event) {
    const grip = this.gripAt(event);
    const isMouse = event.pointerType === "mouse";
    if (event.button || this.pointer) return;
    if (!(grip || isMouse || this.isPlaying)) return;
    this.pointer = { id: event.pointerId };
    this.view.setPointerCapture(event.pointerId);
    this.holdHeights(true);
    this.send(["press", ...this.placeOf(event), grip?.dataset.grip ?? null, isMouse]);
  }

  // The ball's grip and its arrow's may overlap, and then the nearer one is meant.
  gripAt({ clientX, clientY }) {
    const grips = document.elementsFromPoint(clientX, clientY).filter((one) => one.dataset.grip);
    const distance = (grip) => {
      const box = grip.getBoundingClientRect();
      const far = Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY);
      return far + (grip.matches(".block") ? 1e6 : 0);
    };
    return grips.sort((a, b) => distance(a) - distance(b))[0];
  }

  move(event) {
    if (this.pointer ? this.pointer.id !== event.pointerId : !this.isLive) return;
    if (this.events.at(-1)?.[0] === "move") this.events.pop();
    this.send(["move", ...this.placeOf(event), event.shiftKey]);
  }

  release(event, ...before) {
    if (this.pointer?.id !== event.pointerId) return;
    this.pointer = null;
    this.holdHeights(false);
    if (this.runtime || this.events.length) this.send(...before, ["release"]);
  }

  placeOf({ clientX, clientY }) {
    const box = this.view.getBoundingClientRect();
    return [(clientX - box.x) / box.width, (clientY - box.y) / box.height];
  }

  // Text that grows or shrinks must not move the picture from under the pointer.
  holdHeights(isHeld) {
    const top = this.view.getBoundingClientRect().top;
    for (const part of this.root.querySelectorAll(".text, .task")) {
      const box = part.getBoundingClientRect();
      part.style.height = isHeld && box.bottom <= top ? `${box.height}px` : "";
    }
  }

  // Python

  send(...events) {
    this.events.push(...events);
    this.isWanted = true;
    this.isSending ? this.wake?.() : this.keepSending();
  }

  async keepSending() {
    const turn = this.turn;
    this.isSending = true;
    this.failure.replaceChildren();
    this.root.dataset.busy = "";
    try {
      while (this.isWanted && turn === this.turn) await this.exchange(turn);
    } catch (error) {
      if (turn === this.turn) await this.fail(error);
    }
    this.isSending = false;
    delete this.root.dataset.busy;
    if (this.isWanted) this.keepSending();
  }

  async exchange(turn) {
    if (this.runtime?.error) this.runtime = null; // it was stopped for another figure's sake
    const runtime = this.runtime ?? (await this.loadPython());
    const start = this.runtime ? null : await this.start();
    if (turn !== this.turn) return;
    const now = performance.now();
    const seconds = this.isPlaying ? (now - this.lastAsked) / 1000 : 0;
    const layout = narrow.matches ? "narrow" : "wide";
    const record = (await data).lesson ? Progress.of(Progress.lesson)?.record : null;
    const request = { id: this.id, layout, events: this.events.splice(0), seconds, start, record };
    Object.assign(this, { runtime, isWanted: false, lastAsked: now });
    const answer = JSON.parse(await runtime.ask("respond", JSON.stringify(request)));
    if (turn !== this.turn) return;
    if (start) this.say("");
    this.show(answer.regions);
    this.isPlaying = this.view.classList.toggle("playing", answer.playing);
    this.view.style.cursor = answer.cursor;
    this.view.title = answer.tip;
    this.root.dataset.live = "";
    if (answer.progress) Progress.keep(Progress.lesson, answer.progress);
    this.root.dispatchEvent(new Event("carom-drawn"));
    if (answer.busy && !this.isWanted) {
      // An event ends the wait. During a drag, work between two moves would only delay the second.
      await new Promise((resolve) => {
        this.wake = resolve;
        this.pointer && !this.isPlaying ? setTimeout(resolve, 200) : requestAnimationFrame(resolve);
      });
      this.isWanted = turn === this.turn;
    }
  }

  async loadPython() {
    const { runtime: folder, version } = await data;
    const runtime = sharedRuntime(new URL(folder, document.baseURI).href, version);
    await runtime.ready([...document.querySelectorAll(".carom-code")], ({ words, share }) => {
      this.say(words).append(Object.assign(document.createElement("progress"), share === null ? {} : { value: share }));
    });
    return runtime;
  }

  async start() {
    const { figures, texts, glyphs, formulas, lesson } = await data;
    const { spec, stills } = figures[this.number];
    const opening = JSON.parse(texts[stills[this.act].opening] ?? "null");
    if (lesson) spec.lesson.data = lesson;
    return { spec, act: this.act, glyphs, formulas, opening };
  }

  async fail(error) {
    const lead = this.runtime ? "Python stopped" : "Python could not load, so this cannot be dragged";
    this.pointer = null;
    this.holdHeights(false);
    await this.showStill(this.act);
    const retry = Object.assign(document.createElement("button"), { className: "retry", textContent: "Try again" });
    this.failure.replaceChildren(`${lead}: ${error.message} `, retry);
    this.failure.scrollIntoView({ block: "nearest" });
  }

  // Output

  async showStill(act) {
    const { figures, texts } = await data;
    const still = Object.entries(figures[this.number].stills[act]);
    if (this.isSending) this.say("");
    Object.assign(this, { act, runtime: null, events: [], isWanted: false, isPlaying: false, turn: this.turn + 1 });
    this.view.classList.remove("playing");
    delete this.root.dataset.live;
    this.show(Object.fromEntries(still.map(([name, number]) => [name, texts[number]])));
  }

  show(regions) {
    const focus = this.root.contains(document.activeElement) && document.activeElement.dataset.id;
    for (const [name, html] of Object.entries(regions)) {
      const region = this.root.querySelector(`[data-region="${name}"]`);
      if (region?.matches(".wide, .narrow")) update(region, parsed(html));
      else if (region) region.innerHTML = html;
    }
    if (focus && !this.root.contains(document.activeElement)) {
      const same = [...this.root.querySelectorAll("[data-id]")].find((one) => one.dataset.id === focus && one.offsetParent);
      (same ?? this.view).focus({ preventScroll: true });
    }
  }

  say(words, kind = "") {
    this.status.className = `status ${kind}`;
    this.status.textContent = words;
    this.root.querySelector(".task")?.setAttribute("data-waits", kind ? "" : words);
    return this.status;
  }
}

document.querySelectorAll(".carom").forEach((root, number) => new Figure(root, number));

// A frame on the same site takes the figure's height. During a drag it only grows.
if (window.frameElement && document.body.matches(".figure-page")) {
  const fit = () => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    const isHeld = document.querySelector("[data-live]") && height < frameElement.clientHeight;
    if (!isHeld) frameElement.style.height = `${height}px`;
  };
  new ResizeObserver(fit).observe(document.body);
}
