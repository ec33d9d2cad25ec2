// Puts the visitor's decisions to the service, and follows the service from model to model.

import { Failure, ModelChanged, Service } from "./api.js";
import { clashIn, explainConflict } from "./conflicts.js";
import { adding, budget, choice, includes, questionOf, valuesOf, without } from "./decisions.js";
import { isContext, Offer, onValueOf } from "./offer.js";
import { Outcome } from "./outcome.js";
import { Steps } from "./steps.js";

/** @import { Answer, Ask, Change, Conflict, Decision, Field, Fixed, Question, Values } from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {() => void} onAsk One of the last three follows, unless another onAsk does.
 * @property {(isFirst: boolean) => void} onModel
 * @property {(decisions: Decision[]) => void} onStep The visitor has made or taken back a step.
 * @property {(decisions: Decision[], offer: Offer) => void} onLeftOut
 * @property {(outcome: Outcome) => void} onOutcome
 * @property {(conflict: Conflict, offer: Offer) => void} onConflict
 * @property {(error: Error) => void} onFailure
 */

/** Replicas behind one address may disagree for good. */
const mostReloads = 3;

export class Session {
  steps = new Steps();
  /** @type {Decision[]} From the host page, as is the context. */
  locked = [];
  /** @type {Decision[]} */
  context = [];
  /** @type {Fixed} Both, as the model takes them. */
  #fixed = { locked: [], context: [] };
  /** @type {Offer | undefined} */
  offer;
  /** @type {Field[]} The cards to rank, in a large model. */
  #inView = [];
  /** @type {{ offer: Offer, key: string, completion: Answer } | undefined} Other cards need no new one. */
  #latest;
  #isOutdated = false;
  #isAsking = false;
  #hasFailed = false;
  #asking = new AbortController();
  #service;
  #listener;

  /**
   * @param {string} address
   * @param {Listener} listener
   */
  constructor(address, listener) {
    this.#service = new Service(address);
    this.#listener = listener;
  }

  /** @param {Decision[]} wanted */
  add(...wanted) {
    const { steps, offer } = this;
    if (!offer || !without(wanted, steps.decisions).length) return;
    const budgets = steps.decisions.filter(({ kind }) => kind === "budget");
    steps.add(wanted, offer.givesWay);
    if (budgets.length && !steps.decisions.some(({ kind }) => kind === "budget")) {
      this.#listener.onLeftOut(budgets, offer);
    }
    void this.ask();
  }

  /**
   * Goes over to another whole product, in one step.
   * @param {Outcome} outcome
   * @param {Values} product
   */
  async adopt(outcome, product) {
    const { signal } = this.#asking;
    try {
      this.add(...(await outcome.choicesFor(product)));
    } catch (error) {
      if (!signal.aborted) this.#listener.onFailure(/** @type {Error} */ (error));
    }
  }

  /** @param {(decision: Decision) => boolean} isDropped */
  drop(isDropped) {
    const dropped = this.steps.decisions.filter(isDropped);
    if (!dropped.length) return;
    this.steps.drop(dropped);
    void this.ask();
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    if (!(way === "undo" ? this.steps.canUndo : this.steps.canRedo)) return;
    if (this.steps[way]()) this.#listener.onStep(this.steps.decisions);
    void this.ask();
  }

  /** @param {Change[]} changes */
  repair(changes) {
    const dropped = changes.map((change) => change.dropped);
    const raised = changes.flatMap(({ dropped, instead }) =>
      dropped.kind === "budget" && instead ? [budget(instead)] : [],
    );
    this.steps.amend([...without(this.steps.decisions, dropped), ...raised]);
    void this.ask();
  }

  /**
   * Gives up the latest decision of a clash. Other clashes go the same way, without more questions.
   * @param {Conflict} conflict
   */
  backOut({ subject, members }) {
    const latest = subject ?? members.at(-1);
    if (latest) this.steps.forget(latest);
    void this.ask(true);
  }

