// What a model offers: its attributes by name, and as the fields that the cards show.

import { adding, areRivals, choice, noItems } from "./decisions.js";
import { Tree } from "./tree.js";

/** @import { Attribute, Decision, Field, Model } from "./types.js" */

/** Beyond this many fields, the cards come in pages. */
const mostAtOnce = 300;

/**
 * An attribute may well be called "constructor".
 * @template T
 * @param {Record<string, T> | undefined} record
 * @param {string} name
 */
export function own(record, name) {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** The service's amounts are below this. */
const mostMoney = 1e12;

/** @param {string} text */
export const isAmount = (text) => /^\d+(\.\d{1,6})?$/.test(text) && +text < mostMoney;

/** @param {string} text */
export const isDecimal = (text) => /^-?\d+(\.\d+)?$/.test(text);

/**
 * @param {Attribute} attribute
 * @param {string} value
 */
export function isValueOf({ values, kind, min = -Infinity, max = Infinity, step }, value) {
  if (values.includes(value)) return true;
  if (kind !== "number" || !isDecimal(value) || +value < min || +value > max) return false;
  // Binary fractions miss a step of 0.1 by a little.
  const steps = step ? (+value - min) / step : 0;
  return Math.abs(steps - Math.round(steps)) < 1e-6;
}

/** @param {Field} field */
export const isContext = ({ attributes }) => attributes[0].role === "context";

/** @param {Attribute} item Of a list, or a feature. */
export const onValueOf = (item) => item.selected ?? "yes";

/**
 * Contexts come first, and a group stands where its first attribute does.
 * @param {Attribute[]} attributes
 */
export function fieldsOf(attributes) {
  /** @type {Map<string, Field>} */
  const fields = new Map();
  for (const attribute of attributes) {
    const name = attribute.list ?? attribute.name;
    const { list, group = "" } = attribute;
    const field = fields.get(name) ?? { name, group, isList: Boolean(list), attributes: [] };
    field.attributes.push(attribute);
    fields.set(name, field);
  }
  const all = [...fields.values()];
  const options = all.filter((field) => !isContext(field));
  return [
    ...all.filter(isContext),
    ...[...Map.groupBy(options, ({ group }) => group).values()].flat(),
  ];
}

export class Offer {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.attributes = new Map(model.attributes.map((attribute) => [attribute.name, attribute]));
    this.tree = new Tree(model.tree, this.attributes);
    const others = fieldsOf(model.attributes.filter(({ name }) => !this.tree.features.has(name)));
    this.fields = [...others, ...this.tree.fields];
    this.hasPages = this.fields.length > mostAtOnce;
    /** Only the cards in view are ranked, and suggestions come without reasons. */
    this.isLarge = this.hasPages || this.tree.fields.length > 0;
    this.hasPrices = model.quantities?.includes("price") ?? false;
  }

  /** @param {{ name: string, value: string }} choice */
  isNothing({ name, value }) {
    const { selected, nothing } = this.attributes.get(name) ?? {};
    return selected === undefined ? value === nothing : value !== selected;
  }

  /**
   * Whether an earlier decision gives way to a new one. A budget does to another price list, whose
   * currency may be another.
   * @type {(earlier: Decision, added: Decision) => boolean}
   */
  givesWay = (earlier, added) =>
    areRivals(earlier, added) ||
    this.tree.areRivals(earlier, added) ||
    (earlier.kind === "budget" && (this.model.price_contexts ?? []).includes(added.name));

  /**
   * @param {Decision[]} decisions
   * @param {Decision} added
   */
  adding(decisions, added) {
    return adding(decisions, added, this.givesWay);
  }

  /**
   * A list that is chosen whole, as "tow bar; roof rack", becomes a choice for each of its items.
   * @param {Decision[]} decisions
   */
  byItems(decisions) {
    return decisions.flatMap((decision) => {
      const { kind, name, value } = decision;
      const isWhole = kind === "choice" && !this.attributes.has(name);
      const list = isWhole && this.fields.find((field) => field.name === name && !field.parent);
      if (!list) return [decision];
      const items = value.split(";").map((item) => item.trim());
      const wanted = items
        .filter((item) => item && item !== noItems)
        .map((item) => `${name}/${item}`);
      const all = new Set([...list.attributes.map((item) => item.name), ...wanted]);
      return [...all].map((item) => choice(item, wanted.includes(item) ? "yes" : "no"));
    });
  }

  /** @param {Decision} decision */
  allows({ kind, name, value }) {
    if (kind === "budget") return this.hasPrices && isAmount(value);
    const attribute = this.attributes.get(name);
    return attribute !== undefined && isValueOf(attribute, value);
  }
}
