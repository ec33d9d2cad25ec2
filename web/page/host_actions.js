// The host page's buttons, which must act on the visitor's product and no earlier one. A click
// that comes while an answer is awaited, as after typing a budget, takes effect with that answer.

import { element } from "./dom.js";

export class HostActions {
  node = element("slot", { name: "actions" });
  /** @type {"ready" | "waiting" | "failed"} */
  #state = "waiting";
  /** @type {Element | undefined} */
  #clicked;

  constructor() {
    const onClick = (/** @type {MouseEvent} */ event) => {
      if (this.#state === "ready") return;
      event.preventDefault();
      event.stopPropagation();
      if (this.#state === "waiting") this.#clicked = /** @type {Element} */ (event.target);
    };
    this.node.addEventListener("click", onClick, { capture: true });
    // Leaving a field asks anew, and the answer may move the button from under the pointer.
    this.node.addEventListener("pointerdown", ({ target, pointerId }) => {
      const { activeElement } = /** @type {ShadowRoot} */ (this.node.getRootNode());
      const control = /** @type {Element} */ (target).closest("button, a");
      if (activeElement?.matches(".number")) control?.setPointerCapture(pointerId);
    });
  }

  hold() {
    this.#enter("waiting");
  }

  refuse() {
    this.#enter("failed");
    this.#clicked = undefined;
  }

  release() {
    this.#enter("ready");
    // The host page hears of the product first, and drawing it may have asked again.
    queueMicrotask(() => {
      if (this.#state !== "ready") return;
      const clicked = this.#clicked;
      this.#clicked = undefined;
      const init = { bubbles: true, cancelable: true, composed: true };
      clicked?.dispatchEvent(new MouseEvent("click", init));
    });
  }

  /** @param {"ready" | "waiting" | "failed"} state */
  #enter(state) {
    this.#state = state;
    this.node.classList.toggle("held", state !== "ready");
  }
}
