// The service's own page: <conet-configurator>, tied to the address bar, with downloads and Rules.

import "./configurator.js";
import { byId } from "./dom.js";
import { icon } from "./icons.js";
import { NetView } from "./net_view.js";
import { copyLink, downloadCsv, downloadJson } from "./sharing.js";
import { visible } from "./words.js";

/** @import { Configurator, Result } from "./configurator.js" */
/** @import { Model } from "./types.js" */

const configurator = /** @type {Configurator} */ (byId("configurator"));
const netView = new NetView();
/** @type {{ model: Model, result: Result } | undefined} */
let shown;

/**
 * The choices go in the fragment, which reaches no server's log.
 * @param {string} link
 * @param {"pushState" | "replaceState"} way
 */
function putInAddress(link, way) {
  const address = new URL(location.href);
  address.hash = link;
  if (address.href !== location.href) history[way](null, "", address);
}

function followAddress() {
  configurator.choices = location.hash.slice(1).replace(/^\s*[[{]/, encodeURIComponent);
}

/** @param {"configure" | "net"} view */
function showView(view) {
  byId("net").hidden = view !== "net";
  configurator.classList.toggle("behind", view === "net");
  for (const each of ["configure", "net"]) byId(`show-${each}`).ariaPressed = String(each === view);
  netView.draw();
}

/** @param {Model} model */
function showModel(model) {
  document.title = byId("title").textContent = visible(model.title);
  const hasRules = model.attributes.some(({ rules }) => rules);
  byId("views").hidden = !hasRules;
  if (hasRules) netView.setModel(model);
  else showView("configure");
}

configurator.addEventListener("conet-step", (event) =>
  putInAddress(/** @type {CustomEvent} */ (event).detail.link, "pushState"),
);
configurator.addEventListener("conet-change", () => {
  const { model, result } = configurator;
  if (!model || !result) return;
  if (model !== shown?.model) showModel(model);
  shown = { model, result };
  byId("sharing").hidden = false;
  netView.show(result.product);
  putInAddress(result.link, "replaceState");
});

const actions = {
  "show-configure": () => showView("configure"),
  "show-net": () => showView("net"),
  "copy-link": copyLink,
  print: () => print(),
  "download-csv": () => shown && downloadCsv(shown.model, shown.result),
  "download-json": () => shown && downloadJson(shown.result),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("copy-link").prepend(icon("link"));
for (const id of ["download-csv", "download-json"]) byId(id).prepend(icon("download"));

addEventListener("keydown", (event) => {
  if (event.key === "/") showView("configure");
  configurator.handleShortcut(event);
});
// Back, Forward and a typed link all come as popstate.
addEventListener("popstate", followAddress);
configurator.setAttribute("locale", navigator.language);
followAddress();
