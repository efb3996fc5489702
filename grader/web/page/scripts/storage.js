// One entry for each answer, so that two tabs never overwrite each other's work.

import { notify } from "./dom.js";

const FORMAT = 1;
const unsaved = new Map();

const keyOf = (names) => ["grader", FORMAT, location.pathname, ...names].join(" ");

export function load(...names) {
  const key = keyOf(names);
  try {
    return unsaved.has(key) ? unsaved.get(key) : JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

/** Saving null forgets the entry. */
export function save(value, ...names) {
  const key = keyOf(names);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    if (!unsaved.size) {
      notify(["This browser is not keeping your answers. Download them before you close the page."]);
    }
    unsaved.set(key, value);
  }
}
