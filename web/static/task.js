// Turns the cleaning task's one long form into steps, with keys, undo and automatic saving.
// The form also works without any script.
//
// This module says what each action of the worker does. The others have one job each:
//   marks.js    holds each word's mark
//   steps.js    holds and shows the current step
//   seeing.js   notes which words have been in view
//   drawing.js  shows the marks
//   keys.js     reads the shortcuts
//   menus.js    runs the menus of further words
// These serve every kind of task:
//   choices.js  saves and shows the radio buttons
//   saving.js   saves and sends, with draft.js, backup.js, server.js and notices.js
//   viewing.js  notes when each document first comes into view
//   page.js     finds and creates elements

import { drawChoices, startChoices } from "./choices.js";
import { addRow, drawMarks, findBox, highlightWordAt } from "./drawing.js";
import { startKeys } from "./keys.js";
import {
  ENDORSE,
  UNMARKED,
  canUndo,
  getMark,
  getNextMark,
  setMark,
  undoLatestChange,
} from "./marks.js";
import { startMenus } from "./menus.js";
import { findAll, form } from "./page.js";
import { saveEdit, send, startSaving } from "./saving.js";
import {
  listSeenPairs,
  listUnseenBoxes,
  noteMarking,
  scrollToUnseen,
  startSeeing,
} from "./seeing.js";
import {
  backButton,
  checkMove,
  drawStep,
  findStepNumber,
  focusStep,
  getStep,
  getStepNumber,
  isReviewing,
  nextButton,
  pinBar,
  setStepNumber,
} from "./steps.js";
import { startViewing } from "./viewing.js";

const undoButton = document.getElementById("undo");
let stepNumberAtFirstClick = 0;

// What a worker can do

/** Bring the whole page up to date with the draft and the current step. */
function draw() {
  drawStep();
  undoButton.disabled = !canUndo();
  drawMarks();
  drawChoices();
  pinBar();
}

/** Give a word a mark, show it and save it. */
function markWord(word, mark) {
  noteMarking(word);
  setMark(word, mark, getStepNumber());
  draw();
  saveEdit();
}

/** Give a word the next mark in turn. */
function cycleMark(word) {
  markWord(word, getNextMark(word));
}

/** Give the next mark to the word in this row of the current step, and show that row. */
function cycleRow(position) {
  const box = findAll("input[name=veto]", getStep())[position];
  if (!box) return;
  cycleMark(box.value);
  box.scrollIntoView({ block: "nearest" });
}

/** Endorse a word that the current document contains but its list lacks. */
function addWord(word) {
  addRow(getStep(), word);
  markWord(word, ENDORSE);
}

/** Add a word that was chosen from a menu, and move the focus to its row. */
function addChosenWord(word) {
  addWord(word);
  findBox(getStep(), word).focus();
}

/** Add a word of the document, or withdraw it if it is endorsed already. */
function toggleAddedWord(word) {
  if (getMark(word) === ENDORSE) {
    markWord(word, UNMARKED);
  } else {
    addWord(word);
  }
}

/** Take back the latest change of a mark, and return to the step at which it was made. */
function undo() {
  if (!canUndo()) return;
  const stepNumber = undoLatestChange();
  draw();
  saveEdit();
  goToStep(stepNumber);
}

/** Go to a step, if that is allowed. */
function goToStep(number) {
  if (!checkMove(number)) return;
  setStepNumber(number);
  draw();
  saveEdit();
  focusStep();
}

/** Go one step on (1) or back (-1). Going on first shows any words that lie below the window. */
function move(direction) {
  if (direction > 0 && scrollToUnseen()) return;
  goToStep(getStepNumber() + direction);
}

/** Go back to the first word that the worker has not seen. */
function showUnseen() {
  const [box] = listUnseenBoxes();
  goToStep(findStepNumber(box));
  scrollToUnseen();
}

/** Send the task or, if an attention check is unanswered, lead the worker to it. */
function sendIfComplete() {
  const unanswered = form.querySelector("input:invalid");
  if (unanswered) {
    goToStep(findStepNumber(unanswered));
    unanswered.reportValidity();
  } else {
    send(listSeenPairs());
  }
}

// Events

/** Take in a ticked or cleared box. */
function handleChange({ target }) {
  if (target.type !== "checkbox") return;
  markWord(target.value, target.checked ? target.name : UNMARKED);
}

/** Change the mark of a word that was clicked in a list, in a document or in the review. */
function handleClick({ target }) {
  // A row with two tick boxes is not a <label>, so the browser ignores a click on its word.
  if (target.matches("div.feature .word")) {
    const box = target.closest(".feature").querySelector("input");
    cycleMark(box.value);
    return;
  }
  const word = target.closest("[data-word]")?.dataset.word;
  if (word === undefined) return;
  // In a document, a listed word is a <mark> and a word that can be added is a <span>.
  if (target.matches(".reading span")) {
    toggleAddedWord(word);
  } else {
    cycleMark(word);
  }
}

/** After a double click on Next, spare what has come under the pointer: Next, Send or a word. */
function ignoreClickAfterMove(event) {
  if (event.detail <= 1) stepNumberAtFirstClick = getStepNumber();
  if (getStepNumber() <= stepNumberAtFirstClick) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Send from the review. Before it, Enter on a tick box goes on instead. */
function handleSubmit(event) {
  event.preventDefault();
  if (isReviewing()) {
    sendIfComplete();
  } else {
    move(1);
  }
}

// Starting

/** Connect the form and the buttons to their actions. */
function listen() {
  document.addEventListener("click", ignoreClickAfterMove, { capture: true });
  form.addEventListener("change", handleChange);
  form.addEventListener("click", handleClick);
  form.addEventListener("mouseover", (event) => highlightWordAt(event.target));
  form.addEventListener("submit", handleSubmit);
  backButton.addEventListener("click", () => move(-1));
  nextButton.addEventListener("click", () => move(1));
  undoButton.addEventListener("click", undo);
  document.querySelector("#unseen button").addEventListener("click", showUnseen);
  document.getElementById("instructions").addEventListener("toggle", pinBar);
  window.addEventListener("resize", pinBar);
}

/** Show the task where the worker left it, with any box that they ticked as the script loaded. */
function resume() {
  for (const box of findAll(".feature input")) {
    if (box.checked === box.defaultChecked) continue;
    setMark(box.value, box.checked ? box.name : UNMARKED, findStepNumber(box));
  }
  // The browser cannot point out an unanswered check in a hidden step, and would do nothing.
  form.noValidate = true;
  form.classList.add("stepping");
  for (const element of findAll("#save, .unscripted")) {
    element.remove();
  }
  draw();
}

listen();
startKeys({ mark: cycleRow, move, undo });
startMenus(addChosenWord);
startChoices();
resume();
startSeeing();
startSaving(draw);
startViewing();
