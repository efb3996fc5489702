// One question, with its field, its button and its feedback.

import { announce, counted, el, fill, rendered } from "./dom.js";
import { editor } from "./editor.js";
import { resultView, summary } from "./feedback.js";
import { codeView } from "./fields/code.js";

function guidance(part) {
  const names = part.names.flatMap(({ name, meaning }) => [el("code", { title: meaning }, name), " "]);
  return el(
    "p",
    { class: "guidance", id: `${part.id}-guidance` },
    part.field.instructions,
    names.length > 0 && el("span", { class: "names" }, " Names: ", names),
  );
}

/** `signal` ends its listening when the student moves to another exercise. */
export function partView(part, work, signal) {
  const askId = `${part.id}-ask`;
  const labelling = { "aria-labelledby": askId, "aria-describedby": `${part.id}-guidance ${part.id}-reading` };
  const answer = part.field.type === "code" ? null : editor(part, work, labelling);
  const feedback = el("div", { class: "feedback" });
  const form = el(
    "form",
    {
      class: "part",
      id: part.id,
      "data-field": part.field.type,
      async onsubmit(event) {
        event.preventDefault();
        const result = await work.check(part);
        if (result && !result.waiting) announce(summary(result));
      },
      onkeydown(event) {
        const handled = event.defaultPrevented;
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !handled) form.requestSubmit();
      },
    },
    el("header", {}, el("h2", {}, part.id.split(".")[1]), el("span", { class: "caption" }, counted(part.points, "point"))),
    rendered("div", part.ask_html, { class: "prose", id: askId }),
    guidance(part),
    answer
      ? [
          el(
            "div",
            { class: "answer" },
            answer.holder,
            el("div", { class: "actions" }, el("button", { class: "primary", "aria-describedby": askId }, "Check"), answer.toggle),
          ),
          answer.reading,
        ]
      : codeView(part, work),
    feedback,
  );

  let shownResult;
  function refresh() {
    answer?.refresh();
    form.dataset.status = work.status(part);
    const result = work.result(part);
    if (result !== shownResult) fill(feedback, result && resultView(result, part));
    shownResult = result;
  }
  work.addEventListener("change", refresh, { signal });
  refresh();
  return form;
}
