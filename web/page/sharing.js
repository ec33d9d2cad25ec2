// Taking a product elsewhere: as a link, or as a file.

import { element } from "./dom.js";

/** @import { Choice, Standing } from "./types.js" */

/** @returns {Choice[]} */
export function choicesInLink() {
  return [...new Map(new URLSearchParams(location.hash.slice(1)))];
}

/** @param {Choice[]} choices They go in the fragment, which reaches no server's log. */
export function putInLink(choices) {
  const address = new URL(location.href);
  address.hash = String(new URLSearchParams(choices));
  history.replaceState(null, "", address);
}

/**
 * An apostrophe keeps a spreadsheet from running the cell. conet's own CSV has the same guard, and
 * its reader takes it off again.
 * @param {string} text
 */
function csvCell(text) {
  const start = text.replace(/^[ \t\r\n]+/, "");
  const isFormula = /^[=@]/.test(start) || (/^[+-]/.test(start) && /[^-+0-9.,% ]/.test(start));
  const guarded = isFormula ? `'${text}` : text;
  return /[,";|\t\r\n]|^ | $/.test(text) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
  const address = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @param {Standing[]} standings */
export function downloadCsv(standings) {
  const names = standings.map(({ attribute }) => csvCell(attribute.name));
  const values = standings.map(({ value }) => csvCell(value ?? ""));
  // Without the byte order mark, Excel does not read UTF-8.
  download("product.csv", "text/csv", `\ufeff${names.join()}\r\n${values.join()}\r\n`);
}

/** @param {Standing[]} standings */
export function downloadJson(standings) {
  /** @param {Standing[]} some */
  const valuesOf = (some) =>
    Object.fromEntries(some.map(({ attribute, value }) => [attribute.name, value]));
  const choices = valuesOf(standings.filter(({ state }) => state === "chosen"));
  const text = JSON.stringify({ choices, completion: valuesOf(standings) }, null, 2);
  download("product.json", "application/json", `${text}\n`);
}
