// <conet-configurator>: its attributes, properties and events, which docs/page.md describes. All
// that it draws is in its shadow tree, and it never touches the page's address.

import { choicesOf, decisionsIn, linkOf, valuesOf } from "./decisions.js";
import { element, fill } from "./dom.js";
import { guardInput } from "./input_guards.js";
import { Session } from "./session.js";
import { View } from "./view.js";
import { Wording } from "./wording.js";

/** @import { Outcome } from "./outcome.js" */
/** @import { Decision, Values } from "./types.js" */
/** @typedef {Values | [string, string][] | string | null | undefined} Given */

const styleSheets = ["base.css", "layout.css", "cards.css", "summary.css"];
/** How often a page that is in view looks for a new model. The request has no body. */
const checkMilliseconds = 10_000;

/**
 * @param {Given} given An object, pairs, either as JSON, or the text of a link.
 * @returns {Decision[]}
 */
function decisionsOf(given) {
  if (typeof given !== "string") return choicesOf(given ?? {});
  return /^\s*[[{]/.test(given) ? choicesOf(JSON.parse(given)) : decisionsIn(given);
}

/** @param {Outcome} outcome */
function resultOf({ product, answer, decisions }) {
  return {
    product,
    lists: answer.lists,
    notes: answer.notes ?? [],
    isComplete: !answer.stuck,
    price: answer.price,
    currency: answer.currency ?? undefined,
    lines: answer.lines,
    totals: answer.totals,
    choices: valuesOf(decisions),
    link: linkOf(decisions),
  };
}

/** @typedef {ReturnType<typeof resultOf>} Result */

export class Configurator extends HTMLElement {
  static observedAttributes = [
    "src",
    "choices",
    "locked",
    "context",
    "texts",
    "lang",
    "locale",
    "currency",
  ];

  /** @type {{ choices?: Given, locked?: Given, context?: Given, texts?: Values | string | null }} */
  #given = {};
  /** The settings that have changed since they were last acted on. */
  #changed = new Set(["src"]);
  #frame = element("div", { class: "conet frame" });
  #connection = new AbortController();
  /** @type {Session | undefined} */
  #session;
  /** @type {View | undefined} */
  #view;
  /** @type {Outcome | undefined} */
  #outcome;
  /** Whether the host page has yet to hear what became of the choices that it set. */
  #owesResult = false;
  #styled;

  constructor() {
    super();
    const links = styleSheets.map((name) =>
      element("link", { rel: "stylesheet", href: new URL(name, import.meta.url).href }),
    );
    const loads = links.map((link) => new Promise((done) => (link.onload = link.onerror = done)));
    this.#styled = Promise.all(loads);
    this.attachShadow({ mode: "open" }).append(...links, this.#frame);
    this.addEventListener("keydown", (event) => this.handleShortcut(event));
  }

  connectedCallback() {
    // A property that was set before the element was defined hides the accessor.
    for (const name of ["src", "choices", "locked", "context", "texts"]) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && Reflect.deleteProperty(this, name)) Reflect.set(this, name, early.value);
    }
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const check = () => void (document.hidden || this.#session?.checkModel());
    const timer = setInterval(check, checkMilliseconds);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("visibilitychange", check, { signal });
    addEventListener("focus", check, { signal });
    addEventListener("beforeprint", () => this.#view?.prepareToPrint(), { signal });
    guardInput(this.#frame, signal);
    this.#note("connection");
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#session?.stop();
  }

  /** @type {(name: string, before: string | null, value: string | null) => void} */
  attributeChangedCallback(name, before, value) {
    if (name === "choices" || name === "locked" || name === "context" || name === "texts") {
      this[name] = value;
    } else if (value !== before) this.#note(name);
  }

  get src() {
    return this.getAttribute("src") ?? new URL(".", import.meta.url).href;
  }
  set src(address) {
    this.setAttribute("src", address);
  }

  /** @returns {Given} The visitor's choices, as an object. */
  get choices() {
    const steps = this.#changed.has("choices") ? undefined : this.#session?.steps;
    return valuesOf(steps?.decisions ?? decisionsOf(this.#given.choices));
  }
  set choices(given) {
    this.#given.choices = given;
    this.#note("choices");
  }

  get locked() {
    return this.#given.locked;
  }
  set locked(given) {
    this.#given.locked = given;
    this.#note("locked");
  }

  get context() {
    return this.#given.context;
  }
  set context(given) {
    this.#given.context = given;
    this.#note("context");
  }

  get texts() {
    return this.#given.texts;
  }
  set texts(texts) {
    this.#given.texts = texts;
    this.#note("texts");
  }

  /** What /v1/model gave, once it has. */
  get model() {
    return this.#session?.offer?.model;
  }

  /** The detail of the latest conet-change. */
  get result() {
    return this.#outcome && resultOf(this.#outcome);
  }

  reset() {
    this.#view?.reset();
  }

  /**
   * The element hears the keys that are pressed inside it. A page may pass it the others.
   * @param {KeyboardEvent} event
   */
  handleShortcut(event) {
    const [target] = event.composedPath();
    const isTyping =
      target instanceof HTMLElement &&
      (target.isContentEditable || target.matches("input:not([type=range]), textarea"));
    if (event.defaultPrevented || isTyping) return;
    const hasControl = event.ctrlKey || event.metaKey;
    if (hasControl && event.key.toLowerCase() === "z") {
      this.#session?.travel(event.shiftKey ? "redo" : "undo");
    } else if (event.key === "/" && !hasControl) this.#view?.focusSearch();
    else return;
    event.preventDefault();
  }

  /**
   * Settings that change together are acted on together.
   * @param {string} name
   */
  #note(name) {
    this.#changed.add(name);
    void this.#styled.then(() => this.#update());
  }

  #update() {
    if (!this.isConnected || this.#changed.size === 0) return;
    const changed = this.#changed;
    this.#changed = new Set();
    if (changed.has("src") || !this.#session) {
      this.#session?.stop();
      this.#outcome = undefined;
      this.#session = this.#newSession();
      changed.add("choices").add("texts");
    }
    const session = this.#session;
    const before = this.#describeQuestion();
    try {
      const isReworded = ["texts", "lang", "locale", "currency"].some((name) => changed.has(name));
      if (isReworded) this.#newView(session);
      const { choices, locked, context } = this.#given;
      session.locked = decisionsOf(locked);
      session.context = decisionsOf(context);
      if (changed.has("choices")) session.steps.jump(decisionsOf(choices), Boolean(this.#outcome));
      // A framework may hand back the choices that it was just told of.
      if (before === this.#describeQuestion() && !isReworded && !changed.has("connection")) return;
      this.#owesResult = true;
      this.#view?.hideLeftOut();
      void session.ask();
    } catch (error) {
      // JSON that cannot be read: going on without the locked choices would sell the wrong product.
      session.stop();
      this.#session = this.#view = this.#outcome = undefined;
      this.#frame.replaceChildren();
      this.#fire("conet-error", { message: String(error) });
      throw error;
    }
  }

  #describeQuestion() {
    const { locked, context, steps } = this.#session ?? {};
    return JSON.stringify([locked, context, steps?.decisions]);
  }

  /** @param {Session} session */
  #newView(session) {
    const { texts } = this.#given;
    const wording = new Wording({
      texts: typeof texts === "string" ? JSON.parse(texts) : (texts ?? {}),
      locale:
        this.getAttribute("locale") || this.closest("[lang]")?.getAttribute("lang") || undefined,
    });
    this.#view = new View(wording, session);
    this.#useCurrency();
    fill(this.#frame, [this.#view.node]);
  }

  /** A price list's own currency wins, so that no amount is ever shown in another. */
  #useCurrency() {
    const own = this.#outcome?.answer.currency;
    this.#view?.useCurrency(own || this.getAttribute("currency") || this.model?.currency);
  }

  #newSession() {
    /** @type {Session} */
    const session = new Session(this.src, {
      onAsk: () => this.#view?.showAsking(),
      onModel: (isFirst) => {
        this.#useCurrency();
        if (!isFirst) this.#view?.showReloaded();
      },
      onStep: (decisions) => this.#fire("conet-step", { link: linkOf(decisions) }),
      onLeftOut: (decisions, offer) => this.#view?.showLeftOut(decisions, offer),
      onOutcome: (outcome) => {
        const before = this.#outcome;
        this.#outcome = outcome;
        this.#useCurrency();
        this.#view?.showOutcome(outcome);
        const isNew =
          before?.offer !== outcome.offer || linkOf(before.given) !== linkOf(outcome.given);
        if (!isNew && !this.#owesResult) return;
        this.#owesResult = false;
        this.#fire("conet-change", resultOf(outcome));
      },
      onConflict: (conflict, offer) => this.#view?.showConflict(conflict, offer),
      onFailure: (error) => {
        this.#view?.showFailure(error);
        this.#fire("conet-error", { message: error.message });
      },
    });
    return session;
  }

  /**
   * @param {string} type
   * @param {object} detail
   */
  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

// A page may load the scripts of several models.
if (!customElements.get("conet-configurator"))
  customElements.define("conet-configurator", Configurator);
