// Which words the worker has had in view. To leave a word unmarked is a vote only if they have.

import { hasValue, listValues, setValue } from "./draft.js";
import { UNMARKED, getMark } from "./marks.js";
import { findAll, form } from "./page.js";
import { save } from "./saving.js";
import { getStep } from "./steps.js";

// A word is seen once it has been in view at this many looks: longer than a double click lasts.
const N_LOOKS = 4;
const LOOK_MS = 100;

// Scrolling brings words into view one by one. They are saved together.
const SAVE_DELAY_MS = 1000;

const nLooksByWord = new Map();
let saveTimer;

/** Watch the words of the current step from now on. */
export function startSeeing() {
  setInterval(look, LOOK_MS);
}

/** Return whether the worker has seen a word. */
export function isSeen(word) {
  return hasValue("seen", word) || getMark(word) !== UNMARKED;
}

/** Return the first tick box of each row whose word the worker has not seen. */
export function listUnseenBoxes(root = form) {
  return findAll("input[name=veto]", root).filter((box) => !isSeen(box.value));
}

/** Note that the worker has marked a word. So they are reading, and have seen what is in view. */
export function noteMarking(word) {
  setValue("seen", word, true);
  for (const box of listBoxesInView()) setValue("seen", box.value, true);
}

/** Return the field `seen` for the form. Its empty value tells "none" from "nobody knows". */
export function listSeenPairs() {
  return ["", ...listValues("seen")].map((word) => ["seen", word]);
}

/** Scroll down to the step's next unseen word below the window. Return whether there was one. */
export function scrollToUnseen() {
  const rows = listUnseenBoxes(getStep()).map((box) => box.closest(".feature"));
  const below = rows.find((row) => findWordArea(row).bottom > window.innerHeight);
  below?.scrollIntoView({ block: "center" });
  return below !== undefined;
}

/** Count one look at each unseen word that is in view. */
function look() {
  if (document.hidden) return;
  const words = listBoxesInView().map((box) => box.value);
  for (const word of words) {
    nLooksByWord.set(word, (nLooksByWord.get(word) ?? 0) + 1);
  }
  const seenWords = words.filter((word) => nLooksByWord.get(word) >= N_LOOKS);
  if (seenWords.length === 0) return;

  for (const word of seenWords) setValue("seen", word, true);
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, SAVE_DELAY_MS);
}

/** Return the boxes of the current step's unseen words that are in view. */
function listBoxesInView() {
  return listUnseenBoxes(getStep()).filter((box) => isInView(box.closest(".feature")));
}

/** Return whether a row's word lies inside the window, with nothing over its top or its bottom. */
function isInView(row) {
  const area = findWordArea(row);
  const middle = area.left + area.width / 2;
  const edges = [area.top + 1, area.bottom - 1];
  return edges.every((edge) => row.contains(document.elementFromPoint(middle, edge)));
}

/** Return the rectangle that a row's word takes up in the window. */
function findWordArea(row) {
  return row.querySelector(".word").getBoundingClientRect();
}
