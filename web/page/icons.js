// The icons, as paths on a square of 16.

import { shape } from "./dom.js";

const lock =
  "M5 7h6a1.5 1.5 0 0 1 1.5 1.5V12a1.5 1.5 0 0 1-1.5 1.5H5A1.5 1.5 0 0 1 3.5 12V8.5A1.5 1.5 0 0 1 5 7Zm.5 0V5a2.5 2.5 0 0 1 5 0v2";

const paths = {
  chosen: "m3 8.5 3.2 3.2L13 4.8",
  suggested:
    "M8 1.8c.6 3.7 2.5 5.6 6.2 6.2-3.7.6-5.6 2.5-6.2 6.2C7.4 10.5 5.5 8.6 1.8 8 5.5 7.4 7.4 5.5 8 1.8Z",
  forced: lock,
  locked: lock,
  absent: "M4 8h8",
  open: "M3 8a5 5 0 1 0 10 0A5 5 0 1 0 3 8",
  excluded: "M2.5 8a5.5 5.5 0 1 0 11 0 5.5 5.5 0 1 0-11 0m1.7 3.8 7.6-7.6",
  undo: "M5.5 3 2.5 6l3 3m-3-3H10a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3m3-3H6a3.5 3.5 0 0 0 0 7h3",
  reset: "M2.5 2.5V6H6m-3.3-.2A5.6 5.6 0 1 1 2.6 9.5",
  link: "M6.7 9.3a3 3 0 0 0 4.3 0l2.2-2.2a3 3 0 0 0-4.3-4.3l-.8.8m1.2 3.1a3 3 0 0 0-4.3 0L2.8 8.9a3 3 0 0 0 4.3 4.3l.8-.8",
  download: "M8 2.5v8m-3-3 3 3 3-3M3 13.5h10",
  search: "M2.5 7a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0m8 3.5 3 3",
  arrow: "M2.5 8h11m-4-4 4 4-4 4",
  close: "m4 4 8 8m0-8-8 8",
};

/** @param {keyof typeof paths} name */
export function icon(name) {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true };
  return shape("svg", attributes, [shape("path", { d: paths[name] })]);
}
