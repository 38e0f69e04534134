// The dendrogram, and the table of macro networks.
import { colours, count, d3, data, fixed, percent, probability } from "./data.js";
import { axis, figure, label, section, stroke, upright } from "./layout.js";
import { sortableTable } from "./table.js";
import { termsOf } from "./terms.js";

/** Gives each node its children and its first slot among the BiNets, and returns each macro network's root. */
function layOutTree(nodes) {
  for (const node of nodes) {
    node.children = [];
    const parent = nodes[node.parent];
    node.first = parent ? parent.first + d3.sum(parent.children, (child) => child.size) : 0;
    parent?.children.push(node);
  }
  for (const node of [...nodes].reverse()) {
    node.x = node.children.length
      ? d3.mean(node.children, (child) => child.x)
      : node.first + node.size / 2;
  }
  return nodes.filter((node) => node.macro && !nodes[node.parent]?.macro).sort((a, b) =>
    a.first - b.first
  );
}

/** Returns each macro network's colour. Neighbours differ, and each also has its number. */
function dendrogram(parent, openBinet) {
  const nodes = data.tree;
  const roots = layOutTree(nodes);
  // Paul Tol's muted colours, which are also safe for colour-blind readers.
  const palette = [
    "#332288",
    "#ddcc77",
    "#117733",
    "#cc6677",
    "#88ccee",
    "#882255",
    "#44aa99",
    "#999933",
    "#aa4499",
  ];
  const colourOf = new Map(roots.map((root, i) => [root.macro, palette[i % palette.length]]));
  const cut =
    Object.fromEntries(data.stages.find((stage) => stage.name === "merge").options).density;
  const [width, left, top, bottom] = [1180, 56, 14, 330];
  const svg = figure(parent, {
    kind: "dendrogram",
    name: "Dendrogram of the BiNets",
    width,
    height: bottom + 62,
    caption:
      "Each tip is a BiNet. Two branches join at the density of their union, and each coloured branch under the dashed line is a macro network.",
  });
  const x = d3.scaleLinear([0, nodes[0].size], [left + 10, width - 10]);
  const y = d3.scaleLinear([1, Math.min(cut, nodes[0].density) - 0.01], [bottom, top]).nice();
  axis(svg, d3.axisLeft(y).tickFormat((value) => fixed(value, 1)).ticks(8), left, 0);
  upright(svg, 12, (top + bottom) / 2, "Density of the union");
  const thickness = Math.max(0.7, Math.min(2, 400 / nodes[0].size));
  for (const node of nodes) {
    const colour = colourOf.get(node.macro) ?? colours.ink;
    const [at, level] = [x(node.x).toFixed(1), y(node.density).toFixed(1)];
    const above = nodes[node.parent];
    if (above) {
      const branch = svg.append("path").attr("fill", "none").attr(
        "stroke",
        above.macro ? colour : colours.ink,
      )
        .attr("stroke-width", above.macro ? thickness : 1.2).attr(
          "d",
          `M${at},${level}V${y(above.density).toFixed(1)}H${x(above.x).toFixed(1)}`,
        );
      if (node.binet) {
        branch.on("click", () => openBinet?.(node.binet)).append("title").text(
          `BiNet${node.binet}`,
        );
      }
    }
    if (node.size > 1 && node.children.length === 0) {
      svg.append("path").attr("fill", colour).attr(
        "d",
        `M${at},${level}L${x(node.first)},${bottom}H${x(node.first + node.size)}Z`,
      );
    }
  }
  stroke(svg, left, y(cut), width - 10, y(cut), colours.ink).attr("stroke-dasharray", "5 4");
  const free = [-Infinity, -Infinity];
  for (const root of roots) {
    const [from, to] = [x(root.first), x(root.first + root.size)];
    svg.append("rect").attr("x", from).attr("y", bottom + 3).attr(
      "width",
      Math.max(1, to - from - 1),
    ).attr("height", 8)
      .attr("fill", colourOf.get(root.macro)).append("title").text(`Macro${root.macro}`);
    const [middle, half] = [(from + to) / 2, 2 + 3.5 * `${root.macro}`.length];
    const line = free.findIndex((edge) => edge <= middle - half);
    if (line < 0) continue;
    free[line] = middle + half;
    label(svg, middle, bottom + 21 + 12 * line, root.macro, "middle").attr("font-weight", "bold");
  }
  label(svg, (left + width) / 2, bottom + 52, "Macro network", "middle");
  return colourOf;
}

/** The best term of each library, for the three best libraries. */
function termColumn(title, side) {
  const best = (macro) =>
    termsOf(macro.name, side).filter((term, i, all) =>
      all.findIndex((other) => other.library === term.library) === i
    ).slice(0, 3);
  return {
    title,
    kind: "text",
    value: (macro) => best(macro)[0]?.p ?? null,
    draw: (cell, macro) => {
      const terms = best(macro);
      if (terms.length === 0) {
        return cell.append("span").attr("class", "muted").text(
          data.termsCut ? "none on this page" : "none significant",
        );
      }
      const items = cell.append("ul").selectAll("li").data(terms).join("li").attr(
        "title",
        (term) => `${term.name} in ${term.library}`,
      )
        .text((term) => `${term.label} `);
      items.append("span").attr("class", "muted").text((term) => `(q\u00a0${probability(term.q)})`);
    },
  };
}

export function macroSection(openBinet) {
  const part = section(
    "macros",
    "Macro networks",
    "BiNets overlap. Uniting them, densest union first, shows the few programmes behind them.",
  );
  const colourOf = dendrogram(part, openBinet);
  part.append("h3").text("Table 2. Macro networks and their enriched terms");
  const terms = (...column) =>
    data.stages.some((stage) => stage.name === "enrich") ? [termColumn(...column)] : [];
  const tested = {
    title: "BiNets with a hit",
    help: "The share of its BiNets with p under alpha in some cohort",
    value: (macro) => macro.significant,
    format: percent,
  };
  sortableTable(part, data.macros, [
    {
      title: "Network",
      kind: "text",
      value: (macro) => macro.number,
      draw: (cell, macro) => {
        cell.style("white-space", "nowrap").append("span").attr("class", "swatch").style(
          "background",
          colourOf.get(macro.number),
        );
        cell.append("span").text(macro.name);
      },
    },
    { title: "BiNets", value: (macro) => macro.binets, format: count },
    { title: "Density", value: (macro) => macro.density, format: (value) => fixed(value) },
    { title: "Tumor genes", value: (macro) => macro.tumor, format: count },
    ...terms("Top terms in the tumor", "tumor"),
    { title: "Stroma genes", value: (macro) => macro.stroma, format: count },
    ...terms("Top terms in the stroma", "stroma"),
    {
      title: "From one patient",
      value: (macro) => macro.share,
      format: (share) => (share > 0.5 ? "! " : "") + percent(share),
      mark: (macro) => macro.share > 0.5 ? "flagged" : "",
    },
    ...(data.macros[0].significant === null ? [] : [tested]),
  ]);
}
