// Says which choices clash, and offers the ways to keep the latest one.

import { button, byId, element, fill, icon } from "./dom.js";
import { describe, label, listFormats, visible } from "./words.js";

/** @import { Choice, Conflict } from "./types.js" */
/** @import { Session } from "./session.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("conflict"));

/** @param {Conflict["repairs"][number]} repair */
function changesOf({ drop, instead }) {
  const replacements = new Map(Object.entries(instead));
  return Object.entries(drop).map(([name, value]) =>
    element("span", { class: "change" }, [
      element("span", { class: "name" }, [label(name)]),
      element("del", {}, [visible(value)]),
      icon("arrow"),
      element("ins", {}, [visible(replacements.get(name) ?? "open")]),
    ]),
  );
}

/** @param {Conflict} conflict */
function explain({ conflict, repairs }) {
  const clash = Object.entries(conflict).map(describe);
  if (clash.length === 1) return ["No product can be built with ", ...boldList(clash), "."];
  const offer = repairs.length > 1 ? " Any one of these makes room:" : " This makes room:";
  return [...boldList(clash), " cannot go together.", repairs.length > 0 && offer];
}

/** @param {string[]} words */
function boldList(words) {
  return listFormats.conjunction
    .formatToParts(words)
    .map(({ type, value }) => (type === "element" ? element("b", {}, [value]) : value));
}

/**
 * @param {Session} session
 * @param {Choice[]} choices
 * @param {Conflict} conflict
 */
export function showConflict(session, choices, conflict) {
  const repairs = conflict.repairs.map((repair, place) =>
    button(
      "repair",
      [
        element("span", { class: "changes" }, changesOf(repair)),
        element("span", { class: place === 0 ? "button primary" : "button" }, ["Apply"]),
      ],
      () => {
        dialog.close();
        session.replace(choices.filter(([name]) => !Object.hasOwn(repair.drop, name)));
      },
    ),
  );
  const backOut = () => {
    dialog.close();
    session.backOut();
  };
  fill(dialog, [
    element("h2", { id: "conflict-heading" }, [
      repairs.length ? `Choose ${describe(choices[choices.length - 1])}?` : "That cannot be built",
    ]),
    element("p", { id: "conflict-text" }, explain(conflict)),
    ...repairs,
    element("footer", {}, [button("button", ["Cancel"], backOut)]),
  ]);
  dialog.oncancel = backOut;
  dialog.showModal();
}

export function hideConflict() {
  dialog.close();
}

export function isConflictShown() {
  return dialog.open;
}
