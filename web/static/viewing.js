// Notes in the draft when each section first comes into view; see core/views.py.

import { listValues, setValue } from "./draft.js";
import { findAll, form } from "./page.js";
import { save } from "./saving.js";

// A sliver at the window's edge does not count.
const MARGIN = "-5% 0px";

// The device's clock may be wrong, so it only measures the time since the server made this page.
const [navigation] = performance.getEntriesByType("navigation");
const receivedAt = Date.now() - (performance.now() - (navigation?.responseStart ?? 0));

/** Watch the sections from now on. Those that wait for a later step must be hidden by then. */
export function startViewing() {
  const observer = new IntersectionObserver(noteViews, { rootMargin: MARGIN });
  for (const section of findAll("[data-section]")) observer.observe(section);
}

/** Save the time for each section that has just come into view, unless it has one. */
function noteViews(entries) {
  const seconds = Number(form.dataset.ageSeconds) + (Date.now() - receivedAt) / 1000;
  const places = entries
    .filter((entry) => entry.isIntersecting)
    .map((entry) => `${form.dataset.part}/${entry.target.dataset.section}/`)
    .filter((place) => !listValues("viewed").some((view) => view.startsWith(place)));
  for (const place of places) setValue("viewed", place + seconds.toFixed(1), true);
  if (places.length > 0) save();
}
