// The form that every kind of task has, and two helpers for elements.

export const form = document.getElementById("task");

/** Return an array of the elements that match a selector, by default in the whole form. */
export function findAll(selector, root = form) {
  return [...root.querySelectorAll(selector)];
}

/** Return a new element that has these properties. */
export function createElement(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}
