"use strict";
// The long lists, built on demand. Students' text only ever enters the page as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== "" && child != null));
  return element;
}

const number = (value) => String(Math.round(value * 1e4) / 1e4);
const tag = (status) => make("span", `tag ${status}`, status);
const cell = (...children) => make("td", "", ...children);
const figure = (value) => make("td", "n", number(value));

function gain(change) {
  if (Math.abs(change) < 1e-4) return "";
  return make("span", change > 0 ? "gain" : "loss", ` (${change > 0 ? "+" : "−"}${number(Math.abs(change))})`);
}

function table(headings, body) {
  const head = make("tr", "", ...headings.map((text) => make("th", "", text)));
  return make("div", "wide", make("table", "", make("thead", "", head), body));
}

function command(target) {
  return make("pre", "command", `${document.body.dataset.command} ${target} --points N --reason "..."`);
}

function outcomeAt(index) {
  const [part, status, points, worth, answer, readAs, said, image] = data.outcomes[index];
  return { part, status, points, worth, answer, readAs, said, image };
}

const outcomeOf = (student, part) => outcomeAt(student.outcomes.find((n) => data.outcomes[n][0] === part));

function whenOpened(details, build) {
  details.addEventListener("toggle", () => details.append(...build()), { once: true });
  return details;
}

/** Shows `items` in `body` a page at a time, and returns the button that adds the next page. */
function paged(body, items, render) {
  const more = make("button");
  let shown = 0;
  more.onclick = () => {
    body.append(...items.slice(shown, (shown += PAGE)).map(render));
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${items.length - shown} left)`;
  };
  body.replaceChildren();
  more.onclick();
  return more;
}

/** As `paged`, with a box that filters on `textOf`. */
function searchable(section, hint, wrapper, body, items, textOf, render) {
  const box = Object.assign(make("input"), { type: "search", placeholder: hint, ariaLabel: hint });
  const footer = make("div");
  const show = (chosen) => footer.replaceChildren(paged(body, chosen, render));
  box.oninput = () => {
    const wanted = box.value.trim().toLowerCase();
    show(items.filter((item) => textOf(item).toLowerCase().includes(wanted)));
  };
  show(items);
  document.getElementById(section).append(box, wrapper, footer);
  return { box, show };
}

function link(student) {
  const anchor = Object.assign(make("a", "", student.name), { href: "#students" });
  anchor.dataset.student = student.id;
  return anchor;
}

function groupDetail(id) {
  const list = make("p", "members");
  return [list, paged(list, data.groups[id][2], (n) => link(data.students[n])), command(`--group ${id}`)];
}

function smallGroup(id) {
  const [part, , members] = data.groups[id];
  const { answer, status } = outcomeOf(data.students[members[0]], part);
  const summary = make("summary", "", `${members.length} × `, make("code", "", answer), " ", tag(status));
  return whenOpened(make("details", "", summary), () => groupDetail(id));
}

function markRow(student, index) {
  const { part, status, points, worth, answer, readAs, said, image } = outcomeAt(index);
  const [decided, source, reason] = student.decisions[part] || [];
  const reading = readAs && readAs !== answer ? make("div", "quiet", `Read as ${readAs}`) : "";
  const picture = image && Object.assign(make("img"), { src: `data:image/png;base64,${image}`, alt: "The student's figure" });
  return make("tr", "",
    cell(part),
    cell(answer && make("code", "", answer), reading, picture),
    cell(tag(status)),
    make("td", "n", source ? make("s", "quiet", number(points)) : "", ` ${number(decided ?? points)} / ${number(worth)}`),
    make("td", "prose", source ? make("div", "", make("span", "tag override", source), ` ${reason}`) : "", said));
}

function studentRow(student) {
  const change = student.before === null ? "" : gain(student.total - student.before);
  const summary = make("summary", "", student.name, " ", make("span", "quiet", student.also.join(", ")),
    make("span", "total", number(student.total), change));
  return whenOpened(make("details", "part", summary), () => [
    ...[`Submission ${student.id}`, ...student.notes, student.decisions.total?.[2]].filter(Boolean).map((note) => make("p", "", note)),
    table(["Part", "Answer", "Verdict", "Points", "Why"], make("tbody", "", ...student.outcomes.map((n) => markRow(student, n)))),
    command(`${student.argument} --part PART`),
  ]);
}

function changeRow([student, part, before, computed, awarded, reason]) {
  return make("tr", "", cell(link(data.students[student])), cell(part), figure(before), figure(computed),
    make("td", "n", number(awarded), gain(awarded - before)), cell(data.reasons[reason]));
}

function queueEntry([index, part]) {
  const student = data.students[index];
  const { status, worth, answer, said } = outcomeOf(student, part);
  return make("div", "entry",
    make("p", "", link(student), " ", tag(status), make("span", "quiet", ` Up to ${number(worth)}. ${said}`)),
    make("p", "prose", answer), command(`${student.argument} --part ${part}`));
}

const namesOf = (student) => [student.name, student.id, ...student.also].join(" ");
const studentList = make("div");
const students = searchable("students", "Find a name, an email or an id", studentList, studentList, data.students, namesOf, studentRow);

if (data.changes.length) {
  const body = make("tbody");
  searchable("changes", "Find a student or a part", table(["Student", "Part", "Before", "Computed", "Awarded", "Why"], body),
    body, data.changes, (row) => `${namesOf(data.students[row[0]])} ${row[1]}`, changeRow);
}

for (const part of data.parts) {
  const entries = data.queue.filter((entry) => entry[1] === part);
  if (!entries.length) continue;
  const list = make("div");
  const details = make("details", "part", make("summary", "", `${part} `, make("span", "quiet", `${entries.length} waiting`)));
  document.getElementById("queue").append(whenOpened(details, () => [list, paged(list, entries, queueEntry)]));
}

for (const details of document.querySelectorAll("[data-group]")) {
  whenOpened(details, () => groupDetail(details.dataset.group));
}
for (const details of document.querySelectorAll("[data-smaller]")) {
  const list = make("div");
  whenOpened(details, () => [list, paged(list, details.dataset.smaller.split(" "), smallGroup)]);
}

document.addEventListener("click", (event) => {
  const id = event.target.dataset?.student;
  if (id === undefined) return;
  const found = data.students.filter((student) => student.id === id);
  students.box.value = found[0].name;
  students.show(found);
  studentList.firstChild.open = true;
});