  /** @param {Field[]} fields The cards that are drawn. */
  view(fields) {
    const ranked = new Set(this.#inView);
    if (!this.offer?.isLarge || fields.every((field) => ranked.has(field))) return;
    this.#inView = fields;
    void this.ask();
  }

  stop() {
    this.#asking.abort();
  }

  /**
   * Asks again if the service has another model, or is back after a failure. A new failure waits
   * until the visitor meets it.
   */
  async checkModel() {
    if (this.#isAsking || !(this.offer || this.#hasFailed)) return;
    const { signal } = this.#asking;
    const hasChanged = await this.#service.hasChanged(signal).catch(() => undefined);
    if (hasChanged === undefined || signal.aborted) return;
    this.#isOutdated ||= hasChanged;
    if (hasChanged || this.#hasFailed) await this.ask();
  }

  /** Only the latest call reaches the listener, in whatever order the answers come. */
  async ask(givesWay = false) {
    this.stop();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    this.#isAsking = true;
    this.#hasFailed = false;
    this.#listener.onAsk();
    for (let reloads = 0; ; reloads++) {
      try {
        await this.#settle(await this.#currentOffer(signal), givesWay, signal);
        break;
      } catch (error) {
        if (signal.aborted) return;
        this.#isOutdated ||= error instanceof ModelChanged;
        if (error instanceof ModelChanged && reloads < mostReloads) continue;
        this.#hasFailed = error instanceof Failure && error.kind === "unreachable";
        this.#listener.onFailure(/** @type {Error} */ (error));
        break;
      }
    }
    // A listener may have asked anew.
    if (!signal.aborted) this.#isAsking = false;
  }

  /** @param {AbortSignal} signal */
  async #currentOffer(signal) {
    if (this.offer && !this.#isOutdated) return this.offer;
    const offer = new Offer(await this.#service.fetchModel(signal));
    const isFirst = !this.offer;
    this.offer = offer;
    this.#inView = [];
    this.#isOutdated = false;
    this.#listener.onModel(isFirst);
    return offer;
  }

  /**
   * @param {Offer} offer
   * @param {boolean} givesWay Whether a clash loses its latest decision unasked.
   * @param {AbortSignal} signal
   */
  async #settle(offer, givesWay, signal) {
    this.#fitTo(offer);
    for (;;) {
      const { decisions, asked } = this.steps;
      const answer = await this.#fetchAnswer(offer, decisions, signal);
      if (!answer.conflict) return this.#accept(offer, answer, signal);
      const members = clashIn(decisions, answer).members;
      if (!members.length) throw new Failure("badSetup");
      const subject = asked.findLast((decision) => includes(members, decision));
      const isHopeless = members.length === 1 && members[0].kind !== "budget" && !subject;
      // Repairs keep the last choice. If there is none, no product has it.
      const last = decisions.findLast(({ kind }) => kind === "choice");
      if (last && !subject && !isHopeless && !answer.repairs?.length) this.#leaveOut(offer, [last]);
      else if (givesWay || isHopeless) this.#leaveOut(offer, members.slice(-1));
      else return this.#offerRepairs(offer, answer, subject, signal);
    }
  }

  /**
   * Drops the decisions that the model cannot take, and those that the host page has made.
   * @param {Offer} offer
   */
  #fitTo(offer) {
    const { steps } = this;
    const byItems = offer.byItems(steps.decisions);
    if (without(byItems, steps.decisions).length) steps.amend(byItems);
    // A shop may tell all of its models the same, whether or not they have a use for it.
    const context = this.context.filter(({ name }) => offer.attributes.has(name));
    this.#fixed = { locked: offer.byItems(this.locked), context };
    const taken = new Set(
      Object.values(this.#fixed)
        .flat()
        .map(({ name }) => name),
    );
    for (const each of byItems)
      if (each.kind !== "budget" && taken.has(each.name)) steps.forget(each);
    const known = valuesOf([...context, ...this.#fixed.locked, ...steps.decisions]);
    const hasPrices = (offer.model.price_contexts ?? []).every((name) =>
      Object.hasOwn(known, name),
    );
    this.#leaveOut(
      offer,
      steps.decisions.filter(
        (each) => !offer.allows(each) || (each.kind === "budget" && !hasPrices),
      ),
    );
  }

  /**
   * @param {Offer} offer
   * @param {Decision[]} decisions
   */
  #leaveOut(offer, decisions) {
    for (const decision of decisions) this.steps.forget(decision);
    if (decisions.length) this.#listener.onLeftOut(decisions, offer);
  }

  /**
   * @param {Offer} offer
   * @param {Decision[]} decisions
   * @param {AbortSignal} signal
   * @returns {Promise<Answer>}
   */
  async #fetchAnswer(offer, decisions, signal) {
    const question = questionOf(decisions, this.#fixed);
    const key = JSON.stringify(question);
    const known = this.#latest?.offer === offer && this.#latest.key === key && this.#latest;
    const [completion, rankings] = await Promise.all([
      known
        ? known.completion
        : this.#service.ask("complete", { ...question, why: !offer.isLarge }, signal),
      this.#asker(signal)("recommend", this.#rankingQuestions(offer, decisions)),
    ]);
    this.#latest = { offer, key, completion };
    /** @param {"recommendations" | "forced"} part */
    const merged = (part) =>
      Object.fromEntries(rankings.flatMap((ranking) => Object.entries(ranking[part] ?? {})));
    const margins = rankings.flatMap(({ margin }) => margin ?? []);
    const isRough = rankings.some(({ exact, margin }) => !exact && margin === undefined);
    return {
      ...completion,
      next: rankings.findLast(({ next }) => next)?.next,
      recommendations: merged("recommendations"),
      forced: merged("forced"),
      exact: rankings.every(({ exact }) => exact),
      margin: margins.length && !isRough ? Math.max(...margins) : undefined,
    };
  }

  /**
   * A feature's card is ranked without the choices that a click on it would replace. Details wait
   * on alternatives that are only suggested, so all of those with details are asked about too.
   * @param {Offer} offer
   * @param {Decision[]} decisions
   * @returns {Question[]}
   */
  #rankingQuestions(offer, decisions) {
    const options = { why: true, chosen: true, forces: offer.hasPrices };
    if (!offer.isLarge) return [{ decisions, ...options }];
    const keptBy = (/** @type {Field} */ { parent, attributes }) =>
      decisions.filter(
        (each) =>
          !parent ||
          !attributes.some((item) =>
            offer.tree.areRivals(each, choice(item.name, onValueOf(item))),
          ),
      );
    const cards = this.#inView.filter((field) => !isContext(field));
    const alike = Map.groupBy(cards, (field) => JSON.stringify(keptBy(field)));
    const branches = [...offer.tree.features.values()]
      .filter(({ attribute, most, children }) => attribute && most === 1 && children.length)
      .map(({ name }) => name);
    return [
      ...(branches.length ? [{ decisions, only: branches }] : []),
      ...[...alike.values()].map((fields) => ({
        decisions: keptBy(fields[0]),
        only: fields.flatMap(({ attributes }) => attributes.map(({ name }) => name)),
        ...options,
      })),
    ];
  }

  /**
   * @param {Offer} offer
   * @param {Answer} answer
   * @param {AbortSignal} signal
   */
  #accept(offer, answer, signal) {
    for (const decisions of this.steps.commit()) this.#listener.onStep(decisions);
    const { decisions } = this.steps;
    this.#listener.onOutcome(
      new Outcome(offer, decisions, this.#fixed, answer, this.#asker(signal)),
    );
  }

  /**
   * @param {Offer} offer
   * @param {Answer} answer
   * @param {Decision | undefined} subject
   * @param {AbortSignal} signal
   */
  async #offerRepairs(offer, answer, subject, signal) {
    const ask = this.#asker(signal);
    let { decisions } = this.steps;
    // Repairs keep the last choice, and quick clicks may have come after the one that clashes.
    if (subject && subject !== decisions.at(-1)) {
      decisions = adding(decisions, subject);
      [answer] = await ask("complete", [{ decisions }]);
    }
    const fixed = [...this.#fixed.context, ...this.#fixed.locked];
    const conflict = await explainConflict(answer, decisions, fixed, subject, ask);
    signal.throwIfAborted();
    this.#listener.onConflict(conflict, offer);
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Ask}
   */
  #asker(signal) {
    return (route, questions) => {
      const batch = questions.map(({ decisions, ...options }) => ({
        ...questionOf(decisions, this.#fixed),
        ...options,
      }));
      return this.#service.askAll(route, batch, signal);
    };
  }
}
