// The table of BiNets, and the figures of the chosen one.
import { bytesOf, colours, count, d3, data, fixed, percent, shortened } from "./data.js";
import { axis, figure, label, section, stroke, upright } from "./layout.js";
import { survivalColumns, survivalFigures } from "./survival.js";
import { sortableTable } from "./table.js";
import { termsOf } from "./terms.js";

function blockOf(binet) {
  const [tumor, stroma] = [binet.tumor, binet.stroma].map((genes) =>
    genes.slice(0, data.heatMapSide)
  );
  const cells = bytesOf(binet.r);
  const cut = tumor.length < binet.tumor.length || stroma.length < binet.stroma.length;
  return {
    tumor,
    stroma,
    r: (x, y) => cells[x * stroma.length + y] / 100 - 1,
    remark: cut ? ` Only the first ${data.heatMapSide} genes of a side are shown.` : "",
  };
}

function labelRoom(genes) {
  return 12 + 7.2 * Math.min(22, d3.max(genes, (gene) => gene.length));
}

function heatMap(parent, binet) {
  const { tumor, stroma, r, remark } = blockOf(binet);
  const cell = Math.max(11, Math.min(26, Math.floor(420 / Math.max(tumor.length, stroma.length))));
  const [left, top] = [labelRoom(tumor) + 18, 28];
  const [right, bottom] = [left + cell * stroma.length, top + cell * tumor.length];
  const svg = figure(parent, {
    kind: "heat-map",
    name: `${binet.name} correlations`,
    width: Math.max(280, right + 70),
    height: Math.max(bottom + labelRoom(stroma) + 22, 170),
    caption:
      `Each tumor gene's correlation with each stroma gene, in the order in which they joined.${remark}`,
  });
  const colour = (value) => d3.interpolateRdBu((1 - value) / 2);
  label(svg, left, 12, binet.name).attr("font-size", 13).attr("font-weight", "bold");
  tumor.forEach((gene, x) => {
    label(svg, left - 4, top + cell * (x + 0.5), shortened(gene, 22), "end").attr(
      "font-size",
      Math.min(11, cell - 1),
    );
    stroma.forEach((other, y) => {
      svg.append("rect").attr("x", left + cell * y).attr("y", top + cell * x).attr(
        "width",
        cell - 0.5,
      ).attr("height", cell - 0.5)
        .attr("fill", colour(r(x, y))).append("title").text(
          `Tumor ${gene}, stroma ${other}: r = ${fixed(r(x, y))}`,
        );
    });
  });
  stroma.forEach((gene, y) =>
    upright(svg, left + cell * (y + 0.5), bottom + 4, shortened(gene, 22), "end").attr(
      "font-size",
      Math.min(11, cell - 1),
    )
  );
  upright(svg, 8, (top + bottom) / 2, "Tumor").attr("font-weight", "bold");
  label(svg, (left + right) / 2, bottom + labelRoom(stroma) + 10, "Stroma", "middle").attr(
    "font-weight",
    "bold",
  );

  const scale = d3.scaleLinear([-1, 1], [top + 130, top + 10]);
  for (const value of d3.range(-0.975, 1, 0.05)) {
    svg.append("rect").attr("x", right + 16).attr("y", scale(value) - 1.5).attr("width", 12).attr(
      "height",
      3.3,
    ).attr("fill", colour(value));
  }
  axis(svg, d3.axisRight(scale).ticks(5).tickFormat((value) => fixed(value, 1)), right + 28, 0);
  label(svg, right + 22, top, "r", "middle").attr("font-style", "italic");
}

/** Each gene's two strongest edges, as [tumor, stroma]. */
function strongestEdges({ tumor, stroma, r }) {
  const all = d3.cross(d3.range(tumor.length), d3.range(stroma.length)).sort((a, b) =>
    Math.abs(r(...b)) - Math.abs(r(...a))
  );
  const seen = [tumor.map(() => 0), stroma.map(() => 0)];
  return all.filter(([x, y]) => Math.min(seen[0][x]++, seen[1][y]++) < 2);
}

