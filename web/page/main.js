// Connects the session to the views, the buttons and the keys.

import { ConfigureView } from "./configure_view.js";
import { hideConflict, isConflictShown, showConflict } from "./conflict_dialog.js";
import { button, byId, element, fill } from "./dom.js";
import { NetView } from "./net_view.js";
import { Session } from "./session.js";
import { choicesInLink, downloadCsv, downloadJson, putInLink } from "./sharing.js";
import { standingsOf } from "./standings.js";
import { describe, label, shortList, visible } from "./words.js";

/** @import { Choice, Standing, Stuck } from "./types.js" */

/** @type {Standing[]} */
let standings = [];
const configureView = new ConfigureView((name, value) => session.choose(name, value));
const netView = new NetView();

/** @type {Session} */
const session = new Session({
  onModel(model) {
    document.title = byId("title").textContent = visible(model.title);
    configureView.setModel(model);
    netView.setModel(model);
  },
  onAsk() {
    hideConflict();
    byId("main").ariaBusy = "true";
    // A disabled button would drop the keyboard's focus.
    byId("undo").ariaDisabled = String(session.past.length === 0);
    byId("redo").ariaDisabled = String(session.future.length === 0);
    byId("reset").ariaDisabled = String(session.choices.length === 0);
  },
  onAnswer(model, choices, answer, unknown) {
    standings = standingsOf(model, choices, answer);
    configureView.show(standings);
    netView.show(standings);
    putInLink(choices);
    settle([
      unknown.length > 0 && unknownNotice(unknown),
      answer.stuck && stuckNotice(answer.stuck),
    ]);
  },
  onConflict(choices, conflict) {
    settle([]);
    showConflict(session, choices, conflict);
  },
  onFailure(error) {
    const retry = button("button", ["Try again"], () => void session.ask());
    settle([element("p", { class: "notice failure" }, [error.message, retry])]);
  },
});

/** @param {import("./dom.js").Child[]} notices */
function settle(notices) {
  fill(byId("notices"), notices);
  byId("main").ariaBusy = "false";
}

/** @param {Choice[]} unknown */
function unknownNotice(unknown) {
  const text = `No longer offered, and so left out: ${shortList(unknown.map(describe), 5)}.`;
  return element("p", { class: "notice" }, [text]);
}

/** @param {Stuck} stuck */
function stuckNotice({ waiting, without_best }) {
  const names = shortList([...Object.keys(waiting), ...without_best].map(label), 5);
  const text = `The rules cannot settle ${names} yet. Choose a value there, and the rest can follow.`;
  return element("p", { class: "notice" }, [text]);
}

/** @param {"configure" | "net"} shown */
function showView(shown) {
  for (const view of ["configure", "net"]) {
    byId(view).hidden = view !== shown;
    byId(`show-${view}`).ariaPressed = String(view === shown);
  }
  netView.draw();
}

function goToSummary() {
  showView("configure");
  byId("summary").focus();
}

async function copyLink() {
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

const actions = {
  "show-configure": () => showView("configure"),
  "show-net": () => showView("net"),
  undo: () => session.undo(),
  redo: () => session.redo(),
  reset: () => session.change([]),
  skip: goToSummary,
  review: goToSummary,
  "copy-link": copyLink,
  "download-csv": () => downloadCsv(standings),
  "download-json": () => downloadJson(standings),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement || isConflictShown()) return;
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") {
    event.preventDefault();
    actions[event.shiftKey ? "redo" : "undo"]();
  } else if (event.key === "/") {
    event.preventDefault();
    showView("configure");
    byId("search").focus();
  }
});
addEventListener("hashchange", () => session.change(choicesInLink()));
session.replace(choicesInLink());
