// On a task page: keeps the round's clock right, and moves on when the round has ended.

import { setClock } from "./clock.js";
import { hasUnsavedAnswers } from "./draft.js";
import { form } from "./page.js";
import { keepPolling } from "./polling.js";
import { send } from "./saving.js";
import { listSeenPairs } from "./seeing.js";

const { address, number } = document.getElementById("round").dataset;

/** Take in how the rounds stand, and return whether this page's round goes on. */
async function follow(reply) {
  const status = await reply.json();
  if (status.nEnded < Number(number)) {
    if (status.leftSeconds !== null) setClock(status.leftSeconds, status.isRunning);
    return true;
  }
  // Saved marks have been counted. Any others are too late for that, but are still stored.
  if (hasUnsavedAnswers()) {
    send(listSeenPairs());
  } else {
    location.assign(form.dataset.next);
  }
  return false;
}

keepPolling(address, follow);
