// Counts down a round's time between the server's answers. The device's own date plays no part.

const TICK_MS = 200;

let leftSeconds = 0;
let isRunning = false;
let setAt = 0;

/** Set the clock to what the server has just said. */
export function setClock(seconds, running) {
  leftSeconds = seconds;
  isRunning = running;
  setAt = performance.now();
  drawClock();
}

/** Set the clock to that of a page which the server has just sent. */
export function copyClock(page) {
  const given = page.getElementById("clock")?.dataset;
  if (given) setClock(Number(given.leftSeconds), "isRunning" in given);
}

/** Show the time that is left, if the page has a clock. */
function drawClock() {
  const clock = document.getElementById("clock");
  if (!clock) return;
  const passedSeconds = isRunning ? (performance.now() - setAt) / 1000 : 0;
  const seconds = Math.max(0, Math.ceil(leftSeconds - passedSeconds));
  clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  clock.classList.toggle("late", isRunning && seconds <= 30);
}

copyClock(document);
setInterval(drawClock, TICK_MS);
