// The differential network of each cohort, and its hubs.
import { colours, count, d3, data, fixed, probability, shortened } from "./data.js";
import {
  arrange,
  axis,
  chooser,
  figure,
  haloLabel,
  label,
  section,
  stroke,
  upright,
} from "./layout.js";
import { sortableTable } from "./table.js";

/** Names the hubs where there is room. */
function nameHubs(svg, genes, place) {
  const taken = [];
  for (const gene of genes.filter(({ hub }) => hub).slice(0, 25)) {
    const [x, y] = place(gene);
    if (taken.some(([a, b]) => Math.abs(a - x) < 48 && Math.abs(b - y) < 12)) continue;
    taken.push([x, y]);
    haloLabel(svg, x, y - 10, shortened(gene.name, 12));
  }
}

/** Draws the network's genes, hubs last, and returns the scales. */
function scatter(svg, cohort, { title, xTitle, yTitle, xDomain, yDomain, point, under }) {
  const [left, top, right, bottom] = [52, 34, 520, 340];
  const x = d3.scaleLinear(xDomain, [left, right]).nice();
  const y = d3.scaleLinear(yDomain, [bottom, top]).nice();
  label(svg, left, 12, `${title}: ${shortened(cohort.name, 30)}`).attr("font-size", 13).attr(
    "font-weight",
    "bold",
  );
  axis(svg, d3.axisBottom(x).ticks(7), 0, bottom);
  axis(svg, d3.axisLeft(y).ticks(6), left, 0);
  label(svg, (left + right) / 2, bottom + 32, xTitle, "middle");
  upright(svg, 12, (top + bottom) / 2, yTitle);
  under(x, y);
  const genes = cohort.genes.filter((gene) => !point(gene).includes(null));
  const place = (gene) => [x(point(gene)[0]), y(point(gene)[1])];
  for (const gene of [...genes].reverse()) {
    svg.append("path").attr("transform", `translate(${place(gene).map((at) => at.toFixed(1))})`)
      .attr(
        "d",
        d3.symbol().type(gene.hub ? d3.symbolDiamond : d3.symbolCircle).size(gene.hub ? 55 : 16)(),
      )
      .attr("fill", gene.hub ? colours.vermilion : colours.blue).attr(
        "fill-opacity",
        gene.hub ? 1 : 0.6,
      ).append("title").text(gene.name);
  }
  nameHubs(svg, genes, place);
}

function volcano(parent, cohort) {
  const svg = figure(parent, {
    kind: "volcano",
    name: `${cohort.name} volcano plot`,
    width: 550,
    height: 386,
    caption:
      "The blue genes entered the networks, and the diamonds are hubs. The grey genes did not differ enough.",
  });
  const point = (gene) => [gene.change, gene.tP === null ? null : -gene.tP];
  const all = [...cohort.genes.map(point), ...cohort.background.map(([change, p]) => [change, -p])];
  const widest = d3.max(all, ([change]) => Math.abs(change));
  scatter(svg, cohort, {
    title: "Differential genes",
    xTitle: "log2 fold change, cases over controls",
    yTitle: "−log10 p of the t-test",
    xDomain: [-widest, widest],
    yDomain: [0, d3.max(all, ([, height]) => height)],
    point,
    under: (x, y) =>
      svg.append("path").attr("stroke", "#c3cad1").attr("stroke-width", 3.5).attr(
        "stroke-linecap",
        "round",
      )
        .attr(
          "d",
          cohort.background.map(([change, p]) => `M${x(change).toFixed(1)},${y(-p).toFixed(1)}h0`)
            .join(""),
        ),
  });
}

function rewiringPlot(parent, cohort) {
  if (cohort.expected === null) return;
  const svg = figure(parent, {
    kind: "rewiring",
    name: `${cohort.name} rewiring`,
    width: 550,
    height: 386,
    caption:
      "How much each gene's links differ between the groups, against what shuffled labels give it. By chance alone, genes lie along the dashed line.",
  });
  const point = (gene) => [gene.shuffled, gene.rewiring];
  const [across, up] = [0, 1].map((side) => d3.max(cohort.genes, (gene) => point(gene)[side]) || 1);
  scatter(svg, cohort, {
    title: "Observed against shuffled",
    xTitle: "Mean rewiring with shuffled labels",
    yTitle: "Observed rewiring",
    xDomain: [0, across],
    yDomain: [0, Math.max(across, up)],
    point,
    under: (x, y) =>
      stroke(svg, x(0), y(0), x(across), y(across), colours.ink).attr("stroke-dasharray", "5 4"),
  });
}

function signedEdge(line, sign) {
  line.attr("stroke", sign > 0 ? colours.vermilion : colours.blue).attr(
    "stroke-dasharray",
    sign > 0 ? null : "5 3",
  );
}

