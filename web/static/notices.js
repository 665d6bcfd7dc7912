// What the page says about saving. The notices stay at the bottom of the window.

const trouble = document.getElementById("offline");
const caughtUp = document.getElementById("caught-up");
const over = document.getElementById("over");

/** The sentences for when the server cannot be reached: unsaved, unsent and unreachable. */
export const troubleWording = trouble.dataset;

/** Say what is wrong or, given an empty text, that nothing is. */
export function showTrouble(text) {
  trouble.hidden = text === "";
  // A screen reader would read the same text out again at each try.
  if (trouble.textContent !== text) trouble.textContent = text;
}

/** Show or hide the notice that this page has taken in another window's work. */
export function showCaughtUp(isShown) {
  caughtUp.hidden = !isShown;
}

/** Show or hide the notice that the task has been sent or left. */
export function showOver(isShown) {
  over.hidden = !isShown;
  if (isShown) showCaughtUp(false);
}
