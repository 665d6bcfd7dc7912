// The keyboard in the word list. Single letters act only while the focus is on one of its lines.

import { findRow, listRows, toggleExamples, toggleMark } from "./list-rows.js";
import { searchBox } from "./list-search.js";
import { form } from "./list-server.js";

const MARKS = { x: "veto", e: "endorse" };
const MOVES = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };

/** Move the focus some lines down, to the same box. Above the first line is the search box. */
function move(element, nLines) {
  const rows = listRows();
  const place = rows.indexOf(findRow(element)) + nLines;
  if (place < 0) searchBox.focus();
  else rows[place]?.querySelector(`[name=${element.name || "veto"}]`).focus();
}

/** Act on a key that was pressed on a line, and return whether it means anything there. */
function pressOnRow({ target, shiftKey }, key) {
  const row = findRow(target);
  if (Object.hasOwn(MOVES, key)) {
    move(target, MOVES[key]);
  } else if (Object.hasOwn(MARKS, key) && row.querySelector(`[name=${MARKS[key]}]`)) {
    toggleMark(row, MARKS[key], shiftKey);
    move(target, 1);
  } else if (key === "enter" && target.matches("input")) {
    toggleExamples(row);
  } else if (key === "/") {
    searchBox.focus();
    searchBox.select();
  } else {
    return false;
  }
  return true;
}

document.getElementById("list").addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey) return;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key !== "enter") return;
    form.requestSubmit();
  } else if (event.target === searchBox && key === "arrowdown") {
    listRows()[0]?.querySelector("input").focus();
  } else if (!findRow(event.target) || !pressOnRow(event, key)) {
    return;
  }
  event.preventDefault();
});
