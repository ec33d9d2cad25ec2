// The net as a picture, beside the rules of the selected attribute.

import { byId, element, fill, itemAfterKey } from "./dom.js";
import { own } from "./offer.js";
import { drawRing } from "./ring.js";
import { neighbourList, ruleList } from "./rule_list.js";
import { countOf, titleOfAttribute } from "./words.js";

/** @import { Answer, Model, RuledAttribute as Attribute, Values } from "./types.js" */

/** More names than this cannot be read on one ring. */
const mostNodes = 120;

/** @type {Record<string, string>} */
const aboutKind = {
  "cp-net": "This is a CP-net: each rule ranks all the values.",
  "lp-tree":
    "This is an LP-tree. Shown here is the CO-net that gives the same best products, without the tree's order of importance.",
};

/**
 * Parents before their children, as far as cycles allow, so that arrows run clockwise.
 * @param {Attribute[]} attributes
 */
function parentsFirst(attributes) {
  const waiting = new Map(attributes.map((attribute) => [attribute.name, attribute]));
  /** @type {Attribute[]} */
  const ordered = [];
  // A stack of its own, since a chain of parents can be longer than the call stack is deep.
  const stack = attributes.toReversed().map((attribute) => ({ attribute, isReady: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { attribute, isReady } = top;
    if (isReady) ordered.push(attribute);
    if (isReady || !waiting.delete(attribute.name)) continue;
    const parents = attribute.parents.toReversed().flatMap((name) => waiting.get(name) ?? []);
    stack.push({ attribute, isReady: true });
    for (const parent of parents) stack.push({ attribute: parent, isReady: false });
  }
  return ordered;
}

export class NetView {
  /** @type {Attribute[]} */
  #attributes = [];
  /** @type {Attribute[]} */
  #ringOrder = [];
  /** @type {Values} */
  #product = {};
  /** @type {Promise<Answer> | undefined} Says which rules fit the product. */
  #reasons;
  /** @type {Model | undefined} Not yet drawn: most visitors never open this view. */
  #newModel;
  /** @type {string | undefined} */
  #drawnName;
  #showsWhole = true;
  #picker = /** @type {HTMLSelectElement} */ (byId("inspected"));

  constructor() {
    this.#picker.addEventListener("change", () => this.draw());
    addEventListener("resize", () => this.#drawGraph());
    for (const id of ["show-whole", "show-near"]) {
      byId(id).addEventListener("click", () => {
        this.#showsWhole = id === "show-whole";
        this.draw();
      });
    }
  }

  /** @param {Model} model */
  setModel(model) {
    this.#newModel = model;
  }

  /** @param {Model} model */
  #takeModel(model) {
    const attributes = model.attributes.map((each) => ({ parents: [], rules: [], ...each }));
    byId("about-kind").textContent = aboutKind[model.kind] ?? "";
    this.#newModel = undefined;
    this.#attributes = attributes;
    this.#ringOrder = parentsFirst(attributes);
    this.#showsWhole = attributes.length <= Math.min(mostNodes, innerWidth / 10);
    byId("show-whole").hidden = attributes.length > mostNodes;
    fill(
      this.#picker,
      attributes.map((attribute) => element("option", {}, [titleOfAttribute(attribute)])),
    );
    // An attribute with both parents and children shows best what the picture means.
    const parents = new Set(attributes.flatMap((attribute) => attribute.parents));
    const inner = attributes.findIndex((each) => each.parents.length && parents.has(each.name));
    const same = attributes.findIndex(({ name }) => name === this.#drawnName);
    this.#picker.selectedIndex = same >= 0 ? same : Math.max(inner, 0);
  }

  /** @param {Values} product */
  show(product) {
    this.#product = product;
    this.#reasons = undefined;
    this.draw();
  }

  draw() {
    if (this.#newModel && !byId("net").hidden) this.#takeModel(this.#newModel);
    const near = this.#neighbourhood();
    if (!near) return;
    this.#drawGraph();
    /** @param {Attribute} attribute */
    const follow = (attribute) => {
      this.#select(attribute);
      this.#picker.focus();
    };
    const list = ruleList(near.selected, this.#attributes);
    fill(byId("rules"), [
      neighbourList("parent", near.parents, follow),
      neighbourList("child", near.children, follow),
      list.node,
    ]);
    if (near.selected.name !== this.#drawnName) byId("rules").scrollTop = 0;
    const { name } = near.selected;
    this.#drawnName = name;
    const body = JSON.stringify({ choices: this.#product, why: true });
    this.#reasons ??= fetch("v1/complete", { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({}));
    void this.#reasons.then(({ why }) => {
      const rule = own(why, name)?.rule;
      if (rule && list.node.isConnected) list.mark(rule - 1, own(this.#product, name));
    });
  }

  /** Undefined while there is nothing to draw. */
  #neighbourhood() {
    const selected = this.#attributes[this.#picker.selectedIndex];
    if (!selected || byId("net").hidden) return undefined;
    return {
      selected,
      parents: this.#ringOrder.filter(({ name }) => selected.parents.includes(name)),
      children: this.#ringOrder.filter(({ parents }) => parents.includes(selected.name)),
    };
  }

  /** @param {Attribute} attribute */
  #select(attribute) {
    this.#picker.selectedIndex = this.#attributes.indexOf(attribute);
    this.draw();
  }

  #drawGraph() {
    const near = this.#neighbourhood();
    if (!near) return;
    const wanted = this.#showsWhole
      ? this.#ringOrder
      : [...new Set([near.selected, ...near.children, ...near.parents])];
    const drawn = wanted.slice(0, mostNodes);
    const graph = byId("graph");
    const { picture, nodes } = drawRing(drawn, near.selected, graph.clientWidth);
    for (const [attribute, node] of nodes) {
      node.addEventListener("click", () => this.#select(attribute));
      node.addEventListener("keydown", (event) => {
        const next = itemAfterKey(event, drawn, attribute);
        if (next) this.#select(next);
      });
    }
    const hadFocus = graph.contains(document.activeElement);
    fill(graph, [picture]);
    if (hadFocus) nodes.get(near.selected)?.focus({ preventScroll: true });

    const total = countOf(this.#attributes.length, "attribute");
    const edges = this.#attributes.reduce((sum, { parents }) => sum + parents.length, 0);
    byId("graph-caption").textContent = this.#showsWhole
      ? `${total} and ${countOf(edges, "link")}. Select one to see its rules.`
      : `${titleOfAttribute(near.selected)} and its neighbours: ${drawn.length} of ${total}.`;
    byId("show-whole").ariaPressed = String(this.#showsWhole);
    byId("show-near").ariaPressed = String(!this.#showsWhole);
  }
}
