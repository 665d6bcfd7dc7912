// The shortcuts of a label task: a digit answers for the document in hand, and moves to the next.

import { startKeys } from "./keys.js";
import { findAll } from "./page.js";

const cases = findAll(".case");
const send = document.getElementById("send");

/** Return the position of the document that has the focus. After the last comes the button. */
function findCurrent() {
  if (document.activeElement === send) return cases.length;
  const focused = cases.findIndex((section) => section.contains(document.activeElement));
  if (focused >= 0) return focused;
  const unanswered = cases.findIndex((section) => !section.querySelector(":checked"));
  return unanswered >= 0 ? unanswered : cases.length;
}

/** Give the focus to a document's answers or, after the last document, to the button. */
function goTo(position) {
  const section = cases[Math.max(position, 0)];
  if (!section) return send.focus();
  const radio = section.querySelector(":checked") ?? section.querySelector("[type=radio]");
  radio.focus({ preventScroll: true });
  section.scrollIntoView();
}

/** Choose the answer of a key. The digits 1 to 9 are the rows 0 to 8, and 0 is row 9. */
function answer(row) {
  const position = findCurrent();
  const radio = cases[position]?.querySelector(`[aria-keyshortcuts="${(row + 1) % 10}"]`);
  if (!radio) return;
  radio.click();
  goTo(position + 1);
}

for (const radio of findAll("[aria-keyshortcuts]")) {
  radio.closest("label").dataset.key = radio.getAttribute("aria-keyshortcuts");
}
document.getElementById("label-keys").hidden = false;
startKeys({ mark: answer, move: (step) => goTo(findCurrent() + step) });
