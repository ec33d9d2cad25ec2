// Everything that <conet-configurator> shows, put together.

import { Failure } from "./api.js";
import { CardList } from "./card_list.js";
import { ConflictDialog } from "./conflict_dialog.js";
import { button, element, fill, setAttributes } from "./dom.js";
import { icon } from "./icons.js";
import { Notices } from "./notices.js";
import { Similar } from "./similar.js";
import { Standings } from "./standings.js";
import { Summary } from "./summary.js";
import { visible } from "./words.js";

/** @import { Offer } from "./offer.js" */
/** @import { Outcome } from "./outcome.js" */
/** @import { Session } from "./session.js" */
/** @import { Conflict, Decision } from "./types.js" */
/** @import { Wording } from "./wording.js" */

export class View {
  /** @type {Decision[]} Those that the notice names. */
  #leftOut = [];
  /** @type {Outcome | undefined} */
  #outcome;
  #stuck = element("p", { class: "notice stuck", role: "status" });
  #total = element("b");
  #next = button("button next", [], () => {
    const field = this.#outcome?.nextField;
    if (field) this.#cards.reveal(field);
  });
  #history;
  #loading;
  #body;
  #cards;
  #similar;
  #summary;
  #notices;
  #dialog;
  #wording;
  #session;

  /**
   * @param {Wording} wording
   * @param {Session} session
   */
  constructor(wording, session) {
    this.#wording = wording;
    this.#session = session;
    this.#cards = new CardList(wording, session);
    this.#summary = new Summary(wording, session, (field) => this.#cards.reveal(field));
    this.#similar = [
      new Similar("alternatives", wording, session),
      new Similar("inStock", wording, session),
    ];
    this.#notices = new Notices(wording, () => this.node.focus({ preventScroll: true }));
    this.#dialog = new ConflictDialog(wording, session);
    /** @type {(name: "undo" | "redo" | "reset", action: () => void) => HTMLElement} */
    const tool = (name, action) =>
      setAttributes(
        button(
          "button quiet repeats",
          [icon(name), element("span", {}, [wording.say(name)])],
          action,
        ),
        { "aria-label": wording.say(name) },
      );
    this.#history = {
      undo: tool("undo", () => session.travel("undo")),
      redo: tool("redo", () => session.travel("redo")),
      reset: tool("reset", () => this.reset()),
    };
    const review = () => {
      this.#summary.node.scrollIntoView({ block: "start" });
      this.#summary.node.focus({ preventScroll: true });
    };
    this.#loading = element("p", { class: "empty" }, [wording.say("loading")]);
    const columns = element("div", { class: "columns" }, [
      element("section", { class: "choosing", "aria-label": wording.say("options") }, [
        button("button skip", [wording.say("skip")], review),
        element("div", { class: "finder" }, [
          element("label", { class: "search" }, [
            icon("search"),
            this.#cards.search,
            element("kbd", { "aria-hidden": true }, ["/"]),
          ]),
          element("div", { class: "history" }, Object.values(this.#history)),
        ]),
        element("div", { class: "guide" }, [
          this.#cards.filters,
          element("div", { class: "ways" }, [
            ...this.#similar.map(({ toggle }) => toggle),
            this.#next,
          ]),
        ]),
        ...this.#similar.map(({ node }) => node),
        this.#stuck,
        this.#cards.node,
        element("div", { class: "bar" }, [
          this.#total,
          button("button primary", [wording.say("review")], review),
        ]),
      ]),
      this.#summary.node,
    ]);
    this.#body = element("div", { class: "body", part: "body", hidden: "" }, [columns]);
    this.node = element("div", { class: "view", tabindex: -1, "aria-busy": true }, [
      this.#loading,
      this.#body,
      this.#notices.node,
      this.#dialog.node,
    ]);
  }

  reset() {
    this.#session.drop(() => true);
    this.#notices.hide("leftOut");
    this.#cards.showAll();
  }

  focusSearch() {
    this.#cards.search.focus();
    this.#cards.search.select();
  }

  prepareToPrint() {
    this.#summary.showMore();
  }

  /** @param {string | undefined} currency */
  useCurrency(currency) {
    this.#wording.useCurrency(currency);
  }

  showAsking() {
    this.#dialog.hide();
    this.#notices.hide("failure");
    this.#loading.hidden = Boolean(this.#outcome);
    this.node.ariaBusy = "true";
    this.#summary.actions.hold();
    this.#drawHistory();
  }

  /** @param {Outcome} outcome */
  showOutcome(outcome) {
    const wording = this.#wording;
    const { stuck, price } = outcome.answer;
    const next = outcome.nextField;
    this.#outcome = outcome;
    this.#settle();
    this.#body.hidden = false;
    this.#summary.actions.release();
    const names = stuck ? [...Object.keys(stuck.waiting), ...stuck.without_best] : [];
    fill(this.#stuck, [
      stuck && wording.say("stuck", { names: wording.names(outcome.offer, names, 5) }),
    ]);
    this.#next.hidden = !next;
    if (next) {
      const text = wording.say("next", { name: wording.field(next) });
      fill(this.#next, [element("span", {}, [text]), icon("arrow")]);
    }
    this.#total.textContent = price === undefined ? "" : wording.money(price);
    this.#summary.show(outcome);
    for (const similar of this.#similar) similar.show(outcome);
    this.#cards.show(new Standings(outcome, wording));
  }

  /**
   * @param {Conflict} conflict
   * @param {Offer} offer
   */
  showConflict(conflict, offer) {
    this.#settle();
    this.#summary.actions.refuse();
    this.#dialog.show(conflict, offer);
  }

  /** @param {Error} error */
  showFailure(error) {
    const kind = error instanceof Failure ? error.kind : "refused";
    const text = this.#wording.say(kind, { detail: visible(error.message) });
    this.#settle();
    this.#summary.actions.refuse();
    this.#notices.show("failure", text, () => void this.#session.ask());
  }

  showReloaded() {
    this.#notices.show("reloaded", this.#wording.say("reloaded"));
  }

  /**
   * @param {Decision[]} decisions
   * @param {Offer} offer
   */
  showLeftOut(decisions, offer) {
    const wording = this.#wording;
    this.#leftOut = [...(this.#notices.has("leftOut") ? this.#leftOut : []), ...decisions];
    const words = this.#leftOut.map((decision) => wording.decision(offer, decision));
    this.#notices.show("leftOut", wording.say("leftOut", { choices: wording.list(words, 5) }));
  }

  hideLeftOut() {
    this.#notices.hide("leftOut");
  }

  #settle() {
    this.#loading.hidden = true;
    this.node.ariaBusy = "false";
    this.#drawHistory();
  }

  /** A disabled button would drop the keyboard's focus. */
  #drawHistory() {
    const { canUndo, canRedo, decisions } = this.#session.steps;
    this.#history.undo.ariaDisabled = String(!canUndo);
    this.#history.redo.ariaDisabled = String(!canRedo);
    this.#history.reset.ariaDisabled = String(decisions.length === 0);
  }
}
