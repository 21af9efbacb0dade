// Draws a neighborhood. Each node is a link that navigates to its phrase.

import { buildUrl } from "./url.js";
import { html, svg, createHoverListeners } from "./dom.js";
import { getHue, getLanguageName } from "./languages.js";
import { layOutBoxes } from "./layout.js";
import { selectVisibleSubgraph } from "./neighborhood.js";

// The height cannot decide how many nodes fit, since it depends on their legend.
const WIDTH_PER_NODE = 19;

function drawNode({ text, lang, distance }, origin, listeners) {
  const kind = distance === 0 ? "origin" : lang === origin.lang ? "same" : "foreign";
  const link = { href: buildUrl({ q: text, lang }), "aria-label": `${text} (${getLanguageName(lang)})` };
  return svg(
    "a",
    { ...link, ...listeners, class: `node ${kind}`, lang, "--hue": getHue(lang) },
    svg("title", {}, getLanguageName(lang)),
    svg("rect"),
    svg("text", {}, text, kind === "foreign" && svg("tspan", { dx: 4 }, lang)),
  );
}

function measureNode(element) {
  const { width, height } = element.querySelector("text").getBBox();
  return { element, width: width + 18, height: height + 8 };
}

function positionNode({ element, x, y, width, height }) {
  element.setAttribute("transform", `translate(${x} ${y})`);
  const frame = { x: -width / 2, y: -height / 2, width, height, rx: height / 2 };
  element.querySelector("rect").replaceWith(svg("rect", frame));
}

export class NeighborhoodMap {
  boxes = [];
  links = [];

  constructor(neighborhood) {
    this.neighborhood = neighborhood;
    this.canvas = svg("svg", { role: "group", "aria-label": "Neighborhood graph" });
    this.legend = html("div", { class: "legend" });
    const title = html("h2", {}, "Neighborhood");
    this.element = html("section", { class: "card map" }, title, this.canvas, this.legend);
    // Text can be measured only once it is on the page, which the observer also reports.
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  draw() {
    const { width, height } = this.canvas.getBoundingClientRect();
    if (!width) return;
    const { nodes, edges } = selectVisibleSubgraph(this.neighborhood, width / WIDTH_PER_NODE);
    const elements = nodes.map((node, i) =>
      drawNode(node, nodes[0], createHoverListeners((isActive) => this.highlightNode(isActive && this.boxes[i]))),
    );
    const centeredGroup = svg("g", { transform: `translate(${width / 2} ${height / 2})` }, elements);
    this.canvas.replaceChildren(centeredGroup);
    this.boxes = nodes.map((node, i) => ({ ...node, ...measureNode(elements[i]) }));
    const getBox = (index) => this.boxes.find((box) => box.index === index);
    this.links = edges.map(({ source, target, probability }) => ({
      a: getBox(source),
      b: getBox(target),
      weight: Math.sqrt(probability),
    }));
    layOutBoxes(this.boxes, this.links, { width, height });

    this.boxes.forEach(positionNode);
    for (const link of this.links) {
      const { a, b, weight } = link;
      link.element = svg("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y, "stroke-width": 0.5 + 4 * weight });
      centeredGroup.prepend(link.element);
    }
    const languages = [...new Set(nodes.map(({ lang }) => lang))];
    this.legend.replaceChildren(...languages.map((lang) => html("span", { "--hue": getHue(lang) }, getLanguageName(lang))));
  }

  /** Finds the node of a phrase in the origin's language. */
  findNode(text) {
    return this.boxes.find((box) => box.text === text && box.lang === this.boxes[0].lang);
  }

  /** Dims all but a node, its neighbors and their paths back to the origin. */
  highlightNode(box) {
    const highlighted = new Set(box ? [box, this.boxes[0]] : []);
    for (const { a, b } of this.links) if (a === box || b === box) highlighted.add(a).add(b);
    this.canvas.classList.toggle("focused", highlighted.size > 0);
    for (const other of this.boxes) other.element.classList.toggle("lit", highlighted.has(other));
    const isEnd = (other) => other === box || other === this.boxes[0];
    for (const { a, b, element } of this.links) {
      element.classList.toggle("lit", highlighted.has(a) && highlighted.has(b) && (isEnd(a) || isEnd(b)));
    }
  }
}
