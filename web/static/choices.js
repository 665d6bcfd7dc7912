// The questions with radio buttons: attention checks, and the choice of a trust task.

import { hasValue, setValue } from "./draft.js";
import { findAll, form } from "./page.js";
import { saveEdit } from "./saving.js";

const radios = findAll("[type=radio]");

/** Save each choice from now on, and any that was made while the script was loading. */
export function startChoices() {
  form.addEventListener("change", ({ target }) => {
    if (target.type === "radio") choose(target);
  });
  radios.filter((radio) => radio.checked && !radio.defaultChecked).forEach(choose);
}

/** Make the radio buttons show the draft. */
export function drawChoices() {
  for (const radio of radios) {
    radio.checked = hasValue(radio.name, radio.value);
  }
}

/** Save a choice. The other options are switched off, as another window may have chosen one. */
function choose(chosen) {
  for (const radio of radios) {
    if (radio.name === chosen.name) setValue(radio.name, radio.value, radio === chosen);
  }
  saveEdit();
}
