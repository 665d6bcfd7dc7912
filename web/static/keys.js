// The shortcuts of a cleaning task: a digit marks a word, the arrows move, and U undoes.

/** Call these actions from now on. `mark` is given a row's position, and `move` 1 or -1. */
export function startKeys(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    // A menu has its own use for these keys.
    if (event.target.closest("select")) return;
    const action = chooseAction(event, actions);
    if (!action) return;
    // On a radio button, the arrows would also change the answer. Up and down still do.
    event.preventDefault();
    if (!event.repeat) action();
  });
}

/** Return the function that a key stands for, or undefined. */
function chooseAction(event, { mark, move, undo }) {
  const rightwards = document.dir === "rtl" ? -1 : 1;
  // On a French keyboard, the row of digits gives other characters unless Shift is held.
  const digit = /^(\d)$/.exec(event.key) ?? /^Digit(\d)$/.exec(event.code);
  if (digit) return () => mark((Number(digit[1]) + 9) % 10);
  if (event.key === "ArrowRight") return () => move(rightwards);
  if (event.key === "ArrowLeft") return () => move(-rightwards);
  if (event.key.toLowerCase() === "u") return undo;
  return undefined;
}
