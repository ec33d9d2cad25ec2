// The product so far, as a quote: what it has, its discounts and its total, and then the wishes.

import { budget, isSame } from "./decisions.js";
import { button, element, fill, keepingFocus, setAttributes } from "./dom.js";
import { HostActions } from "./host_actions.js";
import { icon } from "./icons.js";
import { NumberField } from "./number_field.js";
import { isAmount, isContext } from "./offer.js";
import { visible } from "./words.js";

/** @import { Outcome } from "./outcome.js" */
/** @import { Session } from "./session.js" */
/** @import { Attribute, Field, Line } from "./types.js" */
/** @import { Wording } from "./wording.js" */

/** So many lines are drawn at a time, besides the visitor's own choices. */
const linesPerStep = 200;

/**
 * The lowest price that the decisions leave: that of the cheapest value of any open attribute.
 * @param {Outcome} outcome
 */
function lowestPrice(outcome) {
  const [, ranking = []] =
    Object.entries(outcome.answer.recommendations ?? {}).find(([name]) =>
      ["suggested", "forced"].includes(outcome.stateOf(name)),
    ) ?? [];
  const prices = ranking.flatMap(({ allowed, lowest_price }) =>
    allowed ? (lowest_price ?? []) : [],
  );
  return prices.length ? prices.reduce((a, b) => Math.min(a, b)) : undefined;
}

export class Summary {
  #progress = element("p", { class: "hint progress", role: "status" });
  #lines = element("ul", { class: "lines", tabindex: 0 });
  #wishes = element("div", { class: "wishes" });
  #total = element("b", { role: "status" });
  #cheapest = element("p", { class: "hint cheapest" });
  /** The service's, such as that an option has no price. */
  #notes = element("p", { class: "hint notes" });
  #about = element("p", { class: "hint about" });
  /** @type {Map<string, string>} Each field's last text, to show what a step changed. */
  #before = new Map();
  #needs = element("p", { class: "needs" });
  #limit = linesPerStep;
  /** @type {Outcome | undefined} */
  #outcome;
  actions = new HostActions();
  #budget;
  #badBudget;
  #prices;
  #wording;
  #session;
  #reveal;

