// The visitor's choices, their history, and the service's latest answer to them.

import { fetchAnswer, fetchModel } from "./api.js";

/** @import { Answer, Choice, Conflict, Model } from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {(model: Model) => void} onModel Comes before the first answer of each model.
 * @property {() => void} onAsk
 * @property {(model: Model, choices: Choice[], answer: Answer, unknown: Choice[]) => void} onAnswer
 *   `unknown` holds the choices that were dropped because the model lacks them.
 * @property {(choices: Choice[], conflict: Conflict) => void} onConflict
 * @property {(error: Error) => void} onFailure
 */

export class Session {
  /** @type {Choice[]} Oldest first. */
  choices = [];
  /** @type {Choice[][]} */
  past = [];
  /** @type {Choice[][]} */
  future = [];
  /** @type {Awaited<ReturnType<typeof fetchModel>> | undefined} */
  #model;
  /** @type {Choice[]} Dropped, and not yet reported. */
  #unknown = [];
  #asking = new AbortController();
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /**
   * @param {string} name
   * @param {string | undefined} value Undefined leaves the attribute open.
   */
  choose(name, value) {
    if (new Map(this.choices).get(name) === value) return;
    const others = this.choices.filter(([other]) => other !== name);
    this.change(value === undefined ? others : [...others, [name, value]]);
  }

  /** @param {Choice[]} choices A step that undo() takes back. */
  change(choices) {
    if (JSON.stringify(choices) === JSON.stringify(this.choices)) return;
    this.past.push(this.choices);
    this.future = [];
    this.replace(choices);
  }

  /** @param {Choice[]} choices Amends the last step, as a repair does. */
  replace(choices) {
    this.choices = choices;
    void this.ask();
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** Gives up the step that led to a conflict; for a link, its last choice. */
  backOut() {
    this.replace(this.past.pop() ?? this.choices.slice(0, -1));
  }

  /** Only the latest call reaches the listener, in whatever order the answers come. */
  async ask() {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    this.#listener.onAsk();
    try {
      const model = this.#model ?? (await this.#loadModel(signal));
      this.#dropUnknown(model.body);
      const { answer, fingerprints } = await fetchAnswer(this.choices, signal);
      // The service may have loaded another model since the page did.
      const isStale = fingerprints.some((fingerprint) => fingerprint !== model.fingerprint);
      const latest = isStale ? await this.#loadModel(signal) : model;
      signal.throwIfAborted();
      const { conflict, repairs = [] } = answer;
      if (conflict) this.#listener.onConflict(this.choices, { conflict, repairs });
      else this.#listener.onAnswer(latest.body, this.choices, answer, this.#unknown.splice(0));
    } catch (error) {
      if (signal.aborted) return;
      // A reload may have removed a chosen value, so the next attempt starts from the model.
      this.#model = undefined;
      this.#listener.onFailure(/** @type {Error} */ (error));
    }
  }

  /**
   * @param {Choice[][]} from
   * @param {Choice[][]} to
   */
  #travel(from, to) {
    const choices = from.pop();
    if (!choices) return;
    to.push(this.choices);
    this.replace(choices);
  }

  /** @param {AbortSignal} signal */
  async #loadModel(signal) {
    const model = await fetchModel(signal);
    signal.throwIfAborted();
    this.#model = model;
    this.#listener.onModel(model.body);
    return model;
  }

  /** @param {Model} model */
  #dropUnknown(model) {
    const domains = new Map(model.attributes.map(({ name, values }) => [name, values]));
    const unknown = this.choices.filter(([name, value]) => !domains.get(name)?.includes(value));
    this.choices = this.choices.filter((choice) => !unknown.includes(choice));
    this.#unknown.push(...unknown);
  }
}
