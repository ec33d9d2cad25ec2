// A feature model's tree, as cards: one for each group, and one for a feature's other options.

import { own } from "./offer.js";
import { label } from "./words.js";

/** @import { Attribute, Decision, Feature, Field, Model } from "./types.js" */

/**
 * A feature and its ancestors.
 * @param {Feature | undefined} feature
 */
export function lineageOf(feature) {
  const lineage = [];
  for (; feature; feature = feature.parent) lineage.push(feature);
  return lineage;
}

/** @param {Feature} feature */
export const titleOf = ({ name, attribute }) =>
  label(attribute?.label ?? own(attribute?.options, attribute?.selected ?? "")?.label ?? name);

/**
 * The children that share a card. A mandatory one with children of its own stands alone.
 * @param {Feature} feature
 */
function runsOf({ children }) {
  const keyOf = (/** @type {Feature} */ child) =>
    child.group ?? (!child.mandatory ? "optional" : child.children.length ? child : "included");
  return [...Map.groupBy(children, keyOf).values()];
}

export class Tree {
  /** @type {Map<string, Feature>} */
  features = new Map();
  /** @type {Field[]} Each card is followed by the details of its members. */
  fields = [];

  /**
   * @param {Model["tree"]} entries
   * @param {Map<string, Attribute>} attributes A feature without one is only a heading.
   */
  constructor(entries = [], attributes) {
    /** @type {Feature[]} */
    const all = [];
    for (const { parent, ...entry } of entries) {
      const attribute = attributes.get(entry.name);
      const feature = { ...entry, attribute, parent: all[parent ?? -1], children: [] };
      feature.parent?.children.push(feature);
      all.push(feature);
      this.features.set(feature.name, feature);
    }
    for (const root of all) if (!root.parent) this.#addCards(root, "", 0);
  }

  /**
   * @param {Feature} parent
   * @param {string} heading
   * @param {number} depth How many tiles lead here.
   */
  #addCards(parent, heading, depth) {
    const runs = runsOf(parent);
    const isBranch = (/** @type {Feature[]} */ [first]) =>
      first.mandatory && first.group === undefined && first.children.length > 0;
    if (parent.parent && runs.some(isBranch)) {
      heading = (heading && `${heading} › `) + titleOf(parent);
    }
    let cards = 0;
    for (const run of runs) {
      const [{ group, mandatory, least, most }] = run;
      const members = run.flatMap(({ attribute }) => attribute ?? []);
      const common = { group: heading, depth, parent };
      const attributes = members.filter(({ selected }) => selected !== undefined);
      if (attributes.length && !isBranch(run)) {
        this.fields.push({
          ...common,
          name: cards++ ? `${parent.name} (${cards})` : parent.name,
          isList: true,
          isSingle: least === 1 && most === 1,
          isIncluded: mandatory && group === undefined,
          attributes,
        });
      }
      // A feature with a number or a text has a card like any other attribute.
      for (const attribute of members.filter(({ selected }) => selected === undefined)) {
        this.fields.push({ ...common, name: attribute.name, attributes: [attribute] });
      }
      for (const member of run) this.#addCards(member, heading, depth + (isBranch(run) ? 0 : 1));
    }
  }

  /** @param {Decision} decision */
  #selects({ kind, name, value }) {
    return kind === "choice" && this.features.get(name)?.attribute?.selected === value;
  }

  /**
   * Whether the tree alone makes an earlier decision give way: it is about another alternative, or
   * about a part of what is being taken off.
   * @param {Decision} earlier
   * @param {Decision} added
   */
  areRivals(earlier, added) {
    const [old, now] = [earlier, added].map(({ kind, name }) =>
      lineageOf(kind === "choice" ? this.features.get(name) : undefined),
    );
    if (!old.length || now[0]?.attribute?.selected === undefined) return false;
    if (!this.#selects(added)) return old.includes(now[0]);
    if (now.includes(old[0])) return !this.#selects(earlier);
    return old.some(
      (one) => one.most === 1 && now.some((other) => other !== one && other.group === one.group),
    );
  }

  /**
   * The features that are chosen by the choice of one of their parts.
   * @param {Decision[]} decisions
   */
  chosenWith(decisions) {
    const selections = decisions.filter((decision) => this.#selects(decision));
    const features = selections.flatMap(({ name }) => lineageOf(this.features.get(name)));
    return new Set(features.map(({ name }) => name));
  }
}
