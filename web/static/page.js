// The parts of the task page that all of its modules use, and two helpers for elements.

export const form = document.getElementById("task");

/** The documents, the attention checks and the review, in the order in which they are shown. */
export const steps = findAll(".step");

/** Return an array of the elements that match a selector, by default in the whole form. */
export function findAll(selector, root = form) {
  return [...root.querySelectorAll(selector)];
}

/** Return a new element that has these properties. */
export function createElement(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}
