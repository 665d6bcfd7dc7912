// The marks of the word list: those that the server has, and this browser's that it lacks.
//
// A change waits as a tick until it is sent. Sending seals the ticks into a batch with an id, which
// is sent as it is until the server answers, so it cannot be stored twice. Both are kept in
// localStorage, where they outlive a reload and are shared between tabs.

import { form } from "./list-server.js";

export const KEEP = "keep"; // The mark of a feature that has none.

const KEY = `crowdclean-list/${form.dataset.key}`;

let stored = new Map(); // For each feature, { mark, note, isDisputed }.
let ticks = new Map(); // For each feature, { mark, replaces }: what was in force at the time.
let batchId = null;
let batchTicks = new Map();
let notify = () => {};

/** Read what is unsent, and from then on call `listener` after every change. */
export function watchMarks(listener) {
  notify = listener;
  load();
  addEventListener("storage", (event) => {
    if (event.key !== KEY) return;
    load();
    notify();
  });
}

/** Take the marks in force, as the server lists them. A tick that one of them fulfils is done. */
export function setStored(credits) {
  stored = new Map();
  for (const [feature, [mark, note, isDisputed]] of credits) {
    stored.set(feature, { mark, note, isDisputed });
  }
  const fulfilled = [...ticks].filter(([feature, tick]) => tick.mark === getSent(feature));
  for (const [feature] of fulfilled) ticks.delete(feature);
  if (fulfilled.length > 0) save();
  else notify();
}

export const getStored = (feature) => stored.get(feature);
export const countStored = (mark) => [...stored.values()].filter((own) => own.mark === mark).length;
export const getMark = (feature) => ticks.get(feature)?.mark ?? getSent(feature);
export const isUnsent = (feature) => ticks.has(feature) || batchTicks.has(feature);
export const listTicked = () => [...ticks.keys()];

/** Return whether a colleague's mark on a feature has come since this browser ticked it. */
export function isInConflict(feature) {
  return ticks.has(feature) && ticks.get(feature).replaces !== getSent(feature);
}

/** Give some features a mark. */
export function setMarks(features, mark) {
  for (const feature of features) {
    if (mark === getSent(feature)) ticks.delete(feature);
    else ticks.set(feature, { mark, replaces: getSent(feature) });
  }
  save();
}

/** Forget the ticks. */
export function discardTicks() {
  ticks = new Map();
  save();
}

/** Make the ticks a batch, unless there are none or an earlier batch is still on its way. */
export function sealBatch() {
  if (batchId || ticks.size === 0) return;
  batchId = crypto.getRandomValues(new Uint32Array(4)).join("-");
  batchTicks = ticks;
  discardTicks();
}

/** Return the batch's id and its fields as pairs, or null if there is none. */
export function getBatch() {
  if (!batchId) return null;
  const pairs = [...batchTicks].map(([feature, tick]) => [tick.mark, feature]);
  return { id: batchId, pairs: [["batch", batchId], ...pairs] };
}

/** Be done with a batch. If the server has refused it, its marks are ticks again. */
export function closeBatch(id, { isStored }) {
  if (id !== batchId) return; // Another tab has closed it.
  if (!isStored) ticks = new Map([...batchTicks, ...ticks]);
  batchId = null;
  batchTicks = new Map();
  save();
}

/** Return the mark that a feature has once the batch has arrived. */
function getSent(feature) {
  return batchTicks.get(feature)?.mark ?? stored.get(feature)?.mark ?? KEEP;
}

function load() {
  try {
    const kept = JSON.parse(localStorage.getItem(KEY)) ?? {};
    ticks = new Map(kept.ticks);
    batchTicks = new Map(kept.batchTicks);
    batchId = kept.batchId ?? null;
  } catch {
    // Storage may be switched off. The ticks then last as long as the page.
  }
}

function save() {
  try {
    if (ticks.size === 0 && !batchId) localStorage.removeItem(KEY);
    else localStorage[KEY] = JSON.stringify({ ticks: [...ticks], batchTicks: [...batchTicks], batchId });
  } catch {
    // Storage may be switched off or full.
  }
  notify();
}
