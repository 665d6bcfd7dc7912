// The bar under the word list: what is unsent, what is new, and what went wrong.

import * as marks from "./list-marks.js";
import { findList } from "./list-rows.js";
import { Refusal } from "./list-server.js";
import { findStatus } from "./list-status.js";

const OUTCOMES = { veto: "to cross out", endorse: "to endorse", keep: "to unmark" };
const N_NAMED = 5;
const OFFLINE = "The server does not answer. Your marks are kept in this browser.";

const find = (id) => document.getElementById(id);

let refusal = "";
let connectionTrouble = "";

/** Say why the server turned down what somebody did, until they do something else. */
export function setRefusal(message) {
  refusal = message;
  paintBar();
}

/** Take the error of a request that will be made again, or null if it has worked. */
export function setTrouble(error) {
  connectionTrouble = error ? OFFLINE : "";
  if (error instanceof Refusal) connectionTrouble = error.message;
  paintBar();
}

/** Return whether the model has been retrained since the lines were fetched. */
export function hasNewerRanking() {
  const status = findStatus().dataset;
  return !("training" in status) && status.edition !== findList().dataset.edition;
}

/** Return the history's form that undoes the latest step, or null if there is no step. */
export function findLastUndo() {
  return findStatus().querySelector(`[data-undoes="${findStatus().dataset.last}"]`);
}

/** Make the bar, and the counts on the filters, say how things stand. */
export function paintBar() {
  const ticked = marks.listTicked();
  say(find("unsent").firstElementChild, describeUnsent(ticked));
  find("review").hidden = find("discard").hidden = ticked.length === 0;
  find("send").setAttribute("aria-disabled", ticked.length === 0);

  const headline = find("headline").textContent.trim().replace(/\s+/g, " ");
  say(find("news").firstElementChild, headline);
  const hasFailed = find("failure") !== null;
  say(find("to-moved"), hasFailed ? "See why" : "See what moved");
  find("to-moved").hash = hasFailed ? "failure" : "moved";
  find("to-moved").hidden = !headline || "training" in findStatus().dataset;
  say(find("undo"), `Undo step ${findStatus().dataset.last}`);
  find("undo").hidden = find("to-moved").hidden || findLastUndo() === null;
  find("newer").hidden = !hasNewerRanking();

  warn(find("trouble"), refusal || connectionTrouble);
  warn(find("conflicts"), describeConflicts(ticked.filter(marks.isInConflict)));
  say(document.querySelector("[data-count=vetoed]"), `${marks.countStored("veto")}`);
  say(document.querySelector("[data-count=endorsed]"), `${marks.countStored("endorse")}`);
}

function describeUnsent(ticked) {
  const parts = [];
  for (const [mark, outcome] of Object.entries(OUTCOMES)) {
    const number = ticked.filter((feature) => marks.getMark(feature) === mark).length;
    if (number > 0) parts.push(`${number.toLocaleString("en")} ${outcome}`);
  }
  if (parts.length > 0) return parts.join(", ");
  if (!marks.getBatch()) return "No new marks";
  return connectionTrouble ? "Your marks will be sent once it answers" : "Storing…";
}

function describeConflicts(features) {
  if (features.length === 0) return "";
  const named = features.slice(0, N_NAMED).map((feature) => `“${feature}”`);
  if (features.length > N_NAMED) named.push(`${features.length - N_NAMED} more`);
  const list = new Intl.ListFormat("en-GB").format(named);
  return `The stored mark of ${list} has changed since you ticked. Storing yours overrules it.`;
}

/** A screen reader speaks whatever is written to a live region, so only news is written. */
function say(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

function warn(element, text) {
  say(element, text);
  element.hidden = !text;
}
