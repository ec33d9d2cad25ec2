// Taking a product elsewhere: as a link, or as a file.

import { noItems } from "./decisions.js";
import { byId, element } from "./dom.js";
import { fieldsOf, own } from "./offer.js";

/** @import { Result } from "./configurator.js" */
/** @import { Model } from "./types.js" */

export async function copyLink() {
  const toast = byId("toast");
  try {
    await navigator.clipboard.writeText(location.href);
    toast.textContent = "Link copied";
  } catch {
    // Browsers keep the clipboard from pages that are served without TLS.
    prompt("Copy this link", location.href);
  }
  setTimeout(() => (toast.textContent = ""), 2500);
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

/**
 * A list goes in one cell, as in a history.
 * @param {Model} model
 * @param {Result} result
 */
export function downloadCsv(model, { product }) {
  const fields = fieldsOf(model.attributes);
  const cells = fields.map(({ name, isList, attributes }) => {
    if (!isList) return own(product, name) ?? "";
    const items = attributes.filter((item) => own(product, item.name) === "yes");
    return items.map((item) => item.name.slice(name.length + 1)).join("; ") || noItems;
  });
  const rows = [fields.map(({ name }) => name), cells].map(
    (row) => `${row.map(csvCell).join()}\r\n`,
  );
  // Without the byte order mark, Excel does not read UTF-8.
  download("product.csv", "text/csv", `\ufeff${rows.join("")}`);
}

/** @param {Result} result */
export function downloadJson({ choices, product, price, currency, lines, totals }) {
  const text = JSON.stringify(
    { choices, completion: product, price, currency, lines, totals },
    null,
    2,
  );
  download("product.json", "application/json", `${text}\n`);
}
