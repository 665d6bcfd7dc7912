// Asks the server for news every few seconds, one request at a time.

const INTERVAL_MS = 2500;
const TIMEOUT_MS = 15000;

/**
 * Keep fetching an address, and give each reply to `take`, until that returns false.
 * `showTrouble` is told after each try whether it failed.
 */
export async function keepPolling(address, take, showTrouble = () => {}) {
  let goesOn = true;
  while (goesOn) {
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
    try {
      const reply = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (reply.status >= 500) throw new Error(reply.statusText);
      goesOn = await take(reply);
      showTrouble(false);
    } catch {
      showTrouble(true);
    }
  }
}
