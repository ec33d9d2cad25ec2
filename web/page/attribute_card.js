// One field: its name, where it stands, and the controls that choose or rule out its values.

import { choice, exclusion, isSame } from "./decisions.js";
import { button, element, fill, keepingFocus, picture, setAttributes } from "./dom.js";
import { icon } from "./icons.js";
import { Measurement } from "./measurement.js";
import { isContext } from "./offer.js";
import { OptionList } from "./option_list.js";
import { search } from "./search.js";
import { lineageOf } from "./tree.js";

/** @import { Session } from "./session.js" */
/** @import { Standings } from "./standings.js" */
/** @import { Decision, Field, Option } from "./types.js" */
/** @import { Wording } from "./wording.js" */

/** Longer lists start with their likeliest values alone, and can be filtered. */
const shortLength = 12;
const firstShown = 8;
const shownPerStep = 200;
/** A number has its field, and needs few tiles. */
const numbersShown = 4;
const mostIndents = 3;
/** A learnt model lists these by the alphabet. */
const sizes = ["XXS", "XS", "S", "M", "L", "XL", "XXL", "XXXL"];

export class AttributeCard {
  #status = element("p", { class: "status" });
  #reason = element("p", { class: "hint" });
  #filter = element("input", { type: "search", "data-key": "filter" });
  #more = button("link", [], () => this.#showMore());
  #clear = button("link", [], () => this.#clearField());
  #ruleOut = button("link", [], () => this.#toggleRulingOut());
  #longList = element("div", { class: "long-list" }, [this.#filter, this.#more]);
  #isRulingOut = false;
  #limit = firstShown;
  /** @type {string[] | undefined} The options that the page's search found. */
  #matches;
  /** @type {Standings | undefined} */
  #standings;
  /** @type {Measurement | undefined} */
  #measurement;
  #tag;
  #noValue;
  #list;
  #wording;
  #session;
  #onDraw;

