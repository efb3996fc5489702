// Buttons for listed words. Underneath they are real radio buttons and tick boxes.

import { el } from "../dom.js";

export function choicesField(part, labelling, onEdit) {
  const { type, choices } = part.field;
  const several = type === "several";
  const inputs = choices.map((value) => el("input", { type: several ? "checkbox" : "radio", name: part.id, value }));
  const written = () => inputs.filter((input) => input.checked).map((input) => input.value).join(", ");
  return {
    element: el(
      "div",
      { ...labelling, class: "choices", role: several ? "group" : "radiogroup", onchange: () => onEdit(written()) },
      inputs.map((input) => el("label", {}, input, input.value)),
    ),
    show(text) {
      const chosen = text.split(", ");
      for (const input of inputs) input.checked = chosen.includes(input.value);
      return written() === text;
    },
  };
}
