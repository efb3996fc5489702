// Code is written in the student's own editor. The page shows where to start and how to check.

import { el } from "../dom.js";

export function codeView(part, work) {
  const { starter } = part.field;
  const { assignment, student } = work.owner;
  const command = `grader check . --assignment ${assignment}${student && ` --student ${student}`}`;
  const picker = el("input", {
    type: "file",
    multiple: true,
    // Otherwise, choosing the same file again after editing it would not count as a change.
    onclick: () => (picker.value = ""),
    async onchange() {
      const files = await Promise.all([...picker.files].map(async (file) => [file.name, await file.text()]));
      work.attach(part, Object.fromEntries(files));
      picker.form.requestSubmit();
    },
  });
  return [
    starter && el("pre", { class: "starter", tabindex: 0 }, starter.trim()),
    work.paper.runs_code
      ? el("label", { class: "picker" }, "Check your code ", picker)
      : el("p", { class: "caption" }, "Code is checked on your own computer: ", el("code", {}, command)),
  ];
}
