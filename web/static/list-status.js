// Keeps what stands beside the word list up to date: what moved, the history, the stored marks.

import { setStored } from "./list-marks.js";
import { fetchPart } from "./list-server.js";

export const findStatus = () => document.getElementById("status");

let latestHtml = findStatus().outerHTML;
let underWay = Promise.resolve();

/** Hand the marks in force to the list. */
export function readStoredMarks() {
  setStored(JSON.parse(findStatus().dataset.marks));
}

/**
 * Ask for news, and show any. Requests take turns, so an older answer never follows a newer one.
 * The server's stamp leaves out how far a labelling has got, so `inFull` asks without it.
 */
export function refreshStatus({ inFull = false } = {}) {
  const refresh = async () => {
    const seen = inFull ? "" : findStatus().dataset.stamp;
    const status = await fetchPart(`status?seen=${seen}`);
    if (status && status.outerHTML !== latestHtml) replaceStatus(status);
  };
  underWay = underWay.then(refresh, refresh);
  return underWay;
}

/** Put a newer status in place, with the same parts unfolded and the focus in the same panel. */
function replaceStatus(status) {
  latestHtml = status.outerHTML;
  const earlier = findStatus();
  for (const { id } of earlier.querySelectorAll("details[open]")) {
    status.querySelector(`#${id}`)?.setAttribute("open", "");
  }
  const hasFocus = earlier.contains(document.activeElement);
  const heading = document.activeElement.closest("section")?.getAttribute("aria-labelledby");
  earlier.replaceWith(status);
  if (hasFocus) {
    const target = document.getElementById(heading) ?? document.getElementById("moved");
    target.focus({ preventScroll: true });
  }
  readStoredMarks();
}