function drawTopNetwork(parent, cohort, { linked, lone, links, height }, pathway) {
  parent.selectAll("*").remove();
  const marked = new Set(pathway.genes.map((gene) => gene.toLowerCase()));
  const rows = Math.ceil(lone.length / 12);
  const svg = figure(parent, {
    kind: "top-network",
    name: `${cohort.name} top genes`,
    width: 1100,
    height: height + 40 * rows + (rows ? 30 : 0),
    caption:
      "Hubs first, and then by GeneRank. A larger node has more differential edges, also to genes that are not drawn.",
  });
  ["In the cases only", "In the controls only"].forEach((text, i) => {
    signedEdge(stroke(svg, 10 + 160 * i, 12, 40 + 160 * i, 12, null, 1.6), 1 - 2 * i);
    label(svg, 46 + 160 * i, 12, text);
  });
  const symbol = (x, y, hub, size, fill) =>
    svg.append("path").attr("transform", `translate(${x},${y})`).attr("fill", fill).attr(
      "stroke",
      colours.ink,
    )
      .attr("d", d3.symbol().type(hub ? d3.symbolDiamond : d3.symbolCircle).size(size)());
  symbol(350, 12, true, 70, "#e8ebee");
  label(svg, 362, 12, "Hub");
  if (marked.size) {
    symbol(420, 12, false, 110, "#f0e442");
    label(svg, 432, 12, shortened(pathway.label, 90));
  }
  for (const link of links) {
    signedEdge(
      stroke(svg, link.source.x, link.source.y, link.target.x, link.target.y, null, 1.4),
      link.sign,
    );
  }
  if (rows) {
    label(svg, 10, height + 6, "With no edge to another of these genes").attr(
      "font-style",
      "italic",
    );
  }
  const nodes = [
    ...linked,
    ...lone.map((node, i) => ({
      ...node,
      x: 50 + 90 * (i % 12),
      y: height + 30 + 40 * Math.floor(i / 12),
    })),
  ];
  const size = (node) => 70 + 16 * Math.min(20, node.degree);
  for (const node of nodes) {
    const highlighted = marked.has(node.id.toLowerCase());
    symbol(node.x, node.y, node.hub, size(node), highlighted ? "#f0e442" : "#e8ebee").classed(
      "highlighted",
      highlighted,
    );
  }
  for (const node of nodes) {
    haloLabel(
      svg,
      node.x,
      node.y + 8 + Math.sqrt(size(node)) * (node.hub ? 0.9 : 0.56),
      shortened(node.id, 14),
    );
  }
}

function topNetwork(parent, cohort) {
  parent.append("h3").text(`The top ${cohort.top} genes`);
  const ends = new Set(cohort.edges.flatMap((edge) => [edge.source, edge.target]));
  const nodes = cohort.genes.slice(0, cohort.top).map((gene) => ({ ...gene, id: gene.name }));
  const graph = {
    linked: nodes.filter(({ id }) => ends.has(id)),
    lone: nodes.filter(({ id }) => !ends.has(id)),
    links: cohort.edges.map((edge) => ({ ...edge })),
  };
  graph.height = ends.size ? 160 + 62 * Math.sqrt(ends.size) : 30;
  arrange(graph.linked, graph.links, [60, 50, 1040, graph.height - 40]);
  const controls = parent.append("div").attr("class", "controls");
  const holder = parent.append("div");
  const none = { label: "none", genes: [] };
  const nameOf = (pathway) =>
    pathway === none
      ? none.label
      : `${shortened(pathway.label, 60)} (${pathway.genes.length} genes, q = ${
        probability(pathway.q)
      })`;
  chooser(
    controls,
    "Highlight the pathway",
    [...cohort.pathways, none],
    nameOf,
    (pathway) => drawTopNetwork(holder, cohort, graph, pathway),
  );
  const typed = controls.append("input").attr("type", "search").attr(
    "placeholder",
    "Highlight your own genes",
  ).attr("aria-label", "Genes to highlight")
    .on(
      "input",
      () =>
        drawTopNetwork(holder, cohort, graph, {
          label: "Your genes",
          genes: typed.property("value").split(/[\s,;]+/).filter(Boolean),
        }),
    );
}

function showContrast(panel, cohort) {
  panel.selectAll("*").remove();
  panel.append("p").text(
    `${cohort.name} has ${count(cohort.cases)} cases and ${
      count(cohort.controls)
    } controls. The networks hold ${count(cohort.size)} of its ` +
      `${count(cohort.measured)} genes, and differ in ${count(cohort.allEdges)} edges. Hubs: ${
        count(cohort.hubs)
      }` +
      (cohort.expected === null
        ? "."
        : `, where shuffled labels give ${fixed(cohort.expected, 1)}.`),
  );
  const row = panel.append("div").attr("class", "figures");
  volcano(row, cohort);
  rewiringPlot(row, cohort);
  panel.append("h3").text("Hubs, and then the other genes");
  const role = (gene) => gene.signature ? "hub, signature" : gene.hub ? "hub" : null;
  const decimal = (title, value, help) => ({
    title,
    help,
    value,
    format: (number) => fixed(number),
  });
  sortableTable(panel.append("div").attr("id", "hubs"), cohort.genes, [
    {
      title: "Gene",
      kind: "text",
      value: (gene) => gene.name,
      mark: (gene) => gene.hub ? "strong" : "",
    },
    { title: "Role", kind: "text", value: role, format: (text) => text ?? "" },
    decimal("log2 fold change", (gene) => gene.change),
    { title: "Degree", help: "Its edges that only one group has", value: (gene) => gene.degree },
    decimal("Rewiring", (gene) => gene.rewiring, "The summed change of its coefficients"),
    decimal("With shuffled labels", (gene) => gene.shuffled),
    {
      title: "p",
      help: "Of its rewiring, by permutation",
      value: (gene) => gene.p,
      format: probability,
    },
    { title: "q", value: (gene) => gene.q, format: probability },
    decimal("GeneRank", (gene) => gene.rank),
  ], { hint: "Search by gene", wordsOf: (gene) => [gene.name], pageSize: 10 });
  topNetwork(panel, cohort);
}

export function netsamSection() {
  const part = section(
    "netsam",
    "netSAM",
    "One gene network is learned from the cases and one from the controls. A hub is a gene whose links differ between them more than shuffled labels explain.",
  );
  const controls = part.append("div").attr("class", "controls");
  const panel = part.append("div");
  chooser(
    controls,
    "Cohort",
    data.netsam,
    (cohort) => cohort.name,
    (cohort) => showContrast(panel, cohort),
  );
}
