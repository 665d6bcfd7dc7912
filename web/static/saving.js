// Keeps the server's draft and this page in step, one request at a time, for any kind of task.
// Each request also renews the worker's lease.

import { dropBackup } from "./backup.js";
import { adoptDraft, hasUnsavedAnswers, listUnsavedChanges } from "./draft.js";
import { showCaughtUp, showOver, showTrouble, troubleWording } from "./notices.js";
import { form } from "./page.js";
import { Refusal, postChanges, postForm } from "./server.js";

const RETRY_MS = 3000;
const RENEW_MS = Math.min(20000, (1000 * form.dataset.leaseSeconds) / 5);

let drawPage;
let isBusy = false;
let isDue = false;
let lastSentAt = Date.now();
let retryTimer;
let isOver = false;
let hasPostedForm = false;

// How the worker wants to leave once all is saved. `findAddress` gives the next page's address.
let departure = null;

/** Start saving. `draw` must make the page show the draft. */
export function startSaving(draw) {
  drawPage = draw;
  for (const activity of ["scroll", "pointermove", "pointerdown", "keydown"]) {
    window.addEventListener(activity, renewLease, { passive: true });
  }
  // At these moments the worker may have been in another window, or the connection has changed.
  for (const moment of ["focus", "online", "offline"]) {
    window.addEventListener(moment, save);
  }
  document.addEventListener("visibilitychange", save);
  document.documentElement.addEventListener("mouseenter", save);
  document.getElementById("stop")?.addEventListener("click", stop);
  if (listUnsavedChanges().length > 0) save();
}

/** Save what the worker has just done. They are at work again, so an earlier Send is off. */
export function saveEdit() {
  setDeparture(null);
  showCaughtUp(false);
  save();
}

/** Send the task, with further pairs of a field and a value. Keep trying until that works. */
export function send(furtherPairs = []) {
  setDeparture({ isSending: true, findAddress: () => sendForm(furtherPairs) });
  save();
}

/** Save, and then go to the page that asks whether to stop. */
function stop(event) {
  event.preventDefault();
  setDeparture({ isSending: false, findAddress: () => event.target.dataset.address });
  save();
}

/** Note how the worker wants to leave, or with null that they stay. */
function setDeparture(wanted) {
  departure = wanted;
  form.classList.toggle("leaving", wanted !== null);
}

/** Save unless that was done lately. */
function renewLease() {
  if (Date.now() - lastSentAt > RENEW_MS) save();
}

/** Talk to the server now, or after the request that is under way. */
export async function save() {
  isDue = true;
  if (isBusy) return;
  isBusy = true;
  while (isDue) {
    isDue = false;
    lastSentAt = Date.now();
    clearTimeout(retryTimer);
    await talkToServer();
  }
  isBusy = false;
}

/** Exchange changes, leave if the worker wants to, and show how that went. */
async function talkToServer() {
  try {
    await exchangeChanges();
    if (departure && !isDue) await depart();
    showTrouble("");
  } catch (error) {
    if (error instanceof Refusal) {
      setDeparture(null);
      showTrouble(error.message);
    } else {
      showTrouble(describeOutage());
      retryTimer = setTimeout(save, RETRY_MS);
    }
  }
}

/** Give the server this page's changes, and show those of other windows. */
async function exchangeChanges() {
  const changes = listUnsavedChanges();
  const draft = await postChanges(changes);
  isOver = draft.isOver === true;
  showOver(isOver && !departure);
  if (isOver) {
    changes.forEach(dropBackup);
    return;
  }
  const hasCaughtUp = adoptDraft(draft, changes);
  if (!hasCaughtUp) return;
  // Nothing is sent that the worker has not had the chance to see here.
  setDeparture(null);
  drawPage();
  showCaughtUp(true);
}

/** Post the form, and return the next page's address. */
async function sendForm(furtherPairs) {
  // An earlier try has arrived, and only its reply was lost.
  if (isOver && hasPostedForm) return form.dataset.next;
  hasPostedForm = true;
  return postForm(furtherPairs);
}

/** Open the next page. */
async function depart() {
  window.location.assign(await departure.findAddress());
  showTrouble("");
  // The page says nothing more while the next one loads.
  await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  setDeparture(null);
}

/** Return what is true while the server cannot be reached. */
function describeOutage() {
  if (departure?.isSending) return troubleWording.unsent;
  if (hasUnsavedAnswers()) return troubleWording.unsaved;
  return troubleWording.unreachable;
}
