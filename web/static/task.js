// Turns the task's one long form into steps. The form alone already works, so this only adds comfort.
"use strict";

const form = document.getElementById("task");
const all = (selector, root = form) => [...root.querySelectorAll(selector)];
const [back, next, undo, send, offline] = ["back", "next", "undo", "send", "offline"].map((id) => document.getElementById(id));
const steps = all(".step");
const lastStep = steps.length - 1;
const nextLabel = next.textContent;
const RENEW_MS = 20000;

// A mark is named like its tick box.
const VETO = "veto";
const ENDORSE = "endorse";
const UNMARKED = "unmarked";
const REVIEW_LISTS = { [VETO]: "vetoed", [ENDORSE]: "endorsed", [UNMARKED]: "kept" };

// Only a page with three answers has this element. It holds the added words of a saved draft.
const savedAdditions = document.getElementById("added");
const canEndorse = savedAdditions !== null;
const listed = new Set(all("input[name=veto]").map((box) => box.value));
const offered = steps.map((step) => new Set(all("option", step).map((option) => option.value)));

const marks = new Map(all(".clue :checked").map((box) => [box.value, box.name]));
const changes = [];
let current = 0;

const getMark = (word) => marks.get(word) ?? UNMARKED;
const listWords = (mark) => [...marks.keys()].filter((word) => marks.get(word) === mark);
const findBox = (step, word) => all(".clue input", step).find((box) => box.value === word);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Marking

function choose(word, mark) {
  changes.push({ word, before: getMark(word), step: current });
  marks.set(word, mark);
  draw();
  save();
}

// Crossed out, then a good clue, then unmarked. A word that was not listed cannot be crossed out.
function cycle(word) {
  const order = [UNMARKED];
  if (listed.has(word)) order.push(VETO);
  if (canEndorse) order.push(ENDORSE);
  choose(word, order[(order.indexOf(getMark(word)) + 1) % order.length]);
}

function takeBack() {
  const change = changes.pop();
  if (!change) return;
  marks.set(change.word, change.before);
  draw();
  save();
  goTo(change.step);
}

// Adding a word that this document's list lacks

function add(word) {
  addRow(steps[current], word);
  choose(word, ENDORSE);
}

function addRow(step, word) {
  if (findBox(step, word)) return;
  const { label, remark } = savedAdditions.dataset;
  const box = create("input", { type: "checkbox", name: ENDORSE, value: word });
  box.setAttribute("aria-label", label.split("{feature}").join(word));
  const row = create("label", { className: "clue three added" });
  row.append(box, create("span", { className: "word", dir: "auto", textContent: word }));
  row.append(create("span", { className: "points", textContent: remark }));
  step.querySelector(".adding").before(row);
}

// A menu's choice counts only once it is added, so looking through the menu changes nothing.
function setUpMenu(adding) {
  const [menu, button, reminder] = all("select, button, .alert", adding);
  menu.removeAttribute("name");
  menu.addEventListener("change", () => (reminder.hidden = true));
  button.addEventListener("click", () => {
    const word = menu.value;
    if (!word) return menu.focus();
    menu.value = "";
    reminder.hidden = true;
    add(word);
    findBox(steps[current], word).focus();
  });
}

// Moving

// Steps are only ever taken one at a time, so nobody reaches "send" without having been shown every word.
function goTo(step) {
  if (step < 0 || step > lastStep || step === current) return;
  if (step > current && !reportComplete(steps[current])) return;
  current = step;
  draw();
  save();
  steps[current].querySelector("h2, input").focus({ preventScroll: true });
  scrollTo(0, 0);
}

// Return whether a step can be left. If not, point to the open check or the word not yet added.
function reportComplete(step) {
  if (step.querySelector("select")?.value) {
    step.querySelector(".adding .alert").hidden = false;
    step.querySelector(".adding button").focus();
    return false;
  }
  return all("input", step).every((input) => input.reportValidity());
}

// Drawing

function draw() {
  steps.forEach((step, number) => (step.hidden = number !== current));
  for (const briefing of all("#briefing")) briefing.hidden = current > 0;
  form.elements.step.value = current;
  form.querySelector("progress").value = (current + 1) / steps.length;
  back.disabled = current === 0;
  undo.disabled = changes.length === 0;
  next.hidden = current === lastStep;
  send.hidden = current !== lastStep;
  next.textContent = current === lastStep - 1 ? next.dataset.last : nextLabel;
  drawAddedRows();
  drawMarks();
  if (current === lastStep) drawReview();
}

function drawAddedRows() {
  for (const word of listWords(ENDORSE).filter((word) => !listed.has(word))) {
    steps.forEach((step, number) => offered[number].has(word) && addRow(step, word));
  }
  // A word that was taken back keeps its row while the worker is at it, or is reviewing.
  if (current === lastStep) return;
  for (const box of all(".added input")) {
    if (getMark(box.value) !== ENDORSE && box !== document.activeElement) box.parentElement.remove();
  }
}

