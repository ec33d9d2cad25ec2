// A text field for a number in the visitor's locale. <input type="number"> would follow the
// browser's language rather than the page's, and read a German "1,5" as 15.

import { element } from "./dom.js";

/** @import { Wording } from "./wording.js" */

export class NumberField {
  /** Whether the visitor has typed since the last commit, perhaps the very number that was there. */
  #isTouched = false;
  #wording;

  /**
   * @param {Wording} wording
   * @param {string} label
   * @param {(value: string | undefined) => boolean} enter Takes a plain decimal, or undefined for
   *   an empty field, and says whether that is valid.
   */
  constructor(wording, label, enter) {
    this.#wording = wording;
    this.node = element("input", {
      class: "number",
      inputmode: "decimal",
      autocomplete: "off",
      "aria-label": label,
      "data-key": "number",
    });
    const commit = () => {
      const typed = this.node.value.trim();
      const value = wording.readNumber(typed);
      const isValid = (value !== undefined || !typed) && enter(value);
      this.node.ariaInvalid = isValid ? null : "true";
      this.#isTouched = !isValid;
    };
    this.node.addEventListener("input", () => (this.#isTouched = true));
    this.node.addEventListener("blur", () => this.#isTouched && commit());
    this.node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      commit();
    });
  }

  /**
   * What the visitor is still typing stays.
   * @param {string | undefined} value
   */
  show(value) {
    if (this.node.matches(":focus") && this.#isTouched) return;
    this.#isTouched = false;
    this.node.value = value === undefined ? "" : this.#wording.number(value);
    this.node.ariaInvalid = null;
  }
}
