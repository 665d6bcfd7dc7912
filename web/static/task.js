// Turns the cleaning task's one long form into steps, with keys, undo and automatic saving.
// The form also works without any script.
//
// This module says what each action of the worker does. The others have one job each:
//   marks.js    holds each word's mark
//   steps.js    holds and shows the current step
//   drawing.js  shows the marks
//   saving.js   saves the draft
//   page.js     finds and creates elements

import { addRow, drawMarks, findBox, highlightWordAt } from "./drawing.js";
import {
  ENDORSE,
  UNMARKED,
  canUndo,
  getMark,
  getNextMark,
  restoreMarks,
  setMark,
  undoLatestChange,
} from "./marks.js";
import { findAll, form } from "./page.js";
import { readBackup, renewLease, save } from "./saving.js";
import {
  backButton,
  checkMove,
  drawStep,
  focusStep,
  getStep,
  getStepNumber,
  isReviewing,
  nextButton,
  sendButton,
  setStepNumber,
} from "./steps.js";

const undoButton = document.getElementById("undo");

// What a worker can do

/** Bring the whole page up to date with the marks and the current step. */
function draw() {
  drawStep();
  undoButton.disabled = !canUndo();
  drawMarks();
}

/** Give a word a mark, show it and save it. */
function markWord(word, mark) {
  setMark(word, mark, getStepNumber());
  draw();
  save();
}

/** Give a word the next mark in turn. */
function cycleMark(word) {
  markWord(word, getNextMark(word));
}

/** Endorse a word that the current document contains but its list lacks. */
function addWord(word) {
  addRow(getStep(), word);
  markWord(word, ENDORSE);
}

/** Take back the latest change of a mark, and return to the step at which it was made. */
function undo() {
  if (!canUndo()) return;
  const stepNumber = undoLatestChange();
  draw();
  save();
  goToStep(stepNumber);
}

/** Go to a step, if that is allowed. */
function goToStep(number) {
  if (!checkMove(number)) return;
  setStepNumber(number);
  draw();
  save();
  focusStep();
}

/** Go one step on (1) or back (-1). No step can be skipped, so a worker sees every word. */
function move(direction) {
  goToStep(getStepNumber() + direction);
}

// Events

/** Take in a ticked or cleared box, or the answer to an attention check. */
function handleChange({ target }) {
  if (target.type === "checkbox") {
    const mark = target.checked ? target.name : UNMARKED;
    markWord(target.value, mark);
  } else if (target.type === "radio") {
    save();
  }
}

/** Change the mark of a word that was clicked in a list, in a document or in the review. */
function handleClick({ target }) {
  // A row with two tick boxes is not a <label>, so the browser ignores a click on its word.
  if (target.matches("div.feature > .word")) {
    const box = target.parentElement.querySelector("input");
    cycleMark(box.value);
    return;
  }
  const word = target.dataset.word;
  if (word === undefined) return;
  // In a document, a listed word is a <mark> and a word that can be added is a <span>.
  if (target.matches(".reading span")) {
    toggleAddedWord(word);
  } else {
    cycleMark(word);
  }
}

/** Add a word of the document, or withdraw it if it is endorsed already. */
function toggleAddedWord(word) {
  if (getMark(word) === ENDORSE) {
    markWord(word, UNMARKED);
  } else {
    addWord(word);
  }
}

/** Before the review, make Enter on a tick box go on instead of sending the form. */
function handleSubmit(event) {
  if (isReviewing()) return;
  event.preventDefault();
  move(1);
}

/** Ignore the second click of a double click. Send appears where Next was a moment before. */
function ignoreDoubleClick(event) {
  if (event.detail > 1) event.preventDefault();
}

/** Act on the shortcuts: a digit marks a word, the arrows move, and U undoes. */
function handleKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  // Radio buttons and menus have their own use for these keys.
  if (event.target.closest("[type=radio], select")) return;

  const rightwards = document.dir === "rtl" ? -1 : 1;
  if (/^\d$/.test(event.key)) {
    cycleNumberedWord(Number(event.key));
  } else if (event.key === "ArrowRight") {
    move(rightwards);
  } else if (event.key === "ArrowLeft") {
    move(-rightwards);
  } else if (event.key.toLowerCase() === "u") {
    undo();
  }
}

/** Change the mark of the word that a digit stands for: 1 is the first, and 0 the tenth. */
function cycleNumberedWord(digit) {
  const position = digit === 0 ? 9 : digit - 1;
  const box = findAll("input[name=veto]", getStep())[position];
  if (box) cycleMark(box.value);
}

/** Make a menu's choice count only once Add is pressed, so that browsing it changes nothing. */
function setUpMenu(container) {
  const menu = container.querySelector("select");
  const reminder = container.querySelector(".alert");

  function hideReminder() {
    reminder.hidden = true;
  }

  function addChosenWord() {
    const word = menu.value;
    if (!word) {
      menu.focus();
      return;
    }
    menu.value = "";
    hideReminder();
    addWord(word);
    findBox(getStep(), word).focus();
  }

  // The form does not send a field that has no name.
  menu.removeAttribute("name");
  menu.addEventListener("change", hideReminder);
  container.querySelector("button").addEventListener("click", addChosenWord);
}

// Starting

/** Connect the form, the buttons, the menus and the keys to their actions. */
function listen() {
  form.addEventListener("change", handleChange);
  form.addEventListener("click", handleClick);
  form.addEventListener("mouseover", (event) => highlightWordAt(event.target));
  form.addEventListener("submit", handleSubmit);
  backButton.addEventListener("click", () => move(-1));
  nextButton.addEventListener("click", () => move(1));
  sendButton.addEventListener("click", ignoreDoubleClick);
  undoButton.addEventListener("click", undo);
  findAll(".adding").forEach(setUpMenu);
  document.addEventListener("keydown", handleKey);
  for (const activity of ["scroll", "pointermove", "keydown"]) {
    window.addEventListener(activity, renewLease, { passive: true });
  }
}

/** Show the task where the worker left it. A backup is newer than the server's draft. */
function resume() {
  const backup = readBackup();
  if (backup) restoreMarks(backup);
  const savedStep = Number(backup?.step ?? form.elements.step.value);
  setStepNumber(Math.trunc(savedStep) || 0);

  form.classList.add("stepping");
  for (const element of findAll("#save, .unscripted")) {
    element.remove();
  }
  draw();
  if (backup) save();
}

listen();
resume();