/** Each gene's place on its side. Moving genes toward their partners untangles the edges. */
function untangled(sides, edges) {
  const places = sides.map((genes) => genes.map((_, i) => i));
  for (let round = 0; round < 8; ++round) {
    const side = round % 2;
    const pull = places[side].map((_, i) =>
      d3.mean(edges.filter((edge) => edge[side] === i), (edge) => places[1 - side][edge[1 - side]])
    );
    d3.range(pull.length).sort((a, b) => pull[a] - pull[b]).forEach((gene, place) =>
      places[side][gene] = place
    );
  }
  return places;
}

function bipartiteGraph(parent, binet) {
  const block = blockOf(binet);
  const sides = [block.tumor, block.stroma];
  const edges = strongestEdges(block);
  const places = untangled(sides, edges);
  const most = d3.max(sides, (genes) => genes.length);
  const span = most * Math.max(12, Math.min(26, 460 / most));
  const xs = [labelRoom(block.tumor) + 14, labelRoom(block.tumor) + 204];
  const yOf = (side, gene) => 30 + span * (places[side][gene] + 0.5) / sides[side].length;
  const svg = figure(parent, {
    kind: "bipartite",
    name: `${binet.name} graph`,
    width: xs[1] + labelRoom(block.stroma) + 14,
    height: span + 38,
    caption:
      `Each gene's two strongest links. A thicker line is a stronger one, and the black line is the seed from which the BiNet grew.${block.remark}`,
  });
  const strength = (edge) => Math.abs(block.r(...edge));
  const width = d3.scaleLinear(d3.extent(edges, strength), [0.5, 2.6]);
  for (const edge of [...edges].reverse()) {
    stroke(svg, xs[0], yOf(0, edge[0]), xs[1], yOf(1, edge[1]), colours.grey, width(strength(edge)))
      .attr("stroke-opacity", 0.65);
  }
  stroke(svg, xs[0], yOf(0, 0), xs[1], yOf(1, 0), colours.ink, 2.6);
  sides.forEach((genes, side) => {
    label(svg, xs[side], 12, side ? "Stroma" : "Tumor", "middle").attr("font-size", 13).attr(
      "font-weight",
      "bold",
    );
    genes.forEach((gene, i) => {
      svg.append("path").attr("transform", `translate(${xs[side]},${yOf(side, i)})`).attr(
        "fill",
        side ? colours.green : colours.orange,
      )
        .attr("d", d3.symbol().type(side ? d3.symbolSquare : d3.symbolCircle).size(80)());
      label(
        svg,
        xs[side] + (side ? 10 : -10),
        yOf(side, i),
        shortened(gene, 22),
        side ? "start" : "end",
      );
    });
  });
}

function showBinet(panel, binet) {
  panel.selectAll("*").remove();
  panel.append("h3").text(binet.name);
  const about = [
    `Tumor genes: ${count(binet.tumor.length)}. Stroma genes: ${
      count(binet.stroma.length)
    }. Density: ${fixed(binet.density)}.`,
  ];
  const [own] = termsOf(binet.name);
  const [inherited] = termsOf(`Macro${binet.macro}`);
  if (own) about.push(`Its leading term is ${own.label}.`);
  if (binet.macro) {
    about.push(
      `It is part of Macro${binet.macro}${
        inherited ? `, whose leading term is ${inherited.label}` : ""
      }.`,
    );
  }
  panel.append("p").text(about.join(" "));
  if (binet.share > 0.5) {
    panel.append("p").attr("class", "caution").text(
      `Patient ${binet.patient} alone supplies ${
        percent(binet.share)
      } of this BiNet's correlation.`,
    );
  }
  const row = panel.append("div").attr("class", "figures");
  heatMap(row, binet);
  bipartiteGraph(row, binet);
  const genes = panel.append("details");
  genes.append("summary").text("Genes as text");
  genes.append("p").text(`Tumor: ${binet.tumor.join(", ")}`);
  genes.append("p").text(`Stroma: ${binet.stroma.join(", ")}`);
  if (binet.tests.length === 0) return;
  panel.append("h3").text(`Outcome by ${binet.name}`);
  panel.append("p").attr("class", "muted").text(
    "The hazard ratio is that of the high-risk group over the low. Ticks are censored patients.",
  );
  survivalFigures(panel, binet);
}

