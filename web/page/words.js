// Users' names and values as text that is safe to put into a sentence.

const rightToLeft =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * Control codes and direction overrides would hide or reorder the text around them.
 * @param {string} text
 */
export function escaped(text) {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * Right-to-left text would swap places with its neighbours. Unlike <bdi>, these marks also work in
 * labels, tooltips and SVG.
 * @param {string} text
 */
export function isolated(text) {
  return rightToLeft.test(text) ? `\u2068${text}\u2069` : text;
}

/** @param {string} text */
export function visible(text) {
  return isolated(escaped(text));
}

/**
 * "child_seat" reads as "Child seat". Codes such as "v12" stay as they are.
 * @param {string} name
 */
export function readable(name) {
  if (!/^\p{Ll}{3,}([_ ]\p{Ll}+)*$/u.test(name)) return name;
  return name.replace(/^./u, (first) => first.toUpperCase()).replaceAll("_", " ");
}

/** @param {string} name */
export function label(name) {
  return visible(readable(name));
}

/** @param {{ name: string, label?: string }} attribute */
export function titleOfAttribute({ name, label }) {
  return visible(label ?? readable(name));
}

/**
 * For the Rules view, which is in English alone.
 * @param {number} count
 * @param {string} noun
 */
export function countOf(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
