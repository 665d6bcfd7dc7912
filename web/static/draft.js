// The values of the form's fields: those that the server has saved, and the worker's changes on
// top of them. The server merges the changes of all windows; see runner/merging.py.

import { backUp, dropBackup, nameChange, readBackup } from "./backup.js";
import { form } from "./page.js";

// The fields that say how far the worker has come, and not what they think.
const PROGRESS_FIELDS = ["step", "seen", "viewed"];

let savedFields = JSON.parse(form.elements.base.value);
let latestTime = Number(form.dataset.latestTime);
const unsaved = new Map();
readBackup().forEach(remember);

/** Return whether a field has this value. */
export function hasValue(field, value) {
  const change = unsaved.get(nameChange({ field, value }));
  if (change) return change.is_on;
  return (savedFields[field] ?? []).includes(value);
}

/** Return all the values of a field. */
export function listValues(field) {
  const values = new Set(savedFields[field]);
  for (const change of unsaved.values()) {
    if (change.field === field) values.add(change.value);
  }
  return [...values].filter((value) => hasValue(field, value));
}

/** Switch one value of a field on or off. */
export function setValue(field, value, isOn) {
  // Even on a device whose clock is behind, a change must win over those that it replaces.
  const time = Math.max(Date.now(), latestTime + 1);
  const change = { field, value, is_on: isOn, time_ms: time };
  remember(change);
  backUp(change);
}

/** Lay a change over the saved fields. */
function remember(change) {
  unsaved.set(nameChange(change), change);
  latestTime = Math.max(latestTime, change.time_ms);
}

/** Return the changes that the server may lack, also those of a window that has been closed. */
export function listUnsavedChanges() {
  const ofOtherWindows = readBackup().filter(
    (change) => unsaved.get(nameChange(change))?.time_ms !== change.time_ms,
  );
  return [...unsaved.values(), ...ofOtherWindows];
}

/** Return whether the server may lack any of this page's answers. */
export function hasUnsavedAnswers() {
  return [...unsaved.values()].some((change) => !PROGRESS_FIELDS.includes(change.field));
}

/**
 * Take the draft that the server holds after these changes.
 * Return whether that alters any answer on this page, which only another window can have caused.
 */
export function adoptDraft(draft, savedChanges) {
  const answersBefore = describeAnswers();
  for (const change of savedChanges) {
    const name = nameChange(change);
    if (unsaved.get(name) === change) unsaved.delete(name);
    dropBackup(change);
  }
  savedFields = draft.fields;
  latestTime = Math.max(latestTime, draft.latestTime);
  form.elements.base.value = JSON.stringify(savedFields);
  return describeAnswers() !== answersBefore;
}

/** Return a text that is the same exactly when the answers are. */
function describeAnswers() {
  const fields = new Set(Object.keys(savedFields));
  for (const change of unsaved.values()) fields.add(change.field);
  for (const field of PROGRESS_FIELDS) fields.delete(field);

  const answers = [];
  for (const field of fields) {
    for (const value of listValues(field)) answers.push(nameChange({ field, value }));
  }
  return JSON.stringify(answers.sort());
}
