// The questions that a worker answers in their own words.

import { listValues, setValue } from "./draft.js";
import { findAll, form } from "./page.js";
import { saveEdit } from "./saving.js";

// Each saved text is a value of its own in the draft, so typing is saved only in its pauses.
const PAUSE_MS = 1000;

const boxes = findAll("textarea");

// For each box: the draft's values that it stands for, and its text when it last showed them.
const drawn = new Map();
let pauseTimer;

/** Save what is typed from now on, and anything that was typed while the script was loading. */
export function startTexts() {
  for (const box of boxes) {
    drawn.set(box, { values: listValues(box.name), text: box.defaultValue });
    box.addEventListener("change", saveTexts);
    box.addEventListener("input", () => {
      clearTimeout(pauseTimer);
      pauseTimer = setTimeout(saveTexts, PAUSE_MS);
    });
  }
  // This comes before the listener that sends, because a later edit would call the sending off.
  form.addEventListener("submit", saveTexts, { capture: true });
  document.addEventListener("visibilitychange", saveTexts);
  window.addEventListener("pagehide", saveTexts);
  saveTexts();
}

/** Make the boxes show the draft. If two windows have each written a text, a box shows both. */
export function drawTexts() {
  saveTexts();
  for (const box of boxes) {
    const values = listValues(box.name).sort();
    const text = values.join("\n\n");
    if (box.value !== text) box.value = text;
    drawn.set(box, { values, text: box.value });
  }
}

/** Put the text of each edited box in the place of what that box showed. */
function saveTexts() {
  const edited = boxes.filter((box) => box.value !== drawn.get(box).text);
  for (const box of edited) {
    const values = box.value === "" ? [] : [box.value];
    for (const value of drawn.get(box).values) setValue(box.name, value, false);
    for (const value of values) setValue(box.name, value, true);
    drawn.set(box, { values, text: box.value });
  }
  if (edited.length > 0) saveEdit();
}
