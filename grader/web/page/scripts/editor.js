// The place to answer one part: its own kind of field or plain text, with a live reading.

import * as api from "./api.js";
import { button, el, fill } from "./dom.js";
import { readingView } from "./feedback.js";
import { blocksField } from "./fields/blocks.js";
import { choicesField } from "./fields/choices.js";
import { gridField } from "./fields/grid.js";
import { textField } from "./fields/text.js";

const SHAPED = { grid: gridField, one: choicesField, several: choicesField, blocks: blocksField };
const PAUSE_MS = 150;
/** Half-typed answers are mostly unreadable, so a fault waits for a real pause. */
const FAULT_PAUSE_MS = 700;

export function editor(part, work, labelling) {
  const { type } = part.field;
  const plain = textField(part, labelling, edited);
  const shaped = SHAPED[type]?.(part, labelling, edited);
  const holder = el("div", { class: "field" });
  const reading = el("div", { class: "reading", id: `${part.id}-reading` });
  const toggle = type === "grid" && button("", switchField, { class: "quiet" });
  let field, timer, shownText;

  function use(next) {
    field = next;
    fill(holder, field.element);
    if (toggle) toggle.textContent = field === plain ? "Use boxes" : "Type as text";
  }

  function edited(text) {
    shownText = text;
    work.write(part, text);
    clearTimeout(timer);
    reading.classList.add("stale");
    timer = setTimeout(() => read(FAULT_PAUSE_MS), PAUSE_MS);
  }

  const preview = (answer) =>
    api.preview({ ...work.owner, part: part.id, answer }).catch((error) => ({ problem: error.message }));

  function display(...content) {
    fill(reading, ...content).classList.remove("stale");
  }

  async function read(faultPause = 0) {
    const text = shownText;
    // Buttons and blocks can only make readable answers, and an essay is its own reading.
    if (!text.trim() || type === "essay" || (field === shaped && type !== "grid")) return display();
    if (field.unfinished?.()) return display(el("span", { class: "caption" }, field.unfinished()));
    const reply = await preview(text);
    if (text !== shownText) return;
    const pause = reply.verdict === "invalid" ? faultPause : 0;
    timer = setTimeout(() => display(readingView(reply, text)), pause);
  }

  /** An answer from a sheet may be in any notation, so the field shows the service's reading. */
  async function tryShaped() {
    const text = shownText;
    if (!shaped.show(text)) {
      const reply = await preview(text);
      if (text !== shownText || !reply.read_as || !shaped.show(reply.read_as)) return false;
    }
    use(shaped);
    return true;
  }

  async function switchField() {
    if (field === shaped) {
      plain.show(shownText);
      use(plain);
    } else if (!(await tryShaped())) {
      return display(el("p", { class: "fault" }, "This does not fit the boxes. Mend it or delete it first."));
    }
    holder.querySelector("input, textarea").focus();
    read();
  }

  /** Catches up with an answer that was changed elsewhere: by an upload, or in another tab. */
  async function refresh() {
    if (shownText === work.text(part)) return;
    shownText = work.text(part);
    clearTimeout(timer);
    plain.show(shownText);
    use(plain);
    if (shaped) await tryShaped();
    read();
  }

  return { holder, reading, toggle, refresh };
}
