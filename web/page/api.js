// Addresses are relative, so the page works under any path prefix.

/** @import { Answer, Choice, Model } from "./types.js" */

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The service cannot be reached.");
  });
  const body = await response.json().catch(() => undefined);
  if (!response.ok || !body) {
    throw new Error(`The service did not answer: ${body?.error ?? `status ${response.status}`}.`);
  }
  return { body, fingerprint: response.headers.get("Conet-Model") };
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<{ body: Model, fingerprint: string | null }>}
 */
export function fetchModel(signal) {
  return call("v1/model", { signal });
}

/**
 * @param {Choice[]} choices Sent as pairs, since an object would reorder names such as "12".
 * @param {AbortSignal} signal
 * @returns {Promise<{ answer: Answer, fingerprints: (string | null)[] }>}
 */
export async function fetchAnswer(choices, signal) {
  /** @type {(path: string, options: object) => ReturnType<typeof call>} */
  const ask = (path, options) =>
    call(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ choices, ...options }),
      signal,
    });
  const replies = await Promise.all([
    ask("v1/complete", { why: true }),
    ask("v1/recommend", { why: true, chosen: true }),
  ]);
  return {
    answer: { ...replies[1].body, ...replies[0].body },
    fingerprints: replies.map((reply) => reply.fingerprint),
  };
}
