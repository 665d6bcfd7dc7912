// Which step the worker is at, and what follows from that: the visible section, the progress bar
// and the buttons. Steps are numbered from 0.

import { findAll, form, steps } from "./page.js";

export const backButton = document.getElementById("back");
export const nextButton = document.getElementById("next");
export const sendButton = document.getElementById("send");

const nextLabel = nextButton.textContent;
const reviewNumber = steps.length - 1;
let currentNumber = 0;

/** Return the number of the current step. */
export function getStepNumber() {
  return currentNumber;
}

/** Make a step the current one. A number out of range gives the first step or the last. */
export function setStepNumber(number) {
  currentNumber = Math.max(0, Math.min(reviewNumber, number));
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

/** Return false, and show a reminder, if a word is chosen in the step's menu but not yet added. */
function checkMenu(step) {
  const menu = step.querySelector("select");
  if (!menu?.value) return true;
  step.querySelector(".adding .alert").hidden = false;
  step.querySelector(".adding button").focus();
  return false;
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
  form.elements.step.value = currentNumber;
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

/** Bring a keyboard, a screen reader and the window to the start of the current step. */
export function focusStep() {
  getStep().querySelector("h2, input").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}
