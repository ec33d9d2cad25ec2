// Every node is made here, and a string always becomes a text node.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes An undefined one is removed.
 */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, String(value));
  }
  return node;
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Child[]} children
 */
export function fill(node, children) {
  node.replaceChildren();
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} [children]
 */
export function element(tag, attributes = {}, children = []) {
  return fill(setAttributes(document.createElement(tag), attributes), children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} [children]
 */
export function shape(tag, attributes = {}, children = []) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(setAttributes(node, attributes), children);
}

/**
 * @param {string} className
 * @param {Child[]} children
 * @param {() => void} action
 */
export function button(className, children, action) {
  const node = element("button", { class: className, type: "button" }, children);
  node.addEventListener("click", action);
  return node;
}

/** @param {string} name */
export function icon(name) {
  return shape("svg", { class: "icon", "aria-hidden": true }, [
    shape("use", { href: `#icon-${name}` }),
  ]);
}

/** @param {number} share From 0 to 1. */
export function meter(share) {
  const node = element("span", { class: "meter" });
  node.style.setProperty("--share", String(share));
  return node;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The item that an arrow key, Home or End leads to.
 * @template T
 * @param {KeyboardEvent} event
 * @param {T[]} items
 * @param {T} current
 */
export function itemAfterKey(event, items, current) {
  if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
  const at = items.indexOf(current);
  /** @type {Record<string, number>} */
  const places = {
    ArrowRight: at + 1,
    ArrowDown: at + 1,
    ArrowLeft: at - 1,
    ArrowUp: at - 1,
    Home: 0,
    End: -1,
  };
  if (!(event.key in places)) return undefined;
  event.preventDefault();
  return items.at(places[event.key] % items.length);
}
