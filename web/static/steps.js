// Which step the worker is at, and what follows from that: the visible section, the progress bar
// and the buttons. Steps are numbered from 0.

import { listValues, setValue } from "./draft.js";
import { checkMenu } from "./menus.js";
import { findAll, form } from "./page.js";

/** The documents, the attention checks and the review, in the order in which they are shown. */
export const steps = findAll(".step");

export const backButton = document.getElementById("back");
export const nextButton = document.getElementById("next");

const sendButton = document.getElementById("send");
const bar = form.querySelector(".bar");
const nextLabel = nextButton.textContent;
const reviewNumber = steps.length - 1;
// An arm's own instructions open its task. They fold away once, when the first step is left.
let openingInstructions = document.querySelector("#instructions[open]");
let currentNumber = readSavedNumber();

/** Return the furthest step at which any window left the draft, or else the first. */
function readSavedNumber() {
  const numbers = listValues("step").map(Number);
  return Math.max(0, ...numbers.filter((number) => number in steps));
}

/** Return the number of the current step. */
export function getStepNumber() {
  return currentNumber;
}

/** Make a step the current one, in the draft too. */
export function setStepNumber(number) {
  currentNumber = number;
  for (const earlier of listValues("step")) setValue("step", earlier, false);
  setValue("step", String(number), true);
}

/** Return the number of the step that holds an element. */
export function findStepNumber(element) {
  return steps.indexOf(element.closest(".step"));
}

/** Return the element of the current step. */
export function getStep() {
  return steps[currentNumber];
}

/** Return whether the worker is at the last step, where they review their marks and send them. */
export function isReviewing() {
  return currentNumber === reviewNumber;
}

/** Return whether the worker may go to a step. If an answer is missing first, point it out. */
export function checkMove(number) {
  if (number < 0 || number > reviewNumber || number === currentNumber) return false;
  if (number < currentNumber) return true;
  return checkMenu(getStep()) && checkInputs(getStep());
}

/** Return false, and let the browser say why, if the step's attention check is unanswered. */
function checkInputs(step) {
  return findAll("input", step).every((input) => input.reportValidity());
}

/** Show the current step alone, with the progress and the buttons that go with it. */
export function drawStep() {
  for (const step of steps) {
    step.hidden = step !== getStep();
  }
  const briefing = document.getElementById("briefing");
  if (briefing) briefing.hidden = currentNumber > 0;
  if (openingInstructions && currentNumber > 0) {
    openingInstructions.open = false;
    openingInstructions = null;
  }
  form.querySelector("progress").value = (currentNumber + 1) / steps.length;
  drawButtons();
}

/** Offer Next until the review, and Send only there. */
function drawButtons() {
  backButton.disabled = currentNumber === 0;
  nextButton.hidden = isReviewing();
  sendButton.hidden = !isReviewing();
  const leadsToReview = currentNumber === reviewNumber - 1;
  nextButton.textContent = leadsToReview ? nextButton.dataset.last : nextLabel;
}

/** Keep the bar in view while a long document scrolls, unless it would cover part of the list. */
export function pinBar() {
  const step = getStep();
  const list = step.querySelector(".features") ?? step;
  const isListBeside = list.offsetWidth < step.offsetWidth;
  const height = step.offsetTop + list.offsetHeight + bar.offsetHeight;
  bar.classList.toggle("pinned", isListBeside && height <= window.innerHeight);
}

/** Bring a keyboard, a screen reader and the window to the start of the current step. */
export function focusStep() {
  getStep().querySelector("h2, input").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}
