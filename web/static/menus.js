// The menus from which a worker adds a word. A choice counts only once Add is pressed, so that
// browsing a menu changes nothing.

import { findAll } from "./page.js";

/** Call `addWord` from now on with each word that the worker adds from a menu. */
export function startMenus(addWord) {
  for (const container of findAll(".adding")) {
    setUpMenu(container, addWord);
  }
}

/** Return false, and show a reminder, if a word is chosen in the step's menu but not yet added. */
export function checkMenu(step) {
  const menu = step.querySelector("select");
  if (!menu?.value) return true;
  step.querySelector(".adding .alert").hidden = false;
  step.querySelector(".adding button").focus();
  return false;
}

/** Connect one menu, its button and its reminder. */
function setUpMenu(container, addWord) {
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
  }

  // The form does not send a field that has no name.
  menu.removeAttribute("name");
  menu.addEventListener("change", hideReminder);
  container.querySelector("button").addEventListener("click", addChosenWord);
}
