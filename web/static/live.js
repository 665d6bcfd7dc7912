// Keeps the elements that have `data-live` up to date, without reloading the page.
//
// They are taken from the page's own address, or from the one that the attribute names. Once that
// has no such elements, it is another page or a final one, and so is loaded whole.

import { copyClock } from "./clock.js";
import { keepPolling } from "./polling.js";

const parts = [...document.querySelectorAll("[data-live]")];
const shownById = new Map(parts.map((part) => [part.id, describe(part)]));

/** Return a part's HTML without what differs at each request: forms' tokens, and the clock. */
function describe(part) {
  const copy = part.cloneNode(true);
  for (const element of copy.querySelectorAll("[type=hidden], #clock")) element.remove();
  return copy.innerHTML;
}

/** Take in a newer page, and return whether to go on. */
async function renew(reply) {
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const newer = parts.map((part) => page.querySelector(`#${part.id}[data-live]`));
  if (newer.includes(null)) {
    location.reload();
    return false;
  }
  parts.forEach((part, position) => renewPart(part, newer[position]));
  copyClock(page);
  return true;
}

/** Leave alone a part that reads the same, so that a button in it keeps the focus. */
function renewPart(part, newer) {
  if (shownById.get(part.id) === describe(newer)) return;
  shownById.set(part.id, describe(newer));
  part.replaceChildren(...newer.childNodes);
}

/** Say whether the server is out of reach. */
function showTrouble(isInTrouble) {
  document.getElementById("unreachable").hidden = !isInTrouble;
}

keepPolling(parts[0].dataset.live || location.href, renew, showTrouble);
