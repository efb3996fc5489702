// A vector or a matrix, one box for each entry.

import { el } from "../dom.js";
import { VERBATIM } from "./text.js";

/** What stands between the outer brackets, split at the commas that no inner bracket holds. */
function items(text) {
  const found = [""];
  let depth = 0;
  for (const character of text.slice(1, -1)) {
    depth += "([{".includes(character) - ")]}".includes(character);
    if (character === "," && depth === 0) found.push("");
    else found[found.length - 1] += character;
  }
  return found.map((item) => item.trim());
}

function written(grid) {
  if (!grid.flat().some(Boolean)) return "";
  const rows = grid.map((row) => `[${row.join(", ")}]`);
  return rows.length > 1 ? `[${rows.join(", ")}]` : rows[0];
}

export function gridField(part, labelling, onEdit) {
  const { rows, columns, headings } = part.field;
  const name = (row, column) =>
    headings[column] ?? (rows > 1 ? `Row ${row + 1}, column ${column + 1}` : `Entry ${column + 1}`);
  const boxes = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) =>
      el("input", {
        ...VERBATIM,
        "aria-label": name(row, column),
        placeholder: headings[column],
        onkeydown(event) {
          const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
          if (step) boxes[row + step]?.[column].focus();
        },
      }),
    ),
  );
  const entries = () => boxes.map((row) => row.map((box) => box.value.trim()));
  const element = el(
    "div",
    { ...labelling, class: "grid", role: "group", oninput: () => onEdit(written(entries())) },
    boxes.flat(),
  );
  element.style.setProperty("--columns", columns);
  return {
    element,
    /** What to say in place of a reading, which would only puzzle while the grid is half done. */
    unfinished() {
      const typed = entries().flat();
      if (typed.some((entry) => items(`[${entry}]`).length > 1)) {
        return "Put one value in each box, with a point in a decimal.";
      }
      return typed.every(Boolean) ? "" : "Fill in every box.";
    },
    show(text) {
      const grid = rows > 1 ? items(text).map(items) : [items(text)];
      const fits = grid.length === rows && grid.every((row) => row.length === columns);
      if (text && !(fits && written(grid) === text)) return false;
      boxes.forEach((row, r) => row.forEach((box, c) => (box.value = text && grid[r][c])));
      return true;
    },
  };
}
