// Talks to the word list's server. A request that may work later throws some error, and one that
// the server has turned down throws a Refusal.

const TIMEOUT_MS = 30_000;

export const form = document.getElementById("marks");

/** The server will not take the request. The message says why. */
export class Refusal extends Error {}

/** Return the part of the page that an address sends, or null if there is nothing new. */
export async function fetchPart(address, pairs) {
  const reply = await ask(address, pairs);
  if (reply.status === 204) return null;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  // A proxy or a network's sign-in page may say "OK" too.
  const part = page.querySelector("#rows, #status, .examples");
  if (!part) throw new Error("Something else has answered.");
  return document.adoptNode(part);
}

/** Post pairs of a field and a value, and return once the server has stored them. */
export async function store(address, pairs) {
  const answer = await (await ask(address, pairs)).json();
  if (!answer.stored) throw new Error("Something else has answered.");
}

/** Get an address or, if there are pairs, post them to it. */
async function ask(address, pairs) {
  const options = {
    headers: { Accept: "application/json" },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  if (pairs) {
    options.method = "POST";
    options.body = new URLSearchParams(pairs);
    options.body.set("csrf_token", form.elements.csrf_token.value);
  }
  const reply = await fetch(new URL(address, new URL(form.dataset.base, location)), options);
  if (reply.ok) return reply;
  const { refusal } = await reply.json();
  if (refusal && reply.status < 500) throw new Refusal(refusal);
  throw new Error(`The status is ${reply.status}.`);
}