/** Returns a function that opens the BiNet of a number, if the page has it. */
export function binetSection() {
  const part = section(
    "binets",
    "BiNets",
    "Click a row to see that BiNet, or a heading to sort. " +
      (data.cohorts.length
        ? `The least p comes first, and bold marks q < ${data.alpha}.`
        : "The strongest seed comes first."),
  );
  const omitted = data.omitted.find((line) => line.includes("kept BiNet"));
  if (omitted) part.append("p").attr("class", "caution").text(omitted);
  const listing = part.append("div");
  const panel = part.append("div").attr("class", "detail");
  const fdrColumn = {
    title: "FDR",
    help: "The share of BiNets with such a seed that shuffled pairings would give",
    value: (binet) => binet.fdr,
    format: percent,
  };
  const macroColumn = {
    title: "Macro",
    help: "Its macro network",
    value: (binet) => binet.macro || null,
    format: count,
  };
  const show = sortableTable(listing, data.binets, [
    { title: "BiNet", kind: "text", value: (binet) => binet.name },
    {
      title: "Genes",
      kind: "clipped",
      value: (binet) => [...new Set([...binet.tumor, ...binet.stroma])].join(", "),
    },
    { title: "Tumor genes", value: (binet) => binet.tumor.length },
    { title: "Stroma genes", value: (binet) => binet.stroma.length },
    {
      title: "Density",
      help: "The mean strength of its tumor-stroma correlations",
      value: (binet) => binet.density,
      format: (value) => fixed(value),
    },
    {
      title: "From one patient",
      help: "The greatest share of its correlation that one patient supplies",
      value: (binet) => binet.share,
      format: (share) => (share > 0.5 ? "! " : "") + percent(share),
      mark: (binet) => binet.share > 0.5 ? "flagged" : "",
    },
    ...(data.shuffles ? [fdrColumn] : []),
    ...(data.macros.length ? [macroColumn] : []),
    ...survivalColumns(),
  ], {
    hint: "Search by gene, BiNet12 or Macro3",
    wordsOf: (
      binet,
    ) => [binet.name, binet.macro ? `Macro${binet.macro}` : "", ...binet.tumor, ...binet.stroma],
    choose: (binet) => showBinet(panel, binet),
  });
  return (number) => {
    const binet = data.binets.find((other) => other.number === number);
    if (!binet) return;
    show(binet);
    panel.node().scrollIntoView();
  };
}

/** The sets that were tested, other than this study's BiNets. */
export function setSection() {
  const part = data.binets.length
    ? section(
      "sets",
      "Known signatures",
      "These were tested beside the BiNets, in the same way, as a yardstick.",
    )
    : section("sets", "Gene sets", `Click a row to see its curves. Bold marks q < ${data.alpha}.`);
  const listing = part.append("div");
  const panel = part.append("div").attr("class", "detail");
  sortableTable(listing, data.sets, [
    { title: "Set", kind: "text", value: (set) => set.name },
    { title: "Genes", value: (set) => set.genes, format: count },
    ...survivalColumns(),
  ], {
    hint: "Search by name",
    wordsOf: data.sets.length > 1 ? (set) => [set.name] : null,
    choose: (set) => {
      panel.selectAll("*").remove();
      panel.append("h3").text(`Outcome by ${set.name}`);
      survivalFigures(panel, set);
    },
  });
}
