// The word list's page: sending marks and undos, and following what the team and the model do.

import { findLastUndo, hasNewerRanking, paintBar, setRefusal, setTrouble } from "./list-bar.js";
import "./list-keys.js";
import * as marks from "./list-marks.js";
import { findList, listRows, paintRows } from "./list-rows.js";
import { needsRetry, reloadRows, scrollToTop, showQuery, watchFilters } from "./list-search.js";
import { Refusal, form, store } from "./list-server.js";
import { findStatus, readStoredMarks, refreshStatus } from "./list-status.js";

const SOONEST_MS = 40;
const IDLE_MS = 2000;
const LABELLING_POLLS = 4; // A labelling's progress is fetched at every so many polls.

const find = (id) => document.getElementById(id);

let awaitsOwnStep = false;
let delivery = null;
let isWanted = false;
let endPause = () => {};
let trainingSince = null;

/** Send the sealed batch, if there is one. If the server does not answer, it stays for later. */
function deliver() {
  const send = async () => {
    const batch = marks.getBatch();
    if (!batch) return;
    try {
      await store("marks", batch.pairs);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      marks.closeBatch(batch.id, { isStored: false });
      setRefusal(error.message);
      return;
    }
    await refreshStatus();
    awaitsOwnStep = true;
    marks.closeBatch(batch.id, { isStored: true });
  };
  delivery ??= send().finally(() => (delivery = null));
  return delivery;
}

/** Return whether the lines could move under somebody who is working on them. */
function isListInUse() {
  if (listRows().length === 0) return false;
  if (marks.listTicked().length > 0) return true;
  if (awaitsOwnStep) return false;
  return findList().matches(":hover, :focus-within, :has(.examples)") || scrollY > innerHeight / 2;
}

/** Show the lines of a newly trained model, unless that would disturb. A button then offers them. */
async function followModel() {
  if (needsRetry() || (hasNewerRanking() && !isListInUse())) {
    await reloadRows();
    if (awaitsOwnStep && form.contains(document.activeElement)) scrollToTop();
  }
  if (!("training" in findStatus().dataset)) awaitsOwnStep = false;
}

/** Ask for news now or, if a request is under way, right after it. */
function wake() {
  isWanted = true;
  endPause();
}

/** Return how long to wait for news. A training is noticed at most a tenth of its length late. */
function choosePause() {
  const isTraining = "training" in findStatus().dataset && !find("trouble").textContent;
  trainingSince = isTraining ? (trainingSince ?? performance.now()) : null;
  if (isWanted) return 0;
  if (!isTraining) return IDLE_MS;
  const tenth = (performance.now() - trainingSince) / 10;
  return Math.min(Math.max(tenth, SOONEST_MS), IDLE_MS);
}

async function keepUp() {
  for (let nPolls = 1; ; nPolls++) {
    await new Promise((resolve) => {
      endPause = resolve;
      setTimeout(resolve, choosePause());
    });
    isWanted = false;
    if (document.hidden && !marks.getBatch()) continue;
    try {
      await deliver();
      const isBeingLabelled = "labelling" in findStatus().dataset;
      await refreshStatus({ inFull: isBeingLabelled && nPolls % LABELLING_POLLS === 0 });
      await followModel();
      if (!needsRetry()) setTrouble(null);
    } catch (error) {
      setTrouble(error);
    }
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  setRefusal("");
  try {
    if (marks.getBatch()) await deliver();
    marks.sealBatch();
    await deliver();
    wake();
  } catch (error) {
    setTrouble(error);
  }
});

// Undoing and trying again. The form that starts a labelling opens a page of its own.
find("side").addEventListener("submit", async (event) => {
  if (event.target.target) return;
  event.preventDefault();
  setRefusal("");
  try {
    await store(event.target.action, new FormData(event.target));
    await refreshStatus();
    awaitsOwnStep = true;
    wake();
  } catch (error) {
    if (error instanceof Refusal) setRefusal(error.message);
    else setTrouble(error);
  }
});

find("undo").addEventListener("click", () => findLastUndo().requestSubmit());

find("review").addEventListener("click", () => {
  showQuery(marks.listTicked().map((feature) => ["only", feature]));
});

find("discard").addEventListener("click", () => {
  if (!confirm("Discard the marks that you have not stored?")) return;
  setRefusal("");
  marks.discardTicks();
  find("send").focus();
});

find("newer").addEventListener("click", async () => {
  await reloadRows();
  scrollToTop();
  findList().querySelector("input")?.focus({ preventScroll: true });
});

addEventListener("online", () => wake());
document.addEventListener("visibilitychange", () => wake());

document.body.classList.add("has-script");
watchFilters(setTrouble);
marks.watchMarks(() => {
  paintRows();
  paintBar();
});
readStoredMarks();
keepUp();
