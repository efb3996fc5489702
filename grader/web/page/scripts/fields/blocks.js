// A proof put together from blocks. Whatever can be dragged can also be moved by a button.

import { announce, button, el, fill, rendered } from "../dom.js";

export function blocksField(part, labelling, onEdit) {
  const texts = new Map(part.field.blocks.map((block) => [block.label, block.text_html]));
  let used = [];
  let dragged = null;

  /** A position of null takes the block out of the proof. */
  function move(label, position, action) {
    used = used.filter((other) => other !== label);
    if (position !== null) used.splice(position, 0, label);
    draw();
    const moved = element.querySelector(`[data-label="${label}"]`);
    const again = moved.querySelector(`[data-action="${action}"]:enabled`);
    (again ?? moved.querySelector("button:enabled")).focus({ preventScroll: !again });
    announce(position === null ? `${label} is not used.` : `${label} is step ${position + 1} of ${used.length}.`);
    onEdit(used.join(", "));
  }

  function block(label) {
    const place = used.indexOf(label);
    const control = (action, sign, name, position, disabled = false) =>
      button(sign, () => move(label, position, action), { "data-action": action, "aria-label": name, title: name, disabled });
    const controls =
      place < 0
        ? [control("add", "+", `Add ${label} to the proof`, used.length)]
        : [
            control("up", "↑", `Move ${label} up`, place - 1, place === 0),
            control("down", "↓", `Move ${label} down`, place + 1, place === used.length - 1),
            control("remove", "−", `Remove ${label}`, null),
          ];
    return el(
      "li",
      {
        "data-label": label,
        draggable: "true",
        ondragstart(event) {
          dragged = label;
          event.dataTransfer.setData("text/plain", label);
        },
        ondragend: () => (dragged = null),
      },
      el("span", { class: "letter" }, label),
      rendered("div", texts.get(label), { class: "step" }),
      el("span", { class: "controls" }, controls),
    );
  }

  const dropZone = (positionAt) => ({
    ondragover: (event) => dragged && event.preventDefault(),
    ondrop(event) {
      event.preventDefault();
      move(dragged, positionAt(event.clientY));
    },
  });
  const blocksAbove = (height) =>
    [...proof.children].filter((item) => {
      const box = item.getBoundingClientRect();
      return item.dataset.label !== dragged && box.top + box.height / 2 < height;
    }).length;

  const spare = el("ul", { "aria-label": "Blocks not used", ...dropZone(() => null) });
  const proof = el("ol", { "aria-label": "Your proof", ...dropZone(blocksAbove) });
  const element = el(
    "div",
    { ...labelling, class: "blocks", role: "group" },
    el("p", { class: "caption" }, "Blocks"),
    spare,
    el("p", { class: "caption" }, "Your proof"),
    proof,
  );

  function draw() {
    fill(spare, [...texts.keys()].filter((label) => !used.includes(label)).map(block));
    fill(proof, used.map(block));
  }

  return {
    element,
    show(text) {
      const labels = text ? text.split(", ") : [];
      if (new Set(labels.filter((label) => texts.has(label))).size < labels.length) return false;
      used = labels;
      draw();
      return true;
    },
  };
}
