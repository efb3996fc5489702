// One student's answers to one assignment, with what the service last said of each.

import * as api from "./api.js";
import { load, save } from "./storage.js";

/** Fires "change" when an answer or a result changes. */
export class Work extends EventTarget {
  #results = new Map();
  #latest = new Map();
  /** Code is read from disk for each check, and never kept. */
  #files = new Map();

  constructor(paper, student) {
    super();
    this.paper = paper;
    this.owner = { assignment: paper.id, student };
    this.parts = paper.exercises.flatMap((exercise) => exercise.parts);
  }

  #place = (part) => [this.owner.assignment, this.owner.student, part.id];
  #stored = (part) => load(...this.#place(part)) ?? { text: "", checked: false };
  #changed = () => this.dispatchEvent(new Event("change"));
  #siblings = (part) =>
    this.paper.exercises.find(({ parts }) => parts.includes(part)).parts.filter((p) => p !== part);

  text(part) {
    return this.#stored(part).text;
  }

  /** The reply to the last check, or `{problem}`, or `{waiting}`. Nothing once the answer changes. */
  result(part) {
    const result = this.#results.get(part.id);
    return result?.text === this.text(part) ? result : undefined;
  }

  status(part) {
    return this.result(part)?.verdict ?? (this.text(part).trim() ? "unchecked" : "blank");
  }

  answers(parts = this.parts) {
    return Object.fromEntries(parts.map((p) => [p.id, this.text(p)]).filter(([, text]) => text.trim()));
  }

  write(part, text) {
    save(text ? { text, checked: false } : null, ...this.#place(part));
    this.#changed();
  }

  attach(part, files) {
    this.#files.set(part.id, files);
  }

  /** Puts in these answers in place of all the present ones, and checks them. */
  replaceAll(answers) {
    for (const part of this.parts) {
      const text = answers[part.id];
      save(text ? { text, checked: true } : null, ...this.#place(part));
    }
    this.#results.clear();
    this.#latest.clear();
    this.#changed();
    return this.recheck();
  }

  /** Also checks again the parts that may follow from this one. */
  async check(part) {
    const text = this.text(part);
    if (text) save({ text, checked: true }, ...this.#place(part));
    this.#results.set(part.id, { text, waiting: true });
    this.#changed();
    await this.#ask(part);
    this.recheck(this.#siblings(part).filter((sibling) => sibling.follows.includes(part.id)));
    return this.result(part);
  }

  /** Verdicts are never stored, since staff may have mended a key since the last visit. */
  recheck(parts = this.parts) {
    return Promise.all(parts.filter((part) => this.#stored(part).checked).map((part) => this.#ask(part)));
  }

  async #ask(part) {
    const text = this.text(part);
    const earlier = this.answers(this.#siblings(part).filter(({ id }) => part.follows.includes(id)));
    const request = { ...this.owner, part: part.id, answer: text, earlier, files: this.#files.get(part.id) };
    this.#latest.set(part.id, request);
    const reply = await api.check(request).catch((error) => ({ problem: error.message }));
    if (this.#latest.get(part.id) !== request) return;
    this.#results.set(part.id, { ...reply, text });
    this.#changed();
  }
}
