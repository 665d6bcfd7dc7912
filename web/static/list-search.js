// Choosing which lines the word list shows: by the search box, the filters and links.

import { findList, replaceRows } from "./list-rows.js";
import { fetchPart } from "./list-server.js";

const TYPING_MS = 120;
const LONGEST_ADDRESS = 2000;

const filters = document.getElementById("filters");
export const searchBox = filters.elements.q;

let query = new URLSearchParams(location.search);
let nAsked = 0; // Only the answer to the latest question is shown.
let timer = null;
let reportTrouble = () => {};
let isBehind = false;

/** Start to follow the filters. `listener` gets the error of each try, or null. */
export function watchFilters(listener) {
  reportTrouble = listener;
}

/** Return whether the lines are still those of an earlier query, since a request failed. */
export const needsRetry = () => isBehind;

/** Fetch the lines of the current query. */
export async function reloadRows() {
  const number = ++nAsked;
  try {
    const list = await fetchPart("rows", query);
    if (number !== nAsked) return;
    isBehind = false;
    replaceRows(list);
    reportTrouble(null);
  } catch (error) {
    isBehind = true;
    reportTrouble(error);
  }
}

/** Show the lines of another query, and make the filters say so. */
export async function showQuery(pairs) {
  setQuery(pairs);
  searchBox.value = query.get("q") ?? "";
  filters.elements.view.value = query.get("view") ?? "all";
  filters.elements.class.value = query.get("class") ?? "";
  await reloadRows();
  scrollToTop();
  findList().querySelector("input")?.focus({ preventScroll: true });
}

/** Bring the head of the list into view, unless it is there. */
export function scrollToTop() {
  const { top } = filters.getBoundingClientRect();
  if (top < 0 || top > innerHeight) filters.scrollIntoView();
}

/** Keep the query in the address too, so that a reload shows the same lines. */
function setQuery(pairs) {
  query = new URLSearchParams(pairs);
  const address = `${location.pathname}?${query}`.replace(/\?$/, "");
  history.replaceState(null, "", address.length < LONGEST_ADDRESS ? address : location.pathname);
}

async function applyFilters() {
  clearTimeout(timer);
  const isSet = ([name, value]) => value !== "" && !(name === "view" && value === "all");
  setQuery([...new FormData(filters)].filter(isSet));
  await reloadRows();
  const summary = document.getElementById("summary").innerText;
  document.getElementById("announcer").textContent = summary;
}

filters.addEventListener("input", ({ target }) => {
  clearTimeout(timer);
  timer = setTimeout(applyFilters, target === searchBox ? TYPING_MS : 0);
});

filters.addEventListener("submit", (event) => {
  event.preventDefault();
  applyFilters();
});

// A box of one line would run the lines of a pasted list together.
searchBox.addEventListener("paste", (event) => {
  const lines = event.clipboardData.getData("text").trim().split(/\s*[\r\n]\s*/);
  if (lines.length === 1) return;
  event.preventDefault();
  const { selectionStart, selectionEnd } = searchBox;
  searchBox.setRangeText(lines.join(", "), selectionStart, selectionEnd, "end");
  applyFilters();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-query], #more");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link.id !== "more") {
    showQuery(link.search);
    return;
  }
  query.set("n", link.dataset.n);
  setQuery(query);
  reloadRows();
});
