// The mark that the worker has given each word, and the history for Undo. A word has one mark,
// however many documents list it. On a table's page, the "words" are the names of columns.

import { findAll } from "./page.js";

// The first two are also the names of the tick boxes that stand for them.
export const VETO = "veto";
export const ENDORSE = "endorse";
export const UNMARKED = "unmarked";

// Only a page with three answers has the element "added".
const canEndorse = document.getElementById("added") !== null;
const listedWords = new Set(findAll("input[name=veto]").map((box) => box.value));
const marks = readTickedBoxes();
const changes = [];

/** Return the marks by word, as the tick boxes show them when the script starts. */
function readTickedBoxes() {
  const ticked = new Map();
  for (const box of findAll(".feature :checked")) {
    ticked.set(box.value, box.name);
  }
  return ticked;
}

/** Return a word's mark: VETO, ENDORSE or UNMARKED. */
export function getMark(word) {
  return marks.get(word) ?? UNMARKED;
}

/** Return the words that have been given this mark. */
export function listWords(mark) {
  return [...marks.keys()].filter((word) => marks.get(word) === mark);
}

/** Return the endorsed words that no explanation lists. */
export function listAddedWords() {
  return listWords(ENDORSE).filter((word) => !listedWords.has(word));
}

/**
 * Return the mark that a click gives a word: vetoed, then endorsed, then unmarked again.
 * A word that no explanation lists cannot be vetoed.
 */
export function getNextMark(word) {
  const order = [UNMARKED];
  if (listedWords.has(word)) order.push(VETO);
  if (canEndorse) order.push(ENDORSE);
  const position = order.indexOf(getMark(word));
  return order[(position + 1) % order.length];
}

/** Give a word a mark, and note the step at which that happened so that Undo can return there. */
export function setMark(word, mark, stepNumber) {
  changes.push({ word, before: getMark(word), stepNumber });
  marks.set(word, mark);
}

/** Return whether there is a change to undo. */
export function canUndo() {
  return changes.length > 0;
}

/** Undo the latest change, and return the number of the step at which it was made. */
export function undoLatestChange() {
  const change = changes.pop();
  marks.set(change.word, change.before);
  return change.stepNumber;
}

/** Replace all marks by those of the browser's backup. */
export function restoreMarks(backup) {
  // A backup may hold vetoes only. The endorsements that the server has saved then stand.
  const endorsed = backup.endorsed ?? listWords(ENDORSE);
  marks.clear();
  if (canEndorse) {
    for (const word of endorsed) marks.set(word, ENDORSE);
  }
  for (const word of backup.vetoes) marks.set(word, VETO);
}
