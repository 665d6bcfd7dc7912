// Keeps in the browser the changes that the server lacks, so that a reload loses nothing. Each
// change is an entry of its own, so two windows never write over each other's work.

import { form } from "./page.js";

// Computers are shared, so the prefix belongs to one task of one worker.
const prefix = `${form.dataset.key}/`;

/** Return a name for what a change is about. A later change with that name replaces it. */
export function nameChange({ field, value }) {
  return `${field}/${value}`;
}

/** Return the changes that any window has backed up for this task. */
export function readBackup() {
  const changes = [];
  useStorage((storage) => {
    for (const [key, entry] of Object.entries(storage)) {
      if (key.startsWith(prefix)) changes.push(JSON.parse(entry));
    }
  });
  return changes;
}

/** Add a change to the backup. */
export function backUp(change) {
  useStorage((storage) => storage.setItem(prefix + nameChange(change), JSON.stringify(change)));
}

/** Remove a change from the backup, unless a later one has taken its place. */
export function dropBackup(change) {
  const key = prefix + nameChange(change);
  useStorage((storage) => {
    if (storage.getItem(key) === JSON.stringify(change)) storage.removeItem(key);
  });
}

/** Do something with localStorage, if the browser allows it. */
function useStorage(action) {
  try {
    action(localStorage);
  } catch {
    // Storage may be switched off or full. The draft on the server is then the only copy.
  }
}
