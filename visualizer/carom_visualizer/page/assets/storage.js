// What this browser keeps for a learner. All the lessons of a site, in all its tabs, share it.
/* exported Kept */
const Kept = {
  RECORD: "carom-progress:",
  CODE: "carom-code:",
  BEFORE_RESET: "carom-before-reset:",
  NAME: "carom-name",
  EDITION: "carom-edition", // changes at each load and clear

  // What the browser refuses to store lasts as long as the page.
  refused: new Map(history.state?.refused),

  get(key) {
    try {
      return this.refused.get(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  },

  parsed(key) {
    try {
      return JSON.parse(this.get(key));
    } catch {
      return null;
    }
  },

  // A text of null removes the key.
  set(key, text) {
    if (this.isStale) return;
    this.refused.delete(key);
    try {
      text === null ? localStorage.removeItem(key) : localStorage.setItem(key, text);
    } catch {
      if (text !== null) this.refused.set(key, text);
    }
  },

  // Gives the rest of each key that starts with `prefix`.
  under(prefix) {
    const keys = new Set(this.refused.keys());
    try {
      for (const key of Object.keys(localStorage)) keys.add(key);
    } catch {
      // The browser allows this page no storage.
    }
    return [...keys].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  },

  // An open page holds the last learner's answers and code, so each one starts afresh.
  reloadAll(words) {
    this.set(this.EDITION, String(Math.random()));
    history.replaceState({ words, refused: [...this.refused] }, "");
    location.reload();
  },

  get isStale() {
    return this.get(this.EDITION) !== this.edition;
  },
};

Kept.edition = Kept.get(Kept.EDITION);
Kept.wordsAfterReload = history.state?.words;
if (Kept.wordsAfterReload) history.replaceState(null, "");
for (const kind of ["storage", "pageshow"]) addEventListener(kind, () => Kept.isStale && location.reload());
