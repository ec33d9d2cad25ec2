// One attribute and its options. The options are one tab stop, with the arrow keys inside it.

import { button, element, fill, icon, itemAfterKey, meter, setAttributes } from "./dom.js";
import { stateNames } from "./standings.js";
import { countOf, describe, folded, label, list, percent, shortList, visible } from "./words.js";

/** @import { Attribute, Option, Standing } from "./types.js" */

/** Longer lists start with their likeliest values alone, and can be filtered. */
const shortLength = 12;
const firstShown = 8;
const shownPerStep = 200;
/** A learnt model lists these by the alphabet. */
const sizes = ["XXS", "XS", "S", "M", "L", "XL", "XXL", "XXXL"];

/**
 * @param {Option} option
 * @param {Standing} standing
 */
function optionContent({ value, probability, ruledOutBy }, standing) {
  const causes = ruledOutBy?.map(describe);
  return [
    element("span", { class: "value" }, [
      value === standing.value && icon(standing.state),
      element("bdi", {}, [visible(value)]),
    ]),
    probability !== undefined && meter(probability),
    probability !== undefined && element("span", { class: "chance" }, [percent(probability)]),
    causes &&
      element("span", { class: "obstacle", title: list(causes) }, [
        causes.length ? `Not with ${shortList(causes, 2)}` : "Not available",
      ]),
  ];
}

export class AttributeCard {
  #status = element("p", { class: "status" });
  #reason = element("p", { class: "hint" });
  #list = element("div", { class: "options", role: "listbox", "aria-orientation": "horizontal" });
  #filter = element("input", { type: "search", placeholder: "Find a value" });
  #more = button("link", [], () => this.#showMore());
  #clear = button("link", ["Clear"], () => this.#clearChoice());
  #limit = firstShown;
  /** The page's search, folded, unless this attribute's name matches it. */
  #search = "";
  /** @type {Map<string, HTMLElement>} Kept from one answer to the next, so that focus stays. */
  #tiles = new Map();
  /** @type {Standing | undefined} */
  #standing;
  #attribute;
  #choose;

  /**
   * @param {Attribute} attribute
   * @param {(value: string | undefined) => void} choose
   */
  constructor(attribute, choose) {
    this.#attribute = attribute;
    this.#choose = choose;
    const name = label(attribute.name);
    this.#list.ariaLabel = name;
    this.#filter.ariaLabel = `Find a value of ${name}`;
    this.#clear.ariaLabel = `Clear ${name}`;
    this.#filter.addEventListener("input", () => this.#drawOptions());
    this.node = element("section", { class: "attribute", "data-name": attribute.name }, [
      element("header", {}, [
        element("h2", {}, [name]),
        element("div", { class: "standing" }, [this.#status, this.#clear]),
        this.#reason,
      ]),
      element("div", {}, [
        this.#list,
        this.#isLong() && element("div", { class: "long-list" }, [this.#filter, this.#more]),
      ]),
    ]);
  }

  /**
   * @param {Standing} standing
   * @param {string} search Folded.
   * @returns {boolean} Whether the name or a value matches the search.
   */
  show(standing, search) {
    this.#standing = standing;
    this.#search = folded(this.#attribute.name).includes(search) ? "" : search;
    this.node.dataset.state = standing.state;
    fill(this.#status, [icon(standing.state), stateNames[standing.state]]);
    this.#reason.textContent = standing.reason;
    this.#clear.hidden = standing.state !== "chosen";
    this.#drawOptions();
    return !this.#search || standing.options.some(({ value }) => folded(value).includes(search));
  }

  focus() {
    /** @type {HTMLElement | null} */ (this.#list.querySelector('[tabindex="0"]'))?.focus();
  }

  #isLong() {
    return this.#attribute.values.length > shortLength;
  }

  #showMore() {
    this.#limit = this.#more.ariaExpanded === "true" ? firstShown : this.#limit + shownPerStep;
    this.#drawOptions();
  }

  #clearChoice() {
    this.focus();
    this.#choose(undefined);
  }

  /** @param {Standing} standing */
  #shownOptions({ options, value }) {
    if (!this.#isLong()) {
      // A short list keeps one order, so that nothing moves under the pointer.
      const { values } = this.#attribute;
      const order = values.every((each) => sizes.includes(each)) ? sizes : values;
      return [...options].sort((a, b) => order.indexOf(a.value) - order.indexOf(b.value));
    }
    const wanted = folded(this.#filter.value) || this.#search;
    const found = wanted
      ? options.filter((option) => folded(option.value).includes(wanted))
      : options;
    const exact = wanted ? found.find((option) => folded(option.value) === wanted)?.value : value;
    const shown = found.filter(
      (option, place) => place < this.#limit || option.value === value || option.value === exact,
    );
    const rest = found.length - shown.length;
    this.#more.hidden = found.length <= firstShown || (rest === 0 && this.#limit === firstShown);
    this.#more.ariaExpanded = String(rest === 0);
    this.#more.textContent = rest
      ? `Show ${countOf(Math.min(rest, shownPerStep), "more value")}`
      : "Show fewer";
    return shown;
  }

  #drawOptions() {
    const standing = this.#standing;
    if (!standing) return;
    const focused = document.activeElement;
    const hadFocus = this.#list.contains(focused);
    this.#tiles = new Map(
      this.#shownOptions(standing).map((option) => [
        option.value,
        this.#drawTile(option, standing),
      ]),
    );
    const tiles = [...this.#tiles.values()];
    const { children } = this.#list;
    if (tiles.length !== children.length || tiles.some((tile, at) => tile !== children[at])) {
      fill(this.#list, tiles);
    }
    const stop =
      tiles.find((tile) => tile === focused) ?? this.#tiles.get(standing.value ?? "") ?? tiles[0];
    this.#makeTabStop(stop);
    if (hadFocus) stop?.focus({ preventScroll: true });
  }

  /** @param {HTMLElement | undefined} stop */
  #makeTabStop(stop) {
    for (const tile of this.#tiles.values()) tile.tabIndex = tile === stop ? 0 : -1;
  }

  /**
   * @param {Option} option
   * @param {Standing} standing
   */
  #drawTile(option, standing) {
    const tile = this.#tiles.get(option.value) ?? this.#newTile(option.value);
    const state =
      option.value === standing.value ? standing.state : option.ruledOutBy && "ruled-out";
    setAttributes(tile, {
      "data-state": state,
      "aria-selected": state === "chosen",
      "aria-description": option.value === standing.value ? stateNames[standing.state] : undefined,
    });
    return fill(tile, optionContent(option, standing));
  }

  /** @param {string} value */
  #newTile(value) {
    const tile = button("option", [], () => this.#choose(value));
    tile.addEventListener("keydown", (event) => {
      if (event.key === "Delete" || event.key === "Backspace") this.#choose(undefined);
      const next = itemAfterKey(event, [...this.#tiles.values()], tile);
      if (!next) return;
      this.#makeTabStop(next);
      next.focus();
    });
    return setAttributes(tile, { role: "option", "data-value": value });
  }
}
