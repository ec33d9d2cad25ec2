// The list of attributes with its search and filters, and the summary beside it.

import { AttributeCard } from "./attribute_card.js";
import { button, byId, element, fill, icon } from "./dom.js";
import { stateNames } from "./standings.js";
import { countOf, folded, label, visible } from "./words.js";

/** @import { Model, Standing, State } from "./types.js" */

export class ConfigureView {
  /** @type {AttributeCard[]} */
  #cards = [];
  /** @type {Standing[]} */
  #standings = [];
  /** @type {State | undefined} */
  #onlyState;
  #search = /** @type {HTMLInputElement} */ (byId("search"));
  #filters = /** @type {State[]} */ (Object.keys(stateNames)).map((state) => ({
    state,
    node: button("filter", [], () => {
      this.#onlyState = this.#onlyState === state ? undefined : state;
      this.#drawCards();
    }),
  }));
  #choose;

  /** @param {(name: string, value: string | undefined) => void} choose */
  constructor(choose) {
    this.#choose = choose;
    fill(
      byId("filters"),
      this.#filters.map(({ node }) => node),
    );
    this.#search.addEventListener("input", () => this.#drawCards());
    this.#search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.#cards.find((card) => !card.node.hidden)?.focus();
    });
  }

  /** @param {Model} model */
  setModel(model) {
    this.#standings = [];
    byId("about-chances").hidden = model.method !== "best";
    this.#cards = model.attributes.map(
      (attribute) => new AttributeCard(attribute, (value) => this.#choose(attribute.name, value)),
    );
  }

  /** @param {Standing[]} standings */
  show(standings) {
    const before = this.#standings;
    this.#standings = standings;
    this.#drawCards();
    if (!before.length)
      fill(
        byId("attributes"),
        this.#cards.map((card) => card.node),
      );
    this.#drawSummary(before);
  }

  /** @param {State} state */
  #count(state) {
    return this.#standings.filter((standing) => standing.state === state).length;
  }

  #drawCards() {
    const search = folded(this.#search.value);
    this.#standings.forEach((standing, place) => {
      const card = this.#cards[place];
      const matches = card.show(standing, search);
      // The attribute in use stays, even if its new state is not the one asked for.
      const isWanted =
        !this.#onlyState ||
        standing.state === this.#onlyState ||
        card.node.matches(":focus-within");
      card.node.hidden = !matches || !isWanted;
    });
    byId("no-match").hidden = this.#cards.some((card) => !card.node.hidden);
    for (const { state, node } of this.#filters) {
      const count = this.#count(state);
      node.hidden = count === 0 && state !== this.#onlyState;
      node.dataset.state = state;
      node.ariaPressed = String(state === this.#onlyState);
      fill(node, [icon(state), stateNames[state], element("b", {}, [String(count)])]);
    }
  }

  /** @param {Standing[]} before */
  #drawSummary(before) {
    const lines = this.#standings.map(({ attribute, state, value }, place) => {
      const line = button(
        "line",
        [
          element("span", { class: "name" }, [label(attribute.name)]),
          element("bdi", {}, [value === undefined ? "–" : visible(value)]),
          icon(state),
        ],
        () => this.#reveal(this.#cards[place]),
      );
      // The list of attributes is the keyboard's way to the same places.
      line.tabIndex = -1;
      line.title = stateNames[state];
      line.classList.toggle("changed", before.length > 0 && before[place].value !== value);
      return element("li", { "data-state": state }, [line]);
    });
    const { scrollTop } = byId("product");
    fill(byId("product"), lines).scrollTop = scrollTop;
    byId("progress").textContent = this.#describeProgress();
  }

  #describeProgress() {
    const total = this.#standings.length;
    const chosen = this.#count("chosen");
    if (this.#count("open")) return `${countOf(this.#count("open"), "value")} still open.`;
    if (chosen === 0) return "Choose anything, in any order. The rest follows.";
    return chosen === total
      ? "You chose every value."
      : `You chose ${chosen} of ${total}. The rest is filled in to match.`;
  }

  /** @param {AttributeCard} card */
  #reveal(card) {
    if (card.node.hidden) {
      this.#search.value = "";
      this.#onlyState = undefined;
      this.#drawCards();
    }
    card.node.scrollIntoView({ block: "center" });
    card.focus();
  }
}