  /**
   * @param {Wording} wording
   * @param {Session} session
   * @param {(field: Field) => void} reveal
   */
  constructor(wording, session, reveal) {
    this.#wording = wording;
    this.#session = session;
    this.#reveal = reveal;
    this.#budget = new NumberField(wording, wording.say("budget"), (value) => {
      if (value === undefined) session.drop(({ kind }) => kind === "budget");
      else if (isAmount(value)) session.add(budget(value));
      return value === undefined || isAmount(value);
    });
    this.#budget.node.placeholder = wording.say("noBudget");
    this.#badBudget = element("p", { class: "hint fault" });
    this.#lines.ariaLabel = wording.say("values");
    this.#prices = element("div", { class: "prices" }, [
      element("p", { class: "total" }, [wording.say("total"), this.#total]),
      element("label", { class: "budget" }, [wording.say("budget"), this.#budget.node]),
      this.#badBudget,
      this.#cheapest,
    ]);
    const heading = wording.say("product");
    this.node = element(
      "section",
      { class: "panel summary", part: "summary", tabindex: -1, "aria-label": heading },
      [
        element("header", {}, [element("h2", {}, [heading]), this.#progress]),
        this.#lines,
        this.#wishes,
        this.#needs,
        this.#prices,
        this.#notes,
        this.actions.node,
        this.#about,
      ],
    );
  }

  /** @param {Outcome} outcome */
  show(outcome) {
    const wording = this.#wording;
    this.#outcome = outcome;
    this.#drawLines(outcome);
    keepingFocus(this.node, () => this.#drawWishes(outcome));
    this.#progress.textContent = this.#describeProgress(outcome);

    const { price, needs, margin } = outcome.answer;
    const needed = outcome.fields.find(({ name }) => needs?.includes(name));
    const names = wording.names(outcome.offer, needs ?? [], 3);
    fill(this.#needs, [
      needed &&
        button("button", [wording.say("pricesNeed", { names })], () => this.#reveal(needed)),
    ]);
    const lowest = lowestPrice(outcome);
    this.#prices.hidden = price === undefined;
    this.#total.textContent = wording.money(price ?? 0);
    // No line is much longer than the total, so the amounts make one column.
    this.#lines.style.setProperty("--_amount", `${this.#total.textContent.length}ch`);
    this.#budget.show(outcome.budget);
    this.#badBudget.textContent = wording.say("badBudget", {
      amount: wording.number(Math.round(price ?? 0)),
    });
    this.#cheapest.textContent =
      lowest === undefined ? "" : wording.say("cheapest", { amount: wording.money(lowest) });
    this.#notes.textContent = (needed ? [] : (outcome.answer.notes ?? [])).map(visible).join("\n");
    fill(this.#about, [
      outcome.hasChances && `${wording.say("aboutChances")} `,
      outcome.hasChances &&
        margin !== undefined &&
        `${wording.say("aboutMargin", { margin: wording.percent(Math.ceil(margin * 100) / 100) })} `,
      price !== undefined && wording.say("aboutPrices"),
    ]);
  }

  /** @param {number} [count] How many more lines to draw. By default all, as for print. */
  showMore(count = Infinity) {
    this.#limit += count;
    if (this.#outcome) this.#drawLines(this.#outcome);
  }

  /**
   * A field's attributes, for each line that it has. A list with prices has a line for each item.
   * @param {Outcome} outcome
   * @param {Field} field
   * @returns {Attribute[][]}
   */
  #linesOf(outcome, field) {
    const state = outcome.stateOfField(field);
    const isOwn = state === "chosen" || state === "locked";
    if (isContext(field) && !isOwn) return [];
    const had = field.attributes.filter(({ name }) => outcome.has(name) || outcome.amountFor(name));
    if (had.some(({ name }) => outcome.amountFor(name))) return had.map((item) => [item]);
    const isWorthSaying = had.length || (!field.parent && (isOwn || state === "open"));
    return isWorthSaying ? [field.isList ? had : field.attributes] : [];
  }

  /**
   * @param {Outcome} outcome
   * @param {Field} field
   * @param {Attribute[]} attributes
   */
  #textOf(outcome, field, attributes) {
    const wording = this.#wording;
    if (field.isList) {
      const items = attributes.map(({ name }) => ({ name, value: outcome.valueFor(name) ?? "" }));
      return (
        items.map((item) => wording.part(outcome.offer, item)).join(", ") || wording.say("none")
      );
    }
    const value = outcome.valueFor(field.name);
    return value === undefined ? "–" : wording.value(attributes[0], value);
  }

  /** @param {number} amount */
  #amount(amount) {
    return element("span", { class: "amount" }, [amount !== 0 && this.#wording.money(amount)]);
  }

  /**
   * A line of the quote that no card stands for.
   * @param {Outcome} outcome
   * @param {Line} line
   */
  #otherLine({ offer }, { amount, attribute = "", value = "", rule, base }) {
    const wording = this.#wording;
    const kind = base ? "basePrice" : amount < 0 ? "discount" : "surcharge";
    const name = attribute ? wording.part(offer, { name: attribute, value }) : wording.say(kind);
    const condition = base ? undefined : rule?.replace(/^\S+\s+[-+−]?\s*[\d.,]+\s+(when\s+)?/, "");
    return element("li", { class: "line extra" }, [
      element("span", { class: "name" }, [
        name,
        condition && element("small", {}, [visible(condition.replaceAll("_", " "))]),
      ]),
      this.#amount(amount),
    ]);
  }

  /** @param {Outcome} outcome */
  #drawLines(outcome) {
    const wording = this.#wording;
    const all = outcome.fields.flatMap((field) =>
      this.#linesOf(outcome, field).map((attributes, place) => ({ field, attributes, place })),
    );
    const texts = new Map();
    const lines = all.flatMap(({ field, attributes, place }, position) => {
      const state = outcome.stateOfField({
        ...field,
        attributes: attributes.length ? attributes : field.attributes,
      });
      const amount = attributes.reduce((sum, { name }) => sum + outcome.amountFor(name), 0);
      if (position >= this.#limit && state !== "chosen" && !amount) return [];
      const [key, text] = [`${field.name} ${place}`, this.#textOf(outcome, field, attributes)];
      const parts = [
        element("span", { class: "name" }, [place === 0 && wording.field(field)]),
        element("bdi", {}, [text]),
        icon(state),
        outcome.answer.lines && this.#amount(amount),
      ];
      const line = button("line", parts, () => this.#reveal(field));
      // The cards are the keyboard's way to the same places.
      line.tabIndex = -1;
      line.title = wording.say(state);
      line.classList.toggle("changed", this.#before.size > 0 && this.#before.get(key) !== text);
      line.style.setProperty("--_depth", String(field.depth ?? 0));
      texts.set(key, text);
      return element("li", { "data-state": state }, [line]);
    });
    this.#before = texts;
    const listed = new Set(all.flatMap(({ attributes }) => attributes.map(({ name }) => name)));
    const others =
      outcome.answer.lines?.filter(({ attribute = "" }) => !listed.has(attribute)) ?? [];
    const count = Math.min(all.length - lines.length, linesPerStep);
    const more = button("link", [wording.say("showMore", { count })], () => this.showMore(count));
    const { scrollTop } = this.#lines;
    fill(this.#lines, [
      ...others.filter(({ base }) => base).map((line) => this.#otherLine(outcome, line)),
      ...lines,
      count > 0 && element("li", { class: "rest" }, [more]),
      ...others.filter(({ base }) => !base).map((line) => this.#otherLine(outcome, line)),
    ]).scrollTop = scrollTop;
  }

  /** @param {Outcome} outcome */
  #drawWishes({ offer, decisions }) {
    const chips = decisions
      .filter(({ kind }) => kind === "exclusion")
      .map((wish) => {
        const text = this.#wording.decision(offer, wish);
        const chip = button("filter", [text, icon("close")], () =>
          this.#session.drop((each) => isSame(each, wish)),
        );
        const label = this.#wording.say("remove", { wish: text });
        return setAttributes(chip, { "aria-label": label, "data-key": text });
      });
    fill(this.#wishes, chips);
  }

  /** @param {Outcome} outcome */
  #describeProgress(outcome) {
    const states = outcome.fields
      .filter((field) => !isContext(field) && outcome.applies(field))
      .map((field) => outcome.stateOfField(field))
      .filter((state) => state !== "locked");
    const open = states.filter((state) => state === "open").length;
    const chosen = states.filter((state) => state === "chosen").length;
    if (open) return this.#wording.say("stillOpen", { count: open });
    if (chosen === 0) return this.#wording.say("nothingChosen");
    const count = states.length;
    return this.#wording.say(chosen === count ? "allChosen" : "someChosen", { chosen, count });
  }
}
