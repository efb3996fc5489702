// What the main column can show. Each view starts with its heading.

import { button, counted, el, rendered } from "./dom.js";
import { partView } from "./part.js";
import { addressOf } from "./sidebar.js";

const heading = (title) => el("h1", { tabindex: -1 }, title);

export function homeView(assignments) {
  const card = ({ id, title, exercises }) =>
    el("li", {}, el("a", { href: `#${id}` }, el("strong", {}, title), el("span", { class: "caption" }, counted(exercises.length, "exercise"))));
  return [
    heading("Check your answers"),
    el("p", { class: "lead" }, "Choose an assignment. Nothing that you type here is handed in or kept on the server."),
    el("ul", { class: "assignments" }, assignments.map(card)),
  ];
}

export function studentView(assignment, onChosen) {
  const email = el("input", { type: "email", id: "student", autocomplete: "email", required: true });
  function onsubmit(event) {
    event.preventDefault();
    onChosen(email.value.trim().toLowerCase());
  }
  return [
    heading(assignment.title),
    el("p", { class: "lead" }, "Each student has their own numbers. With any other address, you would get the wrong ones."),
    el(
      "form",
      { class: "student", onsubmit },
      el("label", { for: "student" }, "Your email address on Gradescope"),
      email,
      el("button", { class: "primary" }, "Show my exercises"),
    ),
  ];
}

export function exerciseView(work, exercise, forgetStudent, signal) {
  const { paper, owner } = work;
  const place = paper.exercises.indexOf(exercise);
  const neighbour = (other, rel, caption) =>
    other && el("a", { href: addressOf(paper, other), rel }, el("span", { class: "caption" }, caption), other.title);
  return [
    el("p", { class: "caption" }, `Exercise ${place + 1} of ${paper.exercises.length}`),
    heading(exercise.title),
    owner.student &&
      el("p", { class: "caption" }, `With the numbers for ${owner.student}. `, button("Not you?", forgetStudent, { class: "quiet" })),
    rendered("div", exercise.statement_html + exercise.diagram_html, { class: "prose statement" }),
    ...exercise.parts.map((part) => partView(part, work, signal)),
    el(
      "nav",
      { class: "neighbours", "aria-label": "Previous and next exercise" },
      neighbour(paper.exercises[place - 1], "prev", "Previous"),
      neighbour(paper.exercises[place + 1], "next", "Next"),
    ),
  ];
}

export function problemView(message, retry) {
  return [heading("This could not be loaded"), el("p", { class: "lead" }, message), button("Try again", retry)];
}