  /**
   * @param {Field} field
   * @param {Wording} wording
   * @param {Session} session
   * @param {() => void} onDraw Other tiles may be in view now.
   */
  constructor(field, wording, session, onDraw) {
    this.field = field;
    this.#wording = wording;
    this.#session = session;
    this.#onDraw = onDraw;
    const name = wording.field(field);
    const [attribute] = field.attributes;
    this.#list = new OptionList(name, field, wording, {
      pick: (option) => this.#pick(option),
      clear: ({ target }) => session.drop((each) => this.#isAbout(each, target.name)),
    });
    if (attribute.kind === "number") {
      this.#measurement = new Measurement(attribute, name, wording, (value) =>
        value === undefined ? this.#clearField() : session.add(choice(attribute.name, value)),
      );
    }
    this.#filter.placeholder = wording.say("findValue");
    this.#filter.ariaLabel = wording.say("findValueOf", { name });
    this.#filter.addEventListener("input", () => this.draw());
    this.#filter.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.#list.focus();
    });
    fill(this.#clear, [wording.say("clear")]).ariaLabel = wording.say("clearField", { name });
    this.#tag = element("span", { class: "tag" }, [wording.say("nextQuestion")]);
    this.#noValue = element("p", { class: "hint" }, [wording.say("noValue")]);
    this.node = element(
      "section",
      {
        class: "attribute",
        "data-name": field.name,
        "data-depth": Math.min(field.depth ?? 0, mostIndents) || undefined,
      },
      [
        element("header", {}, [
          element("h2", {}, [name]),
          this.#status,
          element("div", { class: "tools" }, [this.#clear, this.#ruleOut]),
          this.#reason,
          this.#tag,
          !field.isList && attribute.image && picture(attribute.image),
        ]),
        element("div", {}, [
          this.#measurement?.node,
          this.#list.node,
          this.#noValue,
          this.#longList,
        ]),
      ],
    );
  }

  /** What a click on each of the tiles in view would add to the product. */
  get targets() {
    return (isContext(this.field) ? [] : this.#list.options)
      .filter(({ isOn, obstacle, state }) => !obstacle && state !== "locked" && !isOn)
      .map(({ target }) => target);
  }

  /**
   * @param {Standings} standings
   * @param {string[] | undefined} matches
   * @param {boolean} isNext
   */
  show(standings, matches, isNext) {
    this.#standings = standings;
    this.#matches = matches;
    this.#tag.hidden = !isNext;
    this.#measurement?.show(standings.outcome.valueFor(this.field.name));
    this.draw();
  }

  focus() {
    if (this.#measurement && !this.#measurement.node.hidden && !this.#matches)
      this.#measurement.focus();
    else this.#list.focus();
  }

  draw() {
    const standings = this.#standings;
    if (!standings) return;
    const { outcome } = standings;
    const wording = this.#wording;
    const state = outcome.stateOfField(this.field);
    const options = standings.optionsOf(this.field);
    const canRuleOut =
      !this.field.isList && !this.#measurement && !isContext(this.field) && options.length > 2;
    this.node.dataset.state = state;
    this.node.classList.toggle("ruling-out", this.#isRulingOut);
    fill(this.#status, [icon(state), wording.say(state)]);
    this.#reason.textContent = this.#isRulingOut
      ? wording.say("aboutRulingOut")
      : standings.reasonOf(this.field);
    this.#clear.hidden = !outcome.decisions.some((decision) => this.#concerns(decision));
    this.#ruleOut.hidden =
      !this.#isRulingOut && (!canRuleOut || (state !== "suggested" && state !== "open"));
    setAttributes(fill(this.#ruleOut, [wording.say(this.#isRulingOut ? "done" : "ruleOut")]), {
      "aria-label": this.#isRulingOut
        ? undefined
        : wording.say("ruleOutField", { name: wording.field(this.field) }),
    });
    if (this.#measurement) this.#measurement.node.hidden = state === "locked";

    const [found] = search([this.field], this.#filter.value);
    const matches = this.#filter.value.trim() ? (found ? found.ids : []) : this.#matches;
    const shown = this.#shownOptions(options, matches);
    this.#noValue.hidden = shown.length > 0 || !matches;
    keepingFocus(this.#list.node, () => this.#list.show(shown, outcome, matches !== undefined));
    this.#onDraw();
  }

  /** @param {Decision} decision */
  #concerns(decision) {
    return this.field.attributes.some(({ name }) => this.#isAbout(decision, name));
  }

  /**
   * A choice of a feature's part is one of the feature too.
   * @param {Decision} decision
   * @param {string} name
   */
  #isAbout(decision, name) {
    const wholes = lineageOf(this.#session.offer?.tree.features.get(decision.name));
    const isNamed = decision.name === name || wholes.some((feature) => feature.name === name);
    return decision.kind !== "budget" && isNamed;
  }

  stopRulingOut() {
    this.#isRulingOut = false;
  }

  /** @param {Option} option */
  #pick({ target, state }) {
    const unwanted = exclusion(target.name, target.value);
    if (!this.#isRulingOut) this.#session.add(target);
    else if (state === "excluded") this.#session.drop((each) => isSame(each, unwanted));
    else this.#session.add(unwanted);
  }

  #toggleRulingOut() {
    this.#isRulingOut = !this.#isRulingOut;
    this.draw();
    if (this.#ruleOut.hidden) this.focus();
  }

  #showMore() {
    this.#limit = this.#more.ariaExpanded === "true" ? firstShown : this.#limit + shownPerStep;
    this.draw();
  }

  #clearField() {
    if (this.#clear.matches(":focus")) this.#list.focus();
    this.#session.drop((decision) => this.#concerns(decision));
  }

  /**
   * @param {Option[]} options
   * @param {string[] | undefined} matches
   */
  #shownOptions(options, matches) {
    const byId = new Map(options.map((option) => [option.id, option]));
    /** @param {string[]} ids */
    const inOrder = (ids) => ids.flatMap((id) => byId.get(id) ?? []);
    const found = matches ? inOrder(matches) : options;
    this.#longList.hidden = options.length <= shortLength || Boolean(this.#measurement);
    if (this.#measurement) {
      const offered = found.filter(({ obstacle }) => !obstacle);
      const shown = offered.filter(({ isOn }, place) => isOn || place < numbersShown);
      return matches ? found.slice(0, numbersShown) : shown.sort((a, b) => +a.id - +b.id);
    }
    if (options.length <= shortLength) {
      if (matches || this.field.isList) return found;
      // A short list keeps one order, so that nothing moves under the pointer.
      const [{ values }] = this.field.attributes;
      return inOrder(values.every((value) => sizes.includes(value)) ? sizes : values);
    }
    const shown = found.filter(
      ({ isOn, state }, place) => place < this.#limit || isOn || state === "excluded",
    );
    const rest = found.length - shown.length;
    this.#more.hidden = found.length <= firstShown || (rest === 0 && this.#limit === firstShown);
    this.#more.ariaExpanded = String(rest === 0);
    this.#more.textContent = rest
      ? this.#wording.say("showMore", { count: Math.min(rest, shownPerStep) })
      : this.#wording.say("showFewer");
    return shown;
  }
}
