// The tiles of one card. They are one tab stop, with the arrow keys inside it.

import {
  arrange,
  button,
  element,
  fill,
  itemAfterKey,
  meter,
  picture,
  setAttributes,
} from "./dom.js";
import { icon } from "./icons.js";
import { isContext } from "./offer.js";
import { visible } from "./words.js";

/** @import { Outcome } from "./outcome.js" */
/** @import { Field, Option } from "./types.js" */
/** @import { Wording } from "./wording.js" */

/**
 * @typedef {object} Actions
 * @property {(option: Option) => void} pick
 * @property {(option: Option) => void} clear
 */

/** A tooltip names this many of the values that a click would change. */
const mostNamed = 8;

export class OptionList {
  /** @type {Map<string, { node: HTMLElement, text: HTMLElement, option: Option }>} */
  #tiles = new Map();
  /** @type {Map<string, HTMLElement>} */
  #groups = new Map();
  #isMultiple;
  #isPriced;
  #wording;
  #actions;

  /**
   * @param {string} name
   * @param {Field} field
   * @param {Wording} wording
   * @param {Actions} actions
   */
  constructor(name, field, wording, actions) {
    const isMultiple = Boolean(field.isList && !field.isSingle);
    this.#isMultiple = isMultiple;
    this.#isPriced = !isContext(field);
    this.#wording = wording;
    this.#actions = actions;
    this.node = element("div", {
      class: "options",
      role: isMultiple ? "group" : "listbox",
      "aria-orientation": isMultiple ? undefined : "horizontal",
      "aria-label": name,
    });
  }

  get options() {
    return [...this.#tiles.values()].map(({ option }) => option);
  }

  focus() {
    this.#nodes()
      .find((node) => node.tabIndex === 0)
      ?.focus();
  }

  /**
   * Tiles are kept from one answer to the next, so that focus stays.
   * @param {Option[]} options
   * @param {Outcome} outcome
   * @param {boolean} areMatches Of a search: they keep their order, and the first is the tab stop.
   */
  show(options, outcome, areMatches) {
    const groups = Map.groupBy(options, ({ group }) => (areMatches ? "" : (group ?? "")));
    const ordered = [...groups.values()].flat();
    this.#tiles = new Map(ordered.map((option) => [option.id, this.#drawTile(option, outcome)]));
    /** @param {Option} option */
    const nodeOf = ({ id }) => /** @type {HTMLElement} */ (this.#tiles.get(id)?.node);
    arrange(
      this.node,
      [...groups].flatMap(([name, members]) =>
        name ? [this.#group(name, members.map(nodeOf))] : members.map(nodeOf),
      ),
    );
    this.node.hidden = options.length === 0;
    const current = areMatches || this.#isMultiple ? undefined : options.find(({ isOn }) => isOn);
    const nodes = this.#nodes();
    this.#makeTabStop(
      nodes.find((node) => node.matches(":focus")) ?? (current ? nodeOf(current) : nodes[0]),
    );
  }

  #nodes() {
    return [...this.#tiles.values()].map(({ node }) => node);
  }

  /** @param {HTMLElement | undefined} stop */
  #makeTabStop(stop) {
    for (const node of this.#nodes()) node.tabIndex = node === stop ? 0 : -1;
  }

  /**
   * @param {string} name
   * @param {HTMLElement[]} tiles
   */
  #group(name, tiles) {
    const group =
      this.#groups.get(name) ??
      element("div", { class: "options", role: "group", "aria-label": visible(name) }, [
        element("span", { class: "hint caption", "aria-hidden": true }, [visible(name)]),
      ]);
    this.#groups.set(name, group);
    arrange(group, [group.children[0], ...tiles]);
    return group;
  }

  /**
   * @param {Option} option
   * @param {Outcome} outcome
   */
  #drawTile(option, outcome) {
    const { node, text } = this.#tiles.get(option.id) ?? this.#newTile(option);
    const { state, isOn, probability, obstacle } = option;
    const wording = this.#wording;
    const mark = state === "ruled-out" || (state === "locked" && !isOn) ? undefined : state;
    const effect = isOn ? undefined : outcome.effectOf(option.target);
    const price = option.price ?? effect?.price;
    const [required, suggested] = [
      isOn ? [] : outcome.requiredBy(option.target),
      effect?.suggested,
    ].map((parts = []) => parts.map((part) => wording.part(outcome.offer, part)));
    const brings =
      required.length > 0 &&
      wording.say((effect?.requiredPrice ?? 0) > 0 ? "requiresFor" : "requires", {
        amount: wording.money(effect?.requiredPrice ?? 0),
        choices: wording.list(required, mostNamed),
      });
    const suggests =
      suggested.length > 0 &&
      wording.say("alsoSuggests", { choices: wording.list(suggested, mostNamed) });
    const isPriced = this.#isPriced && outcome.answer.price !== undefined && !obstacle;
    setAttributes(node, {
      title: [brings, suggests].filter(Boolean).join("\n") || undefined,
      "data-state": state,
      "aria-selected": this.#isMultiple ? undefined : state === "chosen",
      "aria-checked": this.#isMultiple ? isOn : undefined,
      "aria-disabled": state === "locked" || undefined,
      "aria-description": mark && mark !== "excluded" ? wording.say(mark) : undefined,
    });
    fill(text, [
      element("span", { class: "value" }, [
        this.#isMultiple && element("span", { class: "box" }, [isOn && icon("chosen")]),
        mark && !(this.#isMultiple && mark === "chosen") && icon(mark),
        element("bdi", {}, [option.text]),
      ]),
      isPriced && element("b", { class: "price" }, [price ? wording.money(price) : undefined]),
      isPriced &&
        element("span", { class: "suggests" }, [
          suggests && icon("suggested"),
          suggests && wording.count(suggested.length),
        ]),
      isPriced && element("span", { class: "brings" }, [brings]),
      probability !== undefined && meter(probability),
      probability !== undefined &&
        element("span", { class: "chance" }, [wording.percent(probability)]),
      obstacle && element("span", { class: "obstacle" }, [obstacle]),
    ]);
    return { node, text, option };
  }

  /** @param {Option} option */
  #newTile({ id, image }) {
    /** @param {keyof Actions} action */
    const act = (action) => {
      const option = this.#tiles.get(id)?.option;
      if (option && option.state !== "locked") this.#actions[action](option);
    };
    const text = element("span", { class: "facts" });
    const node = button("option", [image && picture(image), text], () => act("pick"));
    node.addEventListener("keydown", (event) => {
      if (event.key === "Delete" || event.key === "Backspace") act("clear");
      const next = itemAfterKey(event, this.#nodes(), node);
      if (!next) return;
      this.#makeTabStop(next);
      next.focus();
    });
    const role = this.#isMultiple ? "checkbox" : "option";
    return { node: setAttributes(node, { role, "data-value": id, "data-key": `=${id}` }), text };
  }
}
