// The box in which a learner types their code.
/* global Progress, stored */
for (const box of document.querySelectorAll("textarea")) {
  const key = `carom-code:${Progress.lesson}:${box.defaultValue}`;
  let lastKey = "";
  box.value = stored(key) || box.defaultValue;
  box.addEventListener("input", () => stored(key, box.value));
  box.addEventListener("keydown", (event) => {
    const line = box.value.slice(0, box.selectionStart).split("\n").pop();
    const leaves = lastKey === "Escape" || event.shiftKey;
    lastKey = event.key;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      box.closest(".carom").querySelector('[data-act="run"]').click();
    } else if (event.key === "Enter") {
      document.execCommand("insertText", false, `\n${line.match(/^ */)[0]}${/:\s*$/.test(line) ? "    " : ""}`);
    } else if (event.key === "Tab" && !leaves) {
      document.execCommand("insertText", false, "    ");
    } else if (event.key === "Backspace" && box.selectionStart === box.selectionEnd && /^( {4})+$/.test(line)) {
      box.selectionStart -= 4;
      return;
    } else {
      return;
    }
    event.preventDefault();
  });
}
