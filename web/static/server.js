// Posts to the server. A request that may work later throws some error, and one that the server
// has turned down throws a Refusal.

import { form } from "./page.js";

const TIMEOUT_MS = 15000;

/** The server will not take the request. The message says why, in the study's wording. */
export class Refusal extends Error {}

/** Post some changes, and return the draft as the server then has it, or { isOver: true }. */
export async function postChanges(changes) {
  const body = new URLSearchParams({ changes: JSON.stringify(changes) });
  // These say whose form it is.
  for (const field of form.querySelectorAll("[type=hidden]:not([name=base])")) {
    body.append(field.name, field.value);
  }
  const reply = await post(body);
  return reply.json();
}

/** Post the form with further pairs of a field and a value. Return the next page's address. */
export async function postForm(furtherPairs) {
  const body = new URLSearchParams([...new FormData(form), ...furtherPairs]);
  const reply = await post(body);
  // A proxy or a network's sign-in page may say "OK" too. Only our server leads on.
  if (!reply.redirected) throw new Error("Something else has answered.");
  return reply.url;
}

/** Return the reply to a post, unless it is an error. */
async function post(body) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const reply = await fetch(form.action, { method: "POST", body, signal });
  if (reply.ok) return reply;

  const errorPage = new DOMParser().parseFromString(await reply.text(), "text/html");
  const reason = errorPage.querySelector("main .prose");
  if (reason && reply.status < 500) throw new Refusal(reason.textContent);
  throw new Error(`The status is ${reply.status}.`);
}
