// Makes the page show the marks: in the tick boxes, in the documents and in the review.

import { ENDORSE, UNMARKED, VETO, getMark, listAddedWords } from "./marks.js";
import { createElement, findAll } from "./page.js";
import { isSeen, listUnseenBoxes } from "./seeing.js";
import { getStep, isReviewing, steps } from "./steps.js";

const REVIEW_LIST_IDS = { [VETO]: "vetoed", [ENDORSE]: "endorsed", [UNMARKED]: "kept" };

const reviewStep = document.getElementById("review");

// The wording of an added row. It is read now, because its element is removed at the start.
const addedRowWording = document.getElementById("added")?.dataset;
const plainNames = new Map(Object.entries(JSON.parse(reviewStep.dataset.names)));
const menuWordsByStep = new Map(steps.map((step) => [step, readMenuWords(step)]));

/** Return the set of words that a step's menu offers. */
function readMenuWords(step) {
  return new Set(findAll("option", step).map((option) => option.value));
}

/** Return what a worker reads for a word. A table's columns may have plainer names. */
function nameWord(word) {
  return plainNames.get(word) ?? word;
}

/** Bring everything that shows a mark up to date. */
export function drawMarks() {
  drawAddedRows();
  if (!isReviewing()) removeWithdrawnRows();
  drawBoxes();
  drawDocuments();
  if (isReviewing()) drawReview();
}

/** Return a word's first tick box in a step, or undefined if the word has no row there. */
export function findBox(step, word) {
  return findAll(".feature input", step).find((box) => box.value === word);
}

/** Give an added word a row at the end of a step's list, unless it has one. */
export function addRow(step, word) {
  if (findBox(step, word)) return;
  const box = createElement("input", { type: "checkbox", name: ENDORSE, value: word });
  box.setAttribute("aria-label", addedRowWording.label.split("{feature}").join(nameWord(word)));
  const row = createElement("label", { className: "feature three added" });
  const clue = createElement("span", { className: "clue" });
  clue.append(
    createElement("span", { className: "word", dir: "auto", textContent: nameWord(word) }),
    createElement("span", { className: "points", textContent: addedRowWording.remark }),
  );
  row.append(box, clue);
  step.querySelector(".adding").before(row);
}

/** Give each added word a row beside every document whose menu offers it. */
function drawAddedRows() {
  for (const word of listAddedWords()) {
    for (const [step, menuWords] of menuWordsByStep) {
      if (menuWords.has(word)) addRow(step, word);
    }
  }
}

/** Remove the rows of added words that are no longer endorsed, except one that has the focus. */
function removeWithdrawnRows() {
  for (const box of findAll(".added input")) {
    const isWithdrawn = getMark(box.value) !== ENDORSE;
    if (isWithdrawn && box !== document.activeElement) box.parentElement.remove();
  }
}

/** Tick exactly the boxes that stand for their word's mark. These are what the form sends. */
function drawBoxes() {
  for (const box of findAll(".feature input")) {
    box.checked = getMark(box.value) === box.name;
  }
}

/** Show each word's mark wherever the word occurs in a document. */
function drawDocuments() {
  for (const element of findAll(".reading [data-word]")) {
    const mark = getMark(element.dataset.word);
    element.classList.toggle("vetoed", mark === VETO);
    element.classList.toggle("endorsed", mark === ENDORSE);
  }
}

/** Sort the seen words into the review's lists. The focus follows a word that moves. */
function drawReview() {
  const focusedWord = document.activeElement.dataset.word;
  for (const list of findAll(".review ul")) {
    list.replaceChildren();
  }
  const words = new Set(findAll(".feature input").map((box) => box.value));
  const seenWords = [...words].filter(isSeen);
  document.getElementById("unseen").hidden = listUnseenBoxes().length === 0;
  for (const word of seenWords) {
    const button = addToReview(word);
    if (word === focusedWord) button.focus();
  }
}

/** Put a word's button in the review's list for its mark, and return the button. */
function addToReview(word) {
  const button = createElement("button", { type: "button", dir: "auto" });
  button.append(findStrip(word)?.cloneNode(true) ?? nameWord(word));
  button.dataset.word = word;
  const item = createElement("li");
  item.append(button);
  const listId = REVIEW_LIST_IDS[getMark(word)];
  document.getElementById(listId).append(item);
  return button;
}

/** Return the examples that stand for a picture's concept, or nothing for any other word. */
function findStrip(word) {
  return findBox(document, word).closest(".feature").querySelector(".strip");
}

/** Outline the word under the pointer both in the document and in the list beside it. */
export function highlightWordAt(target) {
  const pointedWord = readWord(target.closest("mark, .region, .badge, .feature"));
  for (const element of findAll("mark, .region, .badge, .feature", getStep())) {
    element.classList.toggle("lit", readWord(element) === pointedWord);
  }
}

/** Return the word of a highlight or of a list's row, or undefined if there is no element. */
function readWord(element) {
  if (!element) return undefined;
  return element.dataset.word ?? element.querySelector("input").value;
}
