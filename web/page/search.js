// Finds fields and options as people type them: in any case, without accents, with or without
// spaces, and with the words in any order. An exact match comes first.

import { onValueOf, own } from "./offer.js";
import { lineageOf, titleOf } from "./tree.js";

/** @import { Field } from "./types.js" */

/** Letters that Unicode does not take apart into a plain one and an accent. */
const plainLetters = new Map(
  Object.entries({
    ł: "l",
    ø: "o",
    đ: "d",
    ð: "d",
    ħ: "h",
    ı: "i",
    ß: "ss",
    æ: "ae",
    œ: "oe",
    þ: "th",
    ς: "σ",
  }),
);

/** A match of only some words scores their share, which is less than any of these. */
const scores = { exact: 4, start: 3, inside: 2, allWords: 1 };

/** @param {string} text */
function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^ -~]/gu, (letter) => plainLetters.get(letter) ?? letter)
    .replace(/(?<=\d),(?=\d)/g, ".")
    .replace(/[\p{M}\p{Pd}\p{Cf}\s_,/:'’()]|(?<!\d)\.|\.(?!\d)/gu, "");
}

/** @type {WeakMap<Field, { names: string[], headings: string[], options: [id: string, texts: string[]][] }>} */
const foldedFields = new WeakMap();

/** @param {Field} field */
function textsOf(field) {
  /** @type {(...texts: (string | undefined)[]) => string[]} */
  const fold = (...texts) => texts.flatMap((text) => (text ? [folded(text)] : []));
  const [{ label, values, options }] = field.attributes;
  const texts = foldedFields.get(field) ?? {
    names:
      field.parent && field.isList
        ? fold(titleOf(field.parent))
        : fold(field.name, field.isList ? undefined : label),
    // The root is above everything, and so finds nothing.
    headings: fold(field.group, ...lineageOf(field.parent).slice(0, -1).map(titleOf)),
    options: field.isList
      ? field.attributes.map((item) => [
          item.name,
          fold(
            item.name.slice(item.list ? item.list.length + 1 : 0),
            item.label,
            own(item.options, onValueOf(item))?.label,
          ),
        ])
      : values.map((value) => [value, fold(value, own(options, value)?.label)]),
  };
  foldedFields.set(field, texts);
  return texts;
}

/**
 * @param {string} whole
 * @param {string[]} words
 * @param {string[]} texts
 * @param {string[]} around Texts that may supply some of the words, as in "frame alloy".
 */
function scoreOf(whole, words, texts, around) {
  if (texts.includes(whole)) return scores.exact;
  if (texts.some((text) => text.startsWith(whole))) return scores.start;
  if (texts.some((text) => text.includes(whole))) return scores.inside;
  const found = words.filter((word) => texts.some((text) => text.includes(word)));
  const missing = words.filter(
    (word) => !found.includes(word) && !around.some((text) => text.includes(word)),
  );
  if (found.length && !missing.length) return scores.allWords;
  // A stray letter or two is found almost anywhere.
  return found.filter((word) => word.length > 2).length / words.length;
}

/**
 * If nothing has all the words, each may match by itself: "toyota corolla" finds a make and a model.
 * @param {Field[]} fields
 * @param {string} typed
 * @returns {{ field: Field, ids?: string[] }[]} Best first. Without `ids`, every option matches.
 */
export function search(fields, typed) {
  const words = typed.split(/\s+/).map(folded).filter(Boolean);
  if (!words.length) return fields.map((field) => ({ field }));
  const whole = words.join("");
  const matches = fields.flatMap((field) => {
    const { names, headings, options } = textsOf(field);
    // A heading's parts come after what has the very name.
    const byHeading = Math.min(scoreOf(whole, words, headings, []), scores.inside);
    const byName = Math.max(scoreOf(whole, words, names, []), byHeading);
    const hits = options
      .map(([id, texts]) => ({ id, score: scoreOf(whole, words, texts, [...names, ...headings]) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
    const score = Math.max(byName, hits[0]?.score ?? 0);
    return score ? [{ field, score, hits: byName === score ? undefined : hits }] : [];
  });
  matches.sort((a, b) => b.score - a.score);
  const enough = matches[0]?.score >= scores.allWords ? scores.allWords : 0;
  return matches
    .filter(({ score }) => score >= enough)
    .map(({ field, hits }) => ({
      field,
      ids: hits?.filter(({ score }) => score >= enough).map(({ id }) => id),
    }));
}
