// An attribute's neighbours in the net, and its rules in words.

import { button, element, fill, icon, meter } from "./dom.js";
import { conditionsOf } from "./standings.js";
import { countOf, label, list, percent, visible } from "./words.js";

/** @import { Attribute, Rule, Standing } from "./types.js" */

const rulesPerStep = 100;

/**
 * @param {"parent" | "child"} role
 * @param {Attribute[]} attributes
 * @param {(attribute: Attribute) => void} select
 */
export function neighbourList(role, attributes, select) {
  return element("div", { class: `neighbours ${role}` }, [
    element("h3", {}, [role === "parent" ? "Depends on" : "Influences"]),
    ...attributes.map((attribute) =>
      button("chip", [label(attribute.name)], () => select(attribute)),
    ),
    attributes.length === 0 && element("span", { class: "hint" }, ["nothing"]),
  ]);
}

/**
 * @param {Rule} rule
 * @param {number} place
 * @param {boolean} applies
 */
function ruleItem(rule, place, applies) {
  const conditions = conditionsOf(rule).flatMap(([name, values], at) => [
    `${at === 0 ? "When" : " and"} ${label(name)} is `,
    element("b", {}, [list(values.map(visible), "disjunction")]),
  ]);
  const { best, orders, share = 0 } = rule;
  return element("li", { class: applies ? "rule applies" : "rule" }, [
    element(
      "p",
      { class: "when" },
      conditions.length ? conditions : [place ? "Otherwise" : "Always"],
    ),
    element("p", { class: "then" }, [
      icon("arrow"),
      element("bdi", {}, [best === null ? "no single best value" : visible(best)]),
      applies && element("span", { class: "tag" }, ["Your product"]),
      orders !== undefined &&
        element("span", { class: "support" }, [
          `${percent(share)} of ${countOf(orders, "order")}`,
          meter(share),
        ]),
    ]),
  ]);
}

/**
 * @param {Attribute} attribute
 * @param {Standing[]} standings They decide which rule is marked.
 */
export function ruleList({ rules }, standings) {
  const product = new Map(standings.map(({ attribute, value }) => [attribute.name, value]));
  const applying = standings.some(({ state }) => state === "open")
    ? -1
    : rules.findIndex((rule) =>
        conditionsOf(rule).every(([name, values]) => values.includes(product.get(name) ?? "")),
      );
  const items = element("ol");
  const more = button("link", ["Show more rules"], () =>
    showUpTo(items.children.length + rulesPerStep),
  );
  /** @param {number} count */
  const showUpTo = (count) => {
    fill(
      items,
      rules.slice(0, count).map((rule, place) => ruleItem(rule, place, place === applying)),
    );
    more.hidden = count >= rules.length;
  };
  showUpTo(rulesPerStep);
  const heading =
    countOf(rules.length, "rule") + (rules.length > 1 ? "; the first that fits decides" : "");
  return element("div", {}, [element("h3", {}, [heading]), items, more]);
}
