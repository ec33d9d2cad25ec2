// Draws attributes on a ring, with an arrow from each parent. A ring needs no special case for
// cycles, and no arrow passes behind a name, however dense the net is.

import { shape } from "./dom.js";
import { shortLabels, widthOf } from "./ring_labels.js";
import { titleOfAttribute } from "./words.js";

/** @import { RuledAttribute as Attribute } from "./types.js" */
/** @typedef {{ x: number, y: number }} Point */

/** Up to here names lie level. Beyond, they point outwards. */
const fewNodes = 20;

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} distance
 */
function towards(from, to, distance) {
  const share = distance / Math.hypot(to.x - from.x, to.y - from.y);
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} gap How far from the centres of its nodes the arrow starts and ends.
 * @param {string} role
 */
function arrow(from, to, gap, role) {
  // Arrows between near nodes stay near the ring, and long ones cross its middle.
  const span = Math.hypot(to.x - from.x, to.y - from.y) / (2 * Math.hypot(to.x, to.y));
  const pull = 0.47 - 0.3 * span;
  // The sideways part keeps two opposite arrows apart.
  const bend = {
    x: pull * (from.x + to.x) + 0.04 * (to.y - from.y),
    y: pull * (from.y + to.y) - 0.04 * (to.x - from.x),
  };
  const start = towards(from, bend, gap);
  const tip = towards(to, bend, gap);
  const base = towards(tip, bend, 9);
  const [dx, dy] = [0.4 * (tip.y - base.y), 0.4 * (base.x - tip.x)];
  return shape("g", { class: `edge ${role}` }, [
    shape("path", { d: `M${start.x} ${start.y}Q${bend.x} ${bend.y} ${base.x} ${base.y}` }),
    shape("polygon", {
      points: [tip.x, tip.y, base.x + dx, base.y + dy, base.x - dx, base.y - dy].join(),
    }),
  ]);
}

/**
 * Where a name goes, seen from its node.
 * @param {number} angle
 * @param {boolean} isLevel
 */
function namePlacement(angle, isLevel) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const side = cos < 0 ? "end" : "start";
  if (isLevel) {
    return { x: 19 * cos, y: 23 * sin, "text-anchor": Math.abs(cos) < 0.1 ? "middle" : side };
  }
  const degrees = (angle * 180) / Math.PI + (cos < 0 ? 180 : 0);
  return { x: cos < 0 ? -12 : 12, transform: `rotate(${degrees})`, "text-anchor": side };
}

/**
 * @param {Attribute[]} attributes In their order on the ring.
 * @param {Attribute} selected
 * @param {number} width The room for the picture, in pixels.
 * @returns {{ picture: SVGElement, nodes: Map<Attribute, SVGElement> }}
 */
export function drawRing(attributes, selected, width) {
  const isLevel = attributes.length <= fewNodes;
  const labels = shortLabels(attributes.map(({ name, label }) => label ?? name));
  const nameRoom = 28 + Math.max(...labels.map(widthOf));
  const radius = Math.max(
    Math.min(240, 40 * attributes.length, width / 2 - nameRoom),
    90,
    attributes.length * (isLevel ? 7.5 : 2.9),
  );
  const dot = isLevel ? 8 : 5;
  const angleAt = (/** @type {number} */ place) => 2 * Math.PI * (place / attributes.length - 0.25);
  /** @type {Map<string, Point>} */
  const points = new Map(
    attributes.map(({ name }, place) => [
      name,
      { x: radius * Math.cos(angleAt(place)), y: radius * Math.sin(angleAt(place)) },
    ]),
  );

  const faint = shape("g", { class: isLevel ? "others" : "others dense" });
  const strong = shape("g");
  for (const { name, parents } of attributes) {
    for (const parent of parents) {
      const [from, to] = [points.get(parent), points.get(name)];
      if (!from || !to) continue;
      const role = name === selected.name ? "parent" : parent === selected.name ? "child" : "";
      (role ? strong : faint).append(arrow(from, to, dot + 3, role));
    }
  }

  /** @type {Map<Attribute, SVGElement>} */
  const nodes = new Map();
  attributes.forEach((attribute, place) => {
    const { name, parents } = attribute;
    const { x, y } = /** @type {Point} */ (points.get(name));
    const role = selected.parents.includes(name)
      ? "parent"
      : parents.includes(selected.name)
        ? "child"
        : "";
    const properties = {
      class: `node ${role}`,
      transform: `translate(${x} ${y})`,
      role: "radio",
      "aria-label": titleOfAttribute(attribute),
      "aria-checked": attribute === selected,
      tabindex: attribute === selected ? 0 : -1,
    };
    nodes.set(
      attribute,
      shape("g", properties, [
        shape("title", {}, [titleOfAttribute(attribute)]),
        shape("circle", { class: "halo", r: 1.9 * dot }),
        shape("circle", { class: "dot", r: dot }),
        shape("text", namePlacement(angleAt(place), isLevel), [labels[place]]),
      ]),
    );
  });

  const [halfWidth, halfHeight] = [radius + nameRoom, radius + (isLevel ? 40 : nameRoom)];
  const frame = {
    viewBox: [-halfWidth, -halfHeight, 2 * halfWidth, 2 * halfHeight].join(" "),
    width: 2 * halfWidth,
    role: "radiogroup",
    "aria-label": "Attributes of the net",
  };
  return { picture: shape("svg", frame, [faint, strong, ...nodes.values()]), nodes };
}
