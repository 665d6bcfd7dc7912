// Saves the worker's draft on the server, one request at a time. Until the server has the latest
// draft, the browser keeps a backup, so that a reload loses nothing.

import { ENDORSE, VETO, listWords } from "./marks.js";
import { form } from "./page.js";
import { getStepNumber } from "./steps.js";

const RETRY_MS = 3000;
const RENEW_MS = 20000;

const backupKey = form.dataset.key;
const offlineAlert = document.getElementById("offline");

let isSending = false;
let hasUnsentChanges = false;
let lastSentAt = Date.now();

/** Back the draft up, and send it now or after the request that is under way. */
export function save() {
  writeBackup();
  hasUnsentChanges = true;
  if (!isSending) sendUntilSaved();
}

/** Save unless that was done lately. A save tells the server that the worker is still at work. */
export function renewLease() {
  if (Date.now() - lastSentAt > RENEW_MS) save();
}

/** Send the draft until the server has the latest one, and then drop the backup. */
async function sendUntilSaved() {
  isSending = true;
  while (hasUnsentChanges) {
    hasUnsentChanges = false;
    lastSentAt = Date.now();
    const isSaved = await sendDraft();
    offlineAlert.hidden = isSaved;
    if (!isSaved) {
      hasUnsentChanges = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  clearBackup();
  isSending = false;
}

/** Post the form as a draft, and return whether the server accepted it. */
async function sendDraft() {
  const body = new URLSearchParams(new FormData(form));
  body.append("save", "quietly");
  try {
    const reply = await fetch(form.action, { method: "POST", body });
    return reply.ok;
  } catch {
    return false;
  }
}

/** Return the backup that an earlier visit to this task left behind, or null. */
export function readBackup() {
  return useStorage((storage) => JSON.parse(storage.getItem(backupKey)));
}

/** Keep the marks and the current step in the browser. */
function writeBackup() {
  const backup = { vetoes: listWords(VETO), endorsed: listWords(ENDORSE), step: getStepNumber() };
  useStorage((storage) => storage.setItem(backupKey, JSON.stringify(backup)));
}

/** Remove this task's backup from the browser. */
function clearBackup() {
  useStorage((storage) => storage.removeItem(backupKey));
}

/** Return what an action on localStorage returns, or null if the action fails. */
function useStorage(action) {
  try {
    return action(localStorage);
  } catch {
    // A browser may have storage switched off. The draft on the server is then the only copy.
    return null;
  }
}
