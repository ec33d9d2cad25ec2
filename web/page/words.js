// Names, values and numbers as the page shows them.

/** @import { Choice } from "./types.js" */

export const listFormats = {
  conjunction: new Intl.ListFormat("en-GB"),
  disjunction: new Intl.ListFormat("en-GB", { type: "disjunction" }),
};

/**
 * Control codes and direction overrides would hide or reorder the text around them.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * "child_seat" reads as "Child seat". Codes such as "v12" stay as they are.
 * @param {string} name
 */
export function label(name) {
  if (!/^\p{Ll}{3,}([_ ]\p{Ll}+)*$/u.test(name)) return visible(name);
  return name.replace(/^./u, (first) => first.toUpperCase()).replaceAll("_", " ");
}

/**
 * @param {string[]} words
 * @param {"conjunction" | "disjunction"} [type]
 */
export function list(words, type = "conjunction") {
  return listFormats[type].format(words);
}

/**
 * @param {string[]} words
 * @param {number} limit
 * @param {"conjunction" | "disjunction"} [type]
 */
export function shortList(words, limit, type) {
  if (words.length <= limit + 1) return list(words, type);
  return list([...words.slice(0, limit), `${words.length - limit} more`], type);
}

/** @param {Choice} choice */
export function describe([name, value]) {
  return `${label(name)}:\u00a0${visible(value)}`;
}

/**
 * Never "0%" or "100%" for what is merely close.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function countOf(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The form in which searches compare text: without case, accents or underscores.
 * @param {string} text
 */
export function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").trim().toLowerCase();
}
