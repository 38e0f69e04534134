// Sections, figures and their parts. Text from the data only ever goes in through text().
import { colours, d3, document, XMLSerializer } from "./data.js";

export function section(id, title, introduction) {
  const part = d3.select("main").append("section").attr("id", id);
  d3.select("nav").append("a").attr("href", `#${id}`).text(title);
  part.append("h2").text(title);
  if (introduction) part.append("p").text(introduction);
  return part;
}

function saveSvg(svg, name) {
  const text = new XMLSerializer().serializeToString(svg.node())
    // deno-lint-ignore no-control-regex -- XML cannot hold these
    .replace(/[\u0000-\u0008\u000b-\u001f]/g, "\ufffd");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  link.download = `${name.replace(/[^\p{L}\p{N}+.-]+/gu, "_")}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

/** An SVG whose style is all in attributes, so that the saved file looks the same. */
export function figure(parent, { kind, name, width, height, caption }) {
  const frame = parent.append("figure").attr("class", kind);
  const svg = frame.append("svg").attr("width", width).attr("height", height)
    .attr("viewBox", [0, 0, width, height].join(" ")).attr("role", "img").attr("aria-label", name)
    .attr("font-family", "Helvetica, Arial, sans-serif").attr("font-size", 11).attr(
      "fill",
      colours.ink,
    );
  svg.append("rect").attr("width", width).attr("height", height).attr("fill", "#fff");
  if (caption) frame.append("figcaption").text(caption);
  frame.append("button").text("Save SVG").on("click", () => saveSvg(svg, name));
  return svg;
}

export function label(parent, x, y, text, anchor = "start") {
  return parent.append("text").attr("x", x).attr("y", y).attr("dy", "0.35em").attr(
    "text-anchor",
    anchor,
  ).text(text);
}

export function upright(parent, x, y, text, anchor = "middle") {
  return label(parent, 0, 0, text, anchor).attr("transform", `translate(${x},${y}) rotate(-90)`);
}

export function stroke(parent, x1, y1, x2, y2, colour, width = 1) {
  return parent.append("line").attr("x1", x1).attr("y1", y1).attr("x2", x2).attr("y2", y2)
    .attr("stroke", colour).attr("stroke-width", width);
}

export function axis(parent, generator, x, y) {
  parent.append("g").attr("transform", `translate(${x},${y})`).call(generator.tickSizeOuter(0))
    .attr("font-family", null).attr("font-size", null).attr("color", colours.ink);
}

/** Calls choose(item) for the first item, and for each that the reader picks. */
export function chooser(parent, title, items, nameOf, choose) {
  if (items.length > 1) {
    const menu = parent.append("label").text(`${title} `).append("select");
    menu.selectAll("option").data(items).join("option").text(nameOf);
    menu.on("change", () => choose(items[menu.property("selectedIndex")]));
  }
  choose(items[0]);
}

/** Places nodes {id} and links {source, target} within a box, the same way each time. */
export function arrange(nodes, links, [left, top, right, bottom]) {
  d3.forceSimulation(nodes)
    .force("link", d3.forceLink(links).id((node) => node.id).distance(70).strength(0.25))
    .force("charge", d3.forceManyBody().strength(-260))
    .force("collide", d3.forceCollide(28))
    .force("x", d3.forceX().strength(0.09)).force("y", d3.forceY().strength(0.12))
    .stop().tick(300);
  const x = d3.scaleLinear(d3.extent(nodes, (node) => node.x), [left, right]);
  const y = d3.scaleLinear(d3.extent(nodes, (node) => node.y), [top, bottom]);
  for (const node of nodes) Object.assign(node, { x: x(node.x), y: y(node.y) });
}

/** A label that stays readable over lines. */
export function haloLabel(parent, x, y, text) {
  label(parent, x, y, text, "middle").attr("stroke", "#fff").attr("stroke-width", 3).attr(
    "stroke-linejoin",
    "round",
  )
    .attr("aria-hidden", true);
  return label(parent, x, y, text, "middle");
}
