// The controls of a number: a field for any value in its range, and a slider.

import { element } from "./dom.js";
import { NumberField } from "./number_field.js";
import { isDecimal, isValueOf } from "./offer.js";

/** @import { Attribute } from "./types.js" */
/** @import { Wording } from "./wording.js" */

/**
 * Without a declared step, the slider moves by the last decimal place that the orders use.
 * @param {Attribute} attribute
 */
function sliderStep({ step, values }) {
  const places = values.reduce(
    (most, value) => Math.max(most, value.split(".")[1]?.length ?? 0),
    0,
  );
  return step ?? `1e-${places}`;
}

export class Measurement {
  #field;
  #slider;

  /**
   * @param {Attribute} attribute
   * @param {string} name
   * @param {Wording} wording
   * @param {(value: string | undefined) => void} choose
   */
  constructor(attribute, name, wording, choose) {
    const { min = 0, max = 0, step } = attribute;
    this.#field = new NumberField(wording, name, (value) => {
      const isValid = value === undefined || isValueOf(attribute, value);
      if (isValid) choose(value);
      return isValid;
    });
    this.#slider = element("input", {
      type: "range",
      min,
      max,
      step: sliderStep(attribute),
      "aria-label": wording.say("slider", { name }),
      "data-key": "slider",
    });
    this.#slider.addEventListener("input", () => this.#field.show(this.#slider.value));
    // A click on the handle where it stands is no change.
    for (const type of ["change", "click"]) {
      this.#slider.addEventListener(type, () => choose(this.#slider.value));
    }
    const range = wording.say(step ? "rangeInSteps" : "range", {
      min: wording.number(min),
      max: wording.number(max),
      step: wording.number(step ?? 0),
    });
    this.#field.node.setAttribute("aria-description", range);
    this.node = element("div", { class: "measurement" }, [
      this.#field.node,
      this.#slider,
      element("p", { class: "hint" }, [range]),
    ]);
  }

  focus() {
    this.#field.node.focus();
  }

  /** @param {string | undefined} value */
  show(value) {
    if (this.#slider.matches(":active")) return;
    const number = value !== undefined && isDecimal(value) ? value : undefined;
    this.#field.show(number);
    this.#slider.value = number ?? "";
  }
}
