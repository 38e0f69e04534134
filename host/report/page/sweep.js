// Heat maps of a sweep, and observed against shuffled counts.
import { colours, count, d3, data, fixed, percent } from "./data.js";
import { axis, chooser, figure, haloLabel, label, section, stroke, upright } from "./layout.js";

/** Counts are [beta, seed weight, observed, shuffled], by rising beta. */
function shufflePlot(parent, { counts, lowest }, title) {
  if (counts.length < 2) return;
  const [left, top, right, bottom] = [60, 66, 560, 330];
  const levels = lowest.map((beta, i) =>
    `${i ? 10 : 5}% ${beta === null ? "at no beta" : `from beta ${beta}`}`
  );
  const svg = figure(parent, {
    kind: "shuffles",
    name: `${title} observed and shuffled`,
    width: 590,
    height: 376,
    caption:
      `Shuffling pairs each tumor with a stranger's stroma, so whatever it finds is chance. The false discovery rate is under ${
        levels.join(", and under ")
      }.`,
  });
  const weight = d3.scaleLinear([counts[0][1], counts.at(-1)[1]], [left, right]);
  const beta = d3.scaleLinear([counts[0][0], counts.at(-1)[0]], [left, right]);
  const most = Math.max(10, counts[0][2], counts[0][3]);
  const y = d3.scaleSymlog([0, most], [bottom, top]);
  label(svg, left, 12, title).attr("font-size", 13).attr("font-weight", "bold");
  axis(svg, d3.axisBottom(weight).ticks(7), 0, bottom);
  axis(svg, d3.axisTop(beta).ticks(7), 0, top - 6);
  axis(
    svg,
    d3.axisLeft(y).tickValues([0, ...d3.range(Math.log10(most) + 1e-9).map((power) => 10 ** power)])
      .tickFormat(count),
    left,
    0,
  );
  label(svg, (left + right) / 2, 32, "beta", "middle");
  label(svg, (left + right) / 2, bottom + 32, "Least seed weight", "middle");
  upright(svg, 10, (top + bottom) / 2, "Kept BiNets");
  [["Observed", colours.blue, null], ["Shuffled, on average", colours.vermilion, "5 3"]].forEach(
    ([name, colour, dashes], i) => {
      svg.append("path").attr("fill", "none").attr("stroke", colour).attr("stroke-width", 2).attr(
        "stroke-dasharray",
        dashes,
      )
        .attr("d", d3.line().x((row) => weight(row[1])).y((row) => y(row[2 + i]))(counts));
      stroke(svg, right - 150, top + 14 + 16 * i, right - 122, top + 14 + 16 * i, colour, 2).attr(
        "stroke-dasharray",
        dashes,
      );
      label(svg, right - 116, top + 14 + 16 * i, name);
    },
  );
  lowest.forEach((value, i) => {
    if (value === null || (i === 1 && value === lowest[0])) return;
    stroke(svg, beta(value), top, beta(value), bottom, colours.grey).attr(
      "stroke-dasharray",
      "2 3",
    );
    haloLabel(svg, beta(value) + 30, top + 8 + 14 * i, `FDR ${i ? 10 : 5}%`);
  });
}

export function shuffleSection() {
  shufflePlot(
    section("shuffles", "Shuffles").append("div"),
    data.shuffles,
    "Observed against shuffled",
  );
}

function measures() {
  return [
    {
      key: "stability",
      span: [0.7, 1],
      title: "Stability",
      format: (value) => fixed(value),
      about: "How closely the neighbouring cells find the same BiNets; 1 is exactly.",
    },
    {
      key: "fdr",
      span: [0, 0.25],
      title: "False discovery rate",
      format: percent,
      about: "The share of the kept BiNets that shuffled pairings would also give.",
      reverse: true,
    },
    { key: "kept", title: "Kept BiNets", format: count },
    { key: "size", title: "Median genes of a BiNet", format: count },
    { key: "density", title: "Median density", format: (value) => fixed(value) },
    { key: "genes", title: "Genes in some BiNet", format: count },
    {
      key: "significant",
      title: "BiNets with a small p",
      format: count,
      about: "In at least one cohort. Random gene sets would give many of these.",
    },
    {
      key: "discoveries",
      title: "BiNets with a small q",
      format: count,
      about: "In at least one cohort.",
    },
  ].filter(({ key }) => data.sweep.cells.some((cell) => cell[key] !== null));
}

