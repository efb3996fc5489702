// Moving answers between this browser and an answers.txt file.

import * as api from "./api.js";
import { button, counted, el, notify } from "./dom.js";

async function download(work) {
  const { sheet, notices } = await api.writeSheet({ ...work.owner, answers: work.answers() });
  const link = el("a", { href: URL.createObjectURL(new Blob([sheet], { type: "text/plain" })), download: "answers.txt" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  if (notices.length) notify(notices);
}

/** The bytes go as they are, so that the file is read exactly as it would be for a grade. */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** A part that the file leaves blank keeps the answer that it has here. */
async function upload(work, file) {
  const request = { assignment: work.paper.id, name: file.name, content: await base64(file) };
  const { answers, notices } = await api.readSheet(request);
  const before = work.answers();
  const count = Object.keys(answers).length;
  work.replaceAll({ ...before, ...answers });
  notify([`Read ${counted(count, "answer")}.`, ...notices], count > 0 && (() => work.replaceAll(before)));
}

function clear(work) {
  const before = work.answers();
  work.replaceAll({});
  notify(["Your answers to this assignment are gone from this browser."], () => work.replaceAll(before));
}

const complain = (error) => notify([error.message]);

export function sheetTools(work) {
  const picker = el("input", {
    type: "file",
    hidden: true,
    onchange: () => upload(work, picker.files[0]).catch(complain).finally(() => (picker.value = "")),
  });
  return el(
    "div",
    { class: "tools" },
    button("Download answers.txt", () => download(work).catch(complain), { class: "wide" }),
    button("Upload a sheet", () => picker.click(), { class: "quiet" }),
    button("Clear all", () => clear(work), { class: "quiet" }),
    picker,
    el("p", { class: "caption" }, "Answers are kept in this browser only. To hand them in, download the sheet."),
  );
}
