// The service's answer to some decisions: the product, where each attribute stands, and what other
// decisions would lead to.

import { choicesOf, linkOf, valuesOf } from "./decisions.js";
import { isContext, own } from "./offer.js";
import { lineageOf } from "./tree.js";

/** @import { Offer } from "./offer.js" */
/** @import { Answer, Ask, Decision, Effect, Field, Fixed, Line, State, Values } from "./types.js" */

const similarProducts = 3;
/** Alternatives differ in this share of the open attributes, within these bounds. */
const distinct = { share: 0.2, least: 2, most: 8 };

/** @type {(lines: Line[], counts: (attribute: string) => boolean) => number} */
const sumOf = (lines, counts) =>
  lines.reduce((sum, { attribute = "", amount }) => sum + (counts(attribute) ? amount : 0), 0);

export class Outcome {
  /** @type {Map<string, Effect | undefined>} For each decision that was tried. */
  #effects = new Map();
  #chosen;
  #locked;
  #ask;

  /**
   * @param {Offer} offer
   * @param {Decision[]} decisions
   * @param {Fixed} fixed
   * @param {Answer} answer A completion or a stuck sweep.
   * @param {Ask} ask
   */
  constructor(offer, decisions, fixed, answer, ask) {
    this.offer = offer;
    this.decisions = decisions;
    this.answer = answer;
    /** Everything that can be a cause. */
    this.given = [...fixed.context, ...fixed.locked, ...decisions];
    this.product = { ...valuesOf(this.given), ...(answer.completion ?? answer.stuck?.settled) };
    this.budget = decisions.find(({ kind }) => kind === "budget")?.value;
    const context = valuesOf(fixed.context);
    /** What the host page knows already is not asked. */
    this.fields = offer.fields.filter(({ name }) => !Object.hasOwn(context, name));
    /** Whether the probabilities come from orders, and are exact or have a margin. */
    this.hasChances = offer.model.has_orders && (answer.exact || answer.margin !== undefined);
    this.#chosen = new Set([
      ...Object.keys(valuesOf(decisions)),
      ...offer.tree.chosenWith(decisions),
    ]);
    this.#locked = valuesOf(fixed.locked);
    this.#ask = ask;
  }

  /** @param {string} name */
  valueFor(name) {
    return own(this.product, name);
  }

  /**
   * Whether the product has something there.
   * @param {string} name
   */
  has(name) {
    const value = this.valueFor(name);
    return value !== undefined && !this.offer.isNothing({ name, value });
  }

  /**
   * What the quote charges for an attribute.
   * @param {string} name
   */
  amountFor(name) {
    return sumOf(this.answer.lines ?? [], (each) => each === name);
  }

  /**
   * @param {string} name
   * @returns {State}
   */
  stateOf(name) {
    if (Object.hasOwn(this.#locked, name)) return "locked";
    if (this.#chosen.has(name)) return "chosen";
    if (this.valueFor(name) === undefined) return "open";
    const { why, forced } = this.answer;
    const isForced = own(why, name)?.reason === "forced" || own(forced, name) !== undefined;
    return isForced ? "forced" : "suggested";
  }

  /**
   * A list is as far along as its items: chosen if any is, required only if all are.
   * @param {Field} field
   * @returns {State}
   */
  stateOfField({ attributes, isIncluded }) {
    const states = attributes.map(({ name }) => this.stateOf(name));
    /** @type {State[]} */
    const precedence = isIncluded ? ["forced"] : ["chosen", "open", "suggested", "forced"];
    const state = precedence.find((each) => isIncluded || states.includes(each)) ?? "locked";
    // What only a wish keeps out is still for this product.
    const isAbsent = (/** @type {{ name: string }} */ { name }) =>
      !this.has(name) && !own(this.answer.recommendations, name)?.some(({ wishes }) => wishes);
    return state === "forced" && !this.offer.isLarge && attributes.every(isAbsent)
      ? "absent"
      : state;
  }

  /**
   * Whether a card asks something about this product. The details of a feature wait until it is
   * ticked or, among alternatives, more than suggested.
   * @param {Field} field
   */
  applies(field) {
    if (field.isIncluded || this.stateOfField(field) === "absent") return false;
    return lineageOf(field.parent).every(
      ({ name, attribute, least, most }) =>
        !attribute ||
        (this.has(name) && (least !== 1 || most !== 1 || this.stateOf(name) !== "suggested")),
    );
  }

  /** The field whose answer is needed for a price, or would tell most about the rest. */
  get nextField() {
    const next = this.answer.needs?.[0] ?? this.answer.next;
    return this.fields.find(
      (field) => field.attributes.some(({ name }) => name === next) && this.applies(field),
    );
  }

  /**
   * The values of another product that this one lacks. Of two alternatives, the new one says it all.
   * @param {Values} product
   */
  differencesTo(product) {
    const { attributes, tree } = this.offer;
    const all = choicesOf(product).filter(
      ({ name, value }) =>
        attributes.get(name)?.role !== "context" && value !== this.valueFor(name),
    );
    const gains = all.filter((each) => !this.offer.isNothing(each));
    return all.filter((each) => !gains.some((gain) => tree.areRivals(each, gain) && gain !== each));
  }

  /** @param {Decision} target */
  effectOf(target) {
    return this.#effects.get(linkOf([target]));
  }

  /** @param {Decision} target */
  isTried(target) {
    return this.#effects.has(linkOf([target]));
  }

  /**
   * What the rules would force with a target, as far as a customer would notice.
   * @param {Decision} target
   */
  requiredBy(target) {
    const ranking = own(this.answer.recommendations, target.name);
    const { forces = {} } = ranking?.find(({ value }) => value === target.value) ?? {};
    const { attributes, tree } = this.offer;
    const wholes = tree.chosenWith([target]);
    const all = choicesOf(forces).filter(({ name }) => attributes.has(name) && !wholes.has(name));
    const gains = all.filter((each) => !this.offer.isNothing(each));
    const isLoss = (/** @type {Decision} */ each) =>
      this.has(each.name) && ![target, ...gains].some((gain) => tree.areRivals(each, gain));
    return [...gains, ...all.filter((each) => this.offer.isNothing(each) && isLoss(each))];
  }

  /** @param {Decision[]} targets */
  async fetchEffects(targets) {
    const questions = targets.map((each) => ({
      decisions: this.offer.adding(this.decisions, each),
    }));
    const products = await this.#ask("complete", questions);
    targets.forEach((target, place) => {
      const { completion = {}, lines = [] } = products[place];
      const required = new Set(this.requiredBy(target).map(({ name }) => name));
      const wholes = this.offer.tree.chosenWith([target]).add(target.name);
      this.#effects.set(linkOf([target]), {
        price: sumOf(lines, (name) => name === target.name),
        requiredPrice: sumOf(lines, (name) => required.has(name)),
        suggested: this.differencesTo(completion).filter(
          ({ name }) => !required.has(name) && !wholes.has(name),
        ),
      });
    });
  }

  async alternatives() {
    const open = this.fields.filter(
      (field) => !isContext(field) && this.stateOfField(field) === "suggested",
    );
    const wanted = Math.min(Math.round(open.length * distinct.share), distinct.most);
    const question = { top: similarProducts + 1, distinct: Math.max(wanted, distinct.least) };
    const [answer] = await this.#ask("complete", [{ decisions: this.decisions, ...question }]);
    if (!answer.completion) throw new Error(answer.error);
    return answer.runners_up ?? [];
  }

  async inStock() {
    const question = { decisions: this.decisions, top: similarProducts, among: true };
    const [{ products = [] }] = await this.#ask("nearest", [question]);
    return products;
  }

  /**
   * Few choices that lead to a product, so that the rest stays free: its differences, and then any
   * value that the suggestions would still get wrong.
   * @param {Values} product
   */
  async choicesFor(product) {
    let decisions = this.decisions;
    /** @type {Decision[]} */
    const added = [];
    for (let missing = this.differencesTo(product); missing.length;) {
      added.push(...missing);
      for (const decision of missing) decisions = this.offer.adding(decisions, decision);
      const [{ completion = product }] = await this.#ask("complete", [{ decisions }]);
      missing = choicesOf(product).filter(
        ({ name, value }) =>
          (own(completion, name) ?? value) !== value &&
          this.offer.attributes.get(name)?.role !== "context" &&
          !added.some((each) => each.name === name),
      );
    }
    return added;
  }
}
