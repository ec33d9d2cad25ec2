// Finds what a click on each option would bring with it. That takes a whole completion for each,
// so only the cards in view are tried, a few options at a time, and after the answer is shown.

/** @import { AttributeCard } from "./attribute_card.js" */
/** @import { Outcome } from "./outcome.js" */

/** A batch this short does not keep the visitor's next click waiting. */
const optionsPerBatch = 16;

export class Effects {
  /** @type {Map<Element, AttributeCard>} */
  #cards = new Map();
  /** @type {Set<Element>} */
  #inView = new Set();
  /** @type {Outcome | undefined} */
  #outcome;
  /** @type {Outcome | undefined} The one for which effects are on their way, or cannot be had. */
  #busyWith;
  #observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) this.#inView.add(target);
        else this.#inView.delete(target);
      }
      void this.update();
    },
    { rootMargin: "200px" },
  );

  /**
   * @param {AttributeCard[]} cards
   * @param {Outcome} outcome
   */
  watch(cards, outcome) {
    this.#observer.disconnect();
    this.#inView.clear();
    this.#outcome = outcome;
    if (outcome.answer.price === undefined) return;
    this.#cards = new Map(cards.map((card) => [card.node, card]));
    for (const { node } of cards) this.#observer.observe(node);
  }

  async update() {
    const outcome = this.#outcome;
    if (!outcome || this.#busyWith === outcome) return;
    const wanted = [...this.#inView]
      .flatMap((node) => this.#cards.get(node) ?? [])
      .flatMap((card) => card.targets.map((target) => ({ card, target })))
      .filter(({ target }) => !outcome.isTried(target))
      .slice(0, optionsPerBatch);
    if (!wanted.length) return;
    this.#busyWith = outcome;
    try {
      await outcome.fetchEffects(wanted.map(({ target }) => target));
    } catch {
      // The tiles go without. The visitor's next step reports what is wrong with the service.
      return;
    }
    if (this.#outcome !== outcome) return;
    this.#busyWith = undefined;
    for (const card of new Set(wanted.map(({ card }) => card))) card.draw();
  }
}
