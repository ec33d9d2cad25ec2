// An attribute's neighbours in the net, and its rules in words.

import { button, element, fill, meter } from "./dom.js";
import { icon } from "./icons.js";
import { Wording } from "./wording.js";
import { countOf, titleOfAttribute, visible } from "./words.js";

/** @import { Condition, Rule, RuledAttribute as Attribute } from "./types.js" */

const rulesPerStep = 100;
const anyOf = new Intl.ListFormat("en-GB", { type: "disjunction" });
const wording = new Wording({ locale: "en" });

/**
 * @param {"parent" | "child"} role
 * @param {Attribute[]} attributes
 * @param {(attribute: Attribute) => void} select
 */
export function neighbourList(role, attributes, select) {
  return element("div", { class: `neighbours ${role}` }, [
    element("h3", {}, [role === "parent" ? "Depends on" : "Influences"]),
    ...attributes.map((attribute) =>
      button("chip", [titleOfAttribute(attribute)], () => select(attribute)),
    ),
    attributes.length === 0 && element("span", { class: "hint" }, ["nothing"]),
  ]);
}

/**
 * @param {Condition} condition
 * @param {Attribute | undefined} attribute
 * @returns {string}
 */
function conditionInWords(condition, attribute) {
  if (typeof condition === "string") return wording.value(attribute, condition);
  if (Array.isArray(condition)) {
    return anyOf.format(condition.map((value) => wording.value(attribute, value)));
  }
  if (condition.not !== undefined)
    return `anything but ${conditionInWords(condition.not, attribute)}`;
  const { min, max } = condition;
  if (min === undefined) return `at most ${max}`;
  return max === undefined ? `at least ${min}` : `from ${min} to ${max}`;
}

/**
 * A choice, the catalogue or a likelier whole can give the product another value than the rule's.
 * @param {Rule} rule
 * @param {Attribute} attribute
 * @param {string | undefined} value The product's.
 */
function fitNote({ best }, attribute, value) {
  if (value === best) return element("span", { class: "tag" }, ["Your product"]);
  const text =
    value === undefined
      ? "This rule fits"
      : `This rule fits, but your product has ${wording.value(attribute, value)}`;
  return element("span", { class: "tag other" }, [text]);
}

/**
 * @param {Attribute} owner
 * @param {number} place
 * @param {Map<string, Attribute>} attributes
 * @param {Element | false} note Marks the rule that fits.
 */
function ruleItem(owner, place, attributes, note) {
  const rule = owner.rules[place];
  const conditions = Object.entries(rule.when ?? {}).flatMap(([name, condition], at) => [
    `${at === 0 ? "When" : " and"} ${titleOfAttribute(attributes.get(name) ?? { name })} is `,
    element("b", {}, [conditionInWords(condition, attributes.get(name))]),
  ]);
  const { best, order = [best ?? "no single best value"], pairs = [], orders, share = 0 } = rule;
  return element("li", { class: note ? "rule applies" : "rule" }, [
    element(
      "p",
      { class: "when" },
      conditions.length ? conditions : [place ? "Otherwise" : "Always"],
    ),
    element("p", { class: "then" }, [
      icon("arrow"),
      ...order.flatMap((value, rank) => [
        rank > 0 && element("span", { class: "hint" }, [" then "]),
        element("bdi", {}, [wording.value(owner, value)]),
      ]),
      note,
      orders !== undefined &&
        element("span", { class: "support" }, [
          `${wording.percent(share)} of ${countOf(orders, "order")}`,
          meter(share),
        ]),
    ]),
    pairs.length > 0 &&
      element("p", { class: "hint" }, [
        pairs.map((pair) => pair.map(visible).join(" before ")).join("; "),
      ]),
  ]);
}

/**
 * @param {Attribute} attribute
 * @param {Attribute[]} all
 */
export function ruleList(attribute, all) {
  const { rules } = attribute;
  const attributes = new Map(all.map((each) => [each.name, each]));
  let fitting = -1;
  /** @type {Element | false} */
  let note = false;
  /** @param {number} place */
  const itemAt = (place) => ruleItem(attribute, place, attributes, place === fitting && note);
  const [late, items] = [element("div"), element("ol")];
  const more = button("link", ["Show more rules"], () =>
    showUpTo(items.children.length + rulesPerStep),
  );
  /** @param {number} count */
  const showUpTo = (count) => {
    fill(
      items,
      rules.slice(0, count).map((_, place) => itemAt(place)),
    );
    const heading = element("h3", {}, [
      `The rule that fits is number ${wording.count(fitting + 1)}`,
    ]);
    fill(late, fitting < count ? [] : [heading, element("ol", {}, [itemAt(fitting)])]);
    more.hidden = count >= rules.length;
  };
  showUpTo(rulesPerStep);
  const heading =
    countOf(rules.length, "rule") + (rules.length > 1 ? "; the first that fits decides" : "");
  const node = element("div", {}, [late, element("h3", {}, [heading]), items, more]);
  /** @type {(place: number, value: string | undefined) => void} The rule that fits the product. */
  const mark = (place, value) => {
    [fitting, note] = [place, fitNote(rules[place], attribute, value)];
    showUpTo(rulesPerStep);
    node.querySelector(".applies")?.scrollIntoView({ block: "nearest" });
  };
  return { node, mark };
}
