// The lines of the word list: showing their marks, ticking one, a range or all, and examples.

import * as marks from "./list-marks.js";
import { fetchPart, form } from "./list-server.js";

const OUTCOMES = { veto: "cross out", endorse: "endorse", keep: "unmark" };

let anchor = null; // The feature that was clicked last, where a range starts.

export const findList = () => document.getElementById("rows");
export const listRows = () => [...findList().querySelectorAll("li[data-feature]")];
export const findRow = (element) => element?.closest("li[data-feature]");

/** Make every line, and the buttons for all of them, show the marks as they stand. */
export function paintRows() {
  listRows().forEach(paintRow);
  for (const button of findList().querySelectorAll("[data-all]")) {
    const nFeatures = listAffected(button.dataset.all).length;
    button.textContent = nameAction(button, nFeatures);
    // It stays where it is, because it may hold the focus.
    button.setAttribute("aria-disabled", nFeatures === 0);
  }
}

/** Put newer lines in place. Open examples stay open, and the focus stays with its feature. */
export function replaceRows(list) {
  const earlier = new Map(listRows().map((row) => [row.dataset.feature, row]));
  const focused = findList().contains(document.activeElement) ? document.activeElement : null;
  const focusedFeature = findRow(focused)?.dataset.feature;
  findList().replaceWith(list);

  const rows = listRows();
  for (const row of rows) {
    const examples = earlier.get(row.dataset.feature)?.querySelector(".examples");
    if (examples) showExamples(row, examples);
  }
  paintRows();
  if (!focused) return;
  let target = rows.find((row) => row.dataset.feature === focusedFeature);
  if (focused.id === "more") target = rows[earlier.size];
  (target ?? rows[0])?.querySelector("input").focus({ preventScroll: true });
}

/** Give a line a mark or, if it has that one, none. With `isRange`, go back to the last click. */
export function toggleMark(row, mark, isRange = false) {
  const features = listRows().map((other) => other.dataset.feature);
  const end = features.indexOf(row.dataset.feature);
  const start = isRange && features.includes(anchor) ? features.indexOf(anchor) : end;
  anchor = row.dataset.feature;
  const chosen = features.slice(Math.min(start, end), Math.max(start, end) + 1);
  marks.setMarks(chosen, marks.getMark(anchor) === mark ? marks.KEEP : mark);
}

/** Open a line's examples, or close them. */
export async function toggleExamples(row) {
  const button = row.querySelector(".open");
  if (button.getAttribute("aria-expanded") === "true") {
    row.querySelector(".examples").remove();
    button.setAttribute("aria-expanded", false);
    return;
  }
  const waiting = document.createElement("p");
  waiting.className = "examples hint";
  waiting.textContent = "Loading…";
  showExamples(row, waiting);
  try {
    const query = new URLSearchParams({ feature: row.dataset.feature });
    waiting.replaceWith(await fetchPart(`examples?${query}`));
  } catch {
    waiting.textContent = "The examples could not be fetched. Close them and try again.";
  }
}

function showExamples(row, examples) {
  row.append(examples);
  row.querySelector(".open").setAttribute("aria-expanded", true);
}

function paintRow(row) {
  const feature = row.dataset.feature;
  const mark = marks.getMark(feature);
  for (const box of row.querySelectorAll("[type=checkbox]")) box.checked = box.name === mark;
  row.classList.toggle("unsent", marks.isUnsent(feature));

  const stored = marks.getStored(feature);
  const note = row.querySelector(".note");
  note.textContent = stored?.note ?? "";
  if (marks.isInConflict(feature)) {
    note.textContent = `meanwhile ${stored?.note ?? "unmarked"}; you would ${OUTCOMES[mark]} it`;
  } else if (marks.isUnsent(feature)) {
    note.textContent = stored ? `not stored yet; was ${stored.note}` : "not stored yet";
  }
  note.classList.toggle("disputed", marks.isInConflict(feature) || Boolean(stored?.isDisputed));
}

/** Return the features that a button for all would change. It marks none that has a mark. */
function listAffected(mark) {
  const isUnmarking = mark === marks.KEEP;
  const inReach = JSON.parse(findList().dataset.inReach);
  return inReach.filter((feature) => (marks.getMark(feature) !== marks.KEEP) === isUnmarking);
}

function nameAction(button, nFeatures) {
  const { verb } = button.dataset;
  const number = nFeatures.toLocaleString("en");
  if (nFeatures === 0) return verb;
  if (button.dataset.all === marks.KEEP) return `${verb} ${number}`;
  if (listAffected(marks.KEEP).length > 0) return `${verb} the other ${number}`;
  return `${verb} all ${number} ${button.parentElement.dataset.scope}`;
}

form.addEventListener("click", ({ target, shiftKey }) => {
  const row = findRow(target);
  if (target.matches("[type=checkbox]")) toggleMark(row, target.name, shiftKey);
  else if (target.matches("[data-all]")) {
    marks.setMarks(listAffected(target.dataset.all), target.dataset.all);
  } else if (row && target.closest(".open, .word bdi")) toggleExamples(row);
});
