// Saves and sends a task that is answered with radio buttons alone, such as a trust task.
// The form also works without any script.

import { drawChoices, startChoices } from "./choices.js";
import { form } from "./page.js";
import { send, startSaving } from "./saving.js";
import { startViewing } from "./viewing.js";

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
startChoices();
drawChoices();
startSaving(drawChoices);
startViewing();
