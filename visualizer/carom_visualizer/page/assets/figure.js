// Turns a reader's pointer and keys into a figure's events. It knows nothing of collisions or lessons.
/* global Display, Reading */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };
const TAP_SLIP = 8; // pixels that a finger may move in a tap

async function unpacked(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

class Figure {
  held = new Set(); // the arrow keys that are down, in the game
  pointer = null;

  constructor(root, number, data) {
    const display = new Display(root);
    const [view, reading] = [display.view, new Reading(data, number, display)];
    Object.assign(this, { root, view, display, reading });
    root.addEventListener("click", (event) => this.click(event));
    root.addEventListener("keydown", (event) => this.key(event));
    root.addEventListener("keyup", (event) => this.held.delete(event.key) && this.sendKeys());
    root.addEventListener("change", ({ target }) => target.matches("select") && this.edit(["act", `solver ${target.value}`]));
    root.addEventListener("input", ({ target }) => target.matches(".time input") && reading.go(`go ${target.value}`));
    root.addEventListener("pointerdown", ({ target }) => target.matches(".time input") && this.holdSlider());
    root.addEventListener("carom-edited", () => reading.editCode());
    view.addEventListener("pointerdown", (event) => this.press(event));
    view.addEventListener("pointermove", (event) => this.move(event));
    view.addEventListener("pointerup", (event) => this.release(event));
    view.addEventListener("pointercancel", (event) => this.release(event, ["cancel"]));
    view.addEventListener("pointerleave", () => !this.pointer && reading.pass(["leave"]));
  }

  click({ target }) {
    const { reading } = this;
    const { act, step, id } = target.closest("[data-act]")?.dataset ?? {};
    if (step) reading.go(act, ["step", step.split(" ")[0], Number(step.split(" ")[1])]);
    else if (id === "undo") reading.undo("undo");
    else if (/^(go|near) /.test(act)) reading.go(act);
    else if (act === "watch") reading.watch();
    else if (act === "reset") reading.reset();
    else if (act === "run") this.edit(["act", act, this.root.querySelector("textarea").value]);
    else if (act) this.edit(["act", act]);
    else if (target.closest(".retry") || (target.closest(".view") && reading.phase === "stored")) reading.do();
    if (act === "play") this.view.focus();
    if (act === "play" || act === "show") this.view.scrollIntoView({ block: "nearest" });
  }

  key(event) {
    const { key, target } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    if (event.altKey || !target.closest("figure")) return;
    if (isCommand && key.toLowerCase() === "z") this.reading.undo(event.shiftKey ? "redo" : "undo");
    else if (isCommand || !this.plainKey(event)) return;
    event.preventDefault();
  }

  // Tells whether the key was used. The menu and the slider keep their own.
  plainKey({ key, target, shiftKey }) {
    const { reading } = this;
    const [way, grip, size] = [ARROWS[key], target.dataset.grip, shiftKey ? 10 : 1];
    const button = [...this.root.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
    if (target.matches("select") || (way && target.matches(".time input"))) return false;
    if (way && reading.isInGame) this.held.add(key), this.sendKeys();
    else if (way && grip) this.edit(["nudge", grip, way[0] * size, way[1] * size]);
    else if (grip && ["Enter", "Delete", "Backspace"].includes(key)) this.edit(["key", grip, key]);
    else if (key === "Escape" && this.pointer) reading.goOn(["cancel"]);
    else if (ZOOMS[key]) reading.do(["zoom", ZOOMS[key]]);
    else if (button && (key !== " " || target.closest(".view, input"))) button.click();
    else return false;
    return true;
  }

  sendKeys() {
    const sum = (axis) => [...this.held].reduce((total, key) => total + ARROWS[key][axis], 0);
    this.reading.pass(["keys", sum(0), sum(1)]);
  }

  edit(event) {
    this.reading.pause();
    this.reading.do(event);
  }

  holdSlider() {
    const held = new AbortController();
    this.reading.pause();
    this.reading.hold(true);
    for (const kind of ["pointerup", "pointercancel"]) {
      addEventListener(kind, () => (held.abort(), this.reading.hold(false)), { signal: held.signal });
    }
  }

  // A finger on empty space scrolls the page.
  press(event) {
    const { reading } = this;
    const [grip, isMouse, isInGame] = [this.gripAt(event), event.pointerType === "mouse", reading.isInGame];
    if (event.button || this.pointer || !(grip || isMouse || isInGame)) return;
    this.pointer = { id: event.pointerId, grip, isInGame, x: event.clientX, y: event.clientY, slip: isMouse ? 0 : TAP_SLIP };
    this.view.setPointerCapture(event.pointerId);
    reading.hold(true);
    const press = ["press", ...this.placeOf(event), grip?.dataset.grip ?? null, isMouse];
    isInGame ? reading.pass(press) : this.edit(press);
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
    const { pointer, reading } = this;
    const move = ["move", ...this.placeOf(event), event.shiftKey];
    if (pointer && pointer.id !== event.pointerId) return;
    if (!pointer || pointer.isInGame) return reading.pass(move);
    if (Math.hypot(event.clientX - pointer.x, event.clientY - pointer.y) < pointer.slip) return;
    reading.goOn(move);
    if (pointer.grip && !reading.isLive) this.display.showAhead(pointer.grip, event.clientX - pointer.x, event.clientY - pointer.y);
    Object.assign(pointer, { x: event.clientX, y: event.clientY, slip: 0 });
  }

  release(event, ...before) {
    if (this.pointer?.id !== event.pointerId) return;
    if (!this.pointer.isInGame) this.reading.goOn(...before, ["release"]);
    this.pointer = null;
    this.reading.hold(false);
  }

  placeOf({ clientX, clientY }) {
    const box = this.view.getBoundingClientRect();
    return [(clientX - box.x) / box.width, (clientY - box.y) / box.height];
  }
}

unpacked(document.querySelector(".carom-data")).then(JSON.parse).then((data) => {
  document.querySelectorAll(".carom").forEach((root, number) => new Figure(root, number, data));
});
