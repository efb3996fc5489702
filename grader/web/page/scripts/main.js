// Shows whatever the address names: #assignment/exercise.

import * as api from "./api.js";
import { fill } from "./dom.js";
import { sidebarView } from "./sidebar.js";
import { load, save } from "./storage.js";
import { exerciseView, homeView, problemView, studentView } from "./views.js";
import { Work } from "./work.js";

const byId = (id) => document.getElementById(id);
let assignments, work, visit;

function setStudent(student) {
  save(student, "student");
  navigate();
}

async function workOn(assignment, student) {
  if (work?.owner.assignment !== assignment || work.owner.student !== student) {
    work = new Work(await api.paper({ assignment, student }), student);
    work.recheck();
  }
  return work;
}

async function route(signal) {
  assignments ??= await api.assignments();
  const [assignmentId, exerciseId] = location.hash.slice(1).split("/");
  const assignment = assignments.length === 1 ? assignments[0] : assignments.find(({ id }) => id === assignmentId);
  if (!assignment) return { main: homeView(assignments) };
  const student = assignment.variants ? load("student") : "";
  if (student === null) return { main: studentView(assignment, setStudent) };
  const current = await workOn(assignment.id, student);
  const { exercises } = current.paper;
  const exercise = exercises.find(({ id }) => id === exerciseId) ?? exercises[0];
  return {
    main: exerciseView(current, exercise, () => setStudent(null), signal),
    sidebar: sidebarView(current, exercise, signal),
  };
}

async function navigate() {
  const first = !visit;
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const view = await route(signal).catch((error) => ({ main: problemView(error.message, navigate) }));
  if (signal.aborted) return;
  const { scrollTop } = byId("sidebar");
  fill(byId("sidebar"), view.sidebar).hidden = !view.sidebar;
  byId("sidebar").scrollTop = scrollTop;
  byId("sidebar").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  const heading = fill(byId("main"), view.main).querySelector("h1");
  document.title = `${heading.textContent} · Self-check`;
  if (!first) heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

byId("skip").addEventListener("click", () => document.querySelector("h1").focus());
byId("open-help").addEventListener("click", () => byId("help").showModal());
addEventListener("storage", () => work?.dispatchEvent(new Event("change")));
addEventListener("hashchange", navigate);
navigate();
