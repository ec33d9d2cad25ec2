// The net as a picture, beside the rules of the selected attribute.

import { byId, element, fill, itemAfterKey } from "./dom.js";
import { drawRing } from "./ring.js";
import { neighbourList, ruleList } from "./rule_list.js";
import { countOf, label } from "./words.js";

/** @import { Attribute, Model, Standing } from "./types.js" */

/** More names than this cannot be read on one ring. */
const mostNodes = 120;

/**
 * Parents before their children, as far as cycles allow, so that arrows run clockwise.
 * @param {Attribute[]} attributes
 */
function parentsFirst(attributes) {
  const waiting = new Map(attributes.map((attribute) => [attribute.name, attribute]));
  /** @type {Attribute[]} */
  const ordered = [];
  /** @param {string} name */
  const place = (name) => {
    const attribute = waiting.get(name);
    if (!attribute) return;
    waiting.delete(name);
    attribute.parents.forEach(place);
    ordered.push(attribute);
  };
  for (const { name } of attributes) place(name);
  return ordered;
}

export class NetView {
  /** @type {Attribute[]} */
  #attributes = [];
  /** @type {Attribute[]} */
  #ringOrder = [];
  /** @type {Standing[]} */
  #standings = [];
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
  setModel({ attributes }) {
    this.#attributes = attributes;
    this.#ringOrder = parentsFirst(attributes);
    this.#showsWhole = attributes.length <= Math.min(mostNodes, innerWidth / 10);
    byId("show-whole").hidden = attributes.length > mostNodes;
    fill(
      this.#picker,
      attributes.map(({ name }) => element("option", {}, [label(name)])),
    );
    // An attribute with both parents and children shows best what the picture means.
    const parents = new Set(attributes.flatMap((attribute) => attribute.parents));
    const inner = attributes.findIndex((each) => each.parents.length && parents.has(each.name));
    this.#picker.selectedIndex = Math.max(inner, 0);
  }

  /** @param {Standing[]} standings */
  show(standings) {
    this.#standings = standings;
    this.draw();
  }

  draw() {
    const near = this.#neighbourhood();
    if (!near) return;
    this.#drawGraph();
    /** @param {Attribute} attribute */
    const follow = (attribute) => {
      this.#select(attribute);
      this.#picker.focus();
    };
    fill(byId("rules"), [
      neighbourList("parent", near.parents, follow),
      neighbourList("child", near.children, follow),
      ruleList(near.selected, this.#standings),
    ]);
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
      : `${label(near.selected.name)} and its neighbours: ${drawn.length} of ${total}.`;
    byId("show-whole").ariaPressed = String(this.#showsWhole);
    byId("show-near").ariaPressed = String(!this.#showsWhole);
  }
}