function drawMarks() {
  for (const box of all(".clue input")) box.checked = getMark(box.value) === box.name;
  for (const element of all(".reading [data-word]")) {
    const mark = getMark(element.dataset.word);
    element.classList.toggle("vetoed", mark === VETO);
    element.classList.toggle("endorsed", mark === ENDORSE);
  }
}

function drawReview() {
  const focused = document.activeElement.dataset.word;
  for (const list of all(".review ul")) list.replaceChildren();
  for (const word of new Set(all(".clue input").map((box) => box.value))) {
    const button = create("button", { type: "button", textContent: word, dir: "auto" });
    button.dataset.word = word;
    document.getElementById(REVIEW_LISTS[getMark(word)]).appendChild(create("li")).append(button);
    if (word === focused) button.focus();
  }
}

// Saving

// Ticks go to the server, one request at a time. Until it has them, the browser keeps a copy.
const backup = {
  read: () => attempt(() => JSON.parse(localStorage.getItem(form.dataset.key))),
  write: (value) => attempt(() => localStorage.setItem(form.dataset.key, JSON.stringify(value))),
  clear: () => attempt(() => localStorage.removeItem(form.dataset.key)),
};
let saving = false;
let unsaved = false;
let savedAt = Date.now();

function attempt(action) {
  try {
    return action();
  } catch {
    return null; // Storage is switched off; the server's copy still serves.
  }
}

async function save() {
  backup.write({ vetoes: listWords(VETO), endorsed: listWords(ENDORSE), step: current });
  unsaved = true;
  if (saving) return;
  saving = true;
  while (unsaved) {
    unsaved = false;
    savedAt = Date.now();
    const body = new URLSearchParams([...new FormData(form), ["save", "quietly"]]);
    offline.hidden = await fetch(form.action, { method: "POST", body }).then((reply) => reply.ok, () => false);
    if (!offline.hidden) {
      unsaved = true;
      await new Promise((resolve) => setTimeout(resolve, 3000));
    }
  }
  backup.clear();
  saving = false;
}

// A copy from a page that knew only two answers says nothing of endorsements, so the saved ones stand.
function restore({ vetoes, endorsed = listWords(ENDORSE) }) {
  marks.clear();
  if (canEndorse) for (const word of endorsed) marks.set(word, ENDORSE);
  for (const word of vetoes) marks.set(word, VETO);
}

// Listening

form.addEventListener("change", ({ target }) => {
  if (target.type === "checkbox") choose(target.value, target.checked ? target.name : UNMARKED);
  else if (target.type === "radio") save();
});
form.addEventListener("click", ({ target }) => {
  const word = target.dataset.word;
  if (target.matches("div.clue > .word")) cycle(target.parentElement.querySelector("input").value);
  else if (word === undefined) return;
  else if (!target.matches(".reading span")) cycle(word);
  else if (getMark(word) === ENDORSE) choose(word, UNMARKED);
  else add(word);
});
form.addEventListener("mouseover", ({ target }) => {
  const wordOf = (element) => element?.dataset.word ?? element?.querySelector("input").value;
  const word = wordOf(target.closest("mark, .clue"));
  for (const element of all("mark, .clue", steps[current])) element.classList.toggle("lit", wordOf(element) === word);
});
form.addEventListener("submit", (event) => {
  if (current === lastStep) return;
  event.preventDefault(); // Enter on a tick box.
  goTo(current + 1);
});
back.addEventListener("click", () => goTo(current - 1));
next.addEventListener("click", () => goTo(current + 1));
// The second half of a double click on "review" would land here.
send.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
undo.addEventListener("click", takeBack);

all(".adding").forEach(setUpMenu);

function pressNumber(number) {
  const box = all("input[name=veto]", steps[current])[(number + 9) % 10];
  if (box) cycle(box.value);
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  if (event.target.closest("[type=radio], select")) return; // These have keys of their own.
  const forward = document.dir === "rtl" ? -1 : 1;
  if (/^\d$/.test(event.key)) pressNumber(Number(event.key));
  else if (event.key === "ArrowRight") goTo(current + forward);
  else if (event.key === "ArrowLeft") goTo(current - forward);
  else if (event.key.toLowerCase() === "u") takeBack();
});
for (const activity of ["scroll", "pointermove", "keydown"]) {
  addEventListener(activity, () => Date.now() - savedAt > RENEW_MS && save(), { passive: true });
}

// Starting

const kept = backup.read();
if (kept) restore(kept);
current = Math.max(0, Math.min(lastStep, Math.trunc(Number(kept?.step ?? form.elements.step.value)) || 0));
form.classList.add("stepping");
for (const element of all("#save, .unscripted")) element.remove();
draw();
if (kept) save();
