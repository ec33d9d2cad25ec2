// What a card says of its field: the options, and the reasons in words.

import { choice, exclusion, includes, named } from "./decisions.js";
import { isContext, onValueOf, own } from "./offer.js";

/** @import { Outcome } from "./outcome.js" */
/** @import { Attribute, Decision, Field, Option, RankedValue, Rule } from "./types.js" */
/** @import { Wording } from "./wording.js" */

export class Standings {
  /**
   * @param {Outcome} outcome
   * @param {Wording} wording
   */
  constructor(outcome, wording) {
    this.outcome = outcome;
    this.wording = wording;
  }

  /**
   * @param {Field} field
   * @returns {Option[]} An attribute's values come best first.
   */
  optionsOf({ isList, isSingle, attributes }) {
    if (isList) return attributes.map((item) => this.#itemOption(item, isSingle));
    const [attribute] = attributes;
    const current = this.outcome.valueFor(attribute.name);
    const ranking = this.#rankingOf(attribute);
    const isLocked = this.outcome.stateOf(attribute.name) === "locked";
    const values = new Set(isLocked ? [] : [...ranking.keys(), ...attribute.values]);
    if (current !== undefined) values.add(current);
    return [...values].map((value) => this.#option(attribute, value, ranking.get(value)));
  }

  /** @param {Field} field */
  reasonOf(field) {
    const { outcome, wording } = this;
    const [attribute] = field.attributes;
    const state = outcome.stateOfField(field);
    if (state === "chosen" || state === "locked") return "";
    if (outcome.answer.needs?.includes(field.name)) return wording.say("neededForPrices");
    if (isContext(field)) return wording.say("aboutContext");
    if (field.isList) return field.parent ? "" : wording.say("aboutList");
    if (state === "open") return this.#whyOpen(attribute);
    return state === "suggested" ? this.#whySuggested(attribute) : this.#whyForced(attribute);
  }

  /** @param {Attribute} attribute */
  #rankingOf({ name }) {
    const ranking = own(this.outcome.answer.recommendations, name) ?? [];
    return new Map(ranking.map((ranked) => [ranked.value, ranked]));
  }

  /**
   * @param {Attribute} attribute
   * @param {string} value
   * @param {RankedValue | undefined} ranked
   * @returns {Option}
   */
  #option(attribute, value, ranked) {
    const { outcome, wording } = this;
    const { name } = attribute;
    const isOn = outcome.valueFor(name) === value;
    /** @type {Option} */
    const option = {
      ...own(attribute.options, value),
      id: value,
      text: wording.value(attribute, value),
      target: choice(name, value),
      isOn,
      price: ranked?.price ?? (isOn ? outcome.amountFor(name) : undefined),
      state: isOn ? outcome.stateOf(name) : undefined,
    };
    if (includes(outcome.decisions, exclusion(name, value))) {
      return { ...option, state: "excluded", obstacle: wording.say("excluded") };
    }
    if (ranked && !ranked.allowed) {
      return { ...option, state: "ruled-out", obstacle: this.#whyRuledOut(ranked) };
    }
    const isLikely = outcome.hasChances && option.state !== "locked" && option.state !== "forced";
    return isLikely ? { ...option, probability: ranked?.probability } : option;
  }

  /**
   * @param {Attribute} item
   * @param {boolean} [isSingle] A click on an alternative never takes it off.
   * @returns {Option}
   */
  #itemOption(item, isSingle) {
    const on = onValueOf(item);
    const off = item.values.find((value) => value !== on) ?? on;
    const option = this.#option(item, on, this.#rankingOf(item).get(on));
    return {
      ...option,
      id: item.name,
      text: this.wording.item(item),
      image: option.image ?? item.image,
      target: choice(item.name, option.isOn && !isSingle ? off : on),
      state: this.outcome.stateOf(item.name) === "locked" ? "locked" : option.state,
    };
  }

  /** @param {{ ruled_out_by?: Record<string, string>, wishes?: string[] }[]} reasons */
  #causesIn(reasons) {
    const { given } = this.outcome;
    return [...new Set(reasons.flatMap((each) => named(given, each.ruled_out_by, each.wishes)))];
  }

  /** @param {Decision[]} causes */
  #listOf(causes) {
    const { outcome, wording } = this;
    const words = causes.map((cause) => wording.decision(outcome.offer, cause));
    return wording.list(words, 2);
  }

  /** @param {RankedValue} ranked */
  #whyRuledOut(ranked) {
    const causes = this.#causesIn([ranked]);
    if (causes.some(({ kind }) => kind === "budget")) return this.wording.say("overBudget");
    if (causes.some(({ kind }) => kind === "exclusion")) return this.wording.say("needsExcluded");
    if (!causes.length) return this.wording.say("notAvailable");
    return this.wording.say("notWith", { causes: this.#listOf(causes) });
  }

  /** @param {Attribute} attribute */
  #whyForced(attribute) {
    const why = own(this.outcome.answer.why, attribute.name);
    // A large model is asked only why the other values are ruled out.
    const causes = this.#causesIn(
      why ? [{ ...why, ruled_out_by: why.choices }] : [...this.#rankingOf(attribute).values()],
    );
    if (!causes.length) return this.wording.say("onlyValue");
    return this.wording.say("forcedBy", { causes: this.#listOf(causes) });
  }

  /** @param {Attribute} attribute */
  #whySuggested(attribute) {
    const { outcome, wording } = this;
    const why = own(outcome.answer.why, attribute.name);
    if (!why) return "";
    if (why.reason === "preferred") return wording.say("preferred");
    if (why.reason === "buildable") return wording.say("bestBuildable");
    if (why.reason === "rule") return this.#ruleInWords(attribute.rules?.[(why.rule ?? 1) - 1]);
    if (!outcome.offer.model.has_orders) return "";
    const [likeliest] = this.#rankingOf(attribute).keys();
    if (likeliest !== outcome.valueFor(attribute.name)) return wording.say("fitsBest");
    const causes = named(outcome.given, why.choices).slice(0, 2);
    if (!causes.length) return wording.say("usual");
    return wording.say("goesWith", { causes: this.#listOf(causes) });
  }

  /** @param {Rule | undefined} rule */
  #ruleInWords(rule) {
    const { outcome, wording } = this;
    if (!rule) return wording.say("fitsBest");
    const conditions = Object.keys(rule.when ?? {}).map((name) =>
      wording.decision(outcome.offer, choice(name, outcome.valueFor(name) ?? "…")),
    );
    if (!conditions.length) return wording.say("bestByDefault");
    return wording.say("goesWith", { causes: wording.list(conditions, 2) });
  }

  /** @param {Attribute} attribute */
  #whyOpen({ name }) {
    const { outcome, wording } = this;
    const awaited = own(outcome.answer.stuck?.waiting, name);
    if (awaited) return wording.say("waitsOn", { names: wording.names(outcome.offer, awaited, 2) });
    return outcome.answer.stuck?.without_best.includes(name) ? wording.say("noBest") : "";
  }
}
