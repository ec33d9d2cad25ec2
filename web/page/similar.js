// Whole products to start from instead: alternatives that really differ, or the nearest units in
// stock. They are fetched only while their panel is open.

import { button, element, fill, keepingFocus } from "./dom.js";
import { visible } from "./words.js";

/** @import { Outcome } from "./outcome.js" */
/** @import { Session } from "./session.js" */
/** @import { Product } from "./types.js" */
/** @import { Wording } from "./wording.js" */

/** More would not be read. */
const mostDifferences = 6;

export class Similar {
  /** @type {Outcome | undefined} */
  #outcome;
  #kind;
  #wording;
  #session;

  /**
   * @param {"alternatives" | "inStock"} kind
   * @param {Wording} wording
   * @param {Session} session
   */
  constructor(kind, wording, session) {
    this.#kind = kind;
    this.#wording = wording;
    this.#session = session;
    this.node = element("ul", { class: "similar", "aria-label": wording.say(kind), hidden: "" });
    this.toggle = button("filter", [wording.say(kind)], () => this.#open(this.node.hidden));
    this.toggle.ariaExpanded = "false";
  }

  /** @param {Outcome} outcome */
  show(outcome) {
    const { has_stock, has_orders } = outcome.offer.model;
    this.#outcome = outcome;
    this.toggle.hidden = !(this.#kind === "inStock" ? has_stock : has_orders);
    this.#open(!this.node.hidden && !this.toggle.hidden);
  }

  /** @param {boolean} isOpen */
  #open(isOpen) {
    this.node.hidden = !isOpen;
    this.toggle.ariaExpanded = String(isOpen);
    if (isOpen && this.#outcome) void this.#fetch(this.#outcome);
  }

  /** @param {Outcome} outcome */
  async #fetch(outcome) {
    this.node.ariaBusy = "true";
    const products = await outcome[this.#kind]().catch(() => undefined);
    if (this.#outcome !== outcome) return;
    const items = products?.map((product, place) => this.#item(product, place, outcome)) ?? [];
    const nothing = this.#wording.say(products ? "noOthers" : "othersFailed");
    keepingFocus(this.node, () =>
      fill(this.node, items.length ? items : [element("li", { class: "hint" }, [nothing])]),
    );
    this.node.ariaBusy = "false";
  }

  /**
   * @param {Product} product
   * @param {number} place
   * @param {Outcome} outcome
   */
  #item({ completion = {}, price, row, changes }, place, outcome) {
    const wording = this.#wording;
    // A unit in stock is measured against the visitor's choices, and not against the suggestions.
    const words = outcome
      .differencesTo(completion)
      .filter(({ name }) => !changes || Object.hasOwn(changes, name))
      .map((decision) => wording.part(outcome.offer, decision));
    const [unit] = Object.values(row ?? {});
    const take = button("button", [wording.say("take")], () => {
      if (this.node.ariaBusy === "false") void this.#session.adopt(outcome, completion);
    });
    take.dataset.key = String(place);
    return element("li", { class: "panel" }, [
      element("b", {}, [
        unit && element("bdi", {}, [visible(unit)]),
        price !== undefined && element("span", {}, [wording.money(price)]),
      ]),
      element("p", { class: "hint", title: words.join("\n") }, [
        words.length ? wording.list(words, mostDifferences) : wording.say("asChosen"),
      ]),
      take,
    ]);
  }
}
