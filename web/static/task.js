// Turns the task's one long form into steps. The form alone already works, so this only adds comfort.
"use strict";

const form = document.getElementById("task");
const all = (selector, root = form) => [...root.querySelectorAll(selector)];
const [back, next, undo, send, offline] = ["back", "next", "undo", "send", "offline"].map((id) => document.getElementById(id));
const steps = all(".step");
const boxes = all("input[name=veto]");
const lastStep = steps.length - 1;
const nextLabel = next.textContent;
const changes = [];
const RENEW_MS = 20000;
let current = 0;

const isVetoed = (word) => boxes.some((box) => box.value === word && box.checked);

function setVeto(word, vetoed) {
  for (const box of boxes) if (box.value === word) box.checked = vetoed;
  for (const mark of all("mark")) if (mark.dataset.word === word) mark.classList.toggle("vetoed", vetoed);
}

function choose(word, vetoed) {
  changes.push({ word, vetoed, step: current });
  setVeto(word, vetoed);
  draw();
  save();
}

function takeBack() {
  const change = changes.pop();
  if (!change) return;
  setVeto(change.word, !change.vetoed);
  goTo(change.step);
}

// Steps are only ever taken one at a time, so nobody reaches "send" without having been shown every word.
function goTo(step) {
  if (step < 0 || step > lastStep) return;
  if (step > current && !all("input", steps[current]).every((input) => input.reportValidity())) return;
  const moved = step !== current;
  current = step;
  draw();
  save();
  if (moved) {
    steps[current].querySelector("h2, input").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function draw() {
  steps.forEach((step, number) => (step.hidden = number !== current));
  form.elements.step.value = current;
  form.querySelector("progress").value = (current + 1) / steps.length;
  back.disabled = current === 0;
  undo.disabled = changes.length === 0;
  next.hidden = current === lastStep;
  send.hidden = current !== lastStep;
  next.textContent = current === lastStep - 1 ? next.dataset.last : nextLabel;
  if (current === lastStep) drawReview();
}

function drawReview() {
  const focused = document.activeElement.dataset.word;
  for (const id of ["vetoed", "kept"]) document.getElementById(id).replaceChildren();
  for (const word of new Set(boxes.map((box) => box.value))) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: word, dir: "auto" });
    button.dataset.word = word;
    document.getElementById(isVetoed(word) ? "vetoed" : "kept").appendChild(document.createElement("li")).append(button);
    if (word === focused) button.focus();
  }
}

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
  backup.write({ vetoes: boxes.filter((box) => box.checked).map((box) => box.value), step: current });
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

form.addEventListener("change", ({ target }) => (target.name === "veto" ? choose(target.value, target.checked) : save()));
form.addEventListener("click", ({ target }) => {
  if (target.dataset.word) choose(target.dataset.word, !isVetoed(target.dataset.word));
});
form.addEventListener("mouseover", ({ target }) => {
  const wordOf = (element) => element?.dataset.word ?? element?.control?.value;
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

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat || event.target.type === "radio") return;
  const forward = document.dir === "rtl" ? -1 : 1;
  if (/^\d$/.test(event.key)) all("input[name=veto]", steps[current])[(Number(event.key) + 9) % 10]?.click();
  else if (event.key === "ArrowRight") goTo(current + forward);
  else if (event.key === "ArrowLeft") goTo(current - forward);
  else if (event.key.toLowerCase() === "u") takeBack();
});
for (const activity of ["scroll", "pointermove", "keydown"]) {
  addEventListener(activity, () => Date.now() - savedAt > RENEW_MS && save(), { passive: true });
}

const kept = backup.read();
if (kept) for (const word of new Set(boxes.map((box) => box.value))) setVeto(word, kept.vetoes.includes(word));
current = Math.max(0, Math.min(lastStep, Math.trunc(Number(kept?.step ?? form.elements.step.value)) || 0));
form.classList.add("stepping");
document.getElementById("save").remove();
draw();
if (kept) save();
