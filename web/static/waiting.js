// Reloads the waiting page only when the server answers. The header Refresh, which serves browsers
// without scripts, would end on an error page if the server or the connection were down just then.

const TIMEOUT_MS = 15000;

const trouble = document.getElementById("offline");
const retryMs = 1000 * trouble.dataset.retrySeconds;

/** Return whether the server answers. */
async function canReachServer() {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const reply = await fetch(location.href, { method: "HEAD", signal });
    return reply.ok;
  } catch {
    return false;
  }
}

/** Reload the page or, if that would fail, say so and try again later. */
async function checkAgain() {
  const isReachable = await canReachServer();
  trouble.hidden = isReachable;
  if (isReachable) {
    location.reload();
  } else {
    setTimeout(checkAgain, retryMs);
  }
}

// The browser starts the header's timer just after the page has loaded, and `stop` cancels it.
window.addEventListener("load", () => setTimeout(() => window.stop()));
setTimeout(checkAgain, retryMs);
