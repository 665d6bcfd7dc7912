// Keeps a page of the dashboard up to date, without disturbing whoever uses it.
//
// The study's status is always renewed. The results are too, until the reader touches the page.
// From then on they stay as they are, and a button offers the newer ones.

const INTERVAL_MS = 30_000;

const find = (id, page = document) => page.getElementById(id);

let isInUse = false;
let latest = null;

/** Replace an element with its counterpart in a newer page, unless it reads the same. */
function renew(id, page) {
  if (find(id).textContent !== find(id, page).textContent) {
    find(id).replaceWith(document.importNode(find(id, page), true));
  }
}

/** Renew what lies above the results, and keep the results where they are on the screen. */
function renewStatus(page) {
  const findTop = () => find("content").getBoundingClientRect().top;
  const top = findTop();
  renew("status", page);
  renew("alerts", page);
  if (scrollY > 0) scrollBy(0, findTop() - top);
}

/** Return the folded parts and the fields of the results, each under a name that lasts. */
function nameControls() {
  const controls = new Map();
  for (const element of find("content").querySelectorAll("details, select, input")) {
    let name = element.type === "checkbox" ? `${element.name} ${element.value}` : element.name;
    name ??= element.dataset.name ?? element.firstElementChild.textContent.replace(/\d/g, "");
    while (controls.has(name)) name += "+";
    controls.set(name, element);
  }
  return controls;
}

/** Show the latest results, with the same parts unfolded and the same things typed and chosen. */
function showLatest() {
  const earlier = nameControls();
  renew("content", latest);
  for (const [name, element] of nameControls()) {
    for (const property of ["open", "value", "checked"]) {
      if (earlier.has(name) && property in element) element[property] = earlier.get(name)[property];
    }
  }
  find("newer").hidden = true;
}

async function fetchPage() {
  const reply = await fetch(location.href);
  if (!reply.ok) throw new Error(reply.statusText);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

async function refresh() {
  try {
    latest = await fetchPage();
  } catch {
    find("stale").hidden = false;
    return;
  }
  find("stale").hidden = true;
  renewStatus(latest);
  if (isInUse) {
    find("newer").hidden = find("content", latest).textContent === find("content").textContent;
  } else {
    showLatest();
  }
}

async function keepRefreshing() {
  if (!document.hidden) await refresh();
  setTimeout(keepRefreshing, INTERVAL_MS);
}

for (const type of ["scroll", "pointerdown", "click", "focusin", "input", "selectionchange"]) {
  document.addEventListener(type, () => (isInUse = true), { capture: true, passive: true });
}
find("newer").addEventListener("click", showLatest);
setTimeout(keepRefreshing, INTERVAL_MS);
