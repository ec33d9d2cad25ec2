// The cards, with their search and filters. A large model's cards come a page at a time.

import { AttributeCard } from "./attribute_card.js";
import { arrange, button, element, fill, keepingFocus } from "./dom.js";
import { Effects } from "./effects.js";
import { icon } from "./icons.js";
import { search } from "./search.js";
import { visible } from "./words.js";

/** @import { Outcome } from "./outcome.js" */
/** @import { Session } from "./session.js" */
/** @import { Standings } from "./standings.js" */
/** @import { Field, State } from "./types.js" */
/** @import { Wording } from "./wording.js" */

const cardsPerPage = 40;
/** In a large model, each new set of cards is a question to the service. */
const typingMilliseconds = 200;
/** @type {State[]} */
const filterStates = ["chosen", "suggested", "forced", "open", "absent"];

export class CardList {
  /** @type {Map<Field, AttributeCard>} Those on this page, in their order. */
  #cards = new Map();
  /** @type {Standings | undefined} */
  #standings;
  /** @type {State | undefined} */
  #onlyState;
  /** @type {Field | undefined} Asked for by name, and so shown though it may not apply. */
  #revealed;
  #page = 0;
  #typing = 0;
  #effects = new Effects();
  #panel = element("div", { class: "panel cards" });
  #place = element("span", { class: "hint", role: "status" });
  #filters = filterStates.map((state) => ({
    state,
    node: button("filter", [], () => {
      this.#onlyState = this.#onlyState === state ? undefined : state;
      this.#turnTo(0);
    }),
  }));
  #noMatch;
  #turners;
  #pager;
  #wording;
  #session;

  /**
   * @param {Wording} wording
   * @param {Session} session
   */
  constructor(wording, session) {
    this.#wording = wording;
    this.#session = session;
    this.search = element("input", {
      type: "search",
      placeholder: wording.say("search"),
      "aria-label": wording.say("search"),
      "aria-keyshortcuts": "/",
      autocomplete: "off",
    });
    this.search.addEventListener("input", () => {
      clearTimeout(this.#typing);
      if (!session.offer?.isLarge) this.#find();
      else this.#typing = setTimeout(() => this.#find(), typingMilliseconds);
    });
    this.search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.#find();
      this.#cards.values().next().value?.focus();
    });
    // A browser leaves a focused control where it is if that is in the window, even under a bar.
    this.#panel.addEventListener("keyup", ({ key, target }) => {
      if (!/^(Tab|Arrow|Home|End)/.test(key)) return;
      /** @type {Element} */ (target).scrollIntoView({ block: "nearest" });
    });
    this.filters = element(
      "div",
      { class: "filters", role: "group", "aria-label": wording.say("showOnly") },
      this.#filters.map(({ node }) => node),
    );
    this.#noMatch = element("p", { class: "empty" }, [wording.say("noMatch")]);
    this.#turners = [-1, 1].map((way) =>
      button("button", [wording.say(way < 0 ? "previousPage" : "nextPage")], () => {
        this.#turnTo(this.#page + way);
        this.#goTo(this.#cards.values().next().value);
      }),
    );
    this.#pager = element("div", { class: "pager" }, [
      this.#turners[0],
      this.#place,
      this.#turners[1],
    ]);
    this.node = element("div", {}, [this.#panel, this.#noMatch, this.#pager]);
  }

  /** @param {Standings} standings */
  show(standings) {
    this.#standings = standings;
    this.#draw();
  }

  /** Ends the search, the filter and any ruling out. */
  showAll() {
    this.search.value = "";
    this.#revealed = undefined;
    this.#find();
  }

  /** @param {Field} field */
  reveal(field) {
    const outcome = this.#standings?.outcome;
    if (outcome && (!this.#cards.has(field) || this.search.value)) {
      this.search.value = "";
      this.#onlyState = undefined;
      this.#revealed = field;
      const place = outcome.fields.filter((each) => this.#isListed(each, outcome)).indexOf(field);
      this.#turnTo(Math.floor(place / cardsPerPage));
    }
    this.#goTo(this.#cards.get(field));
  }

  /** A search covers every card, and its best match stands right under the box. */
  #find() {
    this.#onlyState = undefined;
    for (const card of this.#cards.values()) card.stopRulingOut();
    this.#turnTo(0);
    const top = this.node.parentElement;
    const { bottom } = this.search.getBoundingClientRect();
    if (this.node.getBoundingClientRect().top < bottom) top?.scrollIntoView({ block: "start" });
  }

  /**
   * @param {Field} field
   * @param {Outcome} outcome
   */
  #isListed(field, outcome) {
    const state = this.#onlyState;
    if (state && outcome.stateOfField(field) !== state) return false;
    const isAskedFor = state === "absent" || field === this.#revealed;
    return isAskedFor || this.search.value.trim() !== "" || outcome.applies(field);
  }

  /** @param {AttributeCard | undefined} card */
  #goTo(card) {
    card?.node.scrollIntoView({ block: "center" });
    card?.focus();
  }

  /** @param {number} page */
  #turnTo(page) {
    clearTimeout(this.#typing);
    this.#page = page;
    this.#draw();
  }

  #draw() {
    const standings = this.#standings;
    if (!standings) return;
    const { outcome } = standings;
    // The card in use stays, even if its new state is not the one asked for.
    const inUse = [...this.#cards.values()].find(({ node }) => node.matches(":focus-within"));
    const found = search(outcome.fields, this.search.value).filter(
      ({ field }) =>
        this.#isListed(field, outcome) || (!field.parent && field.name === inUse?.field.name),
    );
    const shown = this.#turnPage(found, outcome.offer.hasPages ? cardsPerPage : found.length);
    const next = outcome.nextField;
    keepingFocus(this.#panel, () => {
      this.#cards = new Map(shown.map(({ field }) => [field, this.#cardOf(field)]));
      for (const { field, ids } of shown)
        this.#cards.get(field)?.show(standings, ids, field === next);
      arrange(this.#panel, this.#nodesWithHeadings());
    });
    this.node.classList.toggle("searching", this.search.value !== "");
    this.#panel.hidden = found.length === 0;
    this.#noMatch.hidden = found.length > 0;
    this.#drawFilters(standings);
    this.#effects.watch([...this.#cards.values()], outcome);
    this.#session.view(shown.map(({ field }) => field));
  }

  /** @param {Field} field */
  #cardOf(field) {
    const onDraw = () => void this.#effects.update();
    return this.#cards.get(field) ?? new AttributeCard(field, this.#wording, this.#session, onDraw);
  }

  /**
   * @template T
   * @param {T[]} found
   * @param {number} size
   */
  #turnPage(found, size) {
    const pages = Math.ceil(found.length / size) || 1;
    this.#page = Math.min(this.#page, pages - 1);
    const first = this.#page * size;
    const shown = found.slice(first, first + size);
    const place = { first: first + 1, last: first + shown.length, count: found.length };
    this.#place.textContent = this.#wording.say("page", place);
    this.#turners[0].disabled = this.#page === 0;
    this.#turners[1].disabled = this.#page === pages - 1;
    this.#pager.hidden = pages === 1;
    return shown;
  }

  /** The results of a search are in no group's order. */
  #nodesWithHeadings() {
    let last = "";
    return [...this.#cards.values()].flatMap(({ field, node }) => {
      const group = this.search.value.trim() ? "" : field.group;
      if (group === last) return [node];
      last = group;
      return [element(group ? "h2" : "div", { class: "group" }, [visible(group)]), node];
    });
  }

  /** @param {Standings} standings */
  #drawFilters({ outcome }) {
    const states = outcome.fields
      .filter((field) => !field.parent || outcome.applies(field))
      .map((field) => outcome.stateOfField(field));
    for (const { state, node } of this.#filters) {
      const count = states.filter((each) => each === state).length;
      // Of a large model, only the cards in view are known to be required or merely suggested.
      const isKnown = !outcome.offer.isLarge || state === "chosen" || state === "open";
      node.hidden = !isKnown || (count === 0 && state !== this.#onlyState);
      node.dataset.state = state;
      node.ariaPressed = String(state === this.#onlyState);
      fill(node, [
        icon(state),
        this.#wording.say(state),
        element("b", {}, [this.#wording.count(count)]),
      ]);
    }
  }
}
