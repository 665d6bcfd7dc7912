// Saves and sends a task that is answered with radio buttons and boxes for text alone.
// The form also works without any script.

import { drawChoices, startChoices } from "./choices.js";
import { form } from "./page.js";
import { send, startSaving } from "./saving.js";
import { drawTexts, startTexts } from "./texts.js";
import { startViewing } from "./viewing.js";

/** Make the page show the draft. */
function draw() {
  drawChoices();
  drawTexts();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
startChoices();
startTexts();
draw();
startSaving(draw);
startViewing();