/** A panel for each tau, with beta across and C down. */
function gridMap(parent, measure, choose) {
  const cells = data.sweep.cells;
  const [cs, taus, betas] = ["C", "tau", "beta"].map((
    key,
  ) => [...new Set(cells.map((cell) => cell[key]))]);
  const [wide, high] = [Math.max(8, Math.min(58, 1080 / betas.length)), 24];
  const [panelWidth, panelHeight] = [wide * betas.length + 72, high * cs.length + 66];
  const across = Math.min(taus.length, Math.max(1, Math.floor(1190 / panelWidth)));
  const svg = figure(parent, {
    kind: "grid",
    name: `Sweep ${measure.title}`,
    width: Math.max(320, across * panelWidth),
    height: 24 + Math.ceil(taus.length / across) * panelHeight,
    caption: measure.about,
  });
  label(svg, 56, 12, measure.title).attr("font-size", 13).attr("font-weight", "bold");
  // A least span keeps small differences from looking large.
  const [least, most] = d3.extent([
    ...cells.map((cell) => cell[measure.key]),
    ...measure.span ?? [],
  ]);
  const shade = d3.scaleLinear([least, most], measure.reverse ? [1, 0] : [0, 1]);
  taus.forEach((tau, i) => {
    const panel = svg.append("g").attr(
      "transform",
      `translate(${56 + (i % across) * panelWidth},${46 + Math.floor(i / across) * panelHeight})`,
    );
    label(panel, wide * betas.length / 2, -10, `tau = ${tau}`, "middle");
    cs.forEach((c, row) => label(panel, -6, high * (row + 0.5), c, "end"));
    betas.forEach((beta, column) =>
      column % Math.ceil(36 / wide) ||
      label(panel, wide * (column + 0.5), high * cs.length + 10, beta, "middle")
    );
    label(panel, -46, high * cs.length / 2, "C", "middle").attr("font-style", "italic");
    label(panel, wide * betas.length / 2, high * cs.length + 26, "beta", "middle");
    for (const cell of cells.filter((other) => other.tau === tau)) {
      const value = cell[measure.key];
      const [x, y] = [wide * betas.indexOf(cell.beta), high * cs.indexOf(cell.C)];
      const tile = panel.append("g").attr("class", "cell").attr("cursor", "pointer").on(
        "click",
        () => choose(cell),
      );
      tile.append("title").text(
        `C = ${cell.C}, tau = ${tau}, beta = ${cell.beta}: ${measure.format(value)}`,
      );
      tile.append("rect").attr("x", x).attr("y", y).attr("width", wide - 1).attr("height", high - 1)
        .attr("fill", value === null ? "#eef0f2" : d3.interpolateViridis(shade(value)));
      if (wide < 40) continue;
      label(tile, x + wide / 2, y + high / 2, measure.format(value), "middle").attr(
        "fill",
        value !== null && shade(value) < 0.55 ? "#fff" : colours.ink,
      );
    }
  });
}

function showCell(panel, cell) {
  panel.selectAll("*").remove();
  panel.append("h3").text(`C = ${cell.C}, tau = ${cell.tau}, beta = ${cell.beta}`);
  panel.append("p").text(
    measures().map(({ key, title, format }) => `${title}: ${format(cell[key])}.`).join(" "),
  );
  panel.append("p").text("To take this cell as a mine folder: ").append("code")
    .text(
      `binet export --from FOLDER -C ${cell.C} --tau ${cell.tau} --beta ${cell.beta} --out cell`,
    );
  shufflePlot(panel, data.sweep.shuffles[cell.rule], `C = ${cell.C}, tau = ${cell.tau}`);
}

export function sweepSection() {
  const part = section(
    "sweep",
    "Sweep",
    "Look for a stable region with a low false discovery rate, and click a cell. A higher C makes smaller and denser BiNets, and a higher beta fewer. " +
      "Choosing by outcome makes the p-values of those cohorts too small.",
  );
  const controls = part.append("div").attr("class", "controls");
  const maps = part.append("div");
  const panel = part.append("div").attr("class", "detail");
  const choose = (cell) => showCell(panel, cell);
  const [first, second, ...others] = measures();
  gridMap(maps, first, choose);
  const more = maps.append("div");
  chooser(
    controls,
    "Second map",
    [second ?? first, ...others],
    (measure) => measure.title,
    (measure) => {
      more.selectAll("*").remove();
      gridMap(more, measure, choose);
    },
  );
  choose(data.sweep.cells[data.sweep.stablest ?? 0] ?? data.sweep.cells[0]);
}
