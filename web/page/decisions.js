// The visitor's decisions, oldest first: as the text of a link, and as a question to the service.
// A link reads "line=cargo&colour!=black&!budget=4500". A name's own "!" is always escaped.

/** @import { Answer, Decision, Fixed, Values } from "./types.js" */

/** How conet writes a list without items. */
export const noItems = "(none)";

/** @type {(name: string, value: string) => Decision} */
export const choice = (name, value) => ({ kind: "choice", name, value });

/** @type {(name: string, value: string) => Decision} */
export const exclusion = (name, value) => ({ kind: "exclusion", name, value });

/** @type {(value: string) => Decision} */
export const budget = (value) => ({ kind: "budget", name: "price", value });

/** @type {(a: Decision, b: Decision) => boolean} */
export const isSame = (a, b) => a.kind === b.kind && a.name === b.name && a.value === b.value;

/** @type {(decisions: Decision[], wanted: Decision) => boolean} */
export const includes = (decisions, wanted) => decisions.some((each) => isSame(each, wanted));

/** @type {(decisions: Decision[], dropped: Decision[]) => Decision[]} */
export const without = (decisions, dropped) => decisions.filter((each) => !includes(dropped, each));

/**
 * Whether one takes the other's place: two values of an attribute, two budgets, or a value that is
 * both chosen and ruled out.
 * @type {(a: Decision, b: Decision) => boolean}
 */
export function areRivals(a, b) {
  if (a.name !== b.name || (a.kind === "budget") !== (b.kind === "budget")) return false;
  return a.value === b.value || (a.kind === b.kind && a.kind !== "exclusion");
}

/** @type {(decisions: Decision[], added: Decision, givesWay?: typeof areRivals) => Decision[]} */
export const adding = (decisions, added, givesWay = areRivals) => [
  ...decisions.filter((each) => !givesWay(each, added)),
  added,
];

/** @param {Record<string, unknown> | [string, unknown][]} values */
export function choicesOf(values) {
  /** @param {unknown} value */
  const textOf = (value) =>
    Array.isArray(value) ? value.join("; ") || noItems : String(value ?? "");
  return (Array.isArray(values) ? values : Object.entries(values))
    .map(([name, value]) => choice(name, textOf(value)))
    .filter(({ value }) => value !== "");
}

/** @param {Decision[]} decisions */
export function valuesOf(decisions) {
  const choices = decisions.filter(({ kind }) => kind === "choice");
  return Object.fromEntries(choices.map(({ name, value }) => [name, value]));
}

/** @param {Decision[]} decisions */
export function linkOf(decisions) {
  const parts = decisions.map(({ kind, name, value }) => {
    if (kind === "budget") return `!budget=${value}`;
    const pair = String(new URLSearchParams([[name, value]]));
    return kind === "choice" ? pair : pair.replace("=", "!=");
  });
  return parts.join("&");
}

/** @param {string} link */
export function decisionsIn(link) {
  /** @type {Decision[]} */
  let decisions = [];
  for (const part of link.split("&")) {
    const [[name, value] = ["", ""]] = new URLSearchParams(part);
    if (!value) continue;
    if (part.startsWith("!budget=")) decisions = adding(decisions, budget(value));
    else if (/^[^=]*!=/.test(part))
      decisions = adding(decisions, exclusion(name.slice(0, -1), value));
    else decisions = adding(decisions, choice(name, value));
  }
  return decisions;
}

/** @param {string} text */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** @param {Decision} wish */
function ruleOf({ kind, name, value }) {
  return kind === "budget" ? `price <= ${value}` : `${quoted(name)} != ${quoted(value)}`;
}

/**
 * @param {Decision[]} decisions
 * @param {Fixed} fixed
 */
export function questionOf(decisions, { locked, context }) {
  const all = [...context, ...locked, ...decisions];
  const wishes = all.filter(({ kind }) => kind !== "choice");
  return {
    // Pairs, since an object would reorder names such as "12".
    choices: without(all, wishes).map(({ name, value }) => [name, value]),
    where: wishes.map(ruleOf).join(" and ") || undefined,
    lock: [...context, ...locked].map(({ name }) => name),
  };
}

/**
 * Those of the decisions that a part of an answer names.
 * @param {Decision[]} decisions
 * @param {Values | undefined} choices
 * @param {Answer["wishes"]} wishes
 */
export function named(decisions, choices = {}, wishes = []) {
  return decisions.filter((each) =>
    each.kind === "choice" ? Object.hasOwn(choices, each.name) : wishes.includes(ruleOf(each)),
  );
}
