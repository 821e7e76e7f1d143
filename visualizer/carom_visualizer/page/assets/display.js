// Puts a figure's HTML and its status on the page. It decides nothing.
/* exported Display */
function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

// Only what differs is replaced. So little is laid out again, and a control stays in the reader's hand.
function update(shown, wanted) {
  const [olds, news] = [[...shown.childNodes], [...wanted.childNodes]];
  for (const old of olds.splice(news.length)) old.remove();
  for (const [place, node] of news.entries()) {
    const old = olds[place];
    if (!old) shown.append(node);
    else if (old.isEqualNode(node)) continue;
    else if (old.nodeName !== node.nodeName || old.dataset?.id !== node.dataset?.id) old.replaceWith(node);
    else if (!node.attributes) old.data = node.data;
    else {
      for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      update(old, node);
    }
  }
}

// A frame on the same site takes the figure's height. While something is held or plays, it only grows.
function fitFrame() {
  if (!window.frameElement || !document.body.matches(".figure-page")) return;
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  const isHeld = document.querySelector("[data-held], [data-watching]") && height < frameElement.clientHeight;
  if (!isHeld) frameElement.style.height = `${height}px`;
}
new ResizeObserver(fitFrame).observe(document.body);

class Display {
  constructor(root) {
    this.root = root;
    for (const name of ["view", "status", "failure"]) this[name] = root.querySelector(`.${name}`);
    this.showLine();
  }

  control(id) {
    return this.root.querySelector(`.controls [data-id="${id}"]`);
  }

  show(regions) {
    const focus = this.root.contains(document.activeElement) && document.activeElement.dataset.id;
    for (const [name, html] of Object.entries(regions)) {
      const region = this.root.querySelector(`[data-region="${name}"]`);
      if (region) update(region, parsed(html));
    }
    if ("solver" in regions) this.showLine();
    if (focus && !this.root.contains(document.activeElement)) {
      const same = [...this.root.querySelectorAll("[data-id]")].find((one) => one.dataset.id === focus && one.offsetParent);
      (same ?? this.view).focus({ preventScroll: true });
    }
  }

  // Scrolls the author's source, and never the page.
  showLine() {
    const line = this.root.querySelector("[data-in-sight]");
    if (!line) return;
    const box = line.parentElement;
    const above = line.offsetTop - box.scrollTop;
    if (above < 0 || above + line.offsetHeight > box.clientHeight) box.scrollTop = line.offsetTop - 2 * line.offsetHeight;
  }

  showPointer({ cursor = "", tip = "", game = false }) {
    this.view.classList.toggle("playing", game);
    this.view.style.cursor = cursor;
    this.view.title = tip;
  }

  // The controls show what the reader has asked for, before Python has come to it.
  showWishes(acts, { canUndo, isWatching }) {
    const wished = (word) => acts.findLast((act) => act.startsWith(`${word} `))?.split(" ")[1];
    const [solver, slider, undo, play] = ["solver", "frame", "undo", "watch"].map((id) => this.control(id));
    const choice = solver && (wished("solver") ?? solver.querySelector("[selected]").value);
    if (solver && solver.value !== choice) solver.value = choice;
    if (slider) slider.value = wished("go") ?? slider.defaultValue;
    if (undo) undo.ariaDisabled = canUndo || undo.dataset.act ? null : "true";
    if (play) play.firstChild.data = isWatching ? "Pause" : "Play";
    const answer = acts.find((act) => act.startsWith("choose ")); // only the first counts
    for (const button of this.root.querySelectorAll(".task [data-act]")) {
      const { act } = button.dataset;
      button.toggleAttribute("data-waiting", button.matches(".choice") ? act === answer : acts.includes(act));
    }
    const task = this.root.querySelector(".task");
    task?.setAttribute("data-waits", task.querySelector("[data-waiting]") && this.status.matches(".loading") ? this.status.textContent : "");
    if (this.root.hasAttribute("data-watching") !== this.root.toggleAttribute("data-watching", isWatching)) fitFrame();
  }

  showPhase(phase, { words, share } = {}, why = "") {
    this.root.dataset.python = phase;
    this.status.className = `status ${{ stored: "invite", loading: "loading" }[phase] ?? ""}`;
    const invitation = this.view.querySelector(".grip.block") ? "Drag the ball, its arrow or a block" : "Drag the ball or its arrow";
    this.status.textContent = { stored: invitation, loading: words }[phase] ?? "";
    if (phase === "loading") this.status.append(Object.assign(document.createElement("progress"), share === null ? {} : { value: share }));
    const retry = Object.assign(document.createElement("button"), { className: "retry", textContent: "Try again" });
    this.failure.replaceChildren(...(why ? [`${why} `, retry] : []));
    if (why) this.failure.scrollIntoView({ block: "nearest" });
  }

  showBusy(isBusy) {
    this.root.toggleAttribute("data-busy", isBusy);
  }

  // Outline where a grip has been dragged to, until Python draws it there.
  showAhead(grip, x, y) {
    const [before, above] = grip.style.getPropertyValue("--ahead").split(" ").map(parseFloat);
    grip.style.setProperty("--ahead", `${(before || 0) + x}px ${(above || 0) + y}px`);
    grip.classList.add("ahead");
  }

  // Text that grows or shrinks must not move the picture or the slider from under the pointer.
  hold(isHeld) {
    const top = this.view.getBoundingClientRect().top + 1;
    for (const part of this.root.querySelectorAll(".text, .task, .bar")) {
      const box = part.getBoundingClientRect();
      part.style.height = isHeld && box.bottom <= top ? `${box.height}px` : "";
    }
    this.root.toggleAttribute("data-held", isHeld);
    fitFrame();
  }
}
