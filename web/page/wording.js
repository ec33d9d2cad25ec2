// Texts in the host page's words, and numbers and money in its locale.

import { noItems } from "./decisions.js";
import { isDecimal, onValueOf, own } from "./offer.js";
import { defaultTexts } from "./texts.js";
import { titleOf } from "./tree.js";
import { readable, visible } from "./words.js";

/** @import { Offer } from "./offer.js" */
/** @import { Attribute, Decision, Field } from "./types.js" */
/** @typedef {keyof typeof defaultTexts} TextName */

/**
 * A host page's slip, such as lang="en_GB", costs the format and not the configurator.
 * @param {string | undefined} locale
 * @param {Intl.NumberFormatOptions} options
 */
function numberFormat(locale, options) {
  try {
    return new Intl.NumberFormat(locale?.replaceAll("_", "-"), options);
  } catch (error) {
    console.warn("conet-configurator:", error);
    return new Intl.NumberFormat(undefined, { ...options, style: "decimal", currency: undefined });
  }
}

export class Wording {
  #texts;
  #number;
  #percent;
  /** @type {Intl.NumberFormat | undefined} */
  #money;
  #locale;

  /** @param {{ texts?: Record<string, string>, locale?: string }} settings */
  constructor({ texts, locale }) {
    this.#locale = locale;
    this.#texts = { ...defaultTexts, ...texts };
    // Years and widths read better as 2024 and 1200.
    this.#number = numberFormat(locale, { maximumFractionDigits: 20, useGrouping: "min2" });
    this.#percent = numberFormat(locale, { style: "percent" });
  }

  /** @param {string | undefined} currency Without one, amounts are plain numbers. */
  useCurrency(currency) {
    this.#money = numberFormat(this.#locale, {
      ...(currency ? { style: "currency", currency } : { minimumFractionDigits: 2 }),
      trailingZeroDisplay: "stripIfInteger",
    });
  }

  /**
   * @template T
   * @param {TextName} name
   * @param {Record<string, T>} slots
   * @returns {(string | T)[]}
   */
  parts(name, slots) {
    return this.#texts[name]
      .split(/\{(\w+)\}/)
      .map((part, place) => (place % 2 ? (own(slots, part) ?? `{${part}}`) : part));
  }

  /**
   * @param {TextName} name
   * @param {Record<string, string | number>} [slots]
   */
  say(name, slots = {}) {
    const parts = this.parts(name, slots);
    return parts.map((part) => (typeof part === "number" ? this.count(part) : part)).join("");
  }

  /**
   * @param {string[]} words
   * @param {number} [limit] How many are named, if more than one would be left.
   */
  list(words, limit = Infinity) {
    const more = this.say("more", { count: Math.max(words.length - limit, 0) });
    const shown = words.length > limit + 1 ? [...words.slice(0, limit), more] : words;
    if (shown.length < 2) return shown.join("");
    return this.say("and", {
      others: shown.slice(0, -1).join(", "),
      last: shown[shown.length - 1],
    });
  }

  /** @param {number} count */
  count(count) {
    return count.toLocaleString(this.#number.resolvedOptions().locale);
  }

  /** @param {number | string} number A text keeps all of its digits. */
  number(number) {
    return this.#number.format(/** @type {number} */ (number));
  }

  /** @param {number | string} amount */
  money(amount) {
    return (this.#money ?? this.#number).format(/** @type {number} */ (amount));
  }

  /**
   * Never "0%" or "100%" for what is merely close.
   * @param {number} share
   */
  percent(share) {
    if (share > 0 && share < 0.005) return `<${this.#percent.format(0.01)}`;
    if (share < 1 && share >= 0.995) return `>${this.#percent.format(0.99)}`;
    return this.#percent.format(share);
  }

  /**
   * What the visitor typed, as a plain decimal. The locale's mark for thousands counts as that only
   * before groups of digits: in German, "1.200" is 1200 and "1.5" is 1.5.
   * @param {string} typed
   */
  readNumber(typed) {
    const group = this.#number.formatToParts(1e6).find(({ type }) => type === "group")?.value;
    const digits = [..."0123456789"].map((digit) => this.number(digit));
    const text = [...typed.normalize("NFKC").replace(/[\s'’٬\p{Sc}\p{Cf}]/gu, "")]
      .map((letter) => (digits.includes(letter) ? digits.indexOf(letter) : letter))
      .join("")
      .replace("−", "-");
    const mark = group === "." || group === "," ? group : " ";
    const isGrouped = new RegExp(`^-?[1-9]\\d{0,2}([${mark}]\\d{2,3})*[${mark}]\\d{3}(\\D|$)`);
    const plain = (isGrouped.test(text) ? text.replaceAll(mark, "") : text).replace(/[,٫]/, ".");
    return isDecimal(plain) && isDecimal(String(+plain)) ? String(+plain) : undefined;
  }

  /** @param {Field} field */
  field({ name, isList, isSingle, isIncluded, attributes, parent }) {
    // The root's name is the product's, which says nothing of a card.
    if (parent && isList)
      return parent.parent || isSingle || isIncluded ? titleOf(parent) : this.say("moreOptions");
    return visible((isList ? undefined : attributes[0].label) ?? readable(name));
  }

  /** @param {Attribute} item Of a list, or a feature. */
  item(item) {
    const { name, list, label, options } = item;
    const plain = list ? name.slice(list.length + 1) : readable(name);
    return visible(label ?? own(options, onValueOf(item))?.label ?? plain);
  }

  /**
   * @param {Offer} offer
   * @param {string} name
   */
  name(offer, name) {
    const attribute = offer.attributes.get(name);
    return attribute?.list || attribute?.selected
      ? this.item(attribute)
      : visible(attribute?.label ?? readable(name));
  }

  /**
   * @param {Offer} offer
   * @param {string[]} names
   * @param {number} limit
   */
  names(offer, names, limit) {
    const words = names.map((name) => this.name(offer, name));
    return this.list(words, limit);
  }

  /**
   * @param {Attribute | undefined} attribute
   * @param {string} value
   */
  value(attribute, value) {
    const label =
      attribute?.list || attribute?.selected ? undefined : own(attribute?.options, value)?.label;
    if (label) return visible(label);
    if (attribute?.kind === "number" && isDecimal(value)) return this.number(value);
    if (value === noItems) return this.say("none");
    return value === "yes" || value === "no" ? this.say(value) : visible(value);
  }

  /**
   * @param {Offer} offer
   * @param {Decision} decision
   */
  decision(offer, { kind, name, value }) {
    if (kind === "budget") {
      return this.say("budgetOf", {
        amount: isDecimal(value) ? this.money(value) : visible(value),
      });
    }
    const attribute = offer.attributes.get(name);
    if (kind === "choice" && attribute?.selected) return this.part(offer, { name, value });
    return this.say(kind, { name: this.name(offer, name), value: this.value(attribute, value) });
  }

  /**
   * A choice in few words: "Awning", "no Awning" or "Awning: electric".
   * @param {Offer} offer
   * @param {{ name: string, value: string }} choice
   */
  part(offer, choice) {
    const attribute = offer.attributes.get(choice.name);
    const name = this.name(offer, choice.name);
    if (offer.isNothing(choice)) return this.say("without", { name });
    if (attribute && choice.value === onValueOf(attribute)) return name;
    return this.say("choice", { name, value: this.value(attribute, choice.value) });
  }
}
