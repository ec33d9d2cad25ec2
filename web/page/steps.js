// The visitor's steps. A step is pending until the service has found that it can be built, and only
// then enters the history. So a click that ends in Cancel leaves no trace, and costs no Redo.

import { includes, linkOf, without } from "./decisions.js";

/** @import { Decision } from "./types.js" */
/** @typedef {{ dropped: Decision[], added: Decision[] }} Step */

/** @type {(decisions: Decision[], step: Step) => Decision[]} */
const after = (decisions, { dropped, added }) => [
  ...without(decisions, [...dropped, ...added]),
  ...added,
];

export class Steps {
  /** @type {Decision[]} What the pending steps start from. */
  #base = [];
  /** @type {Step[]} */
  #pending = [];
  /** @type {Decision[][]} */
  #past = [];
  /** @type {Decision[][]} */
  #future = [];

  get decisions() {
    return this.#pending.reduce(after, this.#base);
  }

  /** What the pending steps ask for, oldest first. */
  get asked() {
    return this.#pending.flatMap(({ added }) => added);
  }

  get canUndo() {
    return this.#past.length + this.#pending.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0 && this.#pending.length === 0;
  }

  /**
   * @param {Decision[]} wanted They are one step.
   * @param {(earlier: Decision, added: Decision) => boolean} givesWay
   */
  add(wanted, givesWay) {
    const isRival = (/** @type {Decision} */ each) => wanted.some((one) => givesWay(each, one));
    for (const rival of this.asked.filter(isRival)) this.#withdraw(rival);
    const added = without(wanted, this.decisions);
    const dropped = without(this.decisions.filter(isRival), wanted);
    if (added.length) this.#pending.push({ dropped, added });
  }

  /** @param {Decision[]} dropped */
  drop(dropped) {
    this.#pending.push({ dropped, added: [] });
  }

  /**
   * Goes on as if a decision had never been made.
   * @param {Decision} decision
   */
  forget(decision) {
    this.#withdraw(decision);
    this.#base = without(this.#base, [decision]);
  }

  /**
   * Corrects the pending steps, which become one, or else the last step.
   * @param {Decision[]} decisions
   */
  amend(decisions) {
    const step = { dropped: without(this.#base, decisions), added: without(decisions, this.#base) };
    if (this.#pending.length) this.#pending = [step];
    else this.#base = decisions;
  }

  /**
   * Starts from other decisions, as a link does. Those of an earlier or an undone step are gone to
   * through the history, so that the browser's Back and Forward agree with Undo and Redo.
   * @param {Decision[]} decisions
   * @param {boolean} canBeUndone
   */
  jump(decisions, canBeUndone) {
    this.#pending = [];
    const link = linkOf(decisions);
    if (!canBeUndone || link === linkOf(this.#base)) return void (this.#base = decisions);
    const [back, forward] = [this.#past, this.#future].map(
      (steps) => steps.toReversed().findIndex((each) => linkOf(each) === link) + 1 || Infinity,
    );
    const distance = Math.min(back, forward);
    if (distance === Infinity) return void this.#moveTo(decisions);
    for (let step = 0; step < distance; step++) this[back < forward ? "undo" : "redo"]();
  }

  /** @returns {Decision[][]} Where each of the pending steps led. */
  commit() {
    return this.#pending
      .splice(0)
      .flatMap((step) => (this.#moveTo(after(this.#base, step)) ? [this.#base] : []));
  }

  /** @returns {boolean} Whether it moved through the history, rather than past a pending step. */
  undo() {
    return !this.#pending.pop() && this.#travel(this.#past, this.#future);
  }

  redo() {
    return this.canRedo && this.#travel(this.#future, this.#past);
  }

  /** @param {Decision} decision */
  #withdraw(decision) {
    this.#pending = this.#pending.flatMap((step) => {
      if (!includes(step.added, decision)) return [step];
      return step.added.length > 1 ? [{ ...step, added: without(step.added, [decision]) }] : [];
    });
  }

  /** @param {Decision[]} decisions */
  #moveTo(decisions) {
    if (linkOf(decisions) === linkOf(this.#base)) return false;
    this.#past.push(this.#base);
    this.#future = [];
    this.#base = decisions;
    return true;
  }

  /**
   * @param {Decision[][]} from
   * @param {Decision[][]} to
   */
  #travel(from, to) {
    const decisions = from.pop();
    if (!decisions) return false;
    to.push(this.#base);
    this.#base = decisions;
    return true;
  }
}
