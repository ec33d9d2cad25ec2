// From the service's answer to where each attribute stands, and why.

import { describe, label, list, shortList, visible } from "./words.js";

/** @import { Answer, Attribute, Choice, Model, Option, Reason, Rule, Standing, State } from "./types.js" */

/** @type {Record<State, string>} */
export const stateNames = {
  chosen: "Chosen",
  suggested: "Suggested",
  forced: "Required",
  open: "Open",
};

/**
 * An attribute may well be called "constructor".
 * @template T
 * @param {Record<string, T> | undefined} record
 * @param {string} name
 */
function own(record, name) {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/**
 * @param {Rule} rule
 * @returns {[name: string, values: string[]][]}
 */
export function conditionsOf(rule) {
  return Object.entries(rule.when ?? {}).map(([name, values]) => [name, [values].flat()]);
}

/**
 * @param {Reason} why
 * @param {Attribute} attribute
 * @param {boolean} isLikeliest
 */
function explain(why, attribute, isLikeliest) {
  const causes = Object.entries(why.choices ?? {}).map(describe);
  switch (why.reason) {
    case "chosen":
      return "";
    case "forced":
      return causes.length ? `By ${shortList(causes, 2)}` : "The only value that can be built";
    case "moved":
    case "usual":
      if (!isLikeliest) return "Fits the rest of the product best";
      return causes.length ? `Goes with ${list(causes.slice(0, 2))}` : "The usual choice";
    case "buildable":
      return "The best value that can be built";
    case "rule": {
      const conditions = conditionsOf(attribute.rules[(why.rule ?? 1) - 1] ?? {}).map(
        ([name, values]) => `${label(name)} is ${shortList(values.map(visible), 2, "disjunction")}`,
      );
      return conditions.length ? `Best when ${shortList(conditions, 2)}` : "Best by default";
    }
  }
}

/**
 * @param {Answer} answer
 * @param {string} name
 */
function explainOpen({ stuck }, name) {
  const awaited = own(stuck?.waiting, name);
  if (awaited) return `Waits on ${shortList(awaited.map(label), 2)}`;
  return stuck?.without_best.includes(name) ? "No single value is best" : "";
}

/**
 * @param {Model} model
 * @param {Attribute} attribute
 * @param {Answer} answer
 * @returns {Option[]}
 */
function optionsOf(model, attribute, answer) {
  const ranked = own(answer.recommendations, attribute.name);
  if (!ranked) return attribute.values.map((value) => ({ value }));
  return ranked.map(({ value, probability, allowed, ruled_out_by }) => {
    if (!allowed) return { value, ruledOutBy: Object.entries(ruled_out_by ?? {}) };
    // A sweep's ones and zeros are no likelihoods.
    return model.method === "best" ? { value, probability } : { value };
  });
}

/**
 * @param {Model} model
 * @param {Choice[]} choices
 * @param {Answer} answer A completion or a stuck sweep.
 * @returns {Standing[]}
 */
export function standingsOf(model, choices, answer) {
  const chosen = new Map(choices);
  return model.attributes.map((attribute) => {
    const { name } = attribute;
    const options = optionsOf(model, attribute, answer);
    if (chosen.has(name)) {
      return { attribute, options, state: "chosen", value: chosen.get(name), reason: "" };
    }
    const value = own(answer.completion, name);
    const why = own(answer.why, name);
    if (!why) return { attribute, options, state: "open", reason: explainOpen(answer, name) };
    const state = why.reason === "forced" ? "forced" : "suggested";
    return {
      attribute,
      options,
      state,
      value,
      reason: explain(why, attribute, options[0].value === value),
    };
  });
}
