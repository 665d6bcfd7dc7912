// The mark that the worker has given each word, and the history for Undo. A word has one mark,
// however many documents list it. On a table's page, the "words" are the names of columns.

import { hasValue, listValues, setValue } from "./draft.js";
import { findAll } from "./page.js";

// The first two are also the names of the tick boxes and of the draft's fields.
export const VETO = "veto";
export const ENDORSE = "endorse";
export const UNMARKED = "unmarked";

// Only a page with three answers has the element "added".
const canEndorse = document.getElementById("added") !== null;
const listedWords = new Set(findAll("input[name=veto]").map((box) => box.value));
const history = [];

/** Return a word's mark: VETO, ENDORSE or UNMARKED. Without the script, it may have got both. */
export function getMark(word) {
  const isVetoed = hasValue(VETO, word);
  const isEndorsed = canEndorse && hasValue(ENDORSE, word);
  if (isVetoed === isEndorsed) return UNMARKED;
  return isVetoed ? VETO : ENDORSE;
}

/** Return the endorsed words that no explanation lists. */
export function listAddedWords() {
  return listValues(ENDORSE).filter((word) => !listedWords.has(word));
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
  history.push({ word, before: getMark(word), stepNumber });
  writeMark(word, mark);
}

/** Return whether there is a change to undo. */
export function canUndo() {
  return history.length > 0;
}

/** Undo the latest change, and return the number of the step at which it was made. */
export function undoLatestChange() {
  const change = history.pop();
  writeMark(change.word, change.before);
  return change.stepNumber;
}

/** Put a mark into the draft. The other is switched off, as another window may have given it. */
function writeMark(word, mark) {
  setValue(VETO, word, mark === VETO);
  if (canEndorse) setValue(ENDORSE, word, mark === ENDORSE);
}
